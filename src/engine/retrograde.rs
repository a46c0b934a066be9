//! Retrograde analysis on a stored graph: outcomes, or final scores without rewards.
//!
//! Ends are taken in order of their stake, highest first; outcomes have just one stake. From the
//! ends of one stake, values spread breadth first. A state is won by its first move that is good
//! for the mover, which has the highest stake and is the quickest. It is lost with the last of its
//! moves to prove bad, which has the lowest stake and is the slowest. What is never reached is level.

use std::cmp::Reverse;
use std::collections::VecDeque;

use super::graph::Graph;
use super::{Job, Solved};
use crate::game::Game;
use crate::table::{Entries, mark};
use crate::value::{Distance, Entry, Points};

pub(super) fn solve<G: Game>(job: &Job<G>, mut graph: Graph<G>) -> Solved<G> {
    let monitor = &*job.monitor;
    monitor.begin("propagating", Some(monitor.states()));
    let mut entries = Entries::new(graph.len());
    graph.states().try_for_each(|state| entries.marks.set(state, mark::LEVEL, monitor))?;
    // The moves of each state that have not proved bad, and 0 once the state is decided.
    let mut hopes = std::mem::take(&mut graph.degrees);
    let mut ends = std::mem::take(&mut graph.ends);
    ends.retain(|&(_, worth)| worth != 0);
    ends.sort_by_key(|&(_, worth)| Reverse(worth.abs()));

    let mut decided = 0_u64;
    let mut queue = VecDeque::new();
    for ends in ends.chunk_by(|a, b| a.1.abs() == b.1.abs()) {
        let stake = ends[0].1.abs();
        queue.extend(ends.iter().map(|&(state, worth)| (state, worth > 0)));
        let mut distance = 0;
        while !queue.is_empty() {
            for _ in 0..queue.len() {
                let Some((state, won)) = queue.pop_front() else { break };
                let value = G::Payoff::from_points(if won { stake } else { -stake });
                entries.set(
                    state as usize,
                    Entry::new(value, Distance::Moves(distance)),
                    monitor,
                )?;
                for edge in graph.moves_into(state) {
                    let (hopes, good) = (&mut hopes[edge.other as usize], won == edge.keeps_turn);
                    if *hopes > 0 {
                        *hopes = if good { 0 } else { *hopes - 1 };
                        if *hopes == 0 {
                            queue.push_back((edge.other, good));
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
    Ok(graph.into_table(job, entries))
}
