//! A graph as a game between a maximiser and a minimiser, with its attractors and end components.
//!
//! Source: de Alfaro, "Formal verification of probabilistic systems" (1997), for end components.
//!
//! Each node appears twice. At `2n + 1` the maximiser is to move, and the value is that of node `n`. At `2n` the
//! minimiser is, and it is the negative. So upper bounds on the arena's values are the two halves of an `Interval`.

use std::ops::Range;

use super::graph::Graph;
use crate::engine::moves::components::Components;
use crate::error::Error;
use crate::runtime::Monitor;

pub struct Arena<'a> {
    pub graph: &'a Graph,
    pub monitor: &'a Monitor,
    /// For each of the graph's moves, its node.
    sources: Vec<u32>,
    /// The graph's moves, grouped by the node to which they lead, and where each group begins.
    incoming: Vec<u32>,
    incoming_starts: Vec<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    Minimiser,
    Maximiser,
    Chance,
}

/// What a move counts for in an attractor.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pull {
    /// As if it were not there.
    Ignored,
    /// It pulls once its target is in the attractor, which an exit never is.
    Onward,
    /// It pulls from the start.
    Goal,
}

/// The nodes from which play can be drawn to a goal.
pub struct Attractor {
    /// The moves that it takes, or 0 for a node outside.
    pub ranks: Vec<u32>,
    /// The last move to pull each node.
    pub moves: Vec<u32>,
}

impl Attractor {
    pub fn has(&self, node: usize) -> bool {
        self.ranks.get(node).is_some_and(|&rank| rank > 0)
    }
}

/// The maximal sets of nodes in which play can stay for ever, and visit all.
pub struct EndComponents {
    /// A number that only one component has, or 0 for a node in none.
    pub labels: Vec<u32>,
}

impl EndComponents {
    pub fn is_empty(&self) -> bool {
        self.labels.iter().all(|&label| label == 0)
    }

    pub fn has(&self, node: usize) -> bool {
        self.labels.get(node).is_some_and(|&label| label > 0)
    }

    /// Whether a move stays within one of them.
    pub fn keeps(&self, arena: &Arena<'_>, mv: usize) -> bool {
        let source = arena.source(mv);
        self.has(source) && self.labels.get(arena.target(mv)) == Some(&self.labels[source])
    }
}

impl<'a> Arena<'a> {
    pub fn new(graph: &'a Graph, monitor: &'a Monitor) -> Result<Self, Error> {
        let (len, moves) = (graph.len(), graph.targets.len());
        let (mut sources, mut starts) =
            (monitor.zeros::<u32>(moves)?, monitor.zeros::<u32>(len + 1)?);
        let inner = || (0..moves).filter(|&at| graph.child(at) < len);
        (0..len).for_each(|node| sources[graph.row(node)].fill(node as u32));
        inner().for_each(|at| starts[graph.child(at)] += 1);
        (0..len).for_each(|node| starts[node + 1] += starts[node]);
        let mut incoming = monitor.zeros(starts[len] as usize)?;
        for at in inner() {
            starts[graph.child(at)] -= 1;
            incoming[starts[graph.child(at)] as usize] = at as u32;
            monitor.poll_at(at)?;
        }
        Ok(Self { graph, monitor, sources, incoming, incoming_starts: starts })
    }

    /// Targets from here on are exits.
    pub fn len(&self) -> usize {
        2 * self.graph.len()
    }

    /// Those of the even nodes come first.
    pub fn moves(&self) -> Range<usize> {
        0..2 * self.sources.len()
    }

    #[inline]
    pub fn row(&self, node: usize) -> Range<usize> {
        let (Range { start, end }, first) =
            (self.graph.row(node / 2), node % 2 * self.sources.len());
        first + start..first + end
    }

    #[inline]
    pub fn owner(&self, node: usize) -> Owner {
        match node % 2 {
            _ if self.graph.is_chance(node / 2) => Owner::Chance,
            0 => Owner::Minimiser,
            _ => Owner::Maximiser,
        }
    }

    /// The move's place in the graph, and 1 if its node is odd.
    #[inline]
    fn split(&self, mv: usize) -> (usize, usize) {
        mv.checked_sub(self.sources.len()).map_or((mv, 0), |at| (at, 1))
    }

    #[inline]
    pub fn source(&self, mv: usize) -> usize {
        let (at, side) = self.split(mv);
        2 * self.sources[at] as usize + side
    }

    #[inline]
    pub fn target(&self, mv: usize) -> usize {
        let (at, side) = self.split(mv);
        self.graph.targets[at] as usize ^ side
    }

