//! Backward induction on a stored graph without cycles, in the postorder of a depth-first search.
//!
//! Source: Zermelo (1913); Tarjan, "Edge-disjoint spanning trees and depth-first search" (1976).
//! Cost: linear in the moves.

use std::ops::Range;

use crate::engine::moves::fault::Fault;
use crate::engine::moves::rows::{Edge, Graph};
use crate::runtime::Monitor;
use crate::table::{Entries, mark};
use crate::value::{Best, PayoffKind};

struct Frame {
    node: usize,
    /// The moves that are still to be backed up.
    moves: Range<usize>,
    best: Best,
}

pub fn solve(graph: &Graph, kind: PayoffKind, monitor: &Monitor) -> Result<Entries, Fault> {
    let (mut entries, mut path, mut steps) = (Entries::new(graph.len()), Vec::new(), 0);
    let enter = |node| {
        let score = graph.entries.score(kind, graph.entries.marks.get(node), node);
        Frame { node, moves: graph.row(node), best: Best::with_score(kind, score) }
    };
    // Most moves lead to later nodes, so in this order the path stays short.
    for root in graph.nodes().rev() {
        if entries.marks.get(root) == mark::ABSENT {
            entries.marks.set(root, mark::BUSY, monitor)?;
            path.push(enter(root));
        }
        while let Some(Frame { node, moves, best }) = path.last_mut() {
            steps += 1;
            monitor.poll_at(steps)?;
            let Some(at) = moves.clone().next() else {
                entries.set_score(kind, *node, best.score(kind), monitor)?;
                path.pop();
                continue;
            };
            let Edge { other: child, reward, keeps_turn } = graph.moves.edge(at);
            match entries.marks.get(child) {
                mark::ABSENT => {
                    entries.marks.set(child, mark::BUSY, monitor)?;
                    monitor.make_room(&mut path, 1)?;
                    path.push(enter(child));
                }
                mark::BUSY => {
                    let cycle = path.iter().skip_while(|frame| frame.node != child);
                    return Err(Fault::Cycle(cycle.map(|frame| frame.node as u32).collect()));
                }
                mark => {
                    let score = entries.score(kind, mark, child);
                    best.add(kind, score, reward, keeps_turn)
                        .ok_or(Fault::Overflow(*node as u32))?;
                    moves.start += 1;
                }
            }
        }
    }
    Ok(entries)
}
