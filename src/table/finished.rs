//! Entries that will not change: as they are, on disk, or in half a byte each where a layer has at most 16 different outcomes.

use std::borrow::Cow;
use std::ops::Range;

use super::entries::Entries;
use super::entry_parts::{EntryParts, Stay};
use super::part_cache::PartCache;
use super::segment::SEGMENT;
use crate::collections::Packed;
use crate::error::Error;
use crate::runtime::{Monitor, Workers, chunks};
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
    OnDisk(EntryParts),
}

impl Default for FinishedEntries {
    fn default() -> Self {
        Self::Plain(Entries::default())
    }
}

impl FinishedEntries {
    /// In memory.
    pub fn pack(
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

    pub fn len(&self) -> usize {
        match self {
            Self::Plain(entries) => entries.len(),
            Self::Nibbles { len, .. } => *len,
            Self::OnDisk(parts) => parts.len(),
        }
    }

    /// The same entries on disk.
    pub fn into_parts(self, monitor: &Monitor, workers: &Workers) -> Result<EntryParts, Error> {
        match self {
            Self::OnDisk(parts) => Ok(parts),
            _ => EntryParts::write(
                &*self.read(0..self.len(), monitor, workers)?,
                Stay::ForGood,
                monitor,
                workers,
            ),
        }
    }

    /// What an entry takes once it is read from disk.
    pub fn cell_bytes(&self) -> usize {
        if let Self::OnDisk(parts) = self { parts.cell_bytes() } else { 0 }
    }

    pub fn get(
        &self,
        kind: PayoffKind,
        cell: usize,
        cache: &PartCache,
    ) -> Result<Option<AnyEntry>, Error> {
        Ok(match self {
            Self::Plain(entries) => entries.get(kind, cell),
            Self::Nibbles { palette, pairs, .. } => {
                let (mark, _) = palette[usize::from(pairs[cell / 2] >> (4 * (cell % 2)) & 15)];
                Some(Entries::decode_one(kind, mark.into(), 0))
            }
            Self::OnDisk(parts) => cache.entry(kind, parts, cell)?,
        })
    }

    pub fn read(
        &self,
        cells: Range<usize>,
        monitor: &Monitor,
        workers: &Workers,
    ) -> Result<Cow<'_, Entries>, Error> {
        Ok(Cow::Owned(match self {
            Self::Plain(entries) if cells.len() == entries.len() => {
                return Ok(Cow::Borrowed(entries));
            }
            Self::Plain(entries) => entries.slice(cells),
            Self::Nibbles { palette, pairs, .. } => {
                let two = |pair: &u8| [pair & 15, pair >> 4].map(|at| palette[usize::from(at)].0);
                let pairs = &pairs[cells.start / 2..cells.end.div_ceil(2)];
                let mut marks = Vec::from_iter(pairs.iter().map(two)).into_flattened();
                marks.drain(..cells.start % 2);
                marks.truncate(cells.len());
                Entries::of_marks(Packed::U8(marks))
            }
            Self::OnDisk(parts) => parts.read(cells, monitor, workers)?,
        }))
    }

    /// Visits all entries in order, as many at a time as is cheap. Each come with their first cell.
    pub fn for_each(
        &self,
        monitor: &Monitor,
        workers: &Workers,
        visit: &mut dyn FnMut(usize, &Entries) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let size = if let Self::Plain(_) = self { usize::MAX } else { SEGMENT };
        chunks(0..self.len(), size)
            .try_for_each(|cells| visit(cells.start, &*self.read(cells, monitor, workers)?))
    }

    /// How many entries are not absent.
    pub fn present(&self, monitor: &Monitor, workers: &Workers) -> Result<u64, Error> {
        let mut present = 0;
        self.for_each(monitor, workers, &mut |_, entries| {
            present += entries.present();
            Ok(())
        })?;
        Ok(present)
    }

    /// Like [`Entries::tally`].
    pub fn tally(
        &self,
        kind: PayoffKind,
        cache: &PartCache,
        count: &mut dyn FnMut(AnyEntry, u64),
    ) -> Result<(), Error> {
        if let Self::Nibbles { palette, .. } = self {
            for &(mark, cells) in palette {
                count(Entries::decode_one(kind, mark.into(), 0), cells);
            }
            return Ok(());
        }
        self.for_each(&cache.monitor, &cache.workers, &mut |_, entries| {
            entries.tally(kind, count);
            Ok(())
        })
    }
}
