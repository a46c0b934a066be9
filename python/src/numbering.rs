//! Numbers for Python objects, in the order in which they are met.

use hashbrown::HashTable;
use pyo3::prelude::*;
use pyo3::types::PyInt;

use crate::room;

/// Equal objects have one number. Unlike a `dict`, this keeps no Python integer for it.
#[derive(Default)]
pub struct Numbering {
    pub objects: Vec<Py<PyAny>>,
    table: HashTable<(Digest, u32)>,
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

type Same = fn(&Bound<'_, PyAny>, &Bound<'_, PyAny>) -> PyResult<bool>;

/// Python's own test.
pub const EQUAL: Same = |known, object| known.eq(object);

impl Numbering {
    #[inline]
    pub fn find(
        &self,
        object: &Bound<'_, PyAny>,
        digest: Digest,
        same: Same,
    ) -> PyResult<Option<u32>> {
        let slots = self.table.iter_hash(digest.hash());
        for &(other, number) in slots.filter(|slot| (slot.0.0 ^ digest.0) & !Digest::EXACT == 0) {
            let known = || self.objects[number as usize].bind(object.py());
            if (digest.is_exact() && other.is_exact())
                || known().is(object)
                || same(known(), object)?
            {
                return Ok(Some(number));
            }
        }
        Ok(None)
    }

    /// The object that finding this one will most likely have to read.
    #[inline]
    pub fn rival(&self, digest: Digest) -> Option<&Py<PyAny>> {
        let &(_, number) = self.table.find(digest.hash(), |slot| slot.0 == digest)?;
        (!digest.is_exact()).then(|| &self.objects[number as usize])
    }

    /// The number of an object that is the `same`, or else a new one. An object without a hash always gets a new one.
    #[inline]
    pub fn add(
        &mut self,
        object: &Bound<'_, PyAny>,
        digest: Option<Digest>,
        same: Same,
    ) -> PyResult<u32> {
        let number = self.objects.len() as u32;
        if let Some(digest) = digest {
            if let Some(known) = self.find(object, digest, same)? {
                return Ok(known);
            }
            self.table.try_reserve(1, |slot| slot.0.hash()).map_err(room::refused)?;
            self.table.insert_unique(digest.hash(), (digest, number), |slot| slot.0.hash());
        }
        room::push(&mut self.objects, object.clone().unbind())?;
        Ok(number)
    }
}
