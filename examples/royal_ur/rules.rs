//! The Royal Game of Ur, by Finkel's rules. Each player races their pieces along a path of 14 squares, by a
//! roll of four binary dice. The 5th to the 12th squares are shared, and landing on an opponent there sends
//! it back. The rosettes, on the 4th, 8th and 14th, are safe and give another roll. A piece leaves the board
//! by an exact roll, and whoever has none left wins: that is worth 1, and a loss -1.
//!
//! * Recurrence: the mean, over the rolls, of the best move's value.
//! * Base case: the opponent has no piece left.
//! * Order: by the pieces left, fewest first. Captures repeat states, so each layer is iterated.
//! * Cost: 138 million states between turns with 7 pieces, and 2.6 million with 4.

use perfect_play::{Expected, Facts, Game, Step};

use super::facts;

pub const ROSETTES: u16 = 1 << 4 | 1 << 8 | 1 << 14;
pub const SHARED: u16 = 0xff << 5;
/// The square after the last. Pieces wait on square 0.
pub const HOME: u8 = 15;

pub struct Ur {
    pub pieces: u8,
}

/// Each pair is the mover's, and then the opponent's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    /// A bit for each of the squares 1 to 14.
    pub squares: [u16; 2],
    pub waiting: [u8; 2],
    /// 0 until the dice are rolled.
    pub roll: u16,
}

#[derive(Clone, Copy, Debug)]
pub enum Move {
    Roll(u8),
    /// The piece on this square.
    From(u8),
    Pass,
}

impl Board {
    /// A bit for each square whose piece can use the roll.
    #[inline(always)]
    pub fn movable(&self) -> u32 {
        let [mine, theirs] = self.squares;
        let targets = (mine | u16::from(self.waiting[0] > 0)) << self.roll;
        u32::from((targets & !mine & !(theirs & SHARED & ROSETTES)) >> self.roll)
    }
}

impl Game for Ur {
    type State = Board;
    type Move = Move;
    type Payoff = Expected;

    const FACTS: Facts<Self> = facts::FACTS;

    fn start(&self) -> Board {
        Board { squares: [0; 2], waiting: [self.pieces; 2], roll: 0 }
    }

    #[inline(always)]
    fn payoff(&self, board: &Board) -> Option<Expected> {
        (board.squares[1] == 0 && board.waiting[1] == 0).then_some((-1).into())
    }

    #[inline(always)]
    fn is_chance(&self, board: &Board) -> bool {
        board.roll == 0
    }

    #[inline(always)]
    fn odds(&self, _: &Board, mv: &Move) -> f64 {
        if let Move::Roll(roll) = *mv { [1.0, 4.0, 6.0, 4.0, 1.0][usize::from(roll)] } else { 0.0 }
    }

    #[inline(always)]
    fn moves(&self, board: &Board) -> impl IntoIterator<Item = Move> {
        // A bit for each roll or square, or else the bit of `HOME` for a pass.
        let mut bits = match board.movable() {
            _ if board.roll == 0 => 0b11111,
            0 => 1 << HOME,
            movable => movable,
        };
        std::iter::from_fn(move || {
            let bit = (bits != 0).then(|| bits.trailing_zeros() as u8)?;
            bits &= bits - 1;
            Some(match bit {
                HOME => Move::Pass,
                roll if board.roll == 0 => Move::Roll(roll),
                square => Move::From(square),
            })
        })
    }

    #[inline(always)]
    fn play(&self, board: &Board, mv: &Move) -> Step<Self> {
        let Board { squares: [mut mine, mut theirs], waiting: [mut my_wait, mut their_wait], roll } =
            *board;
        match *mv {
            Move::Roll(0) | Move::Pass => {}
            Move::Roll(roll) => {
                return Step::to(Board { roll: roll.into(), ..*board }).keeping_turn(true);
            }
            Move::From(square) => {
                let (from, to) = (1 << square, 1 << square << roll);
                (mine, my_wait) =
                    ((mine & !from | to) & !(1 << HOME), my_wait - u8::from(square == 0));
                let captured = theirs & to & SHARED;
                (theirs, their_wait) = (theirs ^ captured, their_wait + u8::from(captured != 0));
                if to & ROSETTES != 0 {
                    let board =
                        Board { squares: [mine, theirs], waiting: [my_wait, their_wait], roll: 0 };
                    return Step::to(board).keeping_turn(true);
                }
            }
        }
        Step::to(Board { squares: [theirs, mine], waiting: [their_wait, my_wait], roll: 0 })
    }
}
