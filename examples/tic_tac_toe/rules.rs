//! Tic-tac-toe: take turns to mark a square of a 3×3 board. Three in a line win.
//!
//! * Recurrence: negamax. A board's value is the maximum, over its empty squares, of the negated
//!   value of the board with that square marked.
//! * Base case: the player to move has lost if the other has a line. A full board is a draw.
//! * Order: depth first.
//! * Cost: 5,478 boards, which the square's eight symmetries reduce to 765.

use perfect_play::{Facts, Game, Outcome, Step};

use super::facts;

pub struct TicTacToe;

/// `x`, `o` or `.` for each square, row by row. In a game that O began, the marks are capitals.
pub type Board = [u8; 9];

const EMPTY: u8 = b'.';
const LINES: [[usize; 3]; 8] =
    [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]];

impl Game for TicTacToe {
    type State = Board;
    type Move = usize;
    type Payoff = Outcome;

    const FACTS: Facts<Self> = facts::FACTS;

    fn start(&self) -> Board {
        [EMPTY; 9]
    }

    fn payoff(&self, board: &Board) -> Option<Outcome> {
        if has_line(board, marks(board).1) {
            Some(Outcome::Loss)
        } else {
            (!board.contains(&EMPTY)).then_some(Outcome::Draw)
        }
    }

    fn moves(&self, board: &Board) -> impl IntoIterator<Item = usize> {
        (0..9).filter(|&square| board[square] == EMPTY)
    }

    fn play(&self, &(mut board): &Board, &square: &usize) -> Step<Self> {
        board[square] = marks(&board).0;
        Step::to(board)
    }
}

pub fn count(board: &Board, mark: u8) -> usize {
    board.iter().filter(|&&square| square == mark).count()
}

/// The mark of the player to move, then the opponent's.
pub fn marks(board: &Board) -> (u8, u8) {
    let (first, second) = if board.contains(&b'O') { (b'O', b'X') } else { (b'x', b'o') };
    if count(board, first) == count(board, second) { (first, second) } else { (second, first) }
}

pub fn has_line(board: &Board, mark: u8) -> bool {
    LINES.iter().any(|line| line.iter().all(|&square| board[square] == mark))
}
