//! Optional facts about the game. The rules can be solved without them, and none changes an answer.

use std::sync::LazyLock;

use perfect_play::{Facts, Symmetric, Symmetries};

use super::rules::{Board, TicTacToe};

pub const FACTS: Facts<TicTacToe> = Facts::new()
    // Lets the command line read and print positions and moves. See `display.rs`.
    .notation()
    .described()
    // Only one of a board's rotations and reflections is solved: 765 boards instead of 5,478.
    .symmetric()
    // Derives an encoding from the type of the state. Saving needs an encoding or an index.
    .plain()
    // Names the game, so that its table can be saved and loaded.
    .identified(|_, f| write!(f, "tic-tac-toe"));

static SQUARE: LazyLock<Symmetries> = LazyLock::new(|| Symmetries::rectangle(3, 3));

impl Symmetric for TicTacToe {
    fn canonical(&self, board: &Board) -> Board {
        // If O began, swap the marks to get the equivalent game that X began.
        SQUARE.least(&board.map(|mark| match mark {
            b'O' => b'x',
            b'X' => b'o',
            mark => mark,
        }))
    }
}
