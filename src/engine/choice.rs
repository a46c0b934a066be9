//! The engines by name, the forms that each takes, and the automatic choice.
//!
//! Conditions on facts are constants, so a game compiles only the forms that it can use.

use super::fallback::Fallback;
use super::graph::Graph;
use super::memo::Patience;
use super::{
    AlphaBeta, Engine, Halt, Job, Need, Solved, bellman_ford, fitting, grundy, memo, retrograde,
    strata, sweep, waves,
};
use crate::error::{Error, Stop};
use crate::game::{Game, Rules};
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

/// The best path for a lone player, with any rewards.
///
/// Without cycles it takes one pass. With cycles it is Dijkstra's algorithm, repeated as in
/// Bellman–Ford where moves gain. It refuses a gaining cycle from which an end can be reached, with
/// [`Error::GainingCycle`].
#[derive(Clone, Copy, Debug, Default)]
pub struct BestPath;

const MINIMAX: &str = "minimax";
const RETROGRADE: &str = "retrograde";
const PATH: &str = "path";

impl<G: Game> Engine<G> for Minimax {
    fn name(&self) -> &str {
        MINIMAX
    }

    fn solve(&self, job: &Job<G>) -> Solved<G> {
        require(!job.rules().is_lone(), MINIMAX, "needs two players. Use the path engine")?;
        acyclic(job)
    }
}

impl<G: Game> Engine<G> for Retrograde {
    fn name(&self) -> &str {
        RETROGRADE
    }

    fn solve(&self, job: &Job<G>) -> Solved<G> {
        if Rules::<G>::OUTCOMES {
            return backwards(job, Vec::new());
        }
        require(
            !job.rules().is_lone(),
            RETROGRADE,
            "needs outcomes or two players. Use the path engine",
        )?;
        // Rewards are sound where there is no cycle.
        with_or_without_cycles(job).map(|(_, table)| table)
    }
}

impl<G: Game> Engine<G> for BestPath {
    fn name(&self) -> &str {
        PATH
    }

    fn solve(&self, job: &Job<G>) -> Solved<G> {
        require(job.rules().is_lone(), PATH, "needs a lone player. Use minimax or retrograde")?;
        with_or_without_cycles(job).map(|(_, table)| table)
    }
}

/// Memoizing is the quicker way for a small game. It is also for a very deep one, which is most
/// likely narrow, and which a search would go through again for each bound that it tests.
const BEFORE_SEARCHING: Patience = Patience { states: 1 << 20, depth: 512 };
/// A position may reach only a few states of an index that is too large to hold.
const BEFORE_REFUSING: Patience = Patience { states: 1 << 16, depth: usize::MAX };

