//! Tic-tac-toe: take turns to mark a square of a 3×3 board. Three in a line win.
//!
//! * Recurrence: a board is worth the best, over its empty squares, of the opposite of what the
//!   board with that square marked is worth.
//! * Base case: the player to move has lost if the other has a line. A full board is a draw.
//! * Order: depth first.
//! * Cost: 5,478 boards, which the square's eight symmetries reduce to 765.

use perfect_play::{Disc, Facts, Game, Notation, Outcome, Picture, Step, Symmetric, Tile};

pub struct TicTacToe;

/// `x`, `o` or `.` for each square, row by row.
pub type Board = [u8; 9];

const EMPTY: u8 = b'.';
const LINES: [[usize; 3]; 8] =
    [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]];

fn count(board: &Board, mark: u8) -> usize {
    board.iter().filter(|&&square| square == mark).count()
}

/// The mark of the player to move, and that of the other.
fn marks(board: &Board) -> (u8, u8) {
    if count(board, b'x') == count(board, b'o') { (b'x', b'o') } else { (b'o', b'x') }
}

fn has_line(board: &Board, mark: u8) -> bool {
    LINES.iter().any(|line| line.iter().all(|&square| board[square] == mark))
}

impl Game for TicTacToe {
    type State = Board;
    type Move = usize;
    type Payoff = Outcome;

    const FACTS: Facts<Self> =
        Facts::new().notation().symmetric().plain().identified(|_, f| write!(f, "tic-tac-toe"));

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

impl Symmetric for TicTacToe {
    /// The least of the eight images. Flipping and transposing by turns goes through them all.
    fn canonical(&self, board: &Board) -> Board {
        const FLIP_AND_TRANSPOSE: [[usize; 9]; 2] =
            [[2, 1, 0, 5, 4, 3, 8, 7, 6], [0, 3, 6, 1, 4, 7, 2, 5, 8]];
        let (mut image, mut least) = (*board, *board);
        for shuffle in FLIP_AND_TRANSPOSE.iter().cycle().take(7) {
            image = shuffle.map(|square| image[square]);
            least = least.min(image);
        }
        least
    }
}

/// A board is its rows, `x.o/.x./...`. A move is its square, from 1 to 9 in reading order.
impl Notation for TicTacToe {
    fn state_name(&self, board: &Board) -> String {
        board.chunks(3).map(String::from_utf8_lossy).collect::<Vec<_>>().join("/")
    }

    fn parse_state(&self, text: &str) -> Result<Board, String> {
        let squares = text.to_ascii_lowercase().replace(['/', ' '], "").replace(['-', '_'], ".");
        let board = Board::try_from(squares.as_bytes())
            .ok()
            .filter(|board| board.iter().all(|mark| b"xo.".contains(mark)));
        let board = board.ok_or("write nine squares as x, o or a dot, such as x.o/.x./...")?;
        if !matches!(count(&board, b'x').checked_sub(count(&board, b'o')), Some(0 | 1)) {
            return Err("x moves first, so it has as many marks as o, or one more".into());
        } else if has_line(&board, marks(&board).0) {
            return Err("play went on after a line was made".into());
        }
        Ok(board)
    }

    fn move_name(&self, _: &Board, square: &usize) -> String {
        (square + 1).to_string()
    }

    fn diagram(&self, board: &Board) -> Option<String> {
        let square =
            |(at, &mark)| format!("{}{}", char::from(mark), if at % 3 == 2 { '\n' } else { ' ' });
        Some((0..).zip(board).map(square).collect())
    }

    fn picture(&self, board: &Board) -> Option<Picture<usize>> {
        let tile = |row, column| match board[3 * row + column] {
            b'x' => Tile::text('X').disc(Disc::First),
            b'o' => Tile::text('O').disc(Disc::Second),
            _ => Tile::default(),
        };
        let clicks = self.moves(board).into_iter().map(|square| (square, [square / 3, square % 3]));
        Some(Picture::new(3, 3, tile).clicks(clicks))
    }
}
