//! Facts about the puzzle, none of which changes an answer. The rules use the index to list the
//! solvable boards, and need none of the others.

use std::fmt;

use perfect_play::{Facts, Game, Indexed, Step, Unmoves};

use super::board::{IN_ORDER, MAX_SQUARES, remove};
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

/// The permutation's rank (its Lehmer code, in the factorial base), then the blank's square. The last
/// two tiles are left out of the rank, since only one order of them is solvable.
impl Indexed for Puzzle {
    fn size(&self, _: usize) -> usize {
        (3..=self.blanks.len()).product()
    }

    #[inline(always)]
    fn index(&self, board: &Board) -> usize {
        let (mut number, mut seen, mut tiles) = (0, 0_u32, board.tiles);
        for left in (3..self.blanks.len()).rev() {
            let tile = (tiles & 15) as u32;
            number = number * left + (tile - (seen & ((1 << tile) - 1)).count_ones()) as usize;
            (seen, tiles) = (seen | 1 << tile, tiles >> 4);
        }
        number * self.blanks.len() + board.blank as usize
    }

    #[inline(always)]
    fn state(&self, _: usize, index: usize) -> Option<Board> {
        let (mut number, blank) = (index / self.blanks.len(), index % self.blanks.len());
        let (mut digits, mut odd) = (0, self.blanks[blank].1);
        // Constant bounds let the compiler unroll the loop and divide by constants, which is faster.
        for left in 3..MAX_SQUARES as usize {
            if left < self.blanks.len() {
                (digits, odd) =
                    (digits << 4 | (number % left) as u64, odd ^ (number % left % 2 == 1));
                number /= left;
            }
        }
        digits |= u64::from(odd) << (4 * (self.tile_count() - 2));
        let (mut unused, mut tiles) = (IN_ORDER, 0);
        for at in 0..self.tile_count() {
            let tile;
            (unused, tile) = remove(unused, (digits >> (4 * at) & 15) as u32);
            tiles |= tile << (4 * at);
        }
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
