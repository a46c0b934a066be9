//! A column of entries on disk, in parts that can be read singly.
//!
//! A part is a byte that says whether it is compressed, and then its entries as a checkpoint holds them.

use std::io;
use std::ops::Range;

use super::entries::Entries;
use crate::checkpoint::{Decode, Encode, List, Reader, Writer, from_bytes, to_bytes};
use crate::error::Error;
use crate::runtime::{Extent, Monitor, Workers, chunks};

/// Parts that are read together, for each thread.
const BATCH: usize = 8;

#[derive(Clone, Default)]
pub struct EntryParts {
    /// Each comes with the cell after its last.
    parts: Vec<(usize, Extent)>,
    /// The greatest [`Entries::widths`].
    widths: (usize, usize),
}

/// How long entries will stay on disk. Only those that stay are worth compressing.
#[derive(Clone, Copy, PartialEq)]
pub enum Stay {
    Brief,
    ForGood,
}

impl EntryParts {
    pub fn write(
        entries: &Entries,
        stay: Stay,
        monitor: &Monitor,
        workers: &Workers,
    ) -> Result<Self, Error> {
        let parts = workers.map(chunks(0..entries.len(), 2 * monitor.part_len()), &|cells| {
            let (end, plain) = (cells.end, to_bytes(&entries.slice(cells))?);
            monitor.poll()?;
            let extent = match compress(&plain, stay) {
                Some(compressed) => monitor.write(&[&[1], &compressed])?,
                None => monitor.write(&[&[0], &plain])?,
            };
            Ok((end, extent))
        })?;
        Ok(Self { parts, widths: entries.widths() })
    }

    pub fn append(&mut self, other: Self) {
        let len = self.len();
        self.widths = (self.widths.0.max(other.widths.0), self.widths.1.max(other.widths.1));
        self.parts.extend(other.parts.into_iter().map(|(end, extent)| (len + end, extent)));
    }

    pub fn len(&self) -> usize {
        self.start(self.parts.len())
    }

    /// What an entry takes once it is read.
    pub fn cell_bytes(&self) -> usize {
        (self.widths.0 + self.widths.1).max(1)
    }

    fn start(&self, part: usize) -> usize {
        part.checked_sub(1).map_or(0, |before| self.parts[before].0)
    }

    /// The part that holds a cell, with its first cell and its extent.
    pub fn part_of(&self, cell: usize) -> Option<(usize, usize, &Extent)> {
        let part = self.parts.partition_point(|&(end, _)| end <= cell);
        self.parts.get(part).map(|(_, extent)| (part, self.start(part), extent))
    }

    pub fn load(&self, part: usize, monitor: &Monitor) -> Result<Entries, Error> {
        let (end, extent) = &self.parts[part];
        let (len, bytes) = (end - self.start(part), extent.read()?);
        let entries: Result<Entries, Error> = match bytes.split_first() {
            Some((0, plain)) => from_bytes(plain, monitor),
            Some((1, compressed)) => from_bytes(&decompress(compressed, len)?, monitor),
            _ => return Err(extent.damaged()),
        };
        match entries {
            Ok(entries) if entries.len() == len => Ok(entries),
            Err(limit @ Error::Stopped { .. }) => Err(limit),
            _ => Err(extent.damaged()),
        }
    }

    pub fn read(
        &self,
        cells: Range<usize>,
        monitor: &Monitor,
        workers: &Workers,
    ) -> Result<Entries, Error> {
        let [first, last] = [cells.start, cells.end.saturating_sub(1)]
            .map(|cell| self.parts.partition_point(|&(end, _)| end <= cell));
        let (mut whole, mut at) = (None, 0);
        for batch in
            chunks(first..if cells.is_empty() { first } else { last + 1 }, BATCH * workers.count())
        {
            let parts = workers.map(batch, &|part| {
                let (entries, start) = (self.load(part, monitor)?, self.start(part));
                let wanted =
                    cells.start.saturating_sub(start)..entries.len().min(cells.end - start);
                Ok(if wanted.len() == entries.len() { entries } else { entries.slice(wanted) })
            })?;
            for part in parts {
                whole
                    .get_or_insert_with(|| part.blank_like(cells.len()))
                    .paste(at, &part, monitor)?;
                at += part.len();
            }
            monitor.poll()?;
        }
        Ok(whole.unwrap_or_default())
    }
}

#[cfg(feature = "store")]
fn compress(plain: &[u8], stay: Stay) -> Option<Vec<u8>> {
    (stay == Stay::ForGood).then(|| zstd::bulk::compress(plain, 1).ok())?
}

/// An entry takes at most 16 bytes.
#[cfg(feature = "store")]
fn decompress(compressed: &[u8], len: usize) -> Result<Vec<u8>, Error> {
    Ok(zstd::bulk::decompress(compressed, 16 * len + 64)?)
}

#[cfg(not(feature = "store"))]
fn compress(_: &[u8], _: Stay) -> Option<Vec<u8>> {
    None
}

#[cfg(not(feature = "store"))]
fn decompress(_: &[u8], _: usize) -> Result<Vec<u8>, Error> {
    Err(Error::Invalid {
        problem: "the checkpoint is compressed, so it needs the feature `store`".into(),
    })
}

impl Encode for EntryParts {
    fn encode(&self, out: &mut Writer) -> io::Result<()> {
        out.write_all(&[&&self.parts[..], &self.widths])
    }
}

impl Decode for EntryParts {
    fn decode(from: &mut Reader<'_>) -> Result<Self, Error> {
        from.read().map(|(List(parts), widths)| Self { parts, widths })
    }
}
