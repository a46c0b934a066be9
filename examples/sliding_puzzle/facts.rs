//! Facts about the puzzle, none of which changes an answer. The rules use the index to list the
//! solvable boards, and need none of the others.

use std::fmt;

use perfect_play::{Facts, Game, Indexed, Step, Unmoves};

use super::rules::{Board, Puzzle};

pub const FACTS: Facts<Puzzle> = Facts::new()
    // Lets the command line read and print positions and moves. See `display.rs`.
    .notation()
    // Keeps values in a flat array, at a byte a board, with no stored states.
    .indexed()
    // Breadth-first search runs backwards from the goal within that array, and stores no moves.
    .unmoves()
    // Names the game and its parameters, so that its table can be saved and loaded.
    .identified(Puzzle::identity);

/// The rank of the tiles' order, then the blank's square. The rank is halved, since for each square of the
/// blank only the orders of one parity are solvable.
impl Indexed for Puzzle {
    fn size(&self, _: usize) -> usize {
        self.orders.count() / 2 * self.blanks.len()
    }

    #[inline(always)]
    fn index(&self, board: &Board) -> usize {
        let tiles = (0..).map(|at| (board.tiles >> (4 * at) & 15) as u8);
        self.orders.rank(tiles) / 2 * self.blanks.len() + board.blank as usize
    }

    #[inline(always)]
    fn state(&self, _: usize, index: usize) -> Option<Board> {
        let (half, blank) = (index / self.blanks.len(), index % self.blanks.len());
        let tiles = self.orders.unrank_with_parity(half, self.blanks[blank].1).zip(0..);
        let tiles = tiles.fold(0, |tiles, (tile, at)| tiles | u64::from(tile) << (4 * at));
        Some(Board { tiles, blank: blank as u32 })
    }
}

/// Every slide is reversible, so the predecessors of a board are its successors.
impl Unmoves for Puzzle {
    #[inline(always)]
    fn unmoves(&self, board: &Board) -> impl IntoIterator<Item = Step<Self>> {
        self.moves(board).into_iter().map(|square| self.play(board, &square))
    }
}

impl Puzzle {
    fn identity(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "sliding puzzle {}x{}", self.blanks.len() as u32 / self.columns, self.columns)
    }
}
