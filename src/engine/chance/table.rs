//! The table of a game with chance: an interval for each numbered state.

use std::ops::Range;

use super::fragment::Fragment;
use super::turn::Turn;
use crate::engine::AnyJob;
use crate::error::Error;
use crate::game::{AnyRules, AnyState};
use crate::table::{AnyNumbering, AnyTable, AnyVisitor};
use crate::value::{AnyEntry, Interval};

/// A game's numbered states, without their type. Those within a turn have no number.
pub trait States: AnyNumbering {
    fn layers(&self, numbers: Range<usize>) -> Vec<usize>;
    /// Numbers the job's roots, or for one within a turn the states that follow it.
    fn number_roots(&mut self, job: &AnyJob) -> Result<(), Error>;
    /// Finds the successors of each task's states, and numbers those that are new.
    fn explore(&mut self, job: &AnyJob, tasks: &[Range<usize>]) -> Result<Vec<Successors>, Error>;
    /// The successors of states that have been explored.
    fn successors(&self, job: &AnyJob, numbers: &[u32]) -> Result<Successors, Error>;
    /// Evaluates states of one layer, as far as the `cells` of the table allow.
    fn expand(
        &self,
        job: &AnyJob,
        part: Part<'_>,
        cells: &[Cell],
        turn: Option<&Turn>,
    ) -> Result<Fragment, Error>;
}

/// Some states of one layer.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub layer: usize,
    pub numbers: &'a [u32],
    /// Whether other states of the layer may have been solved.
    pub is_split: bool,
}

/// For some states, the numbered states that can follow each.
#[derive(Default)]
pub struct Successors {
    /// Where each state's numbers end.
    pub ends: Vec<usize>,
    pub numbers: Vec<u64>,
}

/// A state's place in the table.
///
/// ```text
///   [ 0, 0 ]           not yet solved, or a hole
///   [ 0, node + 1 ]    a node of the layer that is being solved
///   any other          the bits of an `Interval`, whose first bound is written as -0 if it is 0
/// ```
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct Cell([u64; 2]);

// SAFETY: it is a transparent wrapper of integers.
unsafe impl bytemuck::Zeroable for Cell {}
// SAFETY: likewise.
unsafe impl bytemuck::Pod for Cell {}

impl Cell {
    #[inline(always)]
    pub fn of_value(Interval([opponent, mover]): Interval) -> Self {
        Self([if opponent == 0.0 { -0.0 } else { opponent }, mover].map(f64::to_bits))
    }

    pub fn of_node(node: u32) -> Self {
        Self([0, u64::from(node) + 1])
    }

    #[inline(always)]
    pub fn value(self) -> Option<Interval> {
        (self.0[0] != 0).then(|| Interval(self.0.map(f64::from_bits)))
    }

    #[inline(always)]
    pub fn node(self) -> Option<u32> {
        (self.0[0] == 0 && self.0[1] > 0).then(|| self.0[1] as u32 - 1)
    }
}

pub struct ExpectedTable {
    pub states: Box<dyn States>,
    pub cells: Vec<Cell>,
}

impl ExpectedTable {
    /// Each solved state's number and value.
    pub fn values(&self) -> impl Iterator<Item = (usize, Interval)> {
        self.cells.iter().enumerate().filter_map(|(number, cell)| Some((number, cell.value()?)))
    }
}

impl AnyTable for ExpectedTable {
    fn get(&self, _: AnyRules<'_>, state: &AnyState) -> Result<Option<AnyEntry>, Error> {
        let cell = self.states.find(state).and_then(|number| self.cells.get(number as usize));
        Ok(cell.and_then(|cell| cell.value()).map(Interval::entry))
    }

    fn scan(
        &self,
        _: AnyRules<'_>,
        wanted: Option<AnyEntry>,
        visit: &mut AnyVisitor<'_>,
    ) -> Result<(), Error> {
        self.values()
            .filter(|(_, value)| wanted.is_none_or(|wanted| wanted == value.entry()))
            .try_for_each(|(number, value)| visit(self.states.state(number), value.entry()))
    }

    fn tally(&self, _: AnyRules<'_>, count: &mut dyn FnMut(AnyEntry, u64)) -> Result<(), Error> {
        self.values().for_each(|(_, value)| count(value.entry(), 1));
        Ok(())
    }
}
