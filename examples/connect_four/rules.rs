//! Connect Four: take turns to drop a stone into a column. Four in a line win.
//!
//! * Recurrence: negamax. A board's value is the maximum, over its open columns, of the negated
//!   value of the board with a stone dropped there.
//! * Base case: the player to move has lost if the other has four in a line. A full board is a draw.
//! * Order: for the whole game, by the number of empty cells, which is the layer. For one position,
//!   alpha-beta, with the bounds and move ordering in `facts.rs`.
//! * Cost: for the whole game, every board once, at two to five bytes each; 5×5 has 70 million. For
//!   one position, a bounded transposition table.

use perfect_play::{Facts, Game, Outcome, Step};

use super::facts;

/// Every `u64` here is a bitboard: a set of cells, laid out as `board.rs` shows.
pub struct ConnectFour {
    pub width: u32,
    pub height: u32,
    /// The cells of each column, from the centre outwards.
    pub columns: Vec<u64>,
    /// For each bit, the cells of its column.
    pub column_of_cell: [u64; 64],
    /// For each bit, how many lines of four hold it.
    pub lines_through: [u8; 64],
    pub bottom: u64,
    pub cells: u64,
    /// The top row, and every second one below it.
    pub upper_rows: u64,
    /// The bit shift between neighbours in a column, a row and the two diagonals.
    pub strides: [u64; 4],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    /// The stones of the player to move.
    pub mine: u64,
    pub both: u64,
}

impl Game for ConnectFour {
    type State = Board;
    /// The cell where the stone lands.
    type Move = u64;
    type Payoff = Outcome;

    const FACTS: Facts<Self> = facts::FACTS;

    fn start(&self) -> Board {
        Board { mine: 0, both: 0 }
    }

    #[inline(always)]
    fn payoff(&self, board: &Board) -> Option<Outcome> {
        if self.has_line(board.mine ^ board.both) {
            Some(Outcome::Loss)
        } else {
            (board.both == self.cells).then_some(Outcome::Draw)
        }
    }

    #[inline(always)]
    fn moves(&self, board: &Board) -> impl IntoIterator<Item = u64> {
        self.centre_first(self.playable(board))
    }

    #[inline(always)]
    fn play(&self, board: &Board, cell: &u64) -> Step<Self> {
        Step::to(Board { mine: board.mine ^ board.both, both: board.both | cell })
    }
}
