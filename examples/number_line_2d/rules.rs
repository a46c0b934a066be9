//! A token stands on a grid. Players take turns to move it up, down, left or right by one of the
//! allowed steps. Whoever reaches the corner (0, 0) wins, and whoever cannot move loses.
//!
//! * Recurrence: a square is won if some move leads to a lost one, lost if every move leads to a won
//!   one, and otherwise drawn.
//! * Base case: at (0, 0) the game is over, and the player to move has lost.
//! * Order: by retrograde analysis, outwards from the squares where the game ends.
//! * Cost: squares times moves in time, and a byte or two a square.
//!
//! `board.rs` proves that a finite part of the endless board is enough.

use perfect_play::{Facts, Game, Indexed, Outcome, Step};

use super::board::{shifted, within};
use super::facts;

pub struct Plane {
    pub pos: Square,
    pub jumps: Vec<Jump>,
    pub endless: bool,
    /// Past this square the game stops as a draw.
    pub horizon: Square,
    /// The furthest square that the token can reach.
    pub edge: Square,
}

/// A row and a column.
pub type Square = [u32; 2];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Direction {
    Up,
    Left,
    Down,
    Right,
}

/// A direction and a length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Jump(pub Direction, pub u32);

impl Game for Plane {
    type State = Square;
    type Move = Jump;
    type Payoff = Outcome;

    const FACTS: Facts<Self> = facts::FACTS;

    fn start(&self) -> Square {
        self.pos
    }

    fn payoff(&self, &square: &Square) -> Option<Outcome> {
        if within(square, self.horizon) {
            (square == [0, 0]).then_some(Outcome::Loss)
        } else {
            Some(Outcome::Draw)
        }
    }

    fn moves(&self, &square: &Square) -> impl IntoIterator<Item = Jump> {
        self.jumps
            .iter()
            .copied()
            .filter(move |jump| within(shifted(square, jump.offset()), self.edge))
    }

    fn play(&self, &square: &Square, jump: &Jump) -> Step<Self> {
        Step::to(shifted(square, jump.offset()))
    }

    fn roots(&self) -> impl IntoIterator<Item = Square> {
        self.states()
    }
}
