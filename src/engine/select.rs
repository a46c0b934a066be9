//! The engines by name, the algorithms that each tries, and the automatic choice.
//!
//! Conditions on facts are constants, so a game compiles only the algorithms that it can use.

use std::sync::Arc;

use super::alpha_beta::AlphaBeta;
use super::dfs::{self, Budget};
use super::fallback::Fallback;
use super::graph::Cycles;
use super::halt::{Attempt, Halt, Solved, if_applicable, require};
use super::heuristic::AStar;
use super::job::AnyJob;
use super::plugin::{Engine, Job};
use super::settings::Need;
use super::sorted::kernels::Kernels;
use super::{chance, dense, grundy, numbered, retrograde, sorted};
use crate::error::{Error, Stop};
use crate::game::{Game, Rules};
use crate::runtime::memory;
use crate::solution::AnySolution;
use crate::table::{AnyTable, Table};

/// Memoized minimax: two players and no cycles, with outcomes or scores, rewards and extra turns.
///
/// Each state is evaluated once, after its children. Time is linear in the moves.
/// It refuses a cycle, with [`Error::Cycle`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Minimax;

/// Retrograde analysis: games that may have cycles, with outcomes or, for two players, final scores.
///
/// Values spread backwards from the ends of the game, nearest first, and whatever they never reach
/// is a draw. It refuses rewards in a game with a cycle, with
/// [`Error::RewardsWithCycle`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Retrograde;

/// The best path for a single player, with any rewards.
///
/// Without cycles it takes one pass. With cycles it is breadth-first search if all moves cost the same, and
/// otherwise Dijkstra's algorithm, repeated as in Bellman–Ford where moves gain. It refuses a gaining cycle from which an end can be reached, with
/// [`Error::GainingCycle`].
#[derive(Clone, Copy, Debug, Default)]
pub struct BestPath;

/// Games with [chance](Game::is_chance), for one player or two. Each value has bounds that hold the true one.
///
/// Without cycles it takes one pass. Each strongly connected component is solved by interval iteration or, where
/// that is slow, by strategy iteration. It refuses a cycle on which play can gain for ever.
#[derive(Clone, Copy, Debug, Default)]
pub struct Expectimax;

pub(crate) const EXPECTIMAX: &str = chance::NAME;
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

            fn solves_chance(&self) -> bool {
                $name == EXPECTIMAX
            }
        }
    };
}

engine!(Minimax, MINIMAX, minimax);
engine!(Retrograde, RETROGRADE, retrograde);
engine!(BestPath, PATH, best_path);
engine!(Expectimax, EXPECTIMAX, expectimax);

pub(crate) fn refuse_chance(engine: &str) -> Error {
    let reason = "does not solve games with chance. Use the expectimax engine".into();
    Error::Unsupported { engine: engine.into(), reason }
}

pub(crate) fn expectimax<G: Game>(job: &AnyJob) -> Solved {
    if const { Rules::<G>::CHANCE } {
        return chance::solve::<G>(job);
    }
    let reason = "needs a game with chance, whose payoff is `Expected`".into();
    Err(Error::Unsupported { engine: EXPECTIMAX.into(), reason })
}

pub(crate) fn minimax<G: Game>(job: &AnyJob) -> Solved {
    if const { Rules::<G>::CHANCE } {
        return Err(refuse_chance(MINIMAX));
    }
    require(!job.rules().info.is_single_player, MINIMAX, "needs two players. Use the path engine")?;
    acyclic::<G>(job, Cycles::Refused)
}

