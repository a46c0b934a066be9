//! A single player's best paths on a stored graph with cycles: Dijkstra's algorithm within
//! Bellman–Ford, one strongly connected component at a time.
//!
//! Source: Dinitz and Itzhak, "Hybrid Bellman–Ford–Dijkstra algorithm" (2017); Yen (1970) for the sweeps.
//! Cost: linear in the moves that lie on no cycle. A component takes one round of O(moves × log states) if
//! none of its moves gains, and at most as many rounds as it has states.
//!
//! Each round runs Dijkstra's algorithm backwards from the ends, and scans a state at most once. A state
//! that a gaining move improves after its scan waits for the next round. Of equally good paths the
//! shortest is taken, so that the best line cannot loop on a cycle of cost 0.

use std::collections::BinaryHeap;

use crate::engine::moves::components::Components;
use crate::engine::moves::fault::Fault;
use crate::engine::moves::rows::Graph;
use crate::runtime::Monitor;
use crate::table::Entries;
use crate::value::{Objective, Valuation};

/// The best path found from a state: its total times 2^32, less its length. That orders paths, and is so
/// wide that only a final total can overflow.
type Label = i128;

const NO_PATH: Label = Label::MIN;
const NOWHERE: u32 = u32::MAX;

fn label(points: i64, length: u64) -> Label {
    (Label::from(points) << 32) - Label::from(length)
}

fn valuation(label: Label, objective: Objective) -> Option<Valuation> {
    if label == NO_PATH {
        return Some(Valuation::NONE);
    }
    let points = objective.kind.in_range((-(-label >> 32)).try_into().ok()?)?;
    Some(Valuation { points, distance: (-label as u32).into() })
}

pub fn solve(graph: Graph, objective: Objective, monitor: &Monitor) -> Result<Entries, Fault> {
    let child = |at| Some(graph.moves.children.get(at) as usize);
    let Components { mut order, labels: components } =
        Components::of(graph.len(), |node| graph.row(node), child, monitor)?;
    order.retain(|&node| graph.has(node as usize));
    let (graph, len) = (graph.transpose(monitor)?, components.len());
    monitor.reserve((len * size_of::<Node>()) as u64)?;
    let node = |(node, component)| {
        let start = graph.entries.valuation(objective.kind, node);
        let label =
            if objective.is_win(start) { label(start.points, start.distance) } else { NO_PATH };
        let is_stale = label != NO_PATH;
        Node { label, component, next: NOWHERE, scanned_in: 0, is_stale, visit: 0 }
    };
    let nodes = components.into_iter().enumerate().map(node).collect();
    let mut search = Search { graph: &graph, monitor, nodes, scans: 0 };

    let (mut entries, mut rest) = (Entries::new(len), &order[..]);
    while let [first, ..] = *rest {
        let component = |&node: &u32| search.nodes[node as usize].component;
        let members;
        (members, rest) =
            rest.split_at(rest.iter().take_while(|n| component(n) == component(&first)).count());
        search.solve(members)?;
        for &node in members {
            let valuation = valuation(search.nodes[node as usize].label, objective);
            let valuation = valuation.ok_or(Fault::Overflow(node))?;
            entries.set_valuation(objective, node as usize, valuation, monitor)?;
        }
    }
    Ok(entries)
}

struct Node {
    label: Label,
    component: u32,
    /// The best move, if that stays within the component.
    next: u32,
    /// The last round that scanned it.
    scanned_in: u32,
    /// Whether its predecessors have yet to hear of its label.
    is_stale: bool,
    /// While a loop is sought: 1 on the present walk, and 2 after it.
    visit: u8,
}

struct Search<'a> {
    /// Transposed.
    graph: &'a Graph,
    monitor: &'a Monitor,
    nodes: Vec<Node>,
    scans: usize,
}

impl Search<'_> {
    fn solve(&mut self, members: &[u32]) -> Result<(), Fault> {
        if let [only] = *members {
            self.scan(only, |_, _| {})?;
            let gains = self.nodes[only as usize].is_stale;
            return if gains { Err(Fault::GainingCycle(vec![only])) } else { Ok(()) };
        }
        let stale = |nodes: &[Node]| {
            Vec::from_iter(members.iter().copied().filter(|&node| nodes[node as usize].is_stale))
        };
        let (mut deferred, mut round, mut swept_at) = (stale(&self.nodes), 0, self.scans);
        while !deferred.is_empty() {
            round += 1;
            let mut heap: BinaryHeap<_> =
                deferred.drain(..).map(|node| (self.nodes[node as usize].label, node)).collect();
            while let Some((_, node)) = heap.pop() {
                if std::mem::replace(&mut self.nodes[node as usize].scanned_in, round) != round {
                    self.scan(node, |number, parent| match parent.scanned_in == round {
                        true => deferred.push(number),
                        false => heap.push((parent.label, number)),
                    })?;
                }
            }
            // On a chain of gaining moves, a round advances by one move, and a sweep by the whole chain.
            // Sweeping and seeking a gaining cycle cost a scan of every state, so they wait for as many.
            if !deferred.is_empty() && self.scans >= swept_at + members.len() {
                for &node in members.iter().chain(members.iter().rev()) {
                    self.scan(node, |_, _| {})?;
                }
                self.find_loop(members).map_or(Ok(()), |cycle| Err(Fault::GainingCycle(cycle)))?;
                (deferred, swept_at) = (stale(&self.nodes), self.scans);
            }
        }
        Ok(())
    }

    /// Passes a stale label on. Calls `improved` for each predecessor within the component that gains by it.
    #[inline(always)]
    fn scan(&mut self, node: u32, mut improved: impl FnMut(u32, &Node)) -> Result<(), Fault> {
        let Node { label: own, component, ref mut is_stale, .. } = self.nodes[node as usize];
        if !std::mem::take(is_stale) {
            return Ok(());
        }
        for edge in self.graph.row(node as usize).map(|at| self.graph.moves.edge(at)) {
            let parent = &mut self.nodes[edge.other];
            let candidate = own.saturating_add(label(edge.reward, 1)).max(NO_PATH + 1);
            if candidate > parent.label {
                (parent.label, parent.is_stale) = (candidate, true);
                if parent.component == component {
                    parent.next = node;
                    improved(edge.other as u32, parent);
                }
            }
        }
        self.scans += 1;
        Ok(self.monitor.poll_at(self.scans)?)
    }

    /// Best moves form a loop only on a gaining cycle.
    fn find_loop(&mut self, members: &[u32]) -> Option<Vec<u32>> {
        members.iter().for_each(|&node| self.nodes[node as usize].visit = 0);
        let mut walk = Vec::new();
        for &origin in members {
            let mut node = origin;
            while node != NOWHERE && self.nodes[node as usize].visit == 0 {
                walk.push(node);
                self.nodes[node as usize].visit = 1;
                node = self.nodes[node as usize].next;
            }
            if node != NOWHERE && self.nodes[node as usize].visit == 1 {
                return Some(walk.into_iter().skip_while(|&walked| walked != node).collect());
            }
            walk.drain(..).for_each(|node| self.nodes[node as usize].visit = 2);
        }
        None
    }
}
