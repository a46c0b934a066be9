//! Facts about the puzzle, none of which changes an answer. The rules use the index to list the
//! solvable boards, and need none of the others.

use std::fmt;

use perfect_play::{Abstracted, Bounded, Bounds, Facts, Game, Indexed, Notation, Step, Unmoves};

use super::pattern::{self, Pattern, Tiles};
use super::rules::{Board, Puzzle};

pub const FACTS: Facts<Puzzle> = Facts::new()
    // Lets the command line read and print positions and moves. See `display.rs`.
    .notation()
    .described()
    // Keeps values in a flat array, at a byte a board, with no stored states.
    .indexed()
    // Breadth-first search runs backwards from the goal within that array, and stores no moves.
    .unmoves()
    // One position is searched by A* and IDA*, with no table.
    .bounded()
    // A hard position gets pattern databases, which bound it far more tightly.
    .abstracted()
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
        Some(Board::new(tiles, blank as u32, self.tile_count()))
    }
}

/// Every slide is reversible, so the predecessors of a board are its successors.
impl Unmoves for Puzzle {
    #[inline(always)]
    fn unmoves(&self, board: &Board) -> impl IntoIterator<Item = Step<Self>> {
        self.moves(board).into_iter().map(|square| self.play(board, &square))
    }
}

/// The Manhattan distance: a slide takes one tile one square nearer to its goal, at best.
impl Bounded for Puzzle {
    #[inline(always)]
    fn bounds(&self, board: &Board) -> Bounds<i32> {
        let pairs = self.distances.iter().zip(board.squares.to_le_bytes());
        Bounds::at_most(
            -pairs.map(|(distances, at)| i32::from(distances[usize::from(at)])).sum::<i32>(),
        )
    }
}

/// Patterns that share no tile add up, since a slide moves just one. The tiles are divided once by columns and once
/// by rows, and those in line with the goal's blank come last. At 4×4 that gives patterns of 6, 6 and 3.
impl Abstracted for Puzzle {
    type Abstraction = Pattern;

    fn abstractions(&self) -> Vec<Vec<Pattern>> {
        let (columns, blank, count) = (self.columns, self.goal.blank, self.tile_count());
        let divided = |order: &dyn Fn(u32) -> (bool, u32)| {
            let mut squares = Vec::from_iter((0..=count).filter(|&square| square != blank));
            squares.sort_by_key(|&square| order(square));
            let size = pattern::MAX_TILES.min(count as usize / 2);
            squares.chunks(size).map(|squares| Pattern::new(self, squares)).collect()
        };
        vec![
            divided(&|square| (square / columns == blank / columns, square % columns)),
            divided(&|square| (square % columns == blank % columns, square / columns)),
        ]
    }

    #[inline(always)]
    fn project(&self, pattern: &Pattern, board: &Board) -> Tiles {
        pattern.tiles_of(board)
    }
}

impl Puzzle {
    fn identity(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows = self.blanks.len() as u32 / self.columns;
        write!(f, "sliding puzzle {rows}x{}", self.columns)?;
        match Self::new(rows, self.columns).is_ok_and(|usual| usual.goal == self.goal) {
            true => Ok(()),
            false => write!(f, " with the goal {}", self.state_name(&self.goal)),
        }
    }
}
