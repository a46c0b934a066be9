//! The lazy table of alpha-beta, which searches for each entry when it is asked.

use std::sync::{Arc, Mutex};

use hashbrown::HashMap;

use super::parallel::{NullWindowSearch, ParallelSearch};
use super::progress::{CycleFinder, WayBack};
use super::{frame, mtd};
use crate::engine::{AnyJob, Attempt, Built};
use crate::error::Error;
use crate::game::{AnyRules, AnyState, AnyStep, Game};
use crate::runtime::lock;
use crate::table::AnyTable;
use crate::value::{AnyEntry, Bounds, Distance, Entry};

pub fn solve<G: Game>(job: &AnyJob, table_bytes: u64) -> Attempt {
    job.monitor.restart("searching", None);
    lazy_table(job, Box::new(ParallelSearch::<G>::new(job, table_bytes)?))
}

/// Searches the first position at once, so that a cycle shows while another algorithm can still be chosen.
fn lazy_table(job: &AnyJob, search: Box<dyn NullWindowSearch>) -> Attempt {
    let (rules, cycles) = (job.rules(), CycleFinder::default());
    let work = Work { job: job.clone(), search, answers: HashMap::new(), cycles };
    let table = LazyTable(Mutex::new(work));
    if rules.payoff(&job.positions[0]).is_none() {
        table.get(rules, &rules.canonical(&job.positions[0]))?;
    }
    Ok(Built::new(Arc::new(table)))
}

struct LazyTable(Mutex<Work>);

struct Work {
    job: AnyJob,
    search: Box<dyn NullWindowSearch>,
    /// The transposition table may forget, and a caller often asks twice.
    answers: HashMap<AnyState, AnyEntry>,
    cycles: CycleFinder,
}

const MAX_ANSWERS: usize = 1 << 16;

impl Work {
    fn remember(&mut self, state: AnyState, entry: AnyEntry) {
        if self.answers.len() == MAX_ANSWERS {
            self.answers.clear();
        }
        self.answers.insert(state, entry);
    }

    fn entry(&mut self, state: &AnyState, skips_distance: bool) -> Result<AnyEntry, Error> {
        let (rules, kind) = (self.job.rules(), self.job.rules().info.kind);
        let test = |threshold| self.search.test(state, threshold);
        let bounds = mtd::converge(kind, rules.bounds(state), skips_distance, test)?;
        if bounds.least > bounds.greatest {
            let fact = if rules.info.facts.bounded { "Bounded" } else { "Game" };
            let problem = "the search proves bounds that contradict each other";
            return Err(rules.broken(fact, state, problem));
        }
        let score = kind.in_range(bounds.least).ok_or_else(|| rules.overflow(state))?;
        Ok(if skips_distance {
            Entry::of(kind.payoff(score), Distance::Unknown)
        } else {
            kind.entry(score)
        })
    }

    /// Whether a move is as good as the entry of its state. That is one null-window search, where the child's exact
    /// value would take several.
    fn attains(&mut self, step: &AnyStep, entry: AnyEntry) -> Result<bool, Error> {
        let (kind, least) = (self.job.rules().info.kind, Bounds::of_entry(entry).least);
        let threshold = frame::child_threshold(kind, least.into(), step.reward, step.keeps_turn);
        let bounds = self.search.test(&self.job.rules().canonical(&step.state), threshold)?;
        Ok((i128::from(bounds.least) >= threshold) == step.keeps_turn)
    }
}

impl AnyTable for LazyTable {
    fn get(&self, rules: AnyRules<'_>, state: &AnyState) -> Result<Option<AnyEntry>, Error> {
        let mut work = lock(&self.0);
        if let Some(&entry) = work.answers.get(state) {
            return Ok(Some(entry));
        }
        let skips_distance = rules.has_outcomes() && work.job.outcome_only;
        let entry = work.entry(state, skips_distance)?;
        work.remember(state.clone(), entry);
        Ok(Some(entry))
    }

    fn is_lazy(&self) -> bool {
        true
    }

    fn is_best(
        &self,
        rules: AnyRules<'_>,
        state: &AnyState,
        step: &AnyStep,
        entry: AnyEntry,
    ) -> Result<Option<bool>, Error> {
        let work = &mut *lock(&self.0);
        if !work.attains(step, entry)? {
            return Ok(Some(false));
        }
        // No move is better than its state's value, so the child's is now known exactly.
        if let Some(child) = rules.info.kind.entry_of_child(entry, step.reward, step.keeps_turn) {
            work.remember(rules.canonical(&step.state), child);
        }
        if !entry.is_gain_of_unknown_distance() {
            return Ok(Some(true));
        }
        // With outcomes, distances decide a move that may circle. With scores only a table can, so a cycle that is
        // found hands the game over. Where none is found the move stands, and a line that does circle is refused.
        match work.cycles.way_back(&work.job, state, step)? {
            WayBack::Unknown | WayBack::Found(_) if rules.has_outcomes() => {
                let exact = work.entry(&rules.canonical(state), false)?;
                work.attains(step, exact).map(Some)
            }
            WayBack::Found(cycle) => Err(cycle),
            WayBack::Unknown | WayBack::None => Ok(Some(true)),
        }
    }
}
