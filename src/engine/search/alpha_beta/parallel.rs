//! Simplified ABDADA: several threads on one null-window search.
//!
//! Source: Weill, "The ABDADA distributed minimax search algorithm" (1996), with Kerrigan's table of busy states.
//! Cost: a little more work in all than one thread does.
//!
//! All threads search the same state and share the transposition table. They spread out because each
//! defers a move that another is busy with, and the first to finish has the answer. Every proof gives
//! the same result, so threads change nothing but the time.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::negamax::{Ended, Searcher, Shared};
use super::transposition_table::TranspositionTable;
use crate::engine::AnyJob;
use crate::error::Error;
use crate::game::{AnyState, Game};
use crate::runtime::lock;
use crate::value::{AnyPayoff, Bounds};

/// One thread searches this many states before the others are woken.
const SERIAL_NODES: u64 = 300;
const BUSY_SLOTS: usize = 1 << 12;

/// A [`ParallelSearch`] of any game.
pub(super) trait NullWindowSearch: Send {
    /// Bounds that show whether the score of a canonical, unfinished state is at least `threshold`.
    fn test(&mut self, state: &AnyState, threshold: i128) -> Result<Bounds<AnyPayoff>, Error>;
}

pub(super) struct ParallelSearch<G: Game> {
    job: AnyJob,
    table: TranspositionTable<G>,
    /// One for each thread.
    searchers: Vec<Mutex<Searcher<G>>>,
    busy: Vec<AtomicU64>,
    entries: AtomicU64,
}

impl<G: Game> ParallelSearch<G> {
    pub fn new(job: &AnyJob, table_bytes: u64) -> Result<Self, Error> {
        let mut searchers = Vec::new();
        while searchers.len() < job.workers.count() {
            searchers.push(Mutex::new(Searcher::new()));
        }
        let table = TranspositionTable::new(job.typed(), table_bytes, &job.monitor)?;
        let (busy, entries) = (busy_slots(), AtomicU64::new(0));
        Ok(Self { job: job.clone(), table, searchers, busy, entries })
    }
}

fn busy_slots() -> Vec<AtomicU64> {
    (0..BUSY_SLOTS).map(|_| AtomicU64::new(0)).collect()
}

impl<G: Game> NullWindowSearch for ParallelSearch<G> {
    fn test(&mut self, state: &AnyState, threshold: i128) -> Result<Bounds<AnyPayoff>, Error> {
        let (job, rules, state, mut threads) = (&self.job, self.job.typed(), state.get(), 1);
        loop {
            let shared = Shared {
                table: &self.table,
                monitor: &job.monitor,
                busy: if threads > 1 { &self.busy } else { &[] },
                over: &AtomicBool::new(false),
                entries: &self.entries,
                budget: if threads < self.searchers.len() { SERIAL_NODES } else { u64::MAX },
            };
            let search = |thread: usize| {
                let ended = lock(&self.searchers[thread]).test(rules, &shared, state, threshold);
                shared.over.store(true, Relaxed);
                ended
            };
            // The table keeps what an unfinished search has found, so starting again costs little.
            match on_threads(job, threads, &search)? {
                Ended::Proved(bounds) => return Ok(bounds),
                Ended::BoundTooLarge => self.table.generalise(&job.monitor)?,
                Ended::TableFull => self.table.grow(rules, &job.monitor, &job.workers)?,
                Ended::Interrupted => threads = self.searchers.len(),
            }
        }
    }
}

fn on_threads(
    job: &AnyJob,
    threads: usize,
    search: &(dyn Fn(usize) -> Result<Ended, Error> + Sync),
) -> Result<Ended, Error> {
    let all = job.workers.map(0..threads, search)?;
    Ok(all.into_iter().max_by_key(Ended::priority).unwrap_or(Ended::Interrupted))
}
