//! Breadth-first search that stores a game's graph, so that it can be solved backwards.
//! Source: Moore (1959).
//! Cost: linear in the moves. Memory is each state once, and eight bytes a move while the graph is transposed.
//!
//! Threads make the moves and look up their children. New children are then numbered in order, on one
//! thread, so that the numbers do not depend on the threads.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::graph::{Edge, ForwardGraph, Graph, Node};
use super::{bellman_ford, counters};
use crate::checkpoint::{Encode, Snapshot};
use crate::engine::{AnyJob, Attempt, Halt};
use crate::error::Error;
use crate::game::{AnyRules, AnyState, Game, Rules};
use crate::runtime::{Monitor, chunks};
use crate::table::{Codes, Entries, NumberedTable, Numbering};
use crate::value::{Best, NO_PATH};

/// States for one thread at a time, and such tasks between two rounds of numbering.
const TASK: usize = 512;
const TASKS_PER_ROUND: usize = 32;

/// Gives up past `max_states`. `cycle` is a known cycle, which the error names if the game also has rewards.
pub fn on_stored_graph<G: Game>(job: &AnyJob, max_states: u64, cycle: Vec<String>) -> Attempt {
    let (rules, monitor, (mut numbering, snapshot)) =
        (job.typed::<G>(), &*job.monitor, job.numbering::<G>("graph")?);
    let is_hashed = matches!(numbering, Numbering::Hashed(_));
    monitor.restart("exploring", (!is_hashed).then_some(numbering.len() as u64));
    let (codes, mut graph) = resume(&snapshot, monitor)?;
    numbering.restore(rules, codes, monitor)?;
    if is_hashed {
        for (count, root) in job.roots::<G>().enumerate() {
            numbering.number_out_of_line(rules, root, monitor)?;
            monitor.poll_at(count)?;
        }
    }
    while graph.len() < numbering.len() {
        if numbering.len() as u64 > max_states {
            return Err(Halt::NotApplicable);
        }
        let new_states = [const { OnceLock::new() }; TASKS_PER_ROUND];
        let expansions = expand_round(job, graph.len()..numbering.len(), &|task, numbers| {
            let mut new = Vec::new();
            let expansion = expand(rules, &numbering, numbers, &mut new, monitor);
            let _ = new_states[task].set(new);
            expansion
        })?;
        let mut new_states = new_states.into_iter();
        for Expansion { nodes, mut edges } in expansions {
            for (edge, state) in
                new_states.next().and_then(OnceLock::into_inner).unwrap_or_default()
            {
                edges[edge].other = numbering.number_out_of_line(rules, state, monitor)?;
            }
            graph.extend(&nodes, &edges, monitor)?;
        }
        if snapshot.is_due() || graph.len() == numbering.len() {
            snapshot.save(&[&numbering.codes(rules) as &dyn Encode, &graph])?;
        }
    }
    let state = |number| AnyState::new(numbering.state(rules, number));
    let entries = solve(graph.transpose(monitor)?, job.rules(), cycle, &state, monitor)?;
    Ok(Arc::new(NumberedTable { game: job.game.clone(), numbering, entries }))
}

fn resume(snapshot: &Snapshot, monitor: &Monitor) -> Result<(Codes, ForwardGraph), Error> {
    let (codes, graph): (Codes, ForwardGraph) = snapshot.load()?.unwrap_or_default();
    monitor.restored(graph.states().count() as u64);
    Ok((codes, graph))
}

struct Expansion {
    nodes: Vec<Node>,
    edges: Vec<Edge>,
}

type Expand<'a> = dyn Fn(usize, Range<usize>) -> Result<Expansion, Error> + Sync + 'a;

fn expand_round(
    job: &AnyJob,
    unexpanded: Range<usize>,
    expand: &Expand<'_>,
) -> Result<Vec<Expansion>, Error> {
    job.workers.map(chunks(unexpanded, TASK).take(TASKS_PER_ROUND).enumerate(), &|(
        task,
        numbers,
    )| {
        expand(task, numbers)
    })
}

/// Children that have no number yet go into `new`, each with the place of its edge.
fn expand<G: Game>(
    rules: Rules<'_, G>,
    numbering: &Numbering<G>,
    numbers: Range<usize>,
    new: &mut Vec<(usize, G::State)>,
    monitor: &Monitor,
) -> Result<Expansion, Error> {
    let (mut nodes, mut edges, mut states) = (Vec::with_capacity(numbers.len()), Vec::new(), 0);
    for number in numbers {
        let Some(state) = numbering.try_state(rules, number as u32) else {
            nodes.push(Node::Hole);
            continue;
        };
        states += 1;
        if let Some(score) = rules.terminal_score(&state)? {
            nodes.push(Node::End(score));
            continue;
        }
        let before = edges.len();
        for mv in rules.game.moves(&state) {
            let step = rules.step(&state, &mv);
            let ((reward, keeps_turn), known) = (step.label(), numbering.find(rules, &step.state));
            if known.is_none() {
                new.push((edges.len(), step.state));
            }
            edges.push(Edge { other: known.unwrap_or(0), reward, keeps_turn });
            if edges.len() % 65_536 == 0 {
                monitor.poll()?;
            }
        }
        nodes.push(match edges.len() - before {
            0 => match rules.score(&state, Best::NONE)? {
                NO_PATH => Node::Moves(0),
                lost => Node::End(lost),
            },
            moves => Node::Moves(moves as u32),
        });
    }
    monitor.found(states)?;
    Ok(Expansion { nodes, edges })
}

/// Solves a graph that has cycles. `state` gives the states that errors name.
pub fn solve(
    graph: Graph,
    rules: AnyRules<'_>,
    cycle: Vec<String>,
    state: &dyn Fn(u32) -> AnyState,
    monitor: &Monitor,
) -> Result<Entries, Error> {
    if rules.is_path_problem() {
        bellman_ford::solve(&graph, rules, state, monitor)
    } else if graph.has_rewards() {
        Err(Error::RewardsWithCycle { cycle })
    } else {
        counters::solve(graph, rules.info.kind, monitor)
    }
}
