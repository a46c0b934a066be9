//! Finished entries of outcomes in half a byte each, where a layer has at most 16 different ones.

use std::borrow::Cow;

use super::entries::Entries;
use crate::collections::Packed;
use crate::error::Error;
use crate::runtime::{Monitor, Workers};
use crate::value::{AnyEntry, PayoffKind};

/// Smaller layers are not worth packing.
const MIN_LEN: usize = 1 << 16;
/// Pairs of cells for one thread at a time.
const TASK: usize = 1 << 17;

pub enum FinishedEntries {
    Plain(Entries),
    /// Each four bits choose a mark from the palette, which also counts its cells. An even cell has the low four.
    Nibbles {
        palette: Vec<(u8, u64)>,
        len: usize,
        pairs: Vec<u8>,
    },
}

impl FinishedEntries {
    pub fn new(
        kind: PayoffKind,
        entries: Entries,
        monitor: &Monitor,
        workers: &Workers,
    ) -> Result<Self, Error> {
        let marks = match &entries.marks {
            Packed::U8(marks) if kind.is_outcome() && marks.len() >= MIN_LEN => marks,
            _ => return Ok(Self::Plain(entries)),
        };
        let mut counts = [0; 256];
        let count = |part: &[u8]| Ok(Packed::count_bytes(part));
        for part in workers.map(marks.chunks(2 * TASK), &count)? {
            counts.iter_mut().zip(part).for_each(|(sum, count)| *sum += count);
        }
        let palette = Vec::from_iter((0..=u8::MAX).zip(counts).filter(|&(_, count)| count > 0));
        if palette.len() > 16 {
            return Ok(Self::Plain(entries));
        }
        let mut nibbles = [0_u8; 256];
        (0..).zip(&palette).for_each(|(nibble, &(mark, _))| nibbles[usize::from(mark)] = nibble);
        let mut pairs: Vec<u8> = monitor.zeros(marks.len().div_ceil(2))?;
        workers.map(pairs.chunks_mut(TASK).zip(marks.chunks(2 * TASK)), &|(pairs, marks)| {
            let (twos, last) = marks.as_chunks();
            for (pair, two) in pairs.iter_mut().zip(twos) {
                let [low, high] = two.map(|mark| nibbles[usize::from(mark)]);
                *pair = low | high << 4;
            }
            if let &[mark] = last {
                pairs[twos.len()] = nibbles[usize::from(mark)];
            }
            Ok(())
        })?;
        Ok(Self::Nibbles { palette, len: marks.len(), pairs })
    }

    pub fn bytes(&self) -> usize {
        match self {
            Self::Plain(entries) => entries.bytes(),
            Self::Nibbles { pairs, .. } => pairs.len(),
        }
    }

    pub fn get(&self, kind: PayoffKind, cell: usize) -> Option<AnyEntry> {
        match self {
            Self::Plain(entries) => entries.get(kind, cell),
            Self::Nibbles { palette, pairs, .. } => {
                let (mark, _) = palette[usize::from(pairs[cell / 2] >> (4 * (cell % 2)) & 15)];
                Some(Entries::decode_one(kind, mark.into(), 0))
            }
        }
    }

    /// Like [`Entries::tally`].
    pub fn tally(&self, kind: PayoffKind, count: &mut dyn FnMut(AnyEntry, u64)) {
        match self {
            Self::Plain(entries) => entries.tally(kind, count),
            Self::Nibbles { palette, .. } => palette
                .iter()
                .for_each(|&(mark, cells)| count(Entries::decode_one(kind, mark.into(), 0), cells)),
        }
    }

    pub fn unpacked(&self) -> Cow<'_, Entries> {
        match self {
            Self::Plain(entries) => Cow::Borrowed(entries),
            Self::Nibbles { palette, len, pairs } => {
                let two = |pair: &u8| [pair & 15, pair >> 4].map(|at| palette[usize::from(at)].0);
                let mut marks = Vec::from_iter(pairs.iter().map(two)).into_flattened();
                marks.truncate(*len);
                Cow::Owned(Entries::of_marks(Packed::U8(marks)))
            }
        }
    }
}
