//! Connect Four for the `minimax` crate: bitboards, the centre first, and its own table.

use minimax::{Evaluation, Evaluator, Game, IterativeOptions, IterativeSearch, Strategy, Winner};

const WIDTH: u32 = 6;
const HEIGHT: u32 = 5;
const COLUMNS: [u32; WIDTH as usize] = [2, 3, 1, 4, 0, 5];

#[derive(Clone, Copy)]
struct Board {
    mine: u64,
    both: u64,
}

struct ConnectFour;

impl Game for ConnectFour {
    type S = Board;
    type M = u8;

    fn generate_moves(board: &Board, moves: &mut Vec<u8>) -> Option<Winner> {
        let winner = Self::get_winner(board);
        let is_open = |&column: &u32| board.both >> (column * (HEIGHT + 1) + HEIGHT - 1) & 1 == 0;
        if winner.is_none() {
            moves.extend(COLUMNS.into_iter().filter(is_open).map(|column| column as u8));
        }
        winner
    }

    fn apply(board: &mut Board, column: u8) -> Option<Board> {
        let bottom = 1 << (u32::from(column) * (HEIGHT + 1));
        Some(Board { mine: board.mine ^ board.both, both: board.both | (board.both + bottom) })
    }

    fn get_winner(board: &Board) -> Option<Winner> {
        let theirs = board.mine ^ board.both;
        let has_line = [1, HEIGHT, HEIGHT + 1, HEIGHT + 2].into_iter().any(|gap| {
            let pairs = theirs & theirs >> gap;
            pairs & pairs >> (2 * gap) != 0
        });
        let is_full = board.both.count_ones() == WIDTH * HEIGHT;
        has_line.then_some(Winner::PlayerJustMoved).or(is_full.then_some(Winner::Draw))
    }

    fn zobrist_hash(board: &Board) -> u64 {
        let hash = (board.mine + board.both).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        hash ^ hash >> 32
    }
}

struct Level;

impl Evaluator for Level {
    type G = ConnectFour;

    fn evaluate(&self, _: &Board) -> Evaluation {
        0
    }
}

/// -1, 0 or 1, for the first player on 6×5.
pub fn outcome() -> i16 {
    let mut search =
        IterativeSearch::new(Level, IterativeOptions::new().with_table_byte_size(1 << 26));
    search.set_max_depth((WIDTH * HEIGHT) as u8);
    search.choose_move(&Board { mine: 0, both: 0 });
    search.root_value().signum()
}
