//! States of plain data as bytes. A tuple of 16 small integers then takes 18 bytes, and not 184.
//!
//! Saved tables hold these bytes, so their meaning can never change. `docs/file-format.md` lists it.

use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyFrozenSet, PyInt, PyString, PyTuple, PyType};
use pyo3::{IntoPyObjectExt, intern};

/// The byte of the integer 0. The integers next to it have the bytes next to that, from 1 to `NONE - 1`.
const ZERO: u8 = 40;
const NONE: u8 = 240;
const FALSE: u8 = 241;
const TRUE: u8 = 242;
/// 8 bytes follow.
const INT: u8 = 243;
/// An ASCII code follows.
const LETTER: u8 = 244;
/// The length follows, and then the items.
const TUPLE: u8 = 245;
/// The number of the class follows, and then a tuple.
const NAMED: u8 = 246;
/// No packed state begins with this.
pub const OTHER: u8 = 247;

const MAX_DEPTH: u8 = 8;
const MAX_BYTES: usize = 1024;

/// The classes of named tuples that are packed.
#[derive(FromPyObject)]
pub struct Packer(pub Vec<Py<PyType>>);

impl Packer {
    /// Appends the object, and tells whether it was plain data. If not, what was appended is of no use.
    #[inline]
    pub fn pack(&self, object: &Bound<'_, PyAny>, bytes: &mut Vec<u8>) -> bool {
        self.pack_within(object, bytes, MAX_DEPTH)
    }

    #[inline]
    fn pack_within(&self, object: &Bound<'_, PyAny>, bytes: &mut Vec<u8>, depth: u8) -> bool {
        match object.is_exact_instance_of::<PyInt>() {
            true => int_of(object).map(|int| push_int(int, bytes)).is_some(),
            false => self.pack_other(object, bytes, depth),
        }
    }

    fn pack_other(&self, object: &Bound<'_, PyAny>, bytes: &mut Vec<u8>, depth: u8) -> bool {
        if let Ok(items) = object.cast::<PyTuple>() {
            if !object.is_exact_instance_of::<PyTuple>() {
                let class = self.0.iter().position(|class| object.get_type().is(class));
                let Some(class) = class else { return false };
                bytes.extend([NAMED, class as u8]);
            }
            let Ok(len) = u8::try_from(items.len()) else { return false };
            bytes.extend([TUPLE, len]);
            return depth > 0
                && bytes.len() < MAX_BYTES
                && items.iter_borrowed().all(|item| self.pack_within(&item, bytes, depth - 1));
        } else if object.is_none() {
            bytes.push(NONE);
        } else if let Ok(truth) = object.cast_exact::<PyBool>() {
            bytes.push(FALSE + u8::from(truth.is_true()));
        } else if let Ok(text) = object.cast_exact::<PyString>()
            // Python has one object for each such string, so it even comes back as the same.
            && let Ok(&[letter]) = text.to_str().map(str::as_bytes)
        {
            bytes.extend([LETTER, letter]);
        } else {
            return false;
        }
        true
    }

    /// Takes an object off the front of the bytes.
    pub fn unpack<'py>(&self, py: Python<'py>, bytes: &mut &[u8]) -> PyResult<Bound<'py, PyAny>> {
        self.unpack_within(py, bytes, 2 * MAX_DEPTH + 2)
    }

    fn unpack_within<'py>(
        &self,
        py: Python<'py>,
        bytes: &mut &[u8],
        depth: u8,
    ) -> PyResult<Bound<'py, PyAny>> {
        let damaged = || pyo3::exceptions::PyValueError::new_err("a stored state is damaged");
        let mut next =
            || bytes.split_off_first().copied().filter(|_| depth > 0).ok_or_else(damaged);
        match next()? {
            small @ 1..NONE => (i64::from(small) - i64::from(ZERO)).into_bound_py_any(py),
            NONE => Ok(py.None().into_bound(py)),
            truth @ (FALSE | TRUE) => (truth == TRUE).into_bound_py_any(py),
            INT => take_word(bytes).ok_or_else(damaged)?.into_bound_py_any(py),
            LETTER => char::from(next()?).into_bound_py_any(py),
            TUPLE => {
                let mut items = perfect_play::SmallVec::<[_; 16]>::new();
                for _ in 0..next()? {
                    items.push(self.unpack_within(py, bytes, depth - 1)?);
                }
                Ok(PyTuple::new(py, items)?.into_any())
            }
            NAMED => {
                let class = self.0.get(usize::from(next()?)).ok_or_else(damaged)?;
                let items = self.unpack_within(py, bytes, depth - 1)?;
                py.get_type::<PyTuple>().call_method1(intern!(py, "__new__"), (class, items))
            }
            _ => Err(damaged()),
        }
    }
}

/// `None` if it does not fit. Unlike `extract`, this then makes no exception.
#[inline]
fn int_of(int: &Bound<'_, PyAny>) -> Option<i64> {
    let mut overflow = 0;
    // SAFETY: the GIL is held, and the object is an `int`, so the call raises nothing.
    let value = unsafe { ffi::PyLong_AsLongLongAndOverflow(int.as_ptr(), &mut overflow) };
    (overflow == 0).then_some(value)
}

#[inline]
fn push_int(int: i64, bytes: &mut Vec<u8>) {
    match u8::try_from(int.saturating_add(ZERO.into())) {
        Ok(small @ 1..NONE) => bytes.push(small),
        _ => {
            bytes.push(INT);
            bytes.extend(int.to_le_bytes());
        }
    }
}

