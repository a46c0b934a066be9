//! Growing an array without aborting the process where memory is refused, as it is under `ulimit -v`.

use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;

/// Threads and the library's small allocations cannot fail gently, so they get this much before they start. It is above
/// the 32 MB up to which freeing a block would change how glibc serves later ones.
const HEADROOM: usize = 40 << 20;

pub fn has_headroom() -> bool {
    let mut probe = Vec::<u8>::new();
    let is_granted = probe.try_reserve_exact(HEADROOM).is_ok();
    std::hint::black_box(&probe);
    is_granted
}

#[cold]
pub fn refused<E>(_: E) -> PyErr {
    PyMemoryError::new_err(())
}

#[inline]
pub fn push<T>(array: &mut Vec<T>, item: T) -> PyResult<()> {
    if array.len() == array.capacity() {
        array.try_reserve(1).map_err(refused)?;
    }
    array.push(item);
    Ok(())
}

/// Puts the item at a `place`, and fills any gap before that with `blank`.
#[inline]
pub fn put<T: Copy>(array: &mut Vec<T>, place: usize, item: T, blank: T) -> PyResult<()> {
    if let Some(old) = array.get_mut(place) {
        *old = item;
        return Ok(());
    }
    array.try_reserve(place + 1 - array.len()).map_err(refused)?;
    array.resize(place, blank);
    push(array, item)
}

pub fn collect<T>(items: impl ExactSizeIterator<Item = T>) -> PyResult<Vec<T>> {
    let mut array = Vec::new();
    array.try_reserve(items.len()).map_err(refused)?;
    array.extend(items);
    Ok(array)
}
