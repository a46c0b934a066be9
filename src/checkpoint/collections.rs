//! Packed arrays and key sets, as a checkpoint holds them.

use std::io;

use super::codec::{Decode, Encode, Reader, Writer, damaged};
use crate::collections::{KeySet, Packed, Rests, Scrambler};
use crate::error::Error;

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
        Ok(match from.read::<u64>()? {
            0 => Self::Same { number: from.read()?, len: from.read()? },
            1 => Self::U8(from.read()?),
            2 => Self::U16(from.read()?),
            4 => Self::U32(from.read()?),
            8 => Self::U64(from.read()?),
            _ => return Err(damaged()),
        })
    }
}

/// As a `Packed` of any width from 1 to 8, with one cell of padding.
impl Encode for Rests {
    fn encode(&self, out: &mut Writer) -> io::Result<()> {
        let cells = (self.bytes.len() - Self::PADDING) / self.width + 1;
        out.write_all(&[&self.width, &cells])?;
        out.integers(&self.bytes[..cells * self.width])
    }
}

impl Decode for Rests {
    fn decode(from: &mut Reader<'_>) -> Result<Self, Error> {
        let (width @ 1..=8, cells @ 1..): (usize, usize) = from.read()? else {
            return Err(damaged());
        };
        let bytes = from.array(cells.saturating_mul(width), Self::PADDING - width)?;
        Ok(Self { width, bytes })
    }
}

impl Encode for KeySet {
    fn encode(&self, out: &mut Writer) -> io::Result<()> {
        let (starts, rests, tails) = self.arrays();
        out.write_all(&[starts, rests, tails])
    }
}

/// A [`KeySet`] from a checkpoint, which does not record the scrambler.
pub struct SavedKeys(Vec<u32>, Rests, Vec<u64>);

impl Decode for SavedKeys {
    fn decode(from: &mut Reader<'_>) -> Result<Self, Error> {
        Ok(Self(from.read()?, from.read()?, from.read()?))
    }
}

impl SavedKeys {
    pub fn into_set(self, scrambler: Scrambler) -> KeySet {
        KeySet::from_arrays(scrambler, self.0, self.1, self.2)
    }
}
