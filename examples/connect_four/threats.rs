//! Threat analysis, which gives alpha-beta its bounds and its move ordering.

use perfect_play::Outcome;

use super::rules::{Board, ConnectFour};

impl ConnectFour {
    /// The empty cells that would give `stones` four in a line.
    #[inline(always)]
    pub fn threats(&self, stones: u64, both: u64) -> u64 {
        let mut cells = 0;
        for stride in self.strides {
            let (up, down) = (
                |steps: u64| stones << ((steps * stride) % 64),
                |steps: u64| stones >> ((steps * stride) % 64),
            );
            cells |= up(1) & up(2) & (up(3) | down(1)) | down(1) & down(2) & (down(3) | up(1));
        }
        cells & self.cells & !both
    }

    /// The moves after which the opponent, who has `threats`, cannot win at once.
    #[inline(always)]
    pub fn non_losing_moves(&self, board: &Board, threats: u64) -> u64 {
        let (open, forced) = (self.playable(board), self.playable(board) & threats);
        let blocks = if forced & forced.wrapping_sub(1) == 0 { forced } else { 0 };
        (if forced == 0 { open } else { blocks }) & !(threats >> 1)
    }

    /// An upper bound on the mover's outcome, if the number of empty cells is even.
    ///
    /// The opponent can then play follow-up (claimeven): answer each stone directly on top of it or,
    /// if it is the first in a column with an odd number of empty cells, in another such column. That
    /// gives the opponent the top row and every second row below it, except for cells that are
    /// playable now. The mover gets at most the remaining cells.
    #[inline(always)]
    pub fn against_follow_up(&self, board: &Board, threats: u64) -> Outcome {
        let claimed = self.upper_rows & !board.both & !self.playable(board);
        // The game ends at a claimed cell that wins, so the cells above it are never played.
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
