//! Moves in compressed sparse rows, and their transpose, which lists each state's predecessors.

use std::ops::Range;

use super::bits::Bits;
use crate::collections::Packed;
use crate::error::Error;
use crate::runtime::{Monitor, chunks};
use crate::table::{Entries, mark, unzigzag};

/// A row of moves for each of some states. Rewards and turns take no room unless they vary.
#[derive(Default)]
pub struct Moves {
    /// The length of each row.
    pub degrees: Packed,
    pub children: Packed,
    /// Zigzag coded.
    pub rewards: Packed,
    pub keep_turns: Packed,
}

/// A row of moves for each of the cells.
pub struct Rows {
    pub cells: Bits,
    pub moves: Moves,
}

impl Moves {
    pub fn of_columns([degrees, children, rewards, keep_turns]: [Packed; 4]) -> Self {
        Self { degrees, children, rewards, keep_turns }
    }

    pub fn columns(&self) -> [&Packed; 4] {
        [&self.degrees, &self.children, &self.rewards, &self.keep_turns]
    }

    pub fn bytes(&self) -> usize {
        self.columns().into_iter().map(Packed::bytes).sum()
    }

    /// Drops the moves whose `kept` is false. The caller mends the degrees.
    pub fn retain(&mut self, kept: &[bool]) {
        self.children.retain(kept);
        self.rewards.retain(kept);
        self.keep_turns.retain(kept);
    }

    pub fn shrink(&mut self) {
        [&mut self.degrees, &mut self.children, &mut self.rewards, &mut self.keep_turns]
            .into_iter()
            .for_each(Packed::shrink);
    }

    /// The row that holds a move.
    pub fn row_of(&self, at: usize) -> usize {
        let mut end = 0;
        let passed = (0..self.degrees.len()).take_while(|&row| {
            end += self.degrees.get(row);
            end <= at as u64
        });
        passed.count()
    }

    #[inline(always)]
    pub fn edge(&self, at: usize) -> Edge {
        Edge {
            other: self.children.get(at) as usize,
            reward: unzigzag(self.rewards.get(at)),
            keeps_turn: self.keep_turns.get(at) == 1,
        }
    }

    fn concat(parts: Vec<Self>, monitor: &Monitor) -> Result<Self, Error> {
        let mut columns: [Vec<Packed>; 4] = Default::default();
        for part in parts {
            columns.iter_mut().zip(part.into_columns()).for_each(|(all, some)| all.push(some));
        }
        let [degrees, children, rewards, keep_turns] = columns;
        Ok(Self {
            degrees: Packed::concat(degrees, monitor)?,
            children: Packed::concat(children, monitor)?,
            rewards: Packed::concat(rewards, monitor)?,
            keep_turns: Packed::concat(keep_turns, monitor)?,
        })
    }

    pub fn into_columns(self) -> [Packed; 4] {
        [self.degrees, self.children, self.rewards, self.keep_turns]
    }
}

/// A move, seen from one of its ends.
#[derive(Clone, Copy)]
pub struct Edge {
    /// The state at the other end.
    pub other: usize,
    pub reward: i64,
    pub keeps_turn: bool,
}

/// Fewer than 2^32 nodes, and the moves among them.
pub struct Graph {
    /// Each node's payoff, or the best of its moves that leave the graph. An absent entry is no node.
    pub entries: Entries,
    /// In a transposed graph too, the degrees count the moves out of each node.
    pub moves: Moves,
    /// Where each row begins, and then the total.
    starts: Packed,
}

impl Graph {
    /// Joins runs of consecutive nodes.
    pub fn new(parts: Vec<(Entries, Moves)>, monitor: &Monitor) -> Result<Self, Error> {
        let (entries, moves) = parts.into_iter().unzip();
        let (entries, moves) = (Entries::concat(entries, monitor)?, Moves::concat(moves, monitor)?);
        let total = moves.children.len() as u64;
        let (mut starts, mut end) = (Packed::with_room(entries.len() + 1, total, monitor)?, 0);
        for node in 0..entries.len() {
            end += moves.degrees.get(node);
            starts.set(node + 1, end, monitor)?;
        }
        Ok(Self { entries, moves, starts })
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn has(&self, node: usize) -> bool {
        self.entries.marks.get(node) != mark::ABSENT
    }

    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.len()).filter(|&node| self.has(node))
    }

    pub fn has_rewards(&self) -> bool {
        self.moves.rewards.len() > 0 && self.moves.rewards.only_number() != Some(0)
    }

    #[inline(always)]
    pub fn row(&self, node: usize) -> Range<usize> {
        self.starts.get(node) as usize..self.starts.get(node + 1) as usize
    }

    /// A counting sort of the moves by their targets.
    pub fn transpose(self, monitor: &Monitor) -> Result<Self, Error> {
        let (len, total) = (self.len(), self.moves.children.len());
        let Self { entries, moves, .. } = self;
        let mut starts = Packed::with_room(len + 1, total as u64, monitor)?;
        for some in chunks(0..total, 1 << 16) {
            for child in some.map(|at| moves.children.get(at) as usize) {
                starts.set(child, starts.get(child) + 1, monitor)?;
            }
            monitor.poll()?;
        }
        for node in 1..=len {
            starts.set(node, starts.get(node - 1) + starts.get(node), monitor)?;
        }
        // Each start now marks the end of its row, and moves back as the row is filled.
        let blank = |labels: &Packed| match labels.only_number() {
            Some(_) => labels.clone(),
            None => Packed::zeros(total),
        };
        let (mut rewards, mut keep_turns) = (blank(&moves.rewards), blank(&moves.keep_turns));
        let (mut parents, mut next) = (Packed::with_room(total, len as u64, monitor)?, 0..);
        for parent in 0..len {
            monitor.poll_at(parent)?;
            for from in next.by_ref().take(moves.degrees.get(parent) as usize) {
                let child = moves.children.get(from) as usize;
                let to = starts.get(child) - 1;
                starts.set(child, to, monitor)?;
                parents.set(to as usize, parent as u64, monitor)?;
                rewards.set(to as usize, moves.rewards.get(from), monitor)?;
                keep_turns.set(to as usize, moves.keep_turns.get(from), monitor)?;
            }
        }
        let moves = Moves { degrees: moves.degrees, children: parents, rewards, keep_turns };
        Ok(Self { entries, moves, starts })
    }
}
