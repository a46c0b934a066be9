//! Quixo: take a blank tile or one of your own from the border, mark it as yours, and push it back
//! in from another end of its row or column. A whole row, column or diagonal wins.
//!
//! * Recurrence: a board is won if some push leaves a lost one, lost if every push leaves a won one,
//!   and otherwise drawn.
//! * Base case: a mover who already has a line has won. Otherwise, if the opponent has one, the mover
//!   has lost.
//! * Order: by the number of blank tiles, which is the layer. Play loops only within a layer, and
//!   each layer is solved by retrograde analysis.
//! * Cost: a byte for each of the 3^(n·n) boards: 43 MB at 4×4, and 847 GB at 5×5.
//!
//! A set of tiles is a `u32` bitboard, row by row. `mine` holds those of the player to move.

use perfect_play::{Facts, Game, Indexed, Outcome, Step, Symmetries};

use super::board::{Push, UnionTable};
use super::facts;
use super::ranking::Ranking;

pub struct Quixo {
    pub side: u32,
    /// The set of all tiles.
    pub tiles: u32,
    pub pushes: Vec<Push>,
    /// Lookup tables from a set of tiles to: the pushes that take one of them, the pushes that end
    /// on one, and the lines through one.
    pub pushes_from: UnionTable<u64>,
    pub pushes_to: UnionTable<u64>,
    pub lines_through: UnionTable<u16>,
    pub symmetries: Symmetries,
    pub ranking: Ranking,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    pub mine: u32,
    pub theirs: u32,
}

impl Game for Quixo {
    type State = Board;
    /// An index into `pushes`.
    type Move = usize;
    type Payoff = Outcome;

    const FACTS: Facts<Self> = facts::FACTS;

    fn start(&self) -> Board {
        Board { mine: 0, theirs: 0 }
    }

    #[inline(always)]
    fn payoff(&self, board: &Board) -> Option<Outcome> {
        if self.has_line(board.mine) {
            Some(Outcome::Win)
        } else {
            self.has_line(board.theirs).then_some(Outcome::Loss)
        }
    }

    #[inline(always)]
    fn moves(&self, board: &Board) -> impl IntoIterator<Item = usize> {
        self.legal_pushes(board)
    }

    #[inline(always)]
    fn play(&self, board: &Board, &push: &usize) -> Step<Self> {
        let push = self.pushes[push];
        Step::to(Board {
            mine: push.apply(board.theirs),
            theirs: push.apply(board.mine) | 1 << push.to,
        })
    }

    fn roots(&self) -> impl IntoIterator<Item = Board> {
        self.states()
    }
}