type Named<G> = (&'static str, Box<dyn Table<G>>);

/// The table, and the name of the engine that made it.
pub(super) fn automatic<G: Game>(job: &Job<G>) -> Result<Named<G>, Error> {
    let tabulated = match one_position(job) {
        Ok(Some(named)) => return Ok(named),
        Ok(None) => with_or_without_cycles(job),
        Err(Error::Cycle { cycle }) => Ok((Cycles::Allowed, backwards(job, cycle)?)),
        Err(error) => Err(error),
    };
    let (cycles, table) = match tabulated {
        Err(refusal @ Error::TooLarge { .. }) if job.need < Need::Table => {
            match fitting(few_states(job)) {
                Ok(Some(found)) => found,
                // The refusal names the same kind of limit, and also says how much is needed.
                Ok(None)
                | Err(Error::Stopped { reason: Stop::Memory(_) | Stop::States(_), .. }) => {
                    return Err(refusal);
                }
                Err(error) => return Err(error),
            }
        }
        other => other?,
    };
    let name = match cycles {
        _ if job.rules().is_lone() => PATH,
        Cycles::Absent => MINIMAX,
        Cycles::Allowed => RETROGRADE,
    };
    Ok((name, table))
}

/// Solves what the positions reach, if that is only a few states.
fn few_states<G: Game>(job: &Job<G>) -> Result<(Cycles, Box<dyn Table<G>>), Halt> {
    match memo::attempt(job, BEFORE_REFUSING) {
        Err(Halt::Failed(Error::Cycle { cycle })) => {
            let graph = Graph::explore(job, BEFORE_REFUSING.states)?;
            Ok((Cycles::Allowed, on_graph(job, graph, cycle)?))
        }
        result => Ok((Cycles::Absent, result?)),
    }
}

/// Answers without a table of the whole game, where that is likely to be quicker.
fn one_position<G: Game>(job: &Job<G>) -> Result<Option<Named<G>>, Error> {
    if job.need == Need::Table || job.rules().is_lone() {
        return Ok(None);
    }
    if const { Rules::<G>::HEAPS || Rules::<G>::SUM }
        && job.outcome_only
        && let Some(table) = fitting(grundy::solve(job))?
    {
        return Ok(Some((grundy::NAME, Box::new(Fallback::new(table, job.clone(), backwards)))));
    }
    if const { !(Rules::<G>::BOUNDED || Rules::<G>::ORDERED) } {
        if const { Rules::<G>::INDEXED && (Rules::<G>::LAYERED || Rules::<G>::REVERSIBLE) } {
            return Ok(None);
        }
        match fitting(memo::attempt(job, BEFORE_SEARCHING)) {
            Ok(Some(table)) => return Ok(Some((MINIMAX, table))),
            Ok(None) | Err(Error::Stopped { reason: Stop::Memory(_), .. }) => {}
            Err(error) => return Err(error),
        }
    }
    let search = AlphaBeta::new().solve(job)?;
    Ok(Some((AlphaBeta::NAME, Box::new(Fallback::new(search, job.clone(), backwards)))))
}

pub(crate) fn require(condition: bool, engine: &str, reason: &str) -> Result<(), Error> {
    condition
        .then_some(())
        .ok_or_else(|| Error::Unsupported { engine: engine.into(), reason: reason.into() })
}

enum Cycles {
    Absent,
    Allowed,
}

/// Unmoves are a sign of cycles. Without them this hopes that there is none: depth-first search
/// tends to meet one early, so little is lost.
fn with_or_without_cycles<G: Game>(job: &Job<G>) -> Result<(Cycles, Box<dyn Table<G>>), Error> {
    if let Some(table) = in_place(job)? {
        return Ok((Cycles::Allowed, table));
    }
    match acyclic(job) {
        Err(Error::Cycle { cycle }) => Ok((Cycles::Allowed, cyclic(job, cycle)?)),
        result => Ok((Cycles::Absent, result?)),
    }
}

fn acyclic<G: Game>(job: &Job<G>) -> Solved<G> {
    if const { Rules::<G>::LAYERED && Rules::<G>::INDEXED }
        && let Some(table) = fitting(sweep::solve(job))?
    {
        return Ok(table);
    }
    if const { Rules::<G>::LAYERED && Rules::<G>::ENCODED }
        && let Some(table) = fitting(strata::solve(job))?
    {
        return Ok(table);
    }
    memo::solve(job)
}

/// For a game that has turned out to have `cycle`.
fn backwards<G: Game>(job: &Job<G>, cycle: Vec<String>) -> Solved<G> {
    in_place(job)?.map_or_else(|| cyclic(job, cycle), Ok)
}

/// `cycle` is the evidence in case a scored game turns out to have rewards.
fn cyclic<G: Game>(job: &Job<G>, cycle: Vec<String>) -> Solved<G> {
    let graph = fitting(Graph::explore(job, u64::MAX))?.expect("no count passes the budget");
    on_graph(job, graph, cycle)
}

fn on_graph<G: Game>(job: &Job<G>, graph: Graph<G>, cycle: Vec<String>) -> Solved<G> {
    if const { !Rules::<G>::OUTCOMES } {
        if job.rules().is_lone() {
            return bellman_ford::solve(job, graph);
        }
        if graph.has_rewards() {
            return Err(Error::RewardsWithCycle { cycle });
        }
    }
    retrograde::solve(job, graph)
}

/// The forms that work backwards by unmoves, where they apply.
fn in_place<G: Game>(job: &Job<G>) -> Result<Option<Box<dyn Table<G>>>, Error> {
    if const { !(Rules::<G>::INDEXED && Rules::<G>::REVERSIBLE) } {
        Ok(None)
    } else if const { Rules::<G>::OUTCOMES } {
        fitting(waves::outcomes(job))
    } else if job.rules().is_lone() {
        fitting(waves::puzzle(job))
    } else {
        Ok(None)
    }
}