fn take_word(bytes: &mut &[u8]) -> Option<i64> {
    Some(i64::from_le_bytes(*bytes.split_off(..8)?.first_chunk()?))
}

/// Equal states can be packed differently, since `1 == True` and a named tuple equals a plain one. This gives `packed` the
/// types that `model` has in the same places.
pub fn conformed(mut packed: &[u8], mut model: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(packed.len());
    conform(&mut packed, &mut model, &mut bytes);
    bytes
}

/// Takes one object off the front of each.
fn conform(packed: &mut &[u8], model: &mut &[u8], bytes: &mut Vec<u8>) {
    let ((head, len), (model_head, model_len)) = (take_head(packed), take_head(model));
    match (head, model_head) {
        ([int], [FALSE | TRUE]) if (ZERO..=ZERO + 1).contains(int) => {
            bytes.push(int - ZERO + FALSE)
        }
        ([truth @ (FALSE | TRUE)], [first, ..]) if *first < NONE || *first == INT => {
            bytes.push(truth - FALSE + ZERO)
        }
        ([TUPLE, _], [NAMED, ..]) if len == model_len => bytes.extend(model_head),
        _ => bytes.extend(head),
    }
    for place in 0..len.max(model_len) {
        let (mut no_item, mut no_model): (&[u8], &[u8]) = (&[], &[]);
        let item = if place < len { &mut *packed } else { &mut no_item };
        conform(item, if place < model_len { &mut *model } else { &mut no_model }, bytes);
    }
}

/// The bytes of an object before its items, and how many items follow.
fn take_head<'a>(bytes: &mut &'a [u8]) -> (&'a [u8], u8) {
    let (size, len) = match **bytes {
        [NAMED, _, TUPLE, len, ..] => (4, len),
        [TUPLE, len, ..] => (2, len),
        [INT, ..] => (9, 0),
        [LETTER, ..] => (2, 0),
        _ => (1, 0),
    };
    (bytes.split_off(..size).unwrap_or_default(), len)
}

/// The nesting of a packed tuple of integers and booleans. With it, a word for each of those stands for the tuple.
#[derive(PartialEq)]
pub struct Shape(Vec<Part>);

#[derive(PartialEq)]
enum Part {
    Int,
    Bool,
    Heading([u8; 2]),
}

impl Shape {
    /// Splits packed bytes into their shape and their words. `None` if they hold anything else.
    pub fn split(mut bytes: &[u8]) -> Option<(Self, Vec<i64>)> {
        let (mut parts, mut words) = (Vec::new(), Vec::new());
        // A code is padded with zeros.
        while let Some(&byte @ 1..) = bytes.split_off_first() {
            let (part, word) = match byte {
                _ if byte < NONE => (Part::Int, Some(i64::from(byte) - i64::from(ZERO))),
                INT => (Part::Int, Some(take_word(&mut bytes)?)),
                FALSE | TRUE => (Part::Bool, Some((byte == TRUE).into())),
                TUPLE | NAMED => (Part::Heading([byte, *bytes.split_off_first()?]), None),
                _ => return None,
            };
            parts.push(part);
            words.extend(word);
        }
        Some((Self(parts), words))
    }

    /// The inverse of [`split`](Self::split).
    pub fn join(&self, words: &[i64], bytes: &mut Vec<u8>) {
        let mut words = words.iter().copied();
        for part in &self.0 {
            match part {
                Part::Int => push_int(words.next().unwrap_or(0), bytes),
                Part::Bool => bytes.push(FALSE + u8::from(words.next() != Some(0))),
                Part::Heading(heading) => bytes.extend(heading),
            }
        }
    }

    pub fn words(&self) -> usize {
        self.0.iter().filter(|part| !matches!(part, Part::Heading(_))).count()
    }
}

pub type Features = perfect_play::SmallVec<[u8; 64]>;

/// Appends bytes from which a search can learn about a state that is not packed. Different states may share them.
pub fn push_features(object: &Bound<'_, PyAny>, depth: u8, bytes: &mut Features) -> PyResult<()> {
    let py = object.py();
    if depth > MAX_DEPTH || bytes.len() >= bytes.inline_size() {
        return Ok(());
    } else if object.is_instance_of::<PyInt>() {
        match int_of(object) {
            Some(small @ -128..128) => bytes.push(small as u8),
            Some(int) => bytes.extend(int.to_le_bytes()),
            None => bytes.extend(object.bitand(u128::MAX)?.extract::<u128>()?.to_le_bytes()),
        }
    } else if let Ok(items) = object.cast::<PyTuple>() {
        items.iter().try_for_each(|item| push_features(&item, depth + 1, bytes))?;
    } else if let Ok(text) = object.cast::<PyString>() {
        bytes.extend(text.to_string_lossy().bytes().take(64));
    } else if let Ok(members) = object.cast::<PyFrozenSet>() {
        let mut set = 0_u128;
        for member in members {
            set |= 1 << (member.hash()? as usize % 127);
        }
        bytes.extend(set.to_le_bytes());
    } else if let Some(fields) = object.getattr_opt(intern!(py, "__match_args__"))? {
        for field in fields.try_iter()? {
            let field = object.getattr_opt(field?.cast_into::<PyString>()?)?;
            field.iter().try_for_each(|field| push_features(field, depth + 1, bytes))?;
        }
    } else {
        bytes.push(object.hash().unwrap_or(0) as u8);
    }
    Ok(())
}
