//! The choice among the algorithms for a stored graph.

use crate::engine::Cycles;
use crate::engine::acyclic::graph_induction;
use crate::engine::cyclic::{bellman_ford, counters};
use crate::engine::moves::fault::Fault;
use crate::engine::moves::rows::Graph;
use crate::runtime::Monitor;
use crate::table::Entries;
use crate::value::Objective;

/// Also tells whether the graph was solved as one with cycles.
pub fn solve(
    graph: Graph,
    objective: Objective,
    cycles: Cycles,
    monitor: &Monitor,
) -> Result<(Entries, bool), Fault> {
    if cycles != Cycles::Assumed {
        match graph_induction::solve(&graph, objective.kind, monitor) {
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
