//! How positions and moves are written, read and drawn.

use perfect_play::{Described, Game, History, Notation, Picture, Side, Tile};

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

    /// A place's square, the side that has pieces there, and how many. White's row is at the bottom.
    fn place(&self, history: &History<'_, Self>, row: usize, column: usize) -> (u8, Side, u8) {
        let square = if row == 1 { 5 + column as u8 } else { OWN_ROW[column] };
        let count = |side| self.count(history.state, usize::from(side != history.side), square);
        let is_blacks = row == 0 || (row == 1 && count(Side::Second) > 0);
        let side = if is_blacks { Side::Second } else { Side::First };
        (square, side, count(side))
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
}

impl Described for Ur {
    fn side_names(&self) -> Option<[&str; 2]> {
        Some(["White", "Black"])
    }

    fn move_description(&self, board: &Board, mv: &Move) -> Option<String> {
        let from = match *mv {
            Move::From(square) => square,
            Move::Roll(0) => return Some("lose the turn".into()),
            Move::Roll(roll) => return Some(format!("move by {roll}")),
            Move::Pass => return Some("no piece can move".into()),
        };
        let to = from + board.roll as u8;
        let way = match (from, to) {
            (_, HOME) => "bear off".into(),
            (0, _) => format!("enter on {to}"),
            _ => format!("to {to}"),
        };
        let captures = if (board.squares[1] & SHARED) >> to & 1 == 1 { ", capture" } else { "" };
        let rosette = if ROSETTES >> to & 1 == 1 { ", roll again" } else { "" };
        Some(format!("{way}{captures}{rosette}"))
    }

    fn end_description(&self, _: &Board) -> Option<String> {
        Some("every piece is home".into())
    }

    fn diagram_after(&self, history: &History<'_, Self>) -> Option<String> {
        let cell = |row, column| match self.place(history, row, column) {
            (0 | HOME, ..) => "  ",
            (square, _, 0) => [" .", " *"][usize::from(ROSETTES >> square & 1)],
            (_, side, _) => [" W", " B"][side as usize],
        };
        let [top, middle, bottom] =
            [0, 1, 2].map(|row| String::from_iter((0..8).map(|column| cell(row, column))));
        let board = history.state;
        let [white, black] = history.side.in_order([0, 1].map(|owner| {
            let has_rolled = owner == 0 && board.roll > 0;
            let roll =
                if has_rolled { format!(", and has rolled {}", board.roll) } else { String::new() };
            format!(
                "{} waiting, {} home{roll}",
                self.count(board, owner, 0),
                self.count(board, owner, HOME)
            )
        }));
        Some(format!("{top}   Black: {black}\n{middle}\n{bottom}   White: {white}"))
    }

    /// The board, and under it the four dice.
    fn picture_after(&self, history: &History<'_, Self>) -> Option<Picture<Move>> {
        let board = history.state;
        let roll = match history.moves.last() {
            Some((.., Move::Roll(0))) => Some(0),
            _ => Some(usize::from(board.roll)).filter(|&roll| roll > 0),
        };
        let is_stuck = board.roll > 0 && board.movable() == 0;
        let picture = Picture::new(4, 8, |row, column| match (row, column, roll) {
            (3, ..4, _) => {
                let is_marked = roll.is_some_and(|roll| column < roll);
                Tile::text(if is_marked { '▲' } else { '△' }).faded(roll.is_none()).bare(true)
            }
            (3, 4, Some(roll)) => Tile::text(roll).caption("rolled").bare(true),
            (3, 7, _) if is_stuck => Tile::text("Pass"),
            (3, ..) => Tile::default().bare(true),
            _ => {
                let (square, side, count) = self.place(history, row, column);
                let tile = match square {
                    0 => Tile::text(count).caption("waiting").bare(true),
                    HOME => Tile::text(count).caption("home").bare(true),
                    _ if ROSETTES >> square & 1 == 1 => Tile::text('✿').caption(square).dark(true),
                    _ => Tile::default().caption(square),
                };
                tile.disc((count > 0).then_some(side.disc()))
            }
        });
        let own_row = if history.side == Side::First { 2 } else { 0 };
        let clicks = self.moves(board).into_iter().filter_map(|mv| match mv {
            Move::Roll(_) => None,
            Move::Pass => Some((mv, [3, 7])),
            Move::From(square) => {
                let own = OWN_ROW.iter().position(|&own| own == square);
                Some((
                    mv,
                    own.map_or_else(|| [1, usize::from(square) - 5], |column| [own_row, column]),
                ))
            }
        });
        Some(picture.clicks(clicks))
    }
}
