//! Retrograde analysis with counters, on a stored graph: outcomes, or final scores without rewards.
//!
//! Source: Ströhlein (1970), and Thompson, "Retrograde analysis of certain endgames" (1986). For scores,
//! Andersson, Hansen, Miltersen and Sørensen, "Deterministic graphical games revisited" (2012).
//! Cost: linear in the moves, beside sorting the levels.
//!
//! States are taken in order of [`Level`]: the greatest magnitude first, and of those the nearest. A
//! state is won as soon as one move is found to win, and that move has the highest payoff and the
//! shortest distance. It is lost when its last move is found to lose, and that move loses the least and
//! the slowest. A state that is never reached is a draw, or 0.

use std::collections::BTreeMap;

use crate::engine::moves::fault::Fault;
use crate::engine::moves::rows::Graph;
use crate::runtime::Monitor;
use crate::table::{Entries, mark};
use crate::value::{Level, Objective, Valuation};

/// The counter of a state whose predecessors have been told its value.
const DONE: u32 = u32::MAX;

pub fn solve(graph: Graph, objective: Objective, monitor: &Monitor) -> Result<Entries, Fault> {
    let (kind, mut graph) = (objective.kind, graph.transpose(monitor)?);
    let mut entries = std::mem::take(&mut graph.entries);
    // The moves of each state that are not yet known to lose, and 0 once no more can matter.
    let mut remaining = monitor.zeros::<u32>(entries.len())?;
    let mut queue = BTreeMap::<Level, Vec<u32>>::new();
    let enqueue = |queue: &mut BTreeMap<_, Vec<_>>, node: usize, valuation| {
        let level = objective.level(valuation);
        if level != Level::NEVER {
            queue.entry(level).or_default().push(node as u32);
        }
    };
    for (node, remaining) in remaining.iter_mut().enumerate() {
        *remaining = graph.moves.degrees.get(node) as u32;
        let valuation = entries.valuation(kind, node);
        if *remaining == 0 || objective.is_win(valuation) {
            enqueue(&mut queue, node, valuation);
        }
    }

    let mut steps = 0;
    while let Some((_, nodes)) = queue.pop_first() {
        for node in nodes.into_iter().map(|node| node as usize) {
            if std::mem::replace(&mut remaining[node], DONE) == DONE {
                continue;
            }
            let valuation = entries.valuation(kind, node);
            entries.set_valuation(objective, node, valuation, monitor)?;
            for edge in graph.row(node).map(|at| graph.moves.edge(at)) {
                let (parent, wins) = (edge.other, objective.is_win(valuation) == edge.keeps_turn);
                remaining[parent] = match remaining[parent] {
                    0 | DONE => continue,
                    _ if wins => 0,
                    moves => moves - 1,
                };
                if remaining[parent] == 0 {
                    let by_move = objective.of_move(valuation, 0, edge.keeps_turn);
                    let by_move = by_move.ok_or(Fault::Overflow(parent as u32))?;
                    let best = objective.better(entries.valuation(kind, parent), by_move);
                    entries.set_valuation(objective, parent, best, monitor)?;
                    enqueue(&mut queue, parent, best);
                }
            }
            steps += 1;
            monitor.poll_at(steps)?;
        }
    }
    for (node, &remaining) in remaining.iter().enumerate() {
        if remaining != DONE && entries.marks.get(node) != mark::ABSENT {
            entries.set_valuation(objective, node, Valuation::DRAW, monitor)?;
        }
    }
    Ok(entries)
}
