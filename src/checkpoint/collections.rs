//! Packed arrays and key sets, as a checkpoint holds them.

use std::io;

use super::codec::{Decode, Encode, List, Reader, Writer, damaged};
use crate::collections::{KeyPart, KeySet, Packed, Rests, Scrambler, SortedKeys};
use crate::error::Error;
use crate::runtime::{Extent, Monitor, Workers};

/// The width of a cell in bytes, and then the cells.
impl Encode for Packed {
    fn encode(&self, out: &mut Writer) -> io::Result<()> {
        match self {
            Self::Same { number, len } => out.write_all(&[&0_u64, number, len]),
            Self::U8(cells) => out.write_all(&[&1_u64, cells]),
            Self::U16(cells) => out.write_all(&[&2_u64, cells]),
            Self::U32(cells) => out.write_all(&[&4_u64, cells]),
            Self::U64(cells) => out.write_all(&[&8_u64, cells]),
        }
    }
}

impl Decode for Packed {
    fn decode(from: &mut Reader<'_>) -> Result<Self, Error> {
        from.read().and_then(|width| from.packed(width))
    }
}

impl Reader<'_> {
    /// The cells whose width has just been read.
    pub fn packed(&mut self, width: u64) -> Result<Packed, Error> {
        Ok(match width {
            0 => Packed::Same { number: self.read()?, len: self.read()? },
            1 => Packed::U8(self.read()?),
            2 => Packed::U16(self.read()?),
            4 => Packed::U32(self.read()?),
            8 => Packed::U64(self.read()?),
            _ => return Err(damaged()),
        })
    }
}

/// As a `Packed` of any width from 1 to 8, with one cell of padding.
impl Decode for Rests {
    fn decode(from: &mut Reader<'_>) -> Result<Self, Error> {
        let (width @ 1..=8, cells @ 1..): (usize, usize) = from.read()? else {
            return Err(damaged());
        };
        let bytes = from.array(cells.saturating_mul(width), Self::PADDING - width)?;
        Ok(Self { width, bytes })
    }
}

/// A [`KeySet`] as earlier releases saved it, without the scrambler.
pub struct SavedKeySet(Vec<u32>, Rests, Vec<u64>);

impl Decode for SavedKeySet {
    fn decode(from: &mut Reader<'_>) -> Result<Self, Error> {
        Ok(Self(from.read()?, from.read()?, from.read()?))
    }
}

impl SavedKeySet {
    pub fn into_set(self, scrambler: Scrambler) -> KeySet {
        KeySet::from_arrays(scrambler, self.0, self.1, self.2)
    }
}

/// The parts of a layer's keys, each with its length in words. Their number is a power of two.
pub struct SavedKeys(Vec<(usize, Extent)>);

impl Encode for SavedKeys {
    fn encode(&self, out: &mut Writer) -> io::Result<()> {
        self.0[..].encode(out)
    }
}

impl Decode for SavedKeys {
    fn decode(from: &mut Reader<'_>) -> Result<Self, Error> {
        let List(parts) = from.read()?;
        if parts.len().is_power_of_two() { Ok(Self(parts)) } else { Err(damaged()) }
    }
}

impl SavedKeys {
    pub fn write(keys: SortedKeys, monitor: &Monitor, workers: &Workers) -> Result<Self, Error> {
        let parts = keys.write(monitor, workers)?.into_iter().map(|part| match part {
            KeyPart::OnDisk(words, extent) => (words, extent),
            _ => unreachable!("all parts have been written"),
        });
        Ok(Self(parts.collect()))
    }

    pub fn into_parts(self) -> Vec<KeyPart> {
        self.0.into_iter().map(|(words, extent)| KeyPart::OnDisk(words, extent)).collect()
    }
}
