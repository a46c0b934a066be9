//! Retrograde analysis with counters, on a stored graph: outcomes, or final scores without rewards.
//!
//! Source: Ströhlein (1970), and Thompson, "Retrograde analysis of certain endgames" (1986). For scores,
//! Andersson, Hansen, Miltersen and Sørensen, "Deterministic graphical games revisited" (2012).
//! Cost: linear in the moves, after the ends are sorted.
//!
//! Ends are taken in order of the magnitude of their payoff, highest first. From those of one magnitude,
//! values spread breadth first. A state is won as soon as one move is found to win, and that move has the
//! highest payoff and the shortest distance. It is lost when its last move is found to lose, and that
//! move loses the least and the slowest. A state that is never reached is a draw, or 0.

use std::cmp::Reverse;
use std::collections::VecDeque;

use super::graph::Graph;
use crate::error::Error;
use crate::runtime::Monitor;
use crate::table::{Entries, mark};
use crate::value::{Distance, Entry, PayoffKind};

pub fn solve(mut graph: Graph, kind: PayoffKind, monitor: &Monitor) -> Result<Entries, Error> {
    monitor.begin("propagating", Some(monitor.states()));
    let mut entries = Entries::new(graph.len());
    graph.states().try_for_each(|state| entries.marks.set(state, mark::NO_DISTANCE, monitor))?;
    // The moves of each state that are not yet known to lose, and 0 once the state is decided.
    let mut remaining = std::mem::take(&mut graph.degrees);
    let mut ends = std::mem::take(&mut graph.ends);
    ends.retain(|&(_, score)| score != 0);
    ends.sort_by_key(|&(_, score)| Reverse(score.abs()));

    let (mut decided, mut queue) = (0_u64, VecDeque::new());
    for ends in ends.chunk_by(|a, b| a.1.abs() == b.1.abs()) {
        let magnitude = ends[0].1.abs();
        queue.extend(ends.iter().map(|&(state, score)| (state, score > 0)));
        let mut distance = 0;
        while !queue.is_empty() {
            for _ in 0..queue.len() {
                let Some((state, won)) = queue.pop_front() else { break };
                let value = kind.payoff(if won { magnitude } else { -magnitude });
                entries.set(
                    kind,
                    state as usize,
                    Entry::of(value, Distance::Moves(distance)),
                    monitor,
                )?;
                for edge in graph.predecessors(state) {
                    let (remaining, wins) =
                        (&mut remaining[edge.other as usize], won == edge.keeps_turn);
                    if *remaining > 0 {
                        *remaining = if wins { 0 } else { *remaining - 1 };
                        if *remaining == 0 {
                            queue.push_back((edge.other, wins));
                        }
                    }
                }
                decided += 1;
                if decided.is_multiple_of(4096) {
                    monitor.worked(4096)?;
                }
            }
            distance += 1;
        }
    }
    Ok(entries)
}
