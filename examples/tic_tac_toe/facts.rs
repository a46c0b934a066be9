//! Optional facts about the game. The rules can be solved without them, and none changes an answer.

use perfect_play::{Facts, Symmetric};

use super::rules::{Board, TicTacToe};

pub const FACTS: Facts<TicTacToe> = Facts::new()
    // Lets the command line read and print positions and moves. See `display.rs`.
    .notation()
    // Only one of a board's rotations and reflections is solved: 765 boards instead of 5,478.
    .symmetric()
    // Derives an encoding from the type of the state. Saving needs an encoding or an index.
    .plain()
    // Names the game, so that its table can be saved and loaded.
    .identified(|_, f| write!(f, "tic-tac-toe"));

impl Symmetric for TicTacToe {
    /// The smallest of the eight symmetric boards. Alternating flips and transposes visits them all.
    fn canonical(&self, board: &Board) -> Board {
        const FLIP_AND_TRANSPOSE: [[usize; 9]; 2] =
            [[2, 1, 0, 5, 4, 3, 8, 7, 6], [0, 3, 6, 1, 4, 7, 2, 5, 8]];
        // If O began, swap the marks to get the equivalent game that X began.
        let mut image = board.map(|mark| match mark {
            b'O' => b'x',
            b'X' => b'o',
            mark => mark,
        });
        let mut least = image;
        for permutation in FLIP_AND_TRANSPOSE.iter().cycle().take(7) {
            image = permutation.map(|square| image[square]);
            least = least.min(image);
        }
        least
    }
}
