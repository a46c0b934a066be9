//! Dijkstra's algorithm within Bellman–Ford: a single player's best paths on a stored graph with cycles.
//!
//! Source: Dinitz and Itzhak, "Hybrid Bellman–Ford–Dijkstra algorithm" (2017).
//! Cost: one round of O(moves × log states) if no move gains, and at most as many rounds as states.
//!
//! Each round runs Dijkstra's algorithm backwards from the ends, and scans a state at most once. A state
//! that a gaining move improves after its scan waits for the next round. Of equally good paths the
//! shortest is taken, so that the best line cannot loop on a cycle of cost 0.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::graph::Graph;
use crate::error::Error;
use crate::game::{AnyRules, AnyState};
use crate::runtime::Monitor;
use crate::table::Entries;
use crate::value::{Distance, Entry};

/// The best path found from a state. The total is wide, so that only a final one can overflow.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Label {
    total: i128,
    length: Reverse<u64>,
}

const NO_PATH: Label = Label { total: i128::MIN, length: Reverse(0) };
const NOWHERE: u32 = u32::MAX;

/// `state_of` gives the states that errors name.
pub fn solve(
    graph: &Graph,
    rules: AnyRules<'_>,
    state_of: &dyn Fn(u32) -> AnyState,
    monitor: &Monitor,
) -> Result<Entries, Error> {
    let kind = rules.info.kind;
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
        // Best moves form a loop only on a gaining cycle. Looking for one costs as much as a scan of every
        // state, so it is done once in that many scans.
        if scans >= next_search {
            next_search = scans + graph.len();
            if let Some(cycle) = find_loop(&next) {
                let name = |state| rules.state_name(&state_of(state));
                return Err(Error::GainingCycle { cycle: cycle.into_iter().map(name).collect() });
            }
        }
        round += 1;
        let mut heap: BinaryHeap<_> = deferred.drain(..).map(|s| (labels[s as usize], s)).collect();
        while let Some((label, state)) = heap.pop() {
            if std::mem::replace(&mut scanned_in[state as usize], round) == round {
                continue;
            }
            for edge in graph.predecessors(state) {
                let parent = edge.other as usize;
                let total = label.total + i128::from(edge.reward);
                let candidate = Label { total, length: Reverse(label.length.0 + 1) };
                if candidate > labels[parent] {
                    (labels[parent], next[parent]) = (candidate, state);
                    match scanned_in[parent] == round {
                        true => deferred.push(edge.other),
                        false => heap.push((candidate, edge.other)),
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
        let entry = match total.try_into().ok().and_then(|total| kind.in_range(total)) {
            Some(score) => Entry::of(kind.payoff(score), Distance::Moves(length.0)),
            None if total == NO_PATH.total => Entry::NO_PATH,
            None => return Err(rules.overflow(&state_of(state as u32))),
        };
        entries.set(kind, state, entry, monitor)?;
    }
    Ok(entries)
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
