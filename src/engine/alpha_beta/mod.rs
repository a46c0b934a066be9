//! Alpha-beta: one position of a game too large to tabulate.
//!
//! The only question that the search asks is whether a state is worth at least some threshold. Each
//! answer is a bound, and the value is known when the bounds meet.

mod compact;
mod crew;
mod frame;
mod narrowing;
mod order;
mod search;
mod transpositions;

use std::sync::{Mutex, MutexGuard, PoisonError};

use hashbrown::HashMap;

use self::crew::Crew;
use super::{Engine, Job, Need, Solved, choice};
use crate::error::Error;
use crate::game::{Game, Rules, Step};
use crate::table::{Internal, Table};
use crate::value::{Bounds, Distance, Entry, Points, worth};

/// Exact alpha-beta search: one position of a large game for two, with outcomes or scores.
///
/// It visits only what the proof needs, and remembers bounds in a transposition table of limited
/// size, in which a state stands for itself and never a hash for it. Other positions are searched
/// when they are asked about. It is fastest on a game that is [encoded](crate::Encoded) in up to 64
/// bits, [bounded](crate::Bounded) and [ordered](crate::Ordered).
///
/// It refuses a cycle that it meets, with [`Error::Cycle`]. If it is stopped, the error holds the
/// bounds that it had proven.
#[derive(Clone, Copy, Debug)]
pub struct AlphaBeta {
    table_bytes: u64,
}

impl AlphaBeta {
    pub(crate) const NAME: &str = "alpha-beta";

    /// With a table that grows with the work, up to 2 GB or half of the memory that is allowed.
    #[must_use]
    pub const fn new() -> Self {
        Self { table_bytes: 1 << 31 }
    }

    /// Lets the table grow to `bytes` instead. Any size gives the same answers.
    #[must_use]
    pub const fn table_bytes(self, bytes: u64) -> Self {
        Self { table_bytes: bytes }
    }
}

impl Default for AlphaBeta {
    fn default() -> Self {
        Self::new()
    }
}

impl<G: Game> Engine<G> for AlphaBeta {
    fn name(&self) -> &str {
        Self::NAME
    }

    fn solve(&self, job: &Job<G>) -> Solved<G> {
        choice::require(
            !job.rules().is_lone(),
            Self::NAME,
            "needs two players. Use the path engine",
        )?;
        choice::require(
            job.need < Need::Table,
            Self::NAME,
            "answers single positions, and builds no whole table",
        )?;
        job.monitor.begin_afresh("searching", None);
        let crew = Crew::new(job, self.table_bytes)?;
        let table = LazyTable {
            job: job.clone(),
            work: Mutex::new(Work { crew, answers: HashMap::new() }),
        };
        if job.game().payoff(&job.positions[0]).is_none() {
            table.get(&job.canonical(job.positions[0].clone()))?;
        }
        Ok(Box::new(table))
    }
}

/// Searches for each entry when it is asked for.
struct LazyTable<G: Game> {
    job: Job<G>,
    work: Mutex<Work<G>>,
}

struct Work<G: Game> {
    crew: Crew<G>,
    /// The transposition table may forget, and a caller often asks twice.
    answers: HashMap<G::State, Entry<G::Payoff>>,
}

impl<G: Game> LazyTable<G> {
    fn work(&self) -> MutexGuard<'_, Work<G>> {
        self.work.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn skips_distance(&self) -> bool {
        Rules::<G>::OUTCOMES && self.job.outcome_only
    }
}

impl<G: Game> Table<G> for LazyTable<G> {
    fn get(&self, state: &G::State) -> Result<Option<Entry<G::Payoff>>, Error> {
        let (job, state, mut work) = (&self.job, state.clone(), self.work());
        if let Some(&entry) = work.answers.get(&state) {
            return Ok(Some(entry));
        }
        let mut bounds = job.rules().bounds(&state);
        for round in 0.. {
            let Some(threshold) = narrowing::next_threshold(bounds, round, self.skips_distance())
            else {
                break;
            };
            let found = work
                .crew
                .test(job, &state, threshold)
                .map_err(|error| error.proving(bounds.erased()))?;
            bounds = bounds.and(found);
        }
        if bounds.least > bounds.greatest {
            let fact = if Rules::<G>::BOUNDED { "Bounded" } else { "Game" };
            return Err(job.rules().broken(
                fact,
                &state,
                "the search proves bounds that contradict each other".into(),
            ));
        }
        worth::in_range::<G::Payoff>(if Rules::<G>::OUTCOMES { 0 } else { bounds.least })
            .ok_or_else(|| job.rules().overflow(&state))?;
        let mut entry = worth::to_entry::<G::Payoff>(bounds.least);
        if self.skips_distance() {
            entry = Entry::new(G::Payoff::from_points(bounds.least), Distance::Unknown);
        }
        work.answers.insert(state, entry);
        Ok(Some(entry))
    }

    fn attains(
        &self,
        step: &Step<G>,
        entry: Entry<G::Payoff>,
        _: Internal,
    ) -> Result<Option<bool>, Error> {
        let wanted = Bounds::of_entry(entry).least;
        let best = if Rules::<G>::OUTCOMES { frame::before_move(wanted) } else { wanted };
        let threshold = frame::child_threshold(best.into(), step.reward.points(), step.keeps_turn);
        let (state, mut work) = (self.job.canonical(step.state.clone()), self.work());
        let passes = i128::from(work.crew.test(&self.job, &state, threshold)?.least) >= threshold;
        if passes == step.keeps_turn {
            // No move is better than its state's value, so the child's is now known exactly.
            let child = worth::of_child(entry, step.reward, step.keeps_turn);
            work.answers.extend(child.map(|child| (state, child)));
        }
        Ok(Some(passes == step.keeps_turn))
    }
}
