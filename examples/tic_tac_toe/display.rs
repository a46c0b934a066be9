//! How boards and moves are written, read and drawn.

use perfect_play::{Described, Disc, Game, Notation, Picture, Side, Tile};

use super::rules::{Board, TicTacToe, count, has_line, marks};

/// A board is its rows, `x.o/.x./...`, followed by ` o` if O began and is to move.
/// A move is its square, from 1 to 9 in reading order.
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
        let mut candidates =
            [(board, b'x', b'o'), (board.map(|mark| mark.to_ascii_uppercase()), b'O', b'X')]
                .into_iter()
                .filter(|(board, first, second)| {
                    matches!(count(board, *first).checked_sub(count(board, *second)), Some(0 | 1))
                })
                .map(|(board, ..)| board)
                .filter(|board| turn.is_none_or(|turn| turn.eq_ignore_ascii_case(&marks(board).0)))
                .peekable();
        candidates.peek().ok_or(
            "the players take turns, so whoever began has as many marks as the other, or one more",
        )?;
        candidates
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

impl Described for TicTacToe {
    fn side_names(&self) -> Option<[&str; 2]> {
        Some(["X", "O"])
    }

    fn side_to_move(&self, board: &Board) -> Option<Side> {
        Some(if marks(board).0.eq_ignore_ascii_case(&b'x') { Side::First } else { Side::Second })
    }

    fn move_description(&self, _: &Board, &square: &usize) -> Option<String> {
        let (row, column) = (["top", "", "bottom"][square / 3], ["left", "", "right"][square % 3]);
        Some(if square == 4 { "centre".into() } else { format!("{row} {column}").trim().into() })
    }

    fn end_description(&self, board: &Board) -> Option<String> {
        has_line(board, marks(board).1).then(|| "three in a row".into())
    }
}
