//! The A* engine, and its lazy table, which searches for each entry when it is asked.

use std::sync::{Arc, Mutex};

use hashbrown::HashMap;

use super::cost::MAX_COST;
use super::search::{LineSearch, Proven, Search};
use crate::engine::algorithms::A_STAR;
use crate::engine::select::{few_states, heuristic_search};
use crate::engine::{AnyJob, Attempt, Engine, Halt, Job, Need, Settings, require};
use crate::error::Error;
use crate::game::{AnyRules, AnyState, AnyStep, Game, Rules};
use crate::runtime::lock;
use crate::table::{AnyTable, Table};
use crate::value::{AnyEntry, AnyPayoff, Bounds, Entry, Outcome, WIN};

/// A* and IDA*: one position of a large game for a single player that is [bounded](crate::Bounded).
///
/// The upper bound is the heuristic, and need not be consistent. Moves may cost any amount, and may lead in cycles.
/// The search turns from A* to IDA* where that is quicker or memory is short, and uses the pattern databases of a game that is
/// [abstracted](crate::Abstracted). Other positions are searched when they are asked about.
///
/// If it is stopped, the error holds the bounds that it had proven. It builds a table instead, as
/// [`BestPath`](crate::BestPath) does, if it meets a cycle that gains, or if a game of outcomes cannot be won from a
/// position that leads to many states.
#[derive(Clone, Copy, Debug)]
pub struct AStar {
    table_bytes: u64,
}

impl AStar {
    pub(crate) const NAME: &str = "a-star";

    /// With stored states in up to two fifths of the memory that is allowed.
    #[must_use]
    pub const fn new() -> Self {
        Self { table_bytes: u64::MAX }
    }

    /// Lets stored states take only about `bytes`. With 0 the search is plain IDA*. Any size gives the same values.
    #[must_use]
    pub const fn table_bytes(self, bytes: u64) -> Self {
        Self { table_bytes: bytes }
    }

    /// With `max_work`, it is not applicable once it has made about that many moves, or if A* runs out of memory.
    pub(crate) fn search<G: Game>(self, job: &AnyJob, max_work: Option<u64>) -> Attempt {
        let (is_single_player, name) = (job.typed::<G>().is_single_player(), Self::NAME);
        require(is_single_player, name, "needs a single player. Use alpha-beta")?;
        require(
            job.need < Need::Table,
            name,
            "answers single positions, and builds no whole table",
        )?;
        require(Rules::<G>::BOUNDED, name, "needs a game that is `Bounded`. Use the path engine")?;
        if const { Rules::<G>::BOUNDED } && is_single_player {
            let search = Box::new(Search::<G>::new(job, self.table_bytes, max_work));
            return lazy_table(job, search, |job| few_states::<G>(job).1);
        }
        Err(Halt::NotApplicable)
    }
}

impl Default for AStar {
    fn default() -> Self {
        Self::new()
    }
}

impl<G: Game> Engine<G> for AStar {
    fn name(&self) -> &str {
        Self::NAME
    }

    fn solve(&self, job: &Job<G>) -> Result<Box<dyn Table<G>>, Error> {
        job.solve_by(|job| heuristic_search::<G>(job, *self, None))
    }
}

/// Searches the first position at once, while another algorithm can still be chosen.
fn lazy_table(
    job: &AnyJob,
    search: Box<dyn LineSearch>,
    few_states: fn(&AnyJob) -> Attempt,
) -> Attempt {
    job.monitor.restart(A_STAR, "searching", None);
    let mut work = Work { search, few_states, entries: HashMap::new(), best_steps: HashMap::new() };
    if job.rules().payoff(&job.positions[0]).is_none() {
        work.solve(job, &job.positions[0])?;
    }
    Ok(Arc::new(LazyTable { job: job.clone(), work: Mutex::new(work) }))
}

struct LazyTable {
    job: AnyJob,
    work: Mutex<Work>,
}

/// What is known of the states on the lines that have been found.
struct Work {
    search: Box<dyn LineSearch>,
    /// Solves a position that leads to only a few states.
    few_states: fn(&AnyJob) -> Attempt,
    /// By canonical state.
    entries: HashMap<AnyState, AnyEntry>,
    /// By state on the real board, whose order of moves decides between equal ones.
    best_steps: HashMap<AnyState, AnyStep>,
}

