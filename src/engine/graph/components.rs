//! Strongly connected components, without recursion.
//!
//! Source: Tarjan (1972), in the form of Pearce, "A space-efficient algorithm for finding strongly
//! connected components" (2016).
//! Cost: linear in the moves.

use super::rows::Graph;
use crate::error::Error;
use crate::runtime::Monitor;

pub struct Components {
    /// Each component follows all that its moves lead to. Within one, nodes are in postorder.
    pub order: Vec<u32>,
    /// For each node, a number that only its component has.
    pub labels: Vec<u32>,
}

impl Components {
    pub fn of(graph: &Graph, monitor: &Monitor) -> Result<Self, Error> {
        // A node's label is 0 until it is entered, and then the least index that it reaches. Indices
        // count up and are reused. Finished components count down, so they lie above every index.
        let (mut labels, mut order) = (monitor.zeros::<u32>(graph.len())?, Vec::new());
        monitor.make_room(&mut order, graph.len())?;
        let (mut path, mut unassigned) = (Vec::new(), Vec::new());
        let (mut index, mut component, mut steps) = (0, u32::MAX, 0);
        for root in graph.nodes().rev() {
            let mut next = (labels[root] == 0).then_some(root);
            loop {
                if let Some(node) = next.take() {
                    index += 1;
                    labels[node] = index;
                    monitor.make_room(&mut path, 1)?;
                    path.push((node as u32, index, graph.row(node).start));
                }
                let Some((node, own_index, at)) = path.last_mut() else { break };
                let (node, own_index) = (*node as usize, *own_index);
                steps += 1;
                monitor.poll_at(steps)?;
                if *at < graph.row(node).end {
                    let child = graph.moves.children.get(*at) as usize;
                    if labels[child] == 0 {
                        next = Some(child);
                    } else {
                        (labels[node], *at) = (labels[node].min(labels[child]), *at + 1);
                    }
                    continue;
                }
                path.pop();
                unassigned.push(node as u32);
                if labels[node] == own_index {
                    let outside = unassigned.iter().rposition(|&n| labels[n as usize] < own_index);
                    for member in unassigned.drain(outside.map_or(0, |last| last + 1)..) {
                        labels[member as usize] = component;
                        order.push(member);
                    }
                    (index, component) = (own_index - 1, component - 1);
                }
            }
        }
        Ok(Self { order, labels })
    }
}
