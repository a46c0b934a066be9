//! Connect Four: take turns to drop a stone into a column. Four in a line win.
//!
//! * Recurrence: a board is worth the best, over its open columns, of the opposite of what the
//!   board with a stone dropped there is worth.
//! * Base case: the player to move has lost if the other has four in a line. A full board is a draw.
//! * Order: for the whole game, by the number of empty cells, which is the layer. For one position,
//!   alpha-beta, guided by the facts in `threats.rs`.
//! * Cost: for the whole game, every board once, at about five bytes each; 5×5 has 70 million. For
//!   one position, a table of limited size.
//!
//! A set of cells is a `u64`, column by column from the bottom. Each column has a spare bit on top,
//! which stays 0, so that no line wraps from one column into the next:
//!
//! ```text
//!   3  7 11    spare
//!   2  6 10
//!   1  5  9
//!   0  4  8
//! ```

use perfect_play::{Encoded, Facts, Game, Layered, Outcome, Step, Symmetric};

pub struct ConnectFour {
    pub width: u32,
    pub height: u32,
    /// The cells of each column, from the centre outwards.
    columns: Vec<u64>,
    bottom: u64,
    cells: u64,
    /// The top row, and every second one below it.
    upper_rows: u64,
    /// How far apart neighbours are along a column, a row and the two diagonals.
    gaps: [u64; 4],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    /// The stones of the player to move.
    pub mine: u64,
    pub both: u64,
}

impl ConnectFour {
    pub fn new(width: u32, height: u32) -> Result<Self, String> {
        if width == 0 || height == 0 || u64::from(width) * (u64::from(height) + 1) > 64 {
            return Err(format!(
                "a {width}x{height} board does not fit: width x (height + 1) must be from 2 to 64"
            ));
        }
        let bottom = (0..width).map(|column| 1 << (column * (height + 1))).sum::<u64>();
        let first = u64::MAX >> (64 - height);
        let mut order: Vec<_> = (0..width).collect();
        order.sort_by_key(|column| (2 * column).abs_diff(width - 1));
        let columns = order.iter().map(|column| first << (column * (height + 1))).collect();
        // On a narrow board only columns can hold a line.
        let gaps =
            if width < 4 { [1; 4] } else { [1, height + 1, height, height + 2] }.map(u64::from);
        let upper_rows = bottom * (0xaaaa_aaaa_aaaa_aaaa >> (64 - height));
        Ok(Self { width, height, columns, bottom, cells: bottom * first, upper_rows, gaps })
    }

    /// The cells where a stone would land.
    #[inline(always)]
    pub fn open(&self, board: &Board) -> u64 {
        (board.both + self.bottom) & self.cells
    }

    #[inline(always)]
    pub fn has_line(&self, stones: u64) -> bool {
        let mut lines = 0;
        for gap in self.gaps {
            let pairs = stones & stones >> (gap % 64);
            lines |= pairs & pairs >> (2 * gap % 64);
        }
        lines != 0
    }

    /// Each of `cells`, of which no two share a column.
    #[inline(always)]
    fn centre_first(&self, cells: u64) -> impl Iterator<Item = u64> {
        // A set of the columns spares the processor a guess at each one.
        let mut left = 0_u32;
        for column in self.columns.iter().rev() {
            left = 2 * left + u32::from(cells & column != 0);
        }
        std::iter::from_fn(move || {
            let column = self.columns.get(left.trailing_zeros() as usize)?;
            left &= left - 1;
            Some(cells & column)
        })
    }

    #[inline(always)]
    fn mirror(&self, stones: u64) -> u64 {
        let (stride, column) = (self.height + 1, u64::MAX >> (64 - self.height));
        let shifts = (0..self.width).map(|at| (at * stride, (self.width - 1 - at) * stride));
        shifts.fold(0, |image, (from, to)| image | (stones >> from & column) << to)
    }
}

impl Game for ConnectFour {
    type State = Board;
    /// The cell where the stone lands.
    type Move = u64;
    type Payoff = Outcome;

    const FACTS: Facts<Self> = Facts::new()
        .notation()
        .symmetric()
        .layered()
        .encoded()
        .bounded()
        .ordered()
        .identified(|game: &Self, f| write!(f, "Connect Four {}x{}", game.width, game.height));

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
        self.centre_first(self.open(board))
    }

    #[inline(always)]
    fn play(&self, board: &Board, cell: &u64) -> Step<Self> {
        Step::to(Board { mine: board.mine ^ board.both, both: board.both | cell })
    }
}

impl Symmetric for ConnectFour {
    #[inline(always)]
    fn canonical(&self, board: &Board) -> Board {
        let image = Board { mine: self.mirror(board.mine), both: self.mirror(board.both) };
        std::hint::select_unpredictable(
            image.mine + image.both < board.mine + board.both,
            image,
            *board,
        )
    }
}

impl Layered for ConnectFour {
    #[inline(always)]
    fn layer(&self, board: &Board) -> usize {
        (self.cells ^ board.both).count_ones() as usize
    }
}

/// The mover's stones, and a bit just above each column's top stone.
impl Encoded for ConnectFour {
    fn bits(&self) -> u32 {
        self.width * (self.height + 1)
    }

    #[inline(always)]
    fn encode(&self, board: &Board, code: &mut [u64]) {
        code[0] = board.mine + board.both + self.bottom;
    }

    #[inline(always)]
    fn decode(&self, code: &[u64]) -> Board {
        let both = (0..self.height).fold(0, |below, _| (code[0] | below) >> 1 & self.cells);
        Board { mine: code[0] & both, both }
    }
}

#[path = "notation.rs"]
mod notation;
#[path = "threats.rs"]
mod threats;
