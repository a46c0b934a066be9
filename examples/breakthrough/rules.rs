//! Breakthrough: each side starts with two rows of pawns. A pawn steps one row forwards, straight or diagonally, and
//! takes only diagonally. Whoever reaches the far row, or takes the last pawn, wins. White moves first, and up.
//!
//! * Recurrence: a position is won if some move leaves a lost one.
//! * Base case: the mover has lost if an enemy pawn has arrived, or if none of their own is left.
//! * Order: alpha-beta, in an order that it learns.
//! * Cost: exponential in the cells.

use perfect_play::{Facts, Game, Outcome, Step, Symmetries};

use super::boards::Boards;
use super::facts;

pub struct Breakthrough {
    pub boards: Boards,
    pub mirror: Symmetries,
    /// The cells that have a neighbour to the right.
    inner: u64,
    /// Black's goal, and White's.
    goals: [u64; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    /// The pawns of the player to move.
    pub mine: u64,
    pub theirs: u64,
    pub is_whites: bool,
}

impl Breakthrough {
    pub fn new(boards: Boards) -> Result<Self, String> {
        let Boards { width, height, has_right, .. } = boards;
        if width < 2 || height < 4 || width * height > 64 {
            return Err(
                "there is one board, of at least 2 columns and 4 rows, and at most 64 cells".into(),
            );
        }
        let (mirror, top) = (Symmetries::mirror(height as usize, width as usize), (1 << width) - 1);
        Ok(Self {
            boards,
            mirror,
            inner: has_right as u64,
            goals: [top << (width * (height - 1)), top],
        })
    }

    #[inline(always)]
    pub fn goal(&self, is_white: bool) -> u64 {
        self.goals[usize::from(is_white)]
    }

    /// The cells one row further on. None may be in the goal.
    #[inline(always)]
    pub fn ahead(&self, cells: u64, is_white: bool) -> u64 {
        cells.rotate_left(if is_white { 64 - self.boards.width } else { self.boards.width })
    }

    #[inline(always)]
    pub fn beside(&self, cells: u64) -> u64 {
        (cells & self.inner) << 1 | cells >> 1 & self.inner
    }
}

#[inline(always)]
fn each(mut cells: u64) -> impl Iterator<Item = u64> {
    std::iter::from_fn(move || {
        let lowest = cells & cells.wrapping_neg();
        cells ^= lowest;
        (lowest != 0).then_some(lowest)
    })
}

impl Game for Breakthrough {
    type State = Position;
    /// The cell that a pawn leaves, and the one that it goes to.
    type Move = (u64, u64);
    type Payoff = Outcome;

    const FACTS: Facts<Self> = facts::FACTS;

    fn start(&self) -> Position {
        let home =
            |is_white: bool| self.goal(!is_white) | self.ahead(self.goal(!is_white), is_white);
        Position { mine: home(true), theirs: home(false), is_whites: true }
    }

    #[inline(always)]
    fn payoff(&self, &Position { mine, theirs, is_whites }: &Position) -> Option<Outcome> {
        (theirs & self.goal(!is_whites) != 0 || mine == 0).then_some(Outcome::Loss)
    }

    #[inline(always)]
    fn moves(
        &self,
        &Position { mine, theirs, is_whites }: &Position,
    ) -> impl IntoIterator<Item = (u64, u64)> {
        let ahead = self.ahead(mine, is_whites);
        let from = move |cell| self.ahead(cell, !is_whites);
        let left = each(ahead >> 1 & self.inner & !mine).map(move |to| (from(to << 1), to));
        let right = each((ahead & self.inner) << 1 & !mine).map(move |to| (from(to >> 1), to));
        left.chain(right).chain(each(ahead & !mine & !theirs).map(move |to| (from(to), to)))
    }

    #[inline(always)]
    fn play(
        &self,
        &Position { mine, theirs, is_whites }: &Position,
        &(from, to): &(u64, u64),
    ) -> Step<Self> {
        Step::to(Position { mine: theirs & !to, theirs: mine ^ from ^ to, is_whites: !is_whites })
    }
}
