//! Where moves are kept between passes.
//!
//! A block's moves stay in memory while there is room, and otherwise go to a temporary file. Failing that, they
//! are made again whenever they are needed. So a game with many moves takes no more memory than any other.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::rows::Rows;
use super::spill::Spilled;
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
    /// The bytes that have gone to disk, or `u64::MAX` if no more may.
    spilled: AtomicU64,
}

/// One block's moves.
#[derive(Default)]
pub struct Cached {
    in_memory: Option<Box<Rows>>,
    /// These may still have rows and moves that have been resolved since.
    on_disk: Option<Box<Spilled>>,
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
    /// It grows with the states that the whole solve has found. `reserved` bytes of what is spare are needed for other things.
    pub fn new(job: &'a AnyJob, bytes_per_state: f64, reserved: u64) -> Self {
        let monitor = &*job.monitor;
        let limit = job.move_cache.unwrap_or_else(|| monitor.buffer().saturating_sub(reserved) / 3);
        let spilled = if job.move_cache == Some(0) { u64::MAX } else { 0 };
        Self { monitor, bytes_per_state, limit, used: AtomicU64::new(0), spilled: spilled.into() }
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
        (FILE_BYTES_PER_STATE * self.monitor.states()).saturating_sub(self.spilled.load(Relaxed))
    }

    /// In memory and on disk together.
    pub fn room(&self) -> u64 {
        self.size().saturating_sub(self.used.load(Relaxed)) + self.room_on_disk()
    }

    pub fn has_spilled(&self) -> bool {
        self.spilled.load(Relaxed) > 0
    }

    /// Keeps the rows, if there is room.
    pub fn put(&self, cached: &mut Cached, rows: Box<Rows>) {
        let size = self.size();
        let grown = |used| Some(used + bytes(&rows)).filter(|&used| used <= size);
        if self.used.fetch_update(Relaxed, Relaxed, grown).is_ok() {
            *cached = Cached { in_memory: Some(rows), on_disk: None };
            return;
        }
        // The earlier rows are dropped first, so that these can have their room.
        let is_outdated = |old: &mut Box<Spilled>| rows.moves.children.len() < old.moves / 4 * 3;
        let replaces = cached.on_disk.take_if(is_outdated).is_some();
        if replaces || (cached.on_disk.is_none() && self.room_on_disk() > 0) {
            cached.on_disk = Spilled::write(&rows, self.monitor);
            let more = match cached.on_disk {
                Some(_) if replaces => 0,
                Some(_) => rows.moves.bytes() as u64,
                None => u64::MAX,
            };
            let _ =
                self.spilled.fetch_update(Relaxed, Relaxed, |sum| Some(sum.saturating_add(more)));
        }
    }

    /// The caller must [`put`](Self::put) the rows back, or [`clear`](Self::clear) them.
    pub fn take(&self, cached: &mut Cached) -> Result<Option<Box<Rows>>, Error> {
        let Some(rows) = cached.in_memory.take() else {
            return cached.on_disk.as_ref().map(|spilled| spilled.read(self.monitor)).transpose();
        };
        self.used.fetch_sub(bytes(&rows), Relaxed);
        Ok(Some(rows))
    }

    pub fn clear(&self, cached: &mut Cached) {
        self.used
            .fetch_sub(std::mem::take(cached).in_memory.map_or(0, |rows| bytes(&rows)), Relaxed);
    }
}
