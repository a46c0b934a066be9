//! How positions and moves are written, read and drawn.

use perfect_play::{Disc, Game, Notation, Picture, Tile};

use super::rules::{Board, HOME, Move, ROSETTES, SHARED, Ur};

/// The squares of one side's row, from the left. The gap shows the pieces that wait, and those that are home.
const OWN_ROW: [u8; 8] = [4, 3, 2, 1, 0, HOME, 14, 13];

impl Ur {
    /// The pieces of a side on a square.
    fn count(&self, board: &Board, side: usize, square: u8) -> u8 {
        match square {
            0 => board.waiting[side],
            HOME => self.pieces - board.waiting[side] - board.squares[side].count_ones() as u8,
            _ => (board.squares[side] >> square & 1) as u8,
        }
    }

    /// A place's square, the side that has pieces there, and how many. The mover's row is at the bottom.
    fn place(&self, board: &Board, row: usize, column: usize) -> (u8, usize, u8) {
        let square = if row == 1 { 5 + column as u8 } else { OWN_ROW[column] };
        let side = usize::from(row == 0 || (row == 1 && self.count(board, 1, square) > 0));
        (square, side, self.count(board, side, square))
    }
}

/// A position lists the squares of the mover's pieces, with 0 for one that waits, and then those of the
/// opponent's: `0,0,3,8/0,5`. The roll may follow, as in `0,3/0,5+2`. A move is a roll, such as `r2`, the
/// square of the piece that moves, or `pass`.
impl Notation for Ur {
    fn state_name(&self, board: &Board) -> String {
        let side = |side| {
            let pieces =
                |square: u8| vec![square.to_string(); self.count(board, side, square).into()];
            Vec::from_iter((0..HOME).flat_map(pieces)).join(",")
        };
        let roll = if board.roll > 0 { format!("+{}", board.roll) } else { String::new() };
        format!("{}/{}{roll}", side(0), side(1))
    }

    fn parse_state(&self, text: &str) -> Result<Board, String> {
        let (sides, roll) = text.split_once('+').unwrap_or((text, "0"));
        let roll =
            roll.trim().parse().ok().filter(|&roll| roll <= 4).ok_or("a roll is from 0 to 4")?;
        let sides = sides
            .split_once('/')
            .ok_or("write the squares of the mover, a slash, and those of the opponent")?;
        let mut board = Board { squares: [0; 2], waiting: [0; 2], roll };
        for (side, text) in [sides.0, sides.1].into_iter().enumerate() {
            for (count, word) in (1..).zip(text.split([',', ' ']).filter(|word| !word.is_empty())) {
                match word.parse::<u8>() {
                    _ if count > self.pieces => {
                        return Err(format!("a side has at most {} pieces", self.pieces));
                    }
                    Ok(0) => board.waiting[side] += 1,
                    Ok(square @ 1..HOME)
                        if (board.squares[side] | board.squares[0] & SHARED) >> square & 1 == 0 =>
                    {
                        board.squares[side] |= 1 << square;
                    }
                    Ok(1..HOME) => return Err(format!("there are two pieces on square {word}")),
                    _ => return Err(format!("'{word}' is not a square from 0 to 14")),
                }
            }
        }
        match board.squares[0] == 0 && board.waiting[0] == 0 {
            true => Err("the mover has no piece left, so the game ended a turn ago".into()),
            false => Ok(board),
        }
    }

    fn move_name(&self, _: &Board, mv: &Move) -> String {
        match mv {
            Move::Roll(roll) => format!("r{roll}"),
            Move::From(square) => square.to_string(),
            Move::Pass => "pass".into(),
        }
    }

    fn diagram(&self, board: &Board) -> Option<String> {
        let cell = |row, column| match self.place(board, row, column) {
            (0 | HOME, ..) => "  ",
            (square, _, 0) => [" .", " *"][usize::from(ROSETTES >> square & 1)],
            (_, side, _) => [" X", " O"][side],
        };
        let [top, middle, bottom] =
            [0, 1, 2].map(|row| String::from_iter((0..8).map(|column| cell(row, column))));
        let off = |side| {
            format!(
                "{} waiting, {} home",
                self.count(board, side, 0),
                self.count(board, side, HOME)
            )
        };
        let turn =
            if board.roll > 0 { format!("has rolled {}", board.roll) } else { "is to roll".into() };
        Some(format!("{top}   O: {}\n{middle}\n{bottom}   X: {}, and {turn}", off(1), off(0)))
    }

    fn picture(&self, board: &Board) -> Option<Picture<Move>> {
        let picture = Picture::new(3, 8, |row, column| {
            let (square, side, count) = self.place(board, row, column);
            let disc = (count > 0).then_some([Disc::First, Disc::Second][side]);
            match square {
                0 | HOME => Tile::text(count).disc(disc).faded(square == HOME || count == 0),
                _ if ROSETTES >> square & 1 == 1 => Tile::text("\u{273f}").disc(disc).dark(true),
                _ => Tile::default().disc(disc),
            }
        });
        let clicks = self.moves(board).into_iter().filter_map(|mv| {
            let Move::From(square) = mv else { return None };
            let own = OWN_ROW.iter().position(|&own| own == square);
            Some((mv, own.map_or_else(|| [1, usize::from(square) - 5], |column| [2, column])))
        });
        let mover =
            if board.roll > 0 { format!("rolled {}", board.roll) } else { "to roll".into() };
        let columns = ["", "", "", "", "waiting", "home", "", ""];
        Some(picture.clicks(clicks).row_labels(["opponent", "", &mover]).column_labels(columns))
    }
}
