//! How positions and moves are written, read and drawn.

use perfect_play::{Disc, Game, Notation, Picture, Tile};

use super::board::{CHICK, THEIRS, piece_on};
use super::rules::{Dobutsu, Move, Position};

/// By piece. Two numbers are unused.
const LETTERS: &str = ".CEGLH...ceglh";

fn letter(piece: u64) -> char {
    LETTERS.as_bytes()[piece as usize].into()
}

/// The pieces of one kind in the mover's hand, or in the opponent's.
fn held(position: &Position, side: usize, kind: usize) -> String {
    let count = position.hands[side] >> (2 * kind) & 3;
    letter(THEIRS * side as u64 + CHICK + kind as u64).to_string().repeat(count.into())
}

fn hand(position: &Position, side: usize) -> String {
    (0..3).map(|kind| held(position, side, kind)).collect()
}

fn rank(position: &Position, rank: usize) -> impl Iterator<Item = char> {
    (0..3).map(move |file| letter(piece_on(position.board, 3 * rank + file)))
}

fn square_name(square: usize) -> String {
    format!("{}{}", char::from(b'a' + square as u8 % 3), square / 3 + 1)
}

/// A position is its ranks from the far one, and then any pieces in hand: `gle/.c./.C./ELG`, or
/// `gl./.e./.../ELG:Cc`. Capitals belong to the player to move. A move is `b3-b2`, and a drop `C*b2`, with
/// squares counted from the mover's far left.
impl Notation for Dobutsu {
    fn state_name(&self, position: &Position) -> String {
        let ranks = [0, 1, 2, 3].map(|at| String::from_iter(rank(position, at)));
        let hands = hand(position, 0) + &hand(position, 1);
        ranks.join("/") + if hands.is_empty() { "" } else { ":" } + &hands
    }

    fn parse_state(&self, text: &str) -> Result<Position, String> {
        let letters = text.replace(['/', ':', ' '], "");
        let piece = |letter| {
            let unknown = || {
                format!(
                    "'{letter}' is no piece. Write C, E, G, L or H, in lower case for the opponent"
                )
            };
            LETTERS.find(letter).map(|piece| piece as u64).ok_or_else(unknown)
        };
        let pieces: Vec<_> = letters.chars().map(piece).collect::<Result<_, _>>()?;
        let (squares, in_hand) = pieces
            .split_at_checked(12)
            .ok_or("write four ranks of three squares, such as gle/.c./.C./ELG")?;
        let counts = ["CHch", "Ee", "Gg", "L", "l"]
            .map(|kind| letters.matches(|c| kind.contains(c)).count());
        if counts != [2, 2, 2, 1, 1] {
            return Err("there are two chicks or hens, two elephants, two giraffes, and a lion on each side".into());
        }
        let mut hands = [0; 2];
        for &piece in in_hand {
            let kind @ 1..=3 = piece % THEIRS else {
                return Err("a hand holds only chicks, elephants and giraffes".into());
            };
            hands[usize::from(piece > THEIRS)] += 1 << (2 * (kind - CHICK));
        }
        Ok(Position { board: squares.iter().rfold(0, |board, piece| board << 4 | piece), hands })
    }

    fn move_name(&self, _: &Position, &Move { from, to }: &Move) -> String {
        match from.checked_sub(12) {
            Some(kind) => format!("{}*{}", letter(CHICK + kind as u64), square_name(to)),
            None => format!("{}-{}", square_name(from), square_name(to)),
        }
    }

    fn diagram(&self, position: &Position) -> Option<String> {
        let hands = [hand(position, 1), String::new(), String::new(), hand(position, 0)];
        let row = |(at, hand): (usize, String)| {
            let squares = String::from_iter(rank(position, at).flat_map(|letter| [' ', letter]));
            format!("{}{squares}   {hand}", at + 1).trim_end().to_owned() + "\n"
        };
        let rows = String::from_iter(hands.into_iter().enumerate().map(row));
        Some(format!("  a b c\n{rows}(capitals are the player to move)"))
    }

    /// The opponent's hand is the row above the board, and the mover's the row below it.
    fn picture(&self, position: &Position) -> Option<Picture<Move>> {
        let tile = |row: usize, column: usize| {
            let letters = match row {
                0 => held(position, 1, column),
                5 => held(position, 0, column),
                _ => letter(piece_on(position.board, 3 * (row - 1) + column))
                    .to_string()
                    .replace('.', ""),
            };
            let owner =
                |letter: char| if letter.is_uppercase() { Disc::First } else { Disc::Second };
            Tile::text(&letters).disc(letters.chars().next().map(owner)).dark(row == 0 || row == 5)
        };
        let place = |square: usize| [square / 3 + 1, square % 3];
        let moves =
            self.payoff(position).is_none().then(|| self.moves(position)).into_iter().flatten();
        let picture =
            Picture::new(6, 3, tile).drags(moves.map(|mv| (mv, place(mv.from), place(mv.to))));
        Some(picture.row_labels(["", "1", "2", "3", "4", ""]).column_labels(["a", "b", "c"]))
    }
}
