//! Chess endings without pawns, of up to five men. Distance is plies to mate, through captures.
//! There is no castling. A position has no clock: `clock.rs` applies the fifty-move rule to an answer.
//!
//! * Recurrence: a position is won if some move leaves a lost one, lost if every move leaves a won
//!   one, and otherwise drawn.
//! * Base case: checkmate is a loss, and stalemate a draw.
//! * Order: by the set of men that are left, which is the layer. Play loops only within a layer, and
//!   each layer is solved by retrograde analysis.
//! * Cost: with symmetry, 20·64^(n−1) entries of a byte or two: 5 MB for four men, 340 MB or twice
//!   that for five.

use cozy_chess::{Color, Piece, Square};
use perfect_play::{Facts, Game, Indexed, Outcome, Step};

use super::board::{MAX_MEN, Position};
use super::facts;

pub struct Ending {
    /// The white king, the black king, then the others, with identical men next to each other.
    pub men: Vec<(Color, Piece)>,
    /// For each colour, a bit set of its men.
    pub men_by_colour: [u8; 2],
    /// A sorting network for identical men: each entry compares that man with the next.
    pub swaps: Vec<usize>,
    /// Whether positions are read and shown with the colours swapped. Values are unaffected.
    pub colours_swapped: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Move {
    pub man: usize,
    pub to: Square,
}

impl Game for Ending {
    type State = Position;
    type Move = Move;
    type Payoff = Outcome;

    const FACTS: Facts<Self> = facts::FACTS;

    fn start(&self) -> Position {
        self.initial_position()
    }

    #[inline(always)]
    fn payoff(&self, position: &Position) -> Option<Outcome> {
        let has_no_move = self.moves(position).into_iter().next().is_none();
        has_no_move.then(|| {
            if self.in_check(position, position.turn()) { Outcome::Loss } else { Outcome::Draw }
        })
    }

    #[inline(always)]
    fn moves(&self, position: &Position) -> impl IntoIterator<Item = Move> {
        self.each_move(
            position,
            #[inline(always)]
            |man, squares| self.targets(position, man, squares),
        )
    }

    #[inline(always)]
    fn play(&self, position: &Position, &Move { man, to }: &Move) -> Step<Self> {
        let mut next = position.with(man, to).flip_turn();
        for victim in 2..MAX_MEN {
            if position.square(victim) == to && position.place(victim).is_some() {
                next = next.placing(victim, None);
            }
        }
        Step::to(self.sort_identical(next))
    }

    fn roots(&self) -> impl IntoIterator<Item = Position> {
        self.states()
    }
}
