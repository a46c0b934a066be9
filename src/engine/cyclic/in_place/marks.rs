//! The cells of the layer that is being solved.
//!
//! Where they do not fit in memory they are on disk, and each step of a pass is repeated for each *window* of them. A step
//! reads and changes only the cells of its window, so it makes its moves once for each.

use std::io;

use super::blocks::{BLOCK, Selection, select};
use crate::checkpoint::{Decode, Encode, Reader, Writer};
use crate::collections::{AtomicCells, Packed};
use crate::engine::AnyJob;
use crate::error::Error;
use crate::runtime::{chunks, memory};
use crate::table::{Entries, EntryParts, Stay};

/// The cells that a pass selects take up to a byte for this many cells.
pub const CELLS_PER_SELECTED_BYTE: usize = 3;
/// With more windows a solve would take too long to be of use, so it is left to run out of memory.
pub const MAX_WINDOWS: usize = 64;

pub enum Marks {
    InMemory(Packed),
    /// With the greatest mark that a cell must be able to hold.
    OnDisk(EntryParts, u64),
}

/// Consecutive cells.
pub struct Window<'a> {
    marks: &'a mut Packed,
    first: usize,
    whole: usize,
}

type Step<'a> = dyn FnMut(Window<'_>) -> Result<(), Error> + 'a;

impl Window<'_> {
    pub fn cells(&mut self) -> AtomicCells<'_> {
        AtomicCells::new(self.marks, self.first, self.whole)
    }
}

/// How many cells of a layer fit in memory, beside what a pass selects.
pub fn window_len(size: usize, max: u64, job: &AnyJob) -> usize {
    if !job.monitor.streams() {
        return size.max(1);
    }
    let cells = (job.buffer() as usize).saturating_sub(size / CELLS_PER_SELECTED_BYTE)
        / Packed::width_for(max);
    // Windows leave room to widen their cells, and for the lower layers.
    let count =
        if cells >= size { 1 } else { size.div_ceil((cells / 3 * 2).max(1)).min(MAX_WINDOWS) };
    size.div_ceil(count).max(1).next_multiple_of(BLOCK)
}

impl Marks {
    /// `fill` gets each window of `len` cells, which are 0 and can hold `max`.
    pub fn new(
        size: usize,
        len: usize,
        max: u64,
        job: &AnyJob,
        fill: &mut Step<'_>,
    ) -> Result<Self, Error> {
        let mut parts = EntryParts::default();
        for cells in chunks(0..size.max(1), len) {
            let mut marks = Packed::with_room(cells.len().min(size), max, &job.monitor)?;
            fill(Window { marks: &mut marks, first: cells.start, whole: size })?;
            if len >= size {
                return Ok(Self::InMemory(marks));
            }
            parts.append(write(marks, job)?);
            memory::trim();
        }
        Ok(Self::OnDisk(parts, max))
    }

    pub fn len(&self) -> usize {
        match self {
            Self::InMemory(marks) => marks.len(),
            Self::OnDisk(parts, _) => parts.len(),
        }
    }

    /// Makes the cells able to hold `max`.
    pub fn widen(&mut self, max: u64, job: &AnyJob) -> Result<(), Error> {
        let (size, width) = (self.len(), Packed::width_for(max));
        match self {
            Self::InMemory(marks) if width > marks.width() && window_len(size, max, job) < size => {
                *self = Self::OnDisk(write(std::mem::take(marks), job)?, max);
            }
            Self::InMemory(marks) => marks.widen(max, &job.monitor)?,
            Self::OnDisk(_, own) => *own = max.max(*own),
        }
        Ok(())
    }

    /// Finds the cells of `blocks` that hold `mark`, in tasks.
    pub fn select(
        &mut self,
        blocks: &[usize],
        mark: u64,
        job: &AnyJob,
    ) -> Result<Vec<Vec<Selection>>, Error> {
        let mut tasks = Vec::new();
        if !blocks.is_empty() {
            self.read(job, &mut |window| {
                select(window.marks, window.first, blocks, mark, &job.workers)
                    .map(|some| tasks.extend(some))
            })?;
        }
        Ok(tasks)
    }

    /// What the step changes in a window from disk is lost.
    pub fn read(&mut self, job: &AnyJob, step: &mut Step<'_>) -> Result<(), Error> {
        self.for_each_window(job, step, &mut |_| Ok(()))
    }

    pub fn change(&mut self, job: &AnyJob, step: &mut Step<'_>) -> Result<(), Error> {
        let mut changed = EntryParts::default();
        self.for_each_window(job, step, &mut |marks| {
            write(marks, job).map(|parts| changed.append(parts))
        })?;
        if let Self::OnDisk(parts, _) = self {
            *parts = changed;
        }
        Ok(())
    }

    /// `unload` gets each window that came from disk.
    fn for_each_window(
        &mut self,
        job: &AnyJob,
        step: &mut Step<'_>,
        unload: &mut dyn FnMut(Packed) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let whole = self.len();
        match self {
            Self::InMemory(marks) => step(Window { marks, first: 0, whole }),
            Self::OnDisk(parts, max) => {
                memory::trim();
                chunks(0..whole, window_len(whole, *max, job)).try_for_each(|cells| {
                    memory::trim();
                    let mut marks = parts.read(cells.clone(), &job.monitor, &job.workers)?.marks;
                    marks.widen(*max, &job.monitor)?;
                    step(Window { marks: &mut marks, first: cells.start, whole })?;
                    unload(marks)
                })
            }
        }
    }

    /// Writes the finished layer, as `entries` makes it of its marks.
    pub fn write_entries(
        &mut self,
        job: &AnyJob,
        entries: &dyn Fn(Packed) -> Entries,
    ) -> Result<EntryParts, Error> {
        let mut parts = EntryParts::default();
        self.read(job, &mut |window| {
            let own = entries(std::mem::take(window.marks));
            parts.append(EntryParts::write(&own, Stay::ForGood, &job.monitor, &job.workers)?);
            *window.marks = own.marks;
            Ok(())
        })?;
        Ok(parts)
    }

    /// Copies cells that lie in a checkpoint's file, which the next snapshot will replace.
    pub fn detach(&mut self, job: &AnyJob) -> Result<(), Error> {
        self.change(job, &mut |_| Ok(()))
    }
}

fn write(marks: Packed, job: &AnyJob) -> Result<EntryParts, Error> {
    EntryParts::write(&Entries::of_marks(marks), Stay::Brief, &job.monitor, &job.workers)
}

/// It stands in the place of a [`Packed`]'s width.
const ON_DISK: u64 = u64::MAX;

impl Encode for Marks {
    fn encode(&self, out: &mut Writer) -> io::Result<()> {
        match self {
            Self::InMemory(marks) => marks.encode(out),
            Self::OnDisk(parts, max) => out.write_all(&[&ON_DISK, parts, max]),
        }
    }
}

impl Decode for Marks {
    fn decode(from: &mut Reader<'_>) -> Result<Self, Error> {
        match from.read()? {
            ON_DISK => Ok(Self::OnDisk(from.read()?, from.read()?)),
            width => from.packed(width).map(Self::InMemory),
        }
    }
}
