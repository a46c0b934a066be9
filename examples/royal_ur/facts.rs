//! Optional facts about the game. The rules can be solved without them, and none changes an answer.

use perfect_play::{Facts, Layered, plain};

use super::rules::{Board, Ur};

plain!(Board { squares, waiting, roll });

pub const FACTS: Facts<Ur> = Facts::<Ur>::new()
    // Lets the command line read and print positions and moves. See `display.rs`.
    .notation()
    .described()
    // Only the states before a roll need a place in the table.
    .within_turn(|_, board| board.roll > 0)
    // A piece that is home stays there, so the moves of only one layer are held at a time.
    .layered()
    // A code of 64 bits for each state, by which a table can be saved.
    .plain()
    // Names the game and its pieces, so that its table can be saved and loaded.
    .identified(|ur, f| write!(f, "The Royal Game of Ur, with {} pieces", ur.pieces));

/// The pieces that the two players have left, the greater number first, as the digits of a number in base 8.
impl Layered for Ur {
    #[inline(always)]
    fn layer(&self, board: &Board) -> usize {
        let left = |side: usize| {
            board.squares[side].count_ones() as usize + usize::from(board.waiting[side])
        };
        8 * left(0).max(left(1)) + left(0).min(left(1))
    }

    fn reach(&self) -> usize {
        8
    }
}
