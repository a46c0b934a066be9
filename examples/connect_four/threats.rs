//! Threat analysis, which gives alpha-beta its bounds and its move ordering.

use perfect_play::{Bounds, Outcome};

use super::board::line_starts;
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

    /// What the mover can get at best if the opponent plays follow-up (claimeven).
    ///
    /// That is to answer each stone directly on top of it or, if it is the first in a column with an odd
    /// number of empty cells, in another such column. It gives the opponent the top row and every second row below it,
    /// except for cells that are playable now. The mover gets at most the remaining cells.
    ///
    /// The empty cells must be even in number. If they are not, a threat in one of the other rows makes them so:
    /// its column is never played beyond it, and there the opponent claims the other rows.
    #[inline(always)]
    pub fn against_follow_up(&self, board: &Board, threats: u64) -> Bounds<Outcome> {
        let (empty, top) = (self.cells ^ board.both, self.bottom << self.height);
        let later = empty & !self.playable(board);
        let mut rows = self.upper_rows;
        if empty.count_ones() % 2 == 1 {
            let odd_threats = threats & later & !rows;
            if odd_threats == 0 {
                return Bounds::ANY;
            }
            rows ^= self.column_of_cell[odd_threats.trailing_zeros() as usize % 64];
        }
        // The game ends at a claimed cell that wins, so the cells above it are never played.
        let below = |stops: u64| ((stops | top) - self.bottom) & !stops;
        let (claimed, stops) = (rows & later, threats & rows & later);
        let (theirs, reached) = (board.mine ^ board.both | claimed, below(stops) & empty);
        let (mut my_lines, mut their_lines) = (0, 0);
        for stride in self.strides {
            // A line directly above one of the opponent's would be finished after it.
            let lines = line_starts(theirs, stride);
            my_lines |= line_starts(board.mine | reached & !claimed, stride) & below(lines);
            their_lines |= lines;
        }
        match (my_lines, their_lines) {
            (0, 0) => Bounds::at_most(Outcome::Draw),
            (0, _) => Bounds::at_most(Outcome::Loss)
                .over_within(reached.count_ones() + u32::from(stops != 0)),
            _ => Bounds::ANY,
        }
    }

    /// How promising the move to `cell` looks: it should make threats, lie on many lines, and not lie directly
    /// under a threat of the mover's, which the opponent would then block. A threat directly above one of the opponent's is worth nothing.
    #[inline(always)]
    pub fn promise(&self, board: &Board, cell: u64, [mine, theirs]: [u64; 2]) -> i32 {
        let threats = self.threats(board.mine | cell, board.both) & !(theirs << 1);
        let lines = self.lines_through[cell.trailing_zeros() as usize % 64];
        12 * threats.count_ones() as i32 + i32::from(lines) - 24 * i32::from(mine & cell << 1 != 0)
    }
}
