//! Optional facts about the game. The rules can be solved without them, and none changes an answer.

use perfect_play::{Bounded, Bounds, Encoded, Facts, Layered, Ordered, Outcome, Symmetric};

use super::rules::{Board, ConnectFour};

pub const FACTS: Facts<ConnectFour> = Facts::new()
    // Lets the command line read and print positions and moves. See `display.rs`.
    .notation()
    .described()
    // A board and its mirror image are solved once, which about halves time and memory.
    .symmetric()
    // The whole game is solved one layer at a time, and layers no longer needed are dropped.
    .layered()
    // A board is one integer, so a layer is a sorted array at a few bytes a board, solved on all cores.
    .encoded()
    // Alpha-beta cuts off a board whose threats already decide the result.
    .bounded()
    // Alpha-beta skips moves that lose at once, and tries the most promising of the others first.
    .ordered()
    // Names the game and its parameters, so that its table can be saved and loaded.
    .identified(|game, f| write!(f, "Connect Four {}x{}", game.width, game.height));

/// The smaller of a board and its mirror image.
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

/// The layer is the number of empty cells.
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

/// Looks two plies ahead for an immediate win or loss, then applies the follow-up strategy.
impl Bounded for ConnectFour {
    #[inline(always)]
    fn bounds(&self, board: &Board) -> Bounds<Outcome> {
        if self.threats(board.mine, board.both) & self.playable(board) != 0 {
            return Bounds::win_in(1);
        }
        let threats = self.threats(board.mine ^ board.both, board.both);
        if self.non_losing_moves(board, threats) == 0 {
            return Bounds::loss_in(2);
        }
        let empty = (self.cells ^ board.both).count_ones();
        let bounds = match empty {
            0..=2 => Bounds::between(Outcome::Draw, Outcome::Draw),
            3 => Bounds::between(Outcome::Draw, Outcome::Win),
            _ => self.against_follow_up(board, threats),
        };
        bounds.no_win_before(3).no_loss_before(4).over_within(empty)
    }
}

/// If a move wins at once, only winning moves are tried. Otherwise the non-losing moves are, the
/// most promising first. If there are none, all moves lose equally soon.
impl Ordered for ConnectFour {
    #[inline(always)]
    fn candidates(&self, board: &Board) -> impl IntoIterator<Item = (u64, i32)> {
        let threats = [
            self.threats(board.mine, board.both),
            self.threats(board.mine ^ board.both, board.both),
        ];
        let (open, safe) = (self.playable(board), self.non_losing_moves(board, threats[1]));
        let wins = threats[0] & open;
        let cells = if wins != 0 {
            wins
        } else if safe != 0 {
            safe
        } else {
            open
        };
        self.centre_first(cells).map(
            #[inline(always)]
            move |cell| (cell, self.promise(board, cell, threats)),
        )
    }
}
