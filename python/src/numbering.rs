//! Numbers for Python objects, in the order in which they are met. The engines see only those, and so need no GIL to compare.

use std::sync::Arc;

use hashbrown::HashTable;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyInt;

use crate::packing::{OTHER, Packer};
use crate::room;

/// Which objects have one number.
#[derive(Clone, Copy, PartialEq)]
pub enum Alike {
    /// Python's own test.
    Equal,
    /// `1` and `True` are equal, but as moves they must not be swapped.
    EqualInTypeToo,
}

pub struct Numbering {
    packer: Arc<Packer>,
    alike: Alike,
    table: HashTable<(Digest, u32)>,
    /// Each object in turn: packed, or else as `OTHER` and its place in `kept`.
    bytes: Vec<u8>,
    ends: Vec<usize>,
    pub kept: Vec<Py<PyAny>>,
    /// The object that is being looked for, packed.
    sought: Vec<u8>,
}

/// 31 bits of an object's hash. The top bit is set for an `int` that is those very bits, which spares reading
/// another such object to compare the two.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Digest(u32);

impl Digest {
    const EXACT: u32 = 1 << 31;

    #[inline]
    pub fn of(object: &Bound<'_, PyAny>) -> PyResult<Self> {
        if object.is_exact_instance_of::<PyInt>()
            && let Ok(int @ 0..=0x7fff_ffff) = object.extract::<i64>()
        {
            return Ok(Self(int as u32 | Self::EXACT));
        }
        // Such an `int` is its own hash, which this leaves as it is, so that `1.0` still finds `1`.
        let hash = object.hash()? as u64;
        let folded = hash ^ (hash >> 31).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
        Ok(Self(folded as u32 & !Self::EXACT))
    }

    fn is_exact(self) -> bool {
        self.0 >= Self::EXACT
    }

    /// The table uses both the lowest bits and the highest.
    fn hash(self) -> u64 {
        let product = u64::from(self.0 & !Self::EXACT).wrapping_mul(0xd6e8_feb8_6659_fd93);
        product ^ product >> 32
    }
}

impl Numbering {
    pub fn new(packer: &Arc<Packer>, alike: Alike) -> Self {
        let (table, bytes, ends, kept, sought) = Default::default();
        Self { packer: Arc::clone(packer), alike, table, bytes, ends, kept, sought }
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// The object's bytes or, if it is not packed, its place in `kept`.
    #[inline]
    pub fn packed(&self, number: u32) -> Result<&[u8], usize> {
        let first = number.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        match self.bytes[first..self.ends[number as usize]] {
            [OTHER, a, b, c, d] => Err(u32::from_le_bytes([a, b, c, d]) as usize),
            ref packed => Ok(packed),
        }
    }

    pub fn object<'py>(&self, py: Python<'py>, number: u32) -> PyResult<Bound<'py, PyAny>> {
        match self.packed(number) {
            Ok(mut packed) => self.packer.unpack(py, &mut packed),
            Err(place) => Ok(self.kept[place].bind(py).clone()),
        }
    }

    /// Leaves in `sought` the packed object, or nothing. It leaves that as it was if an exact digest is found.
    #[inline]
    pub fn find(&mut self, object: &Bound<'_, PyAny>, digest: Digest) -> PyResult<Option<u32>> {
        if digest.is_exact()
            && let Some(&(_, number)) = self.table.find(digest.hash(), |slot| slot.0 == digest)
        {
            return Ok(Some(number));
        }
        self.sought.clear();
        if !self.packer.pack(object, &mut self.sought) {
            self.sought.clear();
        }
        let slots = self.table.iter_hash(digest.hash());
        for &(_, number) in slots.filter(|slot| (slot.0.0 ^ digest.0) & !Digest::EXACT == 0) {
            let is_alike = match (self.packed(number), self.alike) {
                (Ok(packed), _) if packed == self.sought => true,
                (Ok(_), Alike::EqualInTypeToo) => false,
                (_, alike) => {
                    let known = self.object(object.py(), number)?;
                    let may_be = alike == Alike::Equal || known.get_type().is(object.get_type());
                    known.is(object) || (may_be && known.eq(object)?)
                }
            };
            if is_alike {
                return Ok(Some(number));
            }
        }
        Ok(None)
    }

    /// The object that finding this one will most likely have to read.
    #[inline]
    pub fn rival(&self, digest: Digest) -> Option<&Py<PyAny>> {
        let &(_, number) = self.table.find(digest.hash(), |slot| slot.0 == digest)?;
        (!digest.is_exact()).then(|| self.kept.get(self.packed(number).err()?))?
    }

    /// The number of an object that is alike, or else a new one. An object without a hash always gets a new one.
    #[inline]
    pub fn add(&mut self, object: &Bound<'_, PyAny>, digest: Option<Digest>) -> PyResult<u32> {
        match digest {
            Some(digest) if let Some(known) = self.find(object, digest)? => return Ok(known),
            Some(_) => self.table.try_reserve(1, |slot| slot.0.hash()).map_err(room::refused)?,
            None => self.sought.clear(),
        }
        if self.sought.is_empty() {
            self.sought.push(OTHER);
            self.sought.extend((self.kept.len() as u32).to_le_bytes());
            room::push(&mut self.kept, object.clone().unbind())?;
        }
        let number = self.len() as u32;
        self.bytes.try_reserve(self.sought.len()).map_err(room::refused)?;
        room::push(&mut self.ends, self.bytes.len() + self.sought.len())?;
        self.bytes.extend_from_slice(&self.sought);
        if let Some(digest) = digest {
            self.table.insert_unique(digest.hash(), (digest, number), |slot| slot.0.hash());
        }
        Ok(number)
    }
}

/// Like `hash`, with an error that says what to change.
#[pyfunction]
pub fn hash_state(state: &Bound<'_, PyAny>) -> PyResult<isize> {
    digest_of(state).and_then(|_| state.hash())
}

#[inline]
pub fn digest_of(state: &Bound<'_, PyAny>) -> PyResult<Digest> {
    Digest::of(state).map_err(|error| {
        // A traceback shows that the error is from a `__hash__` of the user's own.
        if !error.is_instance_of::<PyTypeError>(state.py()) || error.traceback(state.py()).is_some() {
            return error;
        }
        PyTypeError::new_err(format!(
            "the state {state:?} cannot be hashed ({}). Use a tuple for a list, a frozenset for a set, \
             or a dataclass with frozen=True",
            error.value(state.py())
        ))
    })
}
