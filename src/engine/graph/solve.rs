//! The choice among the algorithms for a stored graph.

use super::fault::Fault;
use super::rows::Graph;
use super::{bellman_ford, counters, induction};
use crate::runtime::Monitor;
use crate::table::Entries;
use crate::value::Objective;

/// What to do about cycles. Scores have distances only in a game that has a cycle.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cycles {
    Refused,
    /// Find out whether there are any. The graph must be the whole game.
    Possible,
    /// Solve as if there were. A game for two must have no rewards.
    Assumed,
}

/// Also tells whether the graph was solved as one with cycles.
pub fn solve(
    graph: Graph,
    objective: Objective,
    cycles: Cycles,
    monitor: &Monitor,
) -> Result<(Entries, bool), Fault> {
    if cycles != Cycles::Assumed {
        match induction::solve(&graph, objective.kind, monitor) {
            Err(Fault::Cycle(cycle)) if cycles == Cycles::Possible => {
                if !objective.is_path && graph.has_rewards() {
                    return Err(Fault::RewardsWithCycle(cycle));
                }
            }
            solved => return Ok((solved?, false)),
        }
    }
    let solve = if objective.is_path { bellman_ford::solve } else { counters::solve };
    Ok((solve(graph, objective, monitor)?, true))
}
