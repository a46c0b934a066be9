//! The engines by name, the algorithms that each tries, and the automatic choice.
//!
//! Conditions on facts are constants, so a game compiles only the algorithms that it can use.

use super::alpha_beta::AlphaBeta;
use super::dfs::{self, Budget};
use super::fallback::Fallback;
use super::halt::{Attempt, Halt, Solved, if_applicable, require};
use super::job::AnyJob;
use super::plugin::{Engine, Job};
use super::settings::Need;
use super::{dense, grundy, retrograde, sorted};
use crate::error::{Error, Stop};
use crate::game::{Game, Rules};
use crate::solution::AnySolution;
use crate::table::Table;

/// Memoized minimax: two players and no cycles, with outcomes or scores, rewards and extra turns.
///
/// Each state is evaluated once, after its children. Time is linear in the moves.
/// It refuses a cycle, with [`Error::Cycle`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Minimax;

/// Retrograde analysis: games that may have cycles, with outcomes or, for two players, final scores.
///
/// Values spread backwards from the ends of the game, nearest first, and whatever they never reach
/// is a draw. Time is linear in the moves. It refuses rewards in a game with a cycle, with
/// [`Error::RewardsWithCycle`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Retrograde;

/// The best path for a single player, with any rewards.
///
/// Without cycles it takes one pass. With cycles it is Dijkstra's algorithm, repeated as in
/// Bellman–Ford where moves gain. It refuses a gaining cycle from which an end can be reached, with
/// [`Error::GainingCycle`].
#[derive(Clone, Copy, Debug, Default)]
pub struct BestPath;

pub(crate) const MINIMAX: &str = "minimax";
pub(crate) const RETROGRADE: &str = "retrograde";
pub(crate) const PATH: &str = "path";

macro_rules! engine {
    ($engine:ident, $name:ident, $solve:ident) => {
        impl<G: Game> Engine<G> for $engine {
            fn name(&self) -> &str {
                $name
            }

            fn solve(&self, job: &Job<G>) -> Result<Box<dyn Table<G>>, Error> {
                job.solve_by($solve::<G>)
            }
        }
    };
}

engine!(Minimax, MINIMAX, minimax);
engine!(Retrograde, RETROGRADE, retrograde);
engine!(BestPath, PATH, best_path);

pub(crate) fn minimax<G: Game>(job: &AnyJob) -> Solved {
    require(!job.rules().info.is_single_player, MINIMAX, "needs two players. Use the path engine")?;
    acyclic::<G>(job)
}

pub(crate) fn retrograde<G: Game>(job: &AnyJob) -> Solved {
    if Rules::<G>::OUTCOMES {
        return cyclic::<G>(job, Vec::new());
    }
    require(
        !job.rules().info.is_single_player,
        RETROGRADE,
        "needs outcomes or two players. Use the path engine",
    )?;
    // A scored game may have rewards, which are sound only where there is no cycle.
    tabulate::<G>(job).1
}

pub(crate) fn best_path<G: Game>(job: &AnyJob) -> Solved {
    require(
        job.rules().info.is_single_player,
        PATH,
        "needs a single player. Use minimax or retrograde",
    )?;
    tabulate::<G>(job).1
}

/// Memoizing is quicker than alpha-beta for a small game. It is also quicker for a very deep game, which is
/// usually narrow, and which MTD would search again for each threshold.
const BUDGET_BEFORE_ALPHA_BETA: Budget = Budget { states: 1 << 20, depth: 512 };
/// Where the whole table does not fit, the position may still reach only a few states.
const BUDGET_IF_TOO_LARGE: Budget = Budget { states: 1 << 16, depth: usize::MAX };

