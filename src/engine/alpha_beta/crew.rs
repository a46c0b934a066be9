//! Several threads on one test.
//!
//! All search the same state and share the table. They spread out because each puts off a move
//! that another is busy with, and the first to finish has the answer. Any proof gives the same
//! verdict, so threads change nothing but the time.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::search::{Ended, Searcher, Shared};
use super::transpositions::Transpositions;
use crate::engine::Job;
use crate::error::Error;
use crate::game::Game;
use crate::value::Bounds;

/// A shorter test is not worth waking other threads for.
const SOLO_NODES: u64 = 2000;
const BUSY_SLOTS: usize = 1 << 12;

pub(super) struct Crew<G: Game> {
    table: Transpositions<G>,
    searchers: Vec<Searcher<G>>,
    busy: Vec<AtomicU64>,
    /// Entries that have been put into the table.
    entries: AtomicU64,
}

impl<G: Game> Crew<G> {
    pub fn new(job: &Job<G>, table_bytes: u64) -> Result<Self, Error> {
        Ok(Self {
            table: Transpositions::new(job.rules(), table_bytes, &job.monitor)?,
            searchers: (0..job.workers.count()).map(|_| Searcher::new()).collect(),
            busy: (0..BUSY_SLOTS).map(|_| AtomicU64::new(0)).collect(),
            entries: AtomicU64::new(0),
        })
    }

    /// Bounds that show whether the canonical, unfinished `state` is worth at least `threshold`.
    pub fn test(
        &mut self,
        job: &Job<G>,
        state: &G::State,
        threshold: i128,
    ) -> Result<Bounds<G::Payoff>, Error> {
        let mut alone = true;
        loop {
            let hands = if alone { 1 } else { self.searchers.len() };
            let shared = Shared {
                table: &self.table,
                monitor: &job.monitor,
                busy: if hands > 1 { &self.busy } else { &[] },
                over: &AtomicBool::new(false),
                entries: &self.entries,
                budget: if hands < self.searchers.len() { SOLO_NODES } else { u64::MAX },
            };
            let ends = job.workers.map(&mut self.searchers[..hands], &|searcher| {
                let ended = searcher.test(job.rules(), &shared, state, threshold);
                shared.over.store(true, Relaxed);
                ended
            })?;
            // The table keeps what an unfinished search has found, so starting again costs little.
            match ends.into_iter().max_by_key(Ended::urgency) {
                Some(Ended::Proved(bounds)) => return Ok(bounds),
                Some(Ended::BoundTooLarge) => self.table.generalise(&job.monitor)?,
                Some(Ended::TableFull) => self.table.grow(job.rules(), &job.monitor)?,
                Some(Ended::Interrupted) | None => alone = false,
            }
        }
    }
}
