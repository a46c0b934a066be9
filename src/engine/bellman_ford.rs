//! A lone player's best paths on a stored graph with cycles.
//!
//! Each round is Dijkstra's algorithm, backwards from the ends, and scans a state at most once.
//! A state that a gaining move improves after its scan waits for the next round. So without gains
//! there is one round, and with them no more than Bellman–Ford would take.
//!
//! Of equally good paths the shortest is taken, so that a free cycle cannot trap the best line.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::graph::Graph;
use super::{Job, Solved};
use crate::error::Error;
use crate::game::Game;
use crate::table::Entries;
use crate::value::{Distance, Entry, Points, worth};

/// The best path found from a state. The total is wide, so that only a final one can overflow.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Label {
    total: i128,
    length: Reverse<u64>,
}

const NO_PATH: Label = Label { total: i128::MIN, length: Reverse(0) };
const NOWHERE: u32 = u32::MAX;

pub(super) fn solve<G: Game>(job: &Job<G>, graph: Graph<G>) -> Solved<G> {
    let (rules, monitor) = (job.rules(), &*job.monitor);
    monitor.begin("relaxing", None);
    monitor.reserve((graph.len() * (size_of::<Label>() + 8)) as u64)?;
    let mut labels = vec![NO_PATH; graph.len()];
    let mut next = vec![NOWHERE; graph.len()];
    let mut scanned_in = vec![0_u32; graph.len()];
    let mut deferred = Vec::new();
    for &(end, payoff) in &graph.ends {
        labels[end as usize].total = payoff.into();
        deferred.push(end);
    }

    let (mut round, mut scans, mut next_search) = (0_u32, 0_usize, graph.len());
    while !deferred.is_empty() {
        // Only a gaining cycle can close a loop of best moves. Searching once in so many scans
        // keeps the search's cost in proportion.
        if scans >= next_search {
            next_search = scans + graph.len();
            if let Some(cycle) = find_loop(&next) {
                let name = |state| rules.state_name(&graph.numbering.state(rules, state));
                return Err(Error::GainingCycle { cycle: cycle.into_iter().map(name).collect() });
            }
        }
        round += 1;
        let mut heap: BinaryHeap<_> = deferred.drain(..).map(|s| (labels[s as usize], s)).collect();
        while let Some((label, state)) = heap.pop() {
            if std::mem::replace(&mut scanned_in[state as usize], round) == round {
                continue;
            }
            for edge in graph.moves_into(state) {
                let parent = edge.other as usize;
                let total = label.total + i128::from(edge.reward);
                let offer = Label { total, length: Reverse(label.length.0 + 1) };
                if offer > labels[parent] {
                    (labels[parent], next[parent]) = (offer, state);
                    match scanned_in[parent] == round {
                        true => deferred.push(edge.other),
                        false => heap.push((offer, edge.other)),
                    }
                }
            }
            scans += 1;
            if scans % 1024 == 0 {
                monitor.worked(1024)?;
            }
        }
    }

    let mut entries = Entries::new(graph.len());
    for state in graph.states() {
        let Label { total, length } = labels[state];
        let entry = match total.try_into().ok().and_then(worth::in_range::<G::Payoff>) {
            Some(score) => Entry::new(G::Payoff::from_points(score), Distance::Moves(length.0)),
            None if total == NO_PATH.total => Entry::NO_PATH,
            None => return Err(rules.overflow(&graph.numbering.state(rules, state as u32))),
        };
        entries.set(state, entry, monitor)?;
    }
    Ok(graph.into_table(job, entries))
}

/// A loop among the pointers `next`, if there is one.
fn find_loop(next: &[u32]) -> Option<Vec<u32>> {
    let mut walked_from = vec![NOWHERE; next.len()];
    for origin in 0..next.len() as u32 {
        let mut state = origin;
        while state != NOWHERE && walked_from[state as usize] == NOWHERE {
            walked_from[state as usize] = origin;
            state = next[state as usize];
        }
        if state != NOWHERE && walked_from[state as usize] == origin {
            let onward = |&at: &u32| Some(next[at as usize]).filter(|&at| at != state);
            return Some(std::iter::successors(Some(state), onward).collect());
        }
    }
    None
}
