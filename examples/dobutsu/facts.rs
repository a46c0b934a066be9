//! Optional facts about the game. There is no index, and there are no unmoves.

use perfect_play::{Facts, Symmetric, plain};

use super::board::mirrored;
use super::rules::{Dobutsu, Position};

plain!(Position { board, hands });

pub const FACTS: Facts<Dobutsu> = Facts::new()
    // Lets the command line read and print positions and moves. See `display.rs`.
    .notation()
    .described()
    // A position and its mirror image are solved once.
    .symmetric()
    // From these ranges comes a code of 59 bits, and the engine keeps sorted codes in place of positions.
    .packed(|_| {
        Position { board: 0, hands: [0; 2] }..=Position {
            board: (1 << 48) - 1,
            hands: [0b10_1010; 2],
        }
    })
    // Names the game, so that its table can be saved and loaded.
    .identified(|_, f| write!(f, "Dobutsu shogi"));

impl Symmetric for Dobutsu {
    #[inline(always)]
    fn canonical(&self, position: &Position) -> Position {
        Position { board: position.board.min(mirrored(position.board)), ..*position }
    }
}