/// An engine's name, and its result.
type Named = (&'static str, Solved);

/// Solves the job with the engine that is likely to be quickest.
pub(crate) fn automatic<G: Game>(job: AnyJob) -> Result<AnySolution, Error> {
    let named = match one_position::<G>(&job) {
        None => tabulate::<G>(&job),
        Some((_, Err(Error::Cycle { cycle }))) => (RETROGRADE, cyclic::<G>(&job, cycle)),
        Some(named) => named,
    };
    finish(job, named, few_states::<G>)
}

/// Where a table was refused as too large, tries `few_states` before giving up.
fn finish(
    job: AnyJob,
    named: Named,
    few_states: fn(&AnyJob) -> (&'static str, Attempt),
) -> Result<AnySolution, Error> {
    let (name, table) = match named {
        (_, Err(refusal @ Error::TooLarge { .. })) if job.need < Need::Table => {
            match few_states(&job) {
                (name, Ok(table)) => (name, table),
                // The refusal names the same kind of limit, and also says how much is needed.
                (
                    _,
                    Err(
                        Halt::NotApplicable
                        | Halt::Failed(Error::Stopped {
                            reason: Stop::Memory(_) | Stop::States(_),
                            ..
                        }),
                    ),
                ) => return Err(refusal),
                (_, Err(Halt::Failed(error))) => return Err(error),
            }
        }
        (name, table) => (name, table?),
    };
    let name = if job.rules().info.is_single_player { PATH } else { name };
    job.into_solution(name, table)
}

/// Solves what the positions reach, if that is only a few states.
fn few_states<G: Game>(job: &AnyJob) -> (&'static str, Attempt) {
    match dfs::solve::<G>(job, BUDGET_IF_TOO_LARGE) {
        Err(Halt::Failed(Error::Cycle { cycle })) => {
            (RETROGRADE, retrograde::on_stored_graph::<G>(job, BUDGET_IF_TOO_LARGE.states, cycle))
        }
        attempt => (MINIMAX, attempt),
    }
}

/// Answers without a table of the whole game, where that is likely to be quicker.
fn one_position<G: Game>(job: &AnyJob) -> Option<Named> {
    if job.need == Need::Table || job.rules().info.is_single_player {
        return None;
    }
    if const { Rules::<G>::HEAPS || Rules::<G>::SUM }
        && job.outcome_only
        && let Some(table) = if_applicable(grundy::solve::<G>(job)).transpose()
    {
        return Some((grundy::NAME, Fallback::around(table, job, cyclic::<G>)));
    }
    if const { !(Rules::<G>::BOUNDED || Rules::<G>::ORDERED) } {
        if const { Rules::<G>::INDEXED && (Rules::<G>::LAYERED || Rules::<G>::REVERSIBLE) } {
            return None;
        }
        match if_applicable(dfs::solve::<G>(job, BUDGET_BEFORE_ALPHA_BETA)).transpose() {
            None | Some(Err(Error::Stopped { reason: Stop::Memory(_), .. })) => {}
            Some(table) => return Some((MINIMAX, table)),
        }
    }
    Some((AlphaBeta::NAME, Fallback::around(AlphaBeta::new().search::<G>(job), job, cyclic::<G>)))
}

/// Builds a table, whether or not the game has cycles. With an index and unmoves, the in-place algorithms
/// come first. Otherwise this assumes that there is no cycle: depth-first search tends to meet one early.
fn tabulate<G: Game>(job: &AnyJob) -> Named {
    if let Some(table) = in_place::<G>(job) {
        return (RETROGRADE, table);
    }
    match acyclic::<G>(job) {
        Err(Error::Cycle { cycle }) => {
            (RETROGRADE, expect_applicable(retrograde::on_stored_graph::<G>(job, u64::MAX, cycle)))
        }
        table => (MINIMAX, table),
    }
}

fn acyclic<G: Game>(job: &AnyJob) -> Solved {
    if const { Rules::<G>::LAYERED && Rules::<G>::INDEXED }
        && let Some(table) = if_applicable(dense::solve::<G>(job))?
    {
        return Ok(table);
    }
    if const { Rules::<G>::LAYERED && Rules::<G>::ENCODED }
        && let Some(table) = if_applicable(sorted::solve(job, &job.typed::<G>()))?
    {
        return Ok(table);
    }
    expect_applicable(dfs::solve::<G>(job, Budget::UNLIMITED))
}

/// `cycle` is a known cycle, which the error names if the game also has rewards.
fn cyclic<G: Game>(job: &AnyJob, cycle: Vec<String>) -> Solved {
    match in_place::<G>(job) {
        Some(table) => table,
        None => expect_applicable(retrograde::on_stored_graph::<G>(job, u64::MAX, cycle)),
    }
}

/// The algorithms that work backwards by unmoves, where they apply.
fn in_place<G: Game>(job: &AnyJob) -> Option<Solved> {
    let attempt = if const { !(Rules::<G>::INDEXED && Rules::<G>::REVERSIBLE) } {
        return None;
    } else if const { Rules::<G>::OUTCOMES } {
        retrograde::in_place::solve(job, &job.typed::<G>())
    } else {
        retrograde::bfs::solve(job, &job.typed::<G>())
    };
    if_applicable(attempt).transpose()
}

fn expect_applicable(attempt: Attempt) -> Solved {
    Ok(if_applicable(attempt)?.expect("without a budget, the general algorithms always apply"))
}