    /// For the maximiser.
    #[inline]
    pub fn reward(&self, mv: usize) -> f64 {
        let label = self.label(mv);
        match self.owner(self.source(mv)) {
            Owner::Minimiser => -label,
            Owner::Maximiser => label,
            Owner::Chance => 0.0,
        }
    }

    /// The odds of a roll, or the reward of a choice for whoever makes it.
    #[inline]
    pub fn label(&self, mv: usize) -> f64 {
        let at = self.split(mv).0;
        self.graph.label(self.sources[at] as usize, at)
    }

    /// A node is drawn in by one move that pulls, or where it `needs_all` by all that are not ignored.
    pub fn attractor(
        &self,
        pull: impl Fn(usize) -> Pull,
        needs_all: impl Fn(Owner) -> bool,
    ) -> Result<Attractor, Error> {
        let [mut ranks, mut moves, mut waiting] = [(); 3].map(|()| vec![0_u32; self.len()]);
        let mut queue = Vec::new();
        for node in 0..self.len() {
            let (mut onward, mut goal) = (0, None);
            for mv in self.row(node) {
                match pull(mv) {
                    Pull::Ignored => {}
                    Pull::Onward => onward += 1,
                    Pull::Goal => goal = goal.or(Some(mv as u32)),
                }
            }
            waiting[node] =
                if needs_all(self.owner(node)) { onward } else { goal.is_none().into() };
            if waiting[node] == 0 {
                (ranks[node], moves[node]) = (1, goal.unwrap_or(0));
                queue.push(node as u32);
            }
            self.monitor.poll_at(node)?;
        }
        let mut next = 0;
        while let Some(target) = queue.get(next).map(|&node| node as usize) {
            let group = self.incoming_starts[target / 2] as usize
                ..self.incoming_starts[target / 2 + 1] as usize;
            for at in self.incoming[group].iter().map(|&at| at as usize) {
                let mv = at + (self.graph.targets[at] as usize ^ target) * self.sources.len();
                let node = self.source(mv);
                if waiting[node] > 0 && pull(mv) == Pull::Onward {
                    waiting[node] -= 1;
                    if waiting[node] == 0 {
                        (ranks[node], moves[node]) = (ranks[target] + 1, mv as u32);
                        queue.push(node as u32);
                    }
                }
            }
            next += 1;
            self.monitor.poll_at(next)?;
        }
        Ok(Attractor { ranks, moves })
    }

    /// Those of the moves that are `allowed`. A roll that is not counts as leaving.
    pub fn end_components(&self, allowed: impl Fn(usize) -> bool) -> Result<EndComponents, Error> {
        let (mut found, mut inside) = (EndComponents { labels: vec![1; self.len()] }, usize::MAX);
        loop {
            let stays = |found: &EndComponents, mv| found.keeps(self, mv) && allowed(mv);
            let pull = |mv| if stays(&found, mv) { Pull::Onward } else { Pull::Goal };
            let leaving = self.attractor(pull, |owner| owner != Owner::Chance)?;
            for (label, rank) in found.labels.iter_mut().zip(leaving.ranks) {
                *label *= u32::from(rank == 0);
            }
            let left = found.labels.iter().filter(|&&label| label > 0).count();
            if left == 0 || left == std::mem::replace(&mut inside, left) {
                return Ok(found);
            }
            let child = |mv| stays(&found, mv).then(|| self.target(mv));
            let components =
                Components::of(self.len(), |node| self.row(node), child, self.monitor)?;
            for (label, new) in found.labels.iter_mut().zip(components.labels) {
                *label = new * u32::from(*label > 0);
            }
        }
    }

    /// The graph's nodes on a shortest cycle through `mv`, of moves that are `allowed`. There must be one.
    pub fn cycle(&self, mv: usize, allowed: impl Fn(usize) -> bool) -> Result<Vec<u32>, Error> {
        let home = self.source(mv);
        let pull = |mv| match allowed(mv) {
            true if self.target(mv) == home => Pull::Goal,
            true => Pull::Onward,
            false => Pull::Ignored,
        };
        let back = self.attractor(pull, |_| false)?;
        let onward = |&node: &usize| back.has(node).then(|| self.target(back.moves[node] as usize));
        let rest =
            std::iter::successors(Some(self.target(mv)), onward).take_while(|&node| node != home);
        Ok(std::iter::once(home).chain(rest).map(|node| node as u32 / 2).collect())
    }
}
