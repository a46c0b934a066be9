//! Growing an array without aborting the process where memory is refused, as it is under `ulimit -v`.

use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;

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

/// Puts the item at a `place` past the end, and fills the gap with `blank`.
pub fn put<T: Copy>(array: &mut Vec<T>, place: usize, item: T, blank: T) -> PyResult<()> {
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
