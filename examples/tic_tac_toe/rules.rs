//! Tic-tac-toe: take turns to mark a square of a 3×3 board. Three in a line win.
//!
//! * Recurrence: a board is worth the best, over its empty squares, of the opposite of what the
//!   board with that square marked is worth.
//! * Base case: the player to move has lost if the other has a line. A full board is a draw.
//! * Order: depth first.
//! * Cost: 5,478 boards, which the square's eight symmetries reduce to 765.

use perfect_play::{Disc, Facts, Game, Notation, Outcome, Picture, Step, Symmetric, Tile};

pub struct TicTacToe;

/// `x`, `o` or `.` for each square, row by row. In a game that O began, the marks are capitals.
pub type Board = [u8; 9];

const EMPTY: u8 = b'.';
const LINES: [[usize; 3]; 8] =
    [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]];

fn count(board: &Board, mark: u8) -> usize {
    board.iter().filter(|&&square| square == mark).count()
}

/// The mark of the player to move, and that of the other.
fn marks(board: &Board) -> (u8, u8) {
    let (first, second) = if board.contains(&b'O') { (b'O', b'X') } else { (b'x', b'o') };
    if count(board, first) == count(board, second) { (first, second) } else { (second, first) }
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
        // A game that O began is one that X began, with the marks swapped.
        let mut image = board.map(|mark| match mark {
            b'O' => b'x',
            b'X' => b'o',
            mark => mark,
        });
        let mut least = image;
        for shuffle in FLIP_AND_TRANSPOSE.iter().cycle().take(7) {
            image = shuffle.map(|square| image[square]);
            least = least.min(image);
        }
        least
    }
}

/// A board is its rows, `x.o/.x./...`, and then ` o` if O began and is to move again. A move is its square, from 1 to 9 in reading order.
impl Notation for TicTacToe {
    fn state_name(&self, board: &Board) -> String {
        let rows = board.chunks(3).map(String::from_utf8_lossy).collect::<Vec<_>>().join("/");
        rows.to_lowercase() + if marks(board).0 == b'O' { " o" } else { "" }
    }

    fn parse_state(&self, text: &str) -> Result<Board, String> {
        let text =
            text.to_ascii_lowercase().replace(['/', ' ', ',', '|'], "").replace(['-', '_'], ".");
        let (board, turn): (Board, _) = match text.as_bytes().split_first_chunk::<9>() {
            Some((board, turn @ ([] | [b'x' | b'o'])))
                if board.iter().all(|mark| b"xo.".contains(mark)) =>
            {
                (*board, turn.first())
            }
            _ => return Err("write nine squares as x, o or a dot, such as x.o/.x./...".into()),
        };
        let mut readings =
            [(board, b'x', b'o'), (board.map(|mark| mark.to_ascii_uppercase()), b'O', b'X')]
                .into_iter()
                .filter(|(board, first, second)| {
                    matches!(count(board, *first).checked_sub(count(board, *second)), Some(0 | 1))
                })
                .map(|(board, ..)| board)
                .filter(|board| turn.is_none_or(|turn| turn.eq_ignore_ascii_case(&marks(board).0)))
                .peekable();
        readings.peek().ok_or(
            "the players take turns, so whoever began has as many marks as the other, or one more",
        )?;
        readings
            .find(|board| !has_line(board, marks(board).0))
            .ok_or_else(|| "play went on after a line was made".into())
    }

    fn move_name(&self, _: &Board, square: &usize) -> String {
        (square + 1).to_string()
    }

    fn diagram(&self, board: &Board) -> Option<String> {
        let square = |(at, &mark): (usize, &u8)| {
            format!(
                "{}{}",
                char::from(mark).to_ascii_lowercase(),
                if at % 3 == 2 { '\n' } else { ' ' }
            )
        };
        Some((0..).zip(board).map(square).collect())
    }

    fn picture(&self, board: &Board) -> Option<Picture<usize>> {
        let tile = |row: usize, column: usize| match board[3 * row + column].to_ascii_lowercase() {
            b'x' => Tile::text('X').disc(Disc::First),
            b'o' => Tile::text('O').disc(Disc::Second),
            _ => Tile::default(),
        };
        let clicks = self.moves(board).into_iter().map(|square| (square, [square / 3, square % 3]));
        Some(Picture::new(3, 3, tile).clicks(clicks))
    }
}
