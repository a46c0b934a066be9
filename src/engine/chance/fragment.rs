//! Partial evaluation: a state whose children are all known becomes a value, and any other a node of a graph.

use super::graph::{Graph, MAX_SIZE};
use crate::error::{Error, Stop};
use crate::runtime::Monitor;
use crate::value::{Interval, Mean};

/// Marks a target that is a place in [`Fragment::numbers`], and not yet a node.
pub const STORED: u32 = 1 << 31;

/// What is known of a state.
#[derive(Clone, Copy)]
pub enum Value {
    Known(Interval),
    /// As the target of a move that keeps the turn.
    Open(u32),
}

/// What one task makes of its states.
pub struct Fragment {
    pub graph: Graph,
    /// For each node. Only those of the constants matter.
    pub values: Vec<Interval>,
    /// The number of each of the task's states, and its node. The nodes before it lie within its turn.
    pub roots: Vec<(u32, u32)>,
    /// The states of the same layer to which moves lead.
    pub numbers: Vec<u64>,
    /// The moves of the states that are being expanded, each with its label.
    stack: Vec<(f64, Value)>,
}

impl Fragment {
    pub fn new() -> Self {
        let (values, roots, numbers, stack) = Default::default();
        Self { graph: Graph::new(), values, roots, numbers, stack }
    }

    /// Where the moves of the next state will begin.
    #[inline(always)]
    pub fn mark(&self) -> usize {
        self.stack.len()
    }

    /// Takes in a choice. `best` is the best of the state's choices that are known.
    #[inline(always)]
    pub fn add_choice(&mut self, best: &mut Interval, child: Value, reward: f64, keeps_turn: bool) {
        match child {
            Value::Known(value) => *best = best.or(value.backed_up(reward, keeps_turn)),
            Value::Open(target) => {
                self.stack.push((reward, Value::Open(target ^ u32::from(!keeps_turn))))
            }
        }
    }

    #[inline(always)]
    pub fn add_roll(&mut self, odds: f64, child: Value, reward: f64, keeps_turn: bool) {
        let value = match child {
            Value::Known(value) => Value::Known(value.backed_up(reward, keeps_turn)),
            Value::Open(target) if reward == 0.0 => Value::Open(target ^ u32::from(!keeps_turn)),
            Value::Open(target) => {
                Value::Open(self.forced(target ^ u32::from(!keeps_turn), reward) << 1)
            }
        };
        self.stack.push((odds, value));
    }

    /// The state whose choices began at `mark`.
    #[inline(always)]
    pub fn finish_choices(&mut self, mark: usize, best: Interval) -> Value {
        if self.stack.len() == mark { Value::Known(best) } else { self.choice_node(mark, best) }
    }

    fn choice_node(&mut self, mark: usize, best: Interval) -> Value {
        if !best.is_none() {
            self.stack.push((0.0, Value::Known(best)));
        } else if let [(0.0, only)] = self.stack[mark..] {
            self.stack.pop();
            return only;
        }
        self.node(mark, false)
    }

    /// The state whose rolls began at `mark`.
    #[inline(always)]
    pub fn finish_rolls(&mut self, mark: usize) -> Value {
        let mut mean = Mean::default();
        for &(odds, value) in &self.stack[mark..] {
            let Value::Known(value) = value else { return self.node(mark, true) };
            mean.add(odds, value);
        }
        let value = mean.finish(self.stack.len() - mark);
        self.stack.truncate(mark);
        Value::Known(value)
    }

    /// Gives one of the task's states a node of its own.
    pub fn finish_root(&mut self, number: u32, value: Value) {
        let (first, last) =
            (self.roots.last().map_or(0, |&(_, node)| node + 1), self.graph.len() as u32);
        let node = match value {
            Value::Known(value) => self.constant(value.delayed()),
            Value::Open(target) if last > first && target == (last - 1) << 1 => last - 1,
            Value::Open(target) => self.forced(target, 0.0),
        };
        self.roots.push((number, node));
    }

    fn node(&mut self, mark: usize, is_chance: bool) -> Value {
        // Constants are nodes too, so they must come before the row begins.
        for at in mark..self.stack.len() {
            if let Value::Known(value) = self.stack[at].1 {
                self.stack[at].1 = Value::Open(self.constant(value) << 1);
            }
        }
        for (label, value) in self.stack.drain(mark..) {
            if let Value::Open(target) = value {
                self.graph.push_move(target, label);
            }
        }
        self.values.push(Interval::exactly(0.0));
        Value::Open(self.graph.push_node(is_chance) << 1)
    }

    /// A node with one move.
    fn forced(&mut self, target: u32, reward: f64) -> u32 {
        self.graph.push_move(target, reward);
        self.constant(Interval::exactly(0.0))
    }

    fn constant(&mut self, value: Interval) -> u32 {
        self.values.push(value);
        self.graph.push_node(false)
    }

    /// Checks the limits.
    pub fn poll(&self, monitor: &Monitor) -> Result<(), Error> {
        // Half leaves room for the work between two checks.
        if self.graph.targets.len().max(self.graph.len()) > MAX_SIZE / 2 {
            return Err(monitor.stopped(Stop::States(MAX_SIZE as u64 / 2)));
        }
        monitor.poll()
    }
}
