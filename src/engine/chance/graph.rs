//! The states whose values depend on one another, and their moves.

use std::ops::Range;

use crate::error::Error;
use crate::value::{Interval, Mean};

/// Nodes and moves are each fewer than this, so that a target has bits to spare.
pub const MAX_SIZE: usize = 1 << 30;

/// Rows of moves. A node without moves is a constant, and so is any target beyond the last node.
pub struct Graph {
    /// Where each row begins, and then the total.
    pub starts: Vec<u32>,
    pub is_chance: Vec<bool>,
    /// Twice the node to which a move leads, plus 1 if it passes the turn.
    pub targets: Vec<u32>,
    /// The reward of a choice, or the odds of a roll. A roll with a reward leads to a choice of one move.
    pub labels: Vec<f64>,
}

/// A move that leaves a subgraph: its target in the whole graph, and its reward.
pub type Exit = (u32, f64);

/// Why a graph was not solved.
pub enum Fault {
    /// Play can go round these nodes for ever, and then has no total. It `gains` if that is plus infinity.
    Cycle {
        nodes: Vec<u32>,
        gains: bool,
    },
    /// A direct solution takes more work than it was allowed.
    OverBudget,
    Failed(Error),
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl Fault {
    /// From a subgraph of these `members`, to the graph around it.
    pub fn outside(self, members: &[u32]) -> Self {
        match self {
            Self::Cycle { nodes, gains } => Self::Cycle {
                nodes: nodes.iter().map(|&node| members[node as usize]).collect(),
                gains,
            },
            other => other,
        }
    }
}

/// The value of a target, for the player who moves to it.
#[inline(always)]
pub fn seen(value: &Interval, target: u32) -> Interval {
    Interval([value.0[target as usize & 1], value.0[!target as usize & 1]])
}

impl Graph {
    pub fn new() -> Self {
        Self { starts: vec![0], is_chance: Vec::new(), targets: Vec::new(), labels: Vec::new() }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.is_chance.len()
    }

    #[inline(always)]
    pub fn row(&self, node: usize) -> Range<usize> {
        self.starts[node] as usize..self.starts[node + 1] as usize
    }

    #[inline(always)]
    pub fn child(&self, at: usize) -> usize {
        self.targets[at] as usize >> 1
    }

    #[inline(always)]
    pub fn push_move(&mut self, target: u32, label: f64) {
        self.targets.push(target);
        self.labels.push(label);
    }

    /// Makes a node of the moves that were pushed since the last.
    #[inline(always)]
    pub fn push_node(&mut self, is_chance: bool) -> u32 {
        self.starts.push(self.targets.len() as u32);
        self.is_chance.push(is_chance);
        self.len() as u32 - 1
    }

    /// The rewards of all choices.
    pub fn rewards(&self) -> impl Iterator<Item = f64> {
        let choices = (0..self.len()).filter(|&node| !self.is_chance[node]);
        choices.flat_map(|node| self.labels[self.row(node)].iter().copied())
    }

    /// The expectimax step. `value` gives that of a node.
    #[inline(always)]
    pub fn backup<'a>(&self, node: usize, value: impl Fn(usize) -> &'a Interval) -> Interval {
        let row = self.row(node);
        let moves = self.targets[row.clone()].iter().zip(&self.labels[row.clone()]);
        let child = |target: u32| seen(value(target as usize >> 1), target);
        if self.is_chance[node] {
            let mut mean = Mean::default();
            for (&target, &odds) in moves {
                mean.add(odds, child(target));
            }
            mean.finish(row.len())
        } else {
            let mut best = Interval::NONE;
            for (&target, &reward) in moves {
                best = best.or(child(target).plus(reward));
            }
            best.delayed()
        }
    }

    /// The subgraph of the `members`, whose `place` among them is known. Its exits follow its nodes as constants,
    /// and take their rewards with them. A choice that leads out to a node without a value is left out.
    pub fn induced(
        &self,
        members: &[u32],
        place: impl Fn(usize) -> Option<u32>,
        has_value: impl Fn(usize) -> bool,
    ) -> (Self, Vec<Exit>) {
        let (mut part, mut exits) = (Self::new(), Vec::new());
        let moves = members.iter().map(|&node| self.row(node as usize).len()).sum();
        part.targets.reserve_exact(moves);
        part.labels.reserve_exact(moves);
        part.starts.reserve_exact(members.len());
        part.is_chance.reserve_exact(members.len());
        for &node in members {
            let is_chance = self.is_chance[node as usize];
            for at in self.row(node as usize) {
                let (target, label) = (self.targets[at], self.labels[at]);
                if let Some(place) = place(self.child(at)) {
                    part.push_move(place << 1 | target & 1, label);
                } else if is_chance || has_value(self.child(at)) {
                    let (odds, reward) = if is_chance { (label, 0.0) } else { (0.0, label) };
                    part.push_move(((members.len() + exits.len()) as u32) << 1, odds);
                    exits.push((target, reward));
                }
            }
            part.push_node(is_chance);
        }
        (part, exits)
    }
}