pub(crate) fn retrograde<G: Game>(job: &AnyJob) -> Solved {
    if const { Rules::<G>::CHANCE } {
        return Err(refuse_chance(RETROGRADE));
    } else if Rules::<G>::OUTCOMES {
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
    if const { Rules::<G>::CHANCE } {
        return Err(refuse_chance(PATH));
    }
    require(
        job.rules().info.is_single_player,
        PATH,
        "needs a single player. Use minimax or retrograde",
    )?;
    tabulate::<G>(job).1
}

/// Memoizing is quicker than alpha-beta for a small game. It is also quicker for a very deep game, which is
/// usually narrow, and which MTD would search again for each threshold.
const BUDGET_BEFORE_ALPHA_BETA: Budget = Budget { states: 1 << 20, moves: u64::MAX, depth: 512 };
const BUDGET_BEFORE_A_STAR: Budget = Budget { states: u64::MAX, moves: 1 << 14, depth: usize::MAX };
/// Where the whole table does not fit, the position may still reach only a few states.
const BUDGET_IF_TOO_LARGE: Budget = Budget { states: 1 << 16, moves: u64::MAX, depth: usize::MAX };

/// An engine's name, and its result.
pub(super) type Named = (&'static str, Solved);

/// Solves the job with the engine that is likely to be quickest.
pub(crate) fn automatic<G: Game>(job: AnyJob) -> Result<AnySolution, Error> {
    if const { Rules::<G>::CHANCE } {
        let table = chance::solve::<G>(&job)?;
        return job.into_solution(EXPECTIMAX, table);
    }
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
pub(super) fn few_states<G: Game>(job: &AnyJob) -> (&'static str, Attempt) {
    match dfs::solve::<G>(job, BUDGET_IF_TOO_LARGE) {
        Err(Halt::Failed(Error::Cycle { cycle })) => (
            RETROGRADE,
            numbered::solve::<G>(job, Cycles::Assumed, &cycle, BUDGET_IF_TOO_LARGE.states),
        ),
        attempt => (MINIMAX, attempt),
    }
}

/// Answers without a table of the whole game, where that is likely to be quicker.
fn one_position<G: Game>(job: &AnyJob) -> Option<Named> {
    if job.need == Need::Table {
        return None;
    } else if job.rules().info.is_single_player {
        return if const { Rules::<G>::BOUNDED } { Some((PATH, one_path::<G>(job))) } else { None };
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

/// A small game without cycles is memoized. Any other is searched, for as long as a table would not be quicker.
fn one_path<G: Game>(job: &AnyJob) -> Solved {
    match if_applicable(dfs::solve::<G>(job, BUDGET_BEFORE_A_STAR)).transpose() {
        None | Some(Err(Error::Cycle { .. } | Error::Stopped { reason: Stop::States(_), .. })) => {}
        Some(table) => return table,
    }
    match heuristic_search::<G>(job, AStar::new(), Some(work_of_table(job))) {
        // The search has left the game to a table, which does not fit.
        Err(
            Error::TooLarge { .. } | Error::Stopped { reason: Stop::Memory(_), proven: None, .. },
        ) => {
            memory::trim();
            heuristic_search::<G>(job, AStar::new(), None)
        }
        table => table,
    }
}

/// About how many moves IDA* makes in the time that a table takes. It is `u64::MAX` unless an index tells that.
fn work_of_table(job: &AnyJob) -> u64 {
    let rules = job.rules();
    let size = rules.size(rules.layer(&job.positions[0])) as u64;
    let work = match (job.is_indexed(), rules.info.facts.layered) {
        (true, true) => size.saturating_mul(job.layers() as u64) / 2,
        (true, false) if size < job.monitor.spare_memory() / 16 => 8 * size,
        _ => u64::MAX,
    };
    work.max(1 << 20)
}

pub(crate) fn alpha_beta<G: Game>(job: &AnyJob, engine: AlphaBeta) -> Solved {
    if const { Rules::<G>::CHANCE } {
        return Err(refuse_chance(AlphaBeta::NAME));
    }
    Fallback::for_moves(engine.search::<G>(job), job, cyclic::<G>)
}

/// Searches, and builds a table for what the search cannot answer.
pub(crate) fn heuristic_search<G: Game>(
    job: &AnyJob,
    engine: AStar,
    max_work: Option<u64>,
) -> Solved {
    if const { Rules::<G>::CHANCE } {
        return Err(refuse_chance(AStar::NAME));
    }
    match if_applicable(engine.search::<G>(job, max_work))? {
        Some(search) => Fallback::around(Ok(search), job, cyclic::<G>),
        None if const { Rules::<G>::LAYERED } => tabulate::<G>(job).1,
        // This chooses among the best lines as the search does.
        None => cyclic::<G>(job, Vec::new()),
    }
}

/// Builds a table, whether or not the game has cycles. With an index and unmoves, the in-place algorithms
/// come first. Otherwise this assumes that there is no cycle: depth-first search tends to meet one early.
pub(super) fn tabulate<G: Game>(job: &AnyJob) -> Named {
    if let Some(table) = in_place::<G>(job) {
        return (RETROGRADE, table);
    }
    let table = match acyclic::<G>(job, Cycles::Possible) {
        Err(Error::Cycle { cycle }) => by_forward_moves::<G>(job, &cycle),
        table => table,
    };
    let solves_cycles = job.monitor.algorithm().is_some_and(|algorithm| algorithm.solves_cycles);
    (if solves_cycles { RETROGRADE } else { MINIMAX }, table)
}

/// Ends with [`Error::Cycle`] if it meets one. Where `cycles` are possible, it may instead solve the game.
fn acyclic<G: Game>(job: &AnyJob, cycles: Cycles) -> Solved {
    // A game that lists its neighbours is meant for retrograde analysis, and need not compile the sweep.
    if const { Rules::<G>::LAYERED && Rules::<G>::INDEXED && !Rules::<G>::LISTS_NEIGHBOURS }
        && let Some(table) = if_applicable(dense::solve::<G>(job))?
    {
        return Ok(table);
    }
    let has_sorted_layers = const { Rules::<G>::LAYERED && Rules::<G>::ENCODED };
    if job.resumes(dfs::SNAPSHOT) || (job.fills_index() && !has_sorted_layers) {
        return expect_applicable(dfs::solve::<G>(job, Budget::UNLIMITED));
    }
    let mut small = if_applicable(dfs::probe::<G>(job))?;
    // Outcomes are the same whether or not a cycle is assumed. Scores would gain distances.
    let assumes_cycles = Rules::<G>::OUTCOMES && cycles == Cycles::Possible;
    if const { Rules::<G>::ENCODED }
        && (has_sorted_layers || (assumes_cycles && small.is_none()))
        && !job.resumes(numbered::SNAPSHOT)
    {
        // Sorted layers start the count of states afresh.
        small = None;
        let cycles = if assumes_cycles { Cycles::Assumed } else { Cycles::Refused };
        if let Some(table) =
            if_applicable(sorted::solve(job, &job.typed::<G>(), false, cycles, &[]))?
        {
            return Ok(table);
        }
    }
    let table = match small {
        // Only depth-first search saves a game without cycles and without layers.
        _ if job.has_checkpoint() => None,
        None => match if_applicable(numbered::solve::<G>(job, cycles, &[], u64::MAX)) {
            // Depth-first search stores no moves, so it may still fit.
            Err(Error::Stopped { reason: Stop::Memory(_), .. }) => {
                memory::trim();
                None
            }
            table => table?,
        },
        small => small,
    };
    table.map_or_else(|| expect_applicable(dfs::solve::<G>(job, Budget::UNLIMITED)), Ok)
}

/// `cycle` is a known cycle, which the error names if the game also has rewards.
fn cyclic<G: Game>(job: &AnyJob, cycle: Vec<String>) -> Solved {
    in_place::<G>(job).unwrap_or_else(|| by_forward_moves::<G>(job, &cycle))
}

/// Solves a game with cycles over its index, or else its sorted keys, or else its states in a hash table.
fn by_forward_moves<G: Game>(job: &AnyJob, cycle: &[String]) -> Solved {
    if const { Rules::<G>::INDEXED || Rules::<G>::ENCODED }
        && let Some(table) = by_keys(job, &job.typed::<G>(), cycle)?
    {
        return Ok(table);
    }
    expect_applicable(numbered::solve::<G>(job, Cycles::Assumed, cycle, u64::MAX))
}

fn by_keys(
    job: &AnyJob,
    kernels: &dyn Kernels,
    cycle: &[String],
) -> Result<Option<Arc<dyn AnyTable>>, Error> {
    if job.resumes(numbered::SNAPSHOT) {
        return Ok(None);
    }
    let solve =
        |uses_index| if_applicable(sorted::solve(job, kernels, uses_index, Cycles::Assumed, cycle));
    if job.fills_index() && job.layers() <= retrograde::in_place::MAX_LAYERS {
        match solve(true) {
            // An index may be mostly holes.
            Err(Error::TooLarge { .. }) => {}
            solved => return solved,
        }
    }
    if job.rules().info.facts.encoded { solve(false) } else { Ok(None) }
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
