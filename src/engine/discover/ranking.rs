//! What the algorithms need of a layer's states.
//!
//! A move that stays within the layer is an *inner* move, and any other is an *exit*.

use crate::engine::exchange::Exchange;
use crate::engine::moves::bits::{BLOCK, Bits};
use crate::engine::moves::draft::Expansion;
use crate::error::Error;
use crate::game::AnyState;

/// Some of this process's cells, all of one block.
pub struct Task {
    pub block: usize,
    pub cells: Bits,
}

impl Task {
    #[inline(always)]
    pub fn cells(&self) -> impl Iterator<Item = usize> {
        self.cells.cells().map(|cell| self.block * BLOCK + cell)
    }
}

/// What an expansion must hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    /// Only which states are ends, and what they pay.
    Payoffs,
    /// Each state's entry by its payoff or its exits, and its inner moves without their children.
    Exits,
    ExitsAndChildren,
    /// The inner moves.
    Children,
    /// The cells that unmoves lead to within the layer. They come as one flat list, in place of the children.
    Predecessors,
}

impl Wanted {
    #[inline(always)]
    pub fn has_exits(self) -> bool {
        matches!(self, Self::Payoffs | Self::Exits | Self::ExitsAndChildren)
    }
}

/// Says what the next task's expansion must hold, which may depend on the room that is left for moves.
pub type Want<'a> = dyn Fn() -> Wanted + Sync + 'a;

/// Takes a task's place in its list, and its expansion.
pub type Visit<'a> = dyn Fn(usize, Expansion) -> Result<(), Error> + Sync + 'a;

/// A layer's states, each with a cell. Blocks are numbered consecutively across the processes of a cluster, and
/// the children of an expansion are cells in that numbering. All else counts from this process's first cell.
pub trait Ranking {
    /// The first block of each process, and then the total.
    fn first_blocks(&self) -> Vec<usize>;

    /// Whether moves that end the game count as exits, so that no inner move leads to an end.
    fn ends_are_exits(&self) -> bool;

    fn exchange(&mut self) -> &mut dyn Exchange;

    /// Makes the moves of each task's states, on all threads. Every process must call it together.
    fn expand(&mut self, tasks: &[Task], want: &Want<'_>, visit: &Visit<'_>) -> Result<(), Error>;

    fn state(&self, cell: usize) -> AnyState;
}