impl Work {
    /// The search looks only for wins. Often a state without one is a small trap, which needs no table of the whole game.
    fn draw_or_loss(&self, job: &AnyJob, state: &AnyState) -> Result<AnyEntry, Halt> {
        let (rules, bounds) = (job.rules(), job.rules().bounds(state));
        if bounds.least == bounds.greatest {
            return Ok(rules.info.kind.entry(bounds.least));
        }
        let limits = job.monitor.limits_for_part(u64::MAX);
        let settings = Settings {
            symmetry: rules.symmetry,
            threads: Some(1),
            limits,
            ..Settings::new(Need::Value)
        };
        let part = AnyJob::new(Arc::clone(&job.game.game), vec![state.clone()], settings)?;
        (self.few_states)(&part)?.get(rules, &rules.canonical(state))?.ok_or(Halt::NotApplicable)
    }

    fn solve(&mut self, job: &AnyJob, state: &AnyState) -> Result<(), Halt> {
        let (rules, mut proven) = (job.rules(), Proven::NOTHING);
        let places = match self.search.best_line(job, state, &mut proven) {
            Ok(Some(places)) => places,
            Ok(None) => {
                let entry = if rules.has_outcomes() {
                    self.draw_or_loss(job, state)?
                } else {
                    Entry::NO_PATH
                };
                self.entries.insert(rules.canonical(state), entry);
                return Ok(());
            }
            Err(Halt::Failed(error)) => return Err(error.proving(bounds(rules, proven)).into()),
            Err(halt) => return Err(halt),
        };
        let (mut line, mut here) = (Vec::new(), state.clone());
        for place in places {
            let mv = rules.legal_moves(&here).nth(place as usize);
            let step = rules.play(&here, &mv.ok_or_else(|| rules.inconsistent(&here))?);
            line.push((std::mem::replace(&mut here, step.state.clone()), step));
        }
        let mut entry =
            AnyEntry::terminal(rules.payoff(&here).ok_or_else(|| rules.inconsistent(&here))?);
        for (state, step) in line.into_iter().rev() {
            let backed_up = rules.info.kind.entry_of_move(entry, step.reward, true);
            entry = backed_up.ok_or_else(|| rules.overflow(&state))?;
            let bounds = rules.bounds(&state);
            if entry.score() > bounds.greatest {
                let problem =
                    format!("a line from it is worth {entry}, and its bounds are: {bounds}");
                return Err(rules.broken("Bounded", &state, &problem).into());
            }
            self.entries.insert(rules.canonical(&state), entry);
            self.best_steps.insert(state, step);
        }
        Ok(())
    }
}

fn bounds(rules: AnyRules<'_>, Proven { least, greatest }: Proven) -> Bounds<AnyPayoff> {
    let least = Some(least).filter(|&least| least >= -2 * MAX_COST);
    if rules.has_outcomes() {
        let win = |moves: i64| WIN - moves;
        return Bounds::<Outcome>::of_scores(greatest.map_or(-WIN, win), least.map_or(WIN, win))
            .erased();
    }
    let score = |cost: i64| -cost;
    Bounds::<i64>::of_scores(greatest.map_or(i64::MIN, score), least.map_or(i64::MAX, score))
        .erased()
}

impl LazyTable {
    fn solve(&self, work: &mut Work, state: &AnyState) -> Result<(), Error> {
        work.solve(&self.job, state).map_err(|halt| match halt {
            Halt::Failed(error) => error,
            Halt::NotApplicable => Error::Unsupported {
                engine: AStar::NAME.into(),
                reason: "cannot answer this without a table".into(),
            },
        })
    }
}

impl AnyTable for LazyTable {
    fn get(&self, _: AnyRules<'_>, state: &AnyState) -> Result<Option<AnyEntry>, Error> {
        let mut work = lock(&self.work);
        if !work.entries.contains_key(state) {
            self.solve(&mut work, state)?;
        }
        Ok(work.entries.get(state).copied())
    }

    fn is_lazy(&self) -> bool {
        true
    }

    fn is_best(
        &self,
        _: AnyRules<'_>,
        state: &AnyState,
        step: &AnyStep,
        entry: AnyEntry,
    ) -> Result<Option<bool>, Error> {
        if matches!(entry.value, Some(AnyPayoff::Outcome(Outcome::Draw | Outcome::Loss))) {
            return Ok(None);
        }
        let mut work = lock(&self.work);
        if !work.best_steps.contains_key(state) {
            self.solve(&mut work, state)?;
        }
        Ok(work.best_steps.get(state).map(|best| best == step))
    }
}
