//! What threats tell about a board: bounds on its value, and which moves are worth trying.

use perfect_play::{Bounded, Bounds, Ordered, Outcome};

use super::{Board, ConnectFour};

impl ConnectFour {
    /// The empty cells that would give `stones` four in a line.
    #[inline(always)]
    fn threats(&self, stones: u64, both: u64) -> u64 {
        let mut cells = 0;
        for gap in self.gaps {
            let (up, down) = (
                |steps: u64| stones << ((steps * gap) % 64),
                |steps: u64| stones >> ((steps * gap) % 64),
            );
            cells |= up(1) & up(2) & (up(3) | down(1)) | down(1) & down(2) & (down(3) | up(1));
        }
        cells & self.cells & !both
    }

    /// The moves after which the opponent, who has `threats`, cannot win at once.
    #[inline(always)]
    fn safe(&self, board: &Board, threats: u64) -> u64 {
        let (open, forced) = (self.open(board), self.open(board) & threats);
        let blocks = if forced & forced.wrapping_sub(1) == 0 { forced } else { 0 };
        (if forced == 0 { open } else { blocks }) & !(threats >> 1)
    }

    /// The best that the mover can hope for if an even number of cells are empty.
    ///
    /// The opponent can then answer every stone: on top of it, or, where it is the first in a column
    /// with an odd number of empty cells, in another such column. That wins the opponent every other
    /// row from the top, but for cells that are open now, and leaves the mover at most the rest.
    #[inline(always)]
    fn against_follow_up(&self, board: &Board, threats: u64) -> Outcome {
        let claimed = self.upper_rows & !board.both & !self.open(board);
        // Play in a column never gets above a claimed cell that wins.
        let stops = threats & claimed | self.bottom << self.height;
        let reached = (stops - self.bottom) & !stops;
        let theirs = board.mine ^ board.both | claimed;
        if self.has_line(board.mine | reached & !theirs) {
            Outcome::Win
        } else if self.has_line(theirs) {
            Outcome::Loss
        } else {
            Outcome::Draw
        }
    }
}

impl Bounded for ConnectFour {
    #[inline(always)]
    fn bounds(&self, board: &Board) -> Bounds<Outcome> {
        if self.threats(board.mine, board.both) & self.open(board) != 0 {
            return Bounds::win_in(1);
        }
        let threats = self.threats(board.mine ^ board.both, board.both);
        if self.safe(board, threats) == 0 {
            return Bounds::loss_in(2);
        }
        let empty = (self.cells ^ board.both).count_ones();
        let best = match empty {
            0..=2 => Outcome::Draw,
            _ if empty.is_multiple_of(2) => self.against_follow_up(board, threats),
            _ => Outcome::Win,
        };
        let worst = if empty < 4 { Outcome::Draw } else { Outcome::Loss };
        Bounds::between(worst, best).no_win_before(3).no_loss_before(4).over_within(empty)
    }
}

/// A win is enough. Otherwise the safe moves, those that make the most threats first. If none is
/// safe, all lose equally soon.
impl Ordered for ConnectFour {
    #[inline(always)]
    fn candidates(&self, board: &Board) -> impl IntoIterator<Item = (u64, i32)> {
        let (open, wins) =
            (self.open(board), self.threats(board.mine, board.both) & self.open(board));
        let safe = self.safe(board, self.threats(board.mine ^ board.both, board.both));
        let cells = if wins != 0 {
            wins
        } else if safe != 0 {
            safe
        } else {
            open
        };
        self.centre_first(cells).map(
            #[inline(always)]
            |cell| (cell, self.threats(board.mine | cell, board.both).count_ones() as i32),
        )
    }
}
