//! Where moves are kept between passes.
//!
//! A block's moves stay in memory while there is room, and otherwise go to a temporary file. Failing that, they
//! are made again whenever they are needed. So a game with many moves takes no more memory than any other.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::rows::Rows;
use super::spill::{Extent, Spill};
use crate::engine::AnyJob;
use crate::error::Error;
use crate::runtime::Monitor;

/// The memory that any game may have, however few its states.
const ALLOWANCE: u64 = 8 << 20;
/// The most that the files may hold for each state: about 60 moves.
const FILE_BYTES_PER_STATE: u64 = 256;

pub struct MoveCache<'a> {
    monitor: &'a Monitor,
    bytes_per_state: f64,
    limit: u64,
    used: AtomicU64,
    spill: Option<Spill>,
}

/// One block's moves.
#[derive(Default)]
pub struct Cached {
    in_memory: Option<Box<Rows>>,
    /// These may still have rows and moves that have been resolved since.
    on_disk: Option<Box<Extent>>,
}

impl Cached {
    pub fn is_some(&self) -> bool {
        self.in_memory.is_some() || self.on_disk.is_some()
    }
}

/// With an eighth more, for what the allocator wastes.
fn bytes(rows: &Rows) -> u64 {
    (rows.moves.bytes() + size_of::<Rows>()) as u64 / 8 * 9
}

impl<'a> MoveCache<'a> {
    /// It grows with the states that the whole solve has found.
    pub fn new(job: &'a AnyJob, bytes_per_state: f64) -> Self {
        let limit = job.move_cache.unwrap_or_else(|| job.monitor.spare_memory() / 3);
        let spill = (job.move_cache != Some(0)).then(Spill::default);
        Self { monitor: &job.monitor, bytes_per_state, limit, used: AtomicU64::new(0), spill }
    }

    /// The memory for this many states, if there were no limit.
    pub fn wanted_size(&self, states: u64) -> u64 {
        ((self.bytes_per_state * states as f64) as u64).max(ALLOWANCE)
    }

    /// The memory that it may take.
    pub fn size(&self) -> u64 {
        self.wanted_size(self.monitor.states()).min(self.limit)
    }

    fn room_on_disk(&self) -> u64 {
        let limit = FILE_BYTES_PER_STATE * self.monitor.states();
        self.spill.as_ref().map_or(0, |spill| limit.saturating_sub(spill.bytes()))
    }

    /// In memory and on disk together.
    pub fn room(&self) -> u64 {
        self.size().saturating_sub(self.used.load(Relaxed)) + self.room_on_disk()
    }

    pub fn has_spilled(&self) -> bool {
        self.spill.as_ref().is_some_and(|spill| spill.bytes() > 0)
    }

    /// Keeps the rows, if there is room.
    pub fn put(&self, cached: &mut Cached, rows: Box<Rows>) {
        let size = self.size();
        let grown = |used| Some(used + bytes(&rows)).filter(|&used| used <= size);
        if self.used.fetch_update(Relaxed, Relaxed, grown).is_ok() {
            *cached = Cached { in_memory: Some(rows), on_disk: None };
            return;
        }
        let is_worth_writing = match &cached.on_disk {
            Some(extent) => rows.moves.children.len() < extent.moves / 4 * 3,
            None => self.room_on_disk() > 0,
        };
        if let Some(spill) = self.spill.as_ref().filter(|_| is_worth_writing) {
            cached.on_disk = spill.write(&rows, cached.on_disk.take());
        }
    }

    /// The caller must [`put`](Self::put) the rows back, or [`clear`](Self::clear) them.
    pub fn take(&self, cached: &mut Cached) -> Result<Option<Box<Rows>>, Error> {
        match (cached.in_memory.take(), cached.on_disk.as_ref().zip(self.spill.as_ref())) {
            (Some(rows), _) => {
                self.used.fetch_sub(bytes(&rows), Relaxed);
                Ok(Some(rows))
            }
            (None, on_disk) => {
                on_disk.map(|(extent, spill)| spill.read(extent, self.monitor)).transpose()
            }
        }
    }

    pub fn clear(&self, cached: &mut Cached) {
        self.used
            .fetch_sub(std::mem::take(cached).in_memory.map_or(0, |rows| bytes(&rows)), Relaxed);
    }
}
