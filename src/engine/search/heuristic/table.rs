//! The lazy table of A*, which searches for each entry when it is asked.

use std::sync::{Arc, Mutex};

use hashbrown::HashMap;

use super::cost::MAX_COST;
use super::search::{LineSearch, Proven, Search};
use crate::engine::{AnyJob, Attempt, Built, Halt, Need, Settings, Solved, Unsuited};
use crate::error::{Error, Stop};
use crate::game::{AnyRules, AnyState, AnyStep, Game};
use crate::runtime::lock;
use crate::table::AnyTable;
use crate::value::{AnyEntry, AnyPayoff, Bounds, Entry, Outcome, WIN};

/// Solves a position that leads to only a few states. With more, it stops at a limit on states.
pub type FewStates = Arc<dyn Fn(&AnyJob) -> Solved + Send + Sync>;

/// With `max_work`, it gives up once it has made about that many moves, or if A* runs out of memory.
pub fn solve<G: Game>(
    job: &AnyJob,
    table_bytes: u64,
    max_work: Option<u64>,
    few_states: FewStates,
) -> Attempt {
    lazy_table(job, Box::new(Search::<G>::new(job, table_bytes, max_work)), few_states)
}

/// Searches the first position at once, while another algorithm can still be chosen.
fn lazy_table(job: &AnyJob, search: Box<dyn LineSearch>, few_states: FewStates) -> Attempt {
    job.monitor.restart("searching", None);
    let mut work = Work { search, few_states, entries: HashMap::new(), best_steps: HashMap::new() };
    if job.rules().payoff(&job.positions[0]).is_none() {
        work.solve(job, &job.positions[0])?;
    }
    Ok(Built::new(Arc::new(LazyTable { job: job.clone(), work: Mutex::new(work) })))
}

struct LazyTable {
    job: AnyJob,
    work: Mutex<Work>,
}

/// What is known of the states on the lines that have been found.
struct Work {
    search: Box<dyn LineSearch>,
    few_states: FewStates,
    /// By canonical state.
    entries: HashMap<AnyState, AnyEntry>,
    /// By state on the real board, whose order of moves decides between equal ones.
    best_steps: HashMap<AnyState, AnyStep>,
}

impl Work {
    /// The entry of a state from which the search has found no line.
    ///
    /// With outcomes it looks only for wins. Often a state without one is a small trap, which needs no table of the whole game.
    fn without_line(&self, job: &AnyJob, state: &AnyState) -> Result<AnyEntry, Halt> {
        let rules = job.rules();
        if !rules.has_outcomes() {
            return Ok(Entry::NO_PATH);
        }
        let bounds = rules.bounds(state);
        if bounds.least == bounds.greatest {
            return Ok(rules.info.kind.entry(bounds.least));
        }
        let settings = Settings {
            symmetry: rules.symmetry,
            threads: Some(1),
            limits: job.monitor.limits_for_part(u64::MAX),
            ..Settings::new(Need::Value)
        };
        let part = AnyJob::new(Arc::clone(&job.game.game), vec![state.clone()], settings)?;
        let entry = match (self.few_states)(&part) {
            Err(Error::Stopped { reason: Stop::States(_), .. }) => None,
            table => table?.get(rules, &rules.canonical(state))?,
        };
        entry.ok_or(Halt::NotApplicable(Unsuited::NoWin))
    }

    fn solve(&mut self, job: &AnyJob, state: &AnyState) -> Result<(), Halt> {
        let (rules, mut proven) = (job.rules(), Proven::NOTHING);
        let places = match self.search.best_line(state, &mut proven) {
            Ok(Some(places)) => places,
            Ok(None) => {
                let entry = self.without_line(job, state)?;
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
            Halt::NotApplicable(why) => Error::Unsupported {
                engine: "a-star".into(),
                reason: format!("cannot answer this without a table, since {why}"),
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
