//! A game's graph in compressed sparse rows, and its transpose, which lists each state's predecessors.

use std::io;

use crate::checkpoint::{Decode, Encode, Reader, Writer};
use crate::collections::Packed;
use crate::error::Error;
use crate::runtime::{Monitor, chunks};
use crate::table::{unzigzag, zigzag};

#[derive(Clone, Copy)]
pub enum Node {
    /// A number that the game's index leaves unused.
    Hole,
    /// A finished state, with its score. Having no move in a game of outcomes is one such end.
    End(i64),
    /// An unfinished state, with its number of moves.
    Moves(u32),
}

/// A move, seen from one of its ends.
#[derive(Clone, Copy)]
pub struct Edge {
    /// The state at the other end.
    pub other: u32,
    pub reward: i64,
    pub keeps_turn: bool,
}

/// Rewards and extra turns take no room unless they vary.
#[derive(Default)]
struct Edges {
    others: Vec<u32>,
    rewards: Packed,
    keep_turns: Packed,
}

/// States in order of number, with the moves out of each.
#[derive(Default)]
pub struct ForwardGraph {
    degrees: Vec<u32>,
    ends: Vec<(u32, i64)>,
    /// 1 for a hole.
    holes: Packed,
    edges: Edges,
}

impl ForwardGraph {
    pub fn len(&self) -> usize {
        self.degrees.len()
    }

    pub fn states(&self) -> impl Iterator<Item = usize> {
        (0..self.len()).filter(|&number| self.holes.get(number) == 0)
    }

    /// Adds the next nodes, and all of their moves in order.
    pub fn extend(
        &mut self,
        nodes: &[Node],
        edges: &[Edge],
        monitor: &Monitor,
    ) -> Result<(), Error> {
        for &node in nodes {
            if let Node::End(score) = node {
                self.ends.push((self.degrees.len() as u32, score));
            }
            self.holes.push(matches!(node, Node::Hole).into(), monitor)?;
            self.degrees.push(if let Node::Moves(count) = node { count } else { 0 });
        }
        monitor.make_room(&mut self.edges.others, edges.len())?;
        for edge in edges {
            self.edges.others.push(edge.other);
            self.edges.rewards.push(zigzag(edge.reward), monitor)?;
            self.edges.keep_turns.push(edge.keeps_turn.into(), monitor)?;
        }
        Ok(())
    }

    /// A counting sort of the moves by their targets.
    pub fn transpose(self, monitor: &Monitor) -> Result<Graph, Error> {
        let Self { degrees, ends, holes, edges } = self;
        let total = edges.others.len();
        monitor.begin("reversing", Some(degrees.len() as u64));
        let mut starts = Packed::with_room(degrees.len() + 1, total as u64, monitor)?;
        for children in edges.others.chunks(1 << 16) {
            for &child in children {
                starts.set(child as usize, starts.get(child as usize) + 1, monitor)?;
            }
            monitor.poll()?;
        }
        for state in 1..=degrees.len() {
            starts.set(state, starts.get(state - 1) + starts.get(state), monitor)?;
        }
        // Each start now marks the end of its row, and moves back as the row is filled.
        let blank = |labels: &Packed| {
            if let Packed::Same { .. } = labels { labels.clone() } else { Packed::zeros(total) }
        };
        let mut reversed = Edges {
            others: monitor.zeros(total)?,
            rewards: blank(&edges.rewards),
            keep_turns: blank(&edges.keep_turns),
        };
        let mut next = 0..;
        for parents in chunks(0..degrees.len(), 1 << 14) {
            monitor.worked(parents.len() as u64)?;
            for parent in parents {
                for from in next.by_ref().take(degrees[parent] as usize) {
                    let child = edges.others[from] as usize;
                    let to = starts.get(child) - 1;
                    starts.set(child, to, monitor)?;
                    reversed.others[to as usize] = parent as u32;
                    reversed.rewards.set(to as usize, edges.rewards.get(from), monitor)?;
                    reversed.keep_turns.set(to as usize, edges.keep_turns.get(from), monitor)?;
                }
            }
        }
        Ok(Graph { degrees, ends, holes, starts, edges: reversed })
    }
}

impl Encode for ForwardGraph {
    fn encode(&self, out: &mut Writer) -> io::Result<()> {
        let ends =
            Vec::from_iter(self.ends.iter().flat_map(|&(state, score)| [state.into(), score]));
        let Edges { others, rewards, keep_turns } = &self.edges;
        out.write_all(&[&self.degrees, &ends, &self.holes, others, rewards, keep_turns])
    }
}

impl Decode for ForwardGraph {
    fn decode(from: &mut Reader<'_>) -> Result<Self, Error> {
        Ok(Self {
            degrees: from.read()?,
            ends: from
                .read::<Vec<i64>>()?
                .as_chunks()
                .0
                .iter()
                .map(|&[state, score]| (state as u32, score))
                .collect(),
            holes: from.read()?,
            edges: Edges { others: from.read()?, rewards: from.read()?, keep_turns: from.read()? },
        })
    }
}

/// States with the moves into each: four bytes a move, and about nine a state.
pub struct Graph {
    /// How many moves lead out of each state.
    pub degrees: Vec<u32>,
    /// The finished states, with their scores.
    pub ends: Vec<(u32, i64)>,
    holes: Packed,
    /// Where the moves into each state begin in `edges`.
    starts: Packed,
    edges: Edges,
}

impl Graph {
    pub fn len(&self) -> usize {
        self.holes.len()
    }

    pub fn has_rewards(&self) -> bool {
        !matches!(self.edges.rewards, Packed::Same { number: 0, .. })
    }

    /// The numbers that stand for states.
    pub fn states(&self) -> impl Iterator<Item = usize> {
        (0..self.len()).filter(|&number| self.holes.get(number) == 0)
    }

    #[inline(always)]
    pub fn predecessors(&self, state: u32) -> impl Iterator<Item = Edge> {
        let Edges { others, rewards, keep_turns } = &self.edges;
        let row =
            self.starts.get(state as usize) as usize..self.starts.get(state as usize + 1) as usize;
        row.map(|at| Edge {
            other: others[at],
            reward: unzigzag(rewards.get(at)),
            keeps_turn: keep_turns.get(at) == 1,
        })
    }
}
