//! How much memory stored moves may take.
//!
//! A block's moves are kept while there is room, and are otherwise made again whenever they are needed. So
//! a game with many moves costs time, and no more memory than any other.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::engine::AnyJob;
use crate::runtime::Monitor;

/// What any game may have, however few its states.
const ALLOWANCE: u64 = 12 << 20;

pub struct MoveCache<'a> {
    monitor: &'a Monitor,
    bytes_per_state: f64,
    limit: u64,
    used: AtomicU64,
}

impl<'a> MoveCache<'a> {
    /// It grows with the states that the whole solve has found.
    pub fn new(job: &'a AnyJob, bytes_per_state: f64) -> Self {
        let limit = job.move_cache.unwrap_or_else(|| job.monitor.spare_memory() / 3);
        Self { monitor: &job.monitor, bytes_per_state, limit, used: AtomicU64::new(0) }
    }

    /// For this many states, if memory were no limit.
    pub fn wanted_size(&self, states: u64) -> u64 {
        ((self.bytes_per_state * states as f64) as u64).max(ALLOWANCE)
    }

    pub fn size(&self) -> u64 {
        self.wanted_size(self.monitor.states()).min(self.limit)
    }

    pub fn room(&self) -> u64 {
        self.size().saturating_sub(self.used.load(Relaxed))
    }

    /// Tells whether the bytes fit, and if so counts them.
    pub(super) fn take(&self, bytes: usize) -> bool {
        let size = self.size();
        let grown = |used| Some(used + bytes as u64).filter(|&used| used <= size);
        self.used.fetch_update(Relaxed, Relaxed, grown).is_ok()
    }

    pub(super) fn give_back(&self, bytes: usize) {
        self.used.fetch_sub(bytes as u64, Relaxed);
    }
}
