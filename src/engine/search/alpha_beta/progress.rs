//! Whether a move can lie on a cycle. A winning move that cannot is sure to make progress, whatever its distance.
//!
//! A move to a lower layer cannot. Nor can one with a reward, since a game for two with rewards on a cycle has no value. From
//! any other, a breadth-first search over such moves looks for a way back. It gives up where the game is wide.

use hashbrown::HashSet;
use petgraph::algo::toposort;
use petgraph::graph::DiGraph;

use crate::collections::Interner;
use crate::engine::AnyJob;
use crate::error::Error;
use crate::game::{AnyState, AnyStep};

pub(super) enum WayBack {
    None,
    Unknown,
    /// The [`Error::Cycle`].
    Found(Error),
}

/// The search may make this many moves, and so many more for each step in depth.
const MOVES: usize = 1 << 12;
const MOVES_PER_DEPTH: usize = 64;
const MAX_REMEMBERED: usize = 1 << 22;

#[derive(Default)]
pub(super) struct CycleFinder {
    /// Canonical states that lead to no cycle of such moves.
    acyclic: HashSet<AnyState>,
}

impl CycleFinder {
    pub fn way_back(
        &mut self,
        job: &AnyJob,
        state: &AnyState,
        step: &AnyStep,
    ) -> Result<WayBack, Error> {
        let (rules, layer) = (job.rules(), job.rules().layer(state));
        let may_circle = |step: &AnyStep| {
            step.reward == 0
                && rules.payoff(&step.state).is_none()
                && rules.layer(&step.state) == layer
        };
        let (origin, first) = (rules.canonical(state), rules.canonical(&step.state));
        if !may_circle(step) || self.acyclic.contains(&first) {
            return Ok(WayBack::None);
        }
        // For each state that is found, `ways` has the number of its parent and its depth.
        let (mut found, mut ways) = (Interner::new(), vec![(0, 0)]);
        found.intern(first, &job.monitor)?;
        let (mut edges, mut moves, mut next) = (Vec::new(), 0, 0);
        while let Some(&(_, depth)) = ways.get(next) {
            let here = found.states()[next].clone();
            job.monitor.poll_at(next)?;
            if here == origin {
                let way = std::iter::successors(Some(next), |&at| (at > 0).then(|| ways[at].0));
                let mut cycle = Vec::from_iter(way.map(|at| found.states()[at].clone()));
                cycle[1..].reverse();
                return Ok(WayBack::Found(rules.cycle(&cycle)));
            }
            for step in rules.moves(&here).map(|mv| rules.play(&here, &mv)) {
                moves += 1;
                if moves > MOVES + MOVES_PER_DEPTH * depth {
                    return Ok(WayBack::Unknown);
                }
                let child = rules.canonical(&step.state);
                if may_circle(&step) && !self.acyclic.contains(&child) {
                    let number = found.intern(child, &job.monitor)?;
                    ways.resize(found.states().len(), (next, depth + 1));
                    edges.push((next as u32, number));
                }
            }
            next += 1;
        }
        if toposort(&DiGraph::<(), ()>::from_edges(edges), None).is_ok() {
            if self.acyclic.len() > MAX_REMEMBERED {
                self.acyclic.clear();
            }
            self.acyclic.extend(found.states().iter().cloned());
        }
        Ok(WayBack::None)
    }
}
