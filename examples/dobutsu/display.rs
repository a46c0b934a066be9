//! How positions and moves are written, read and drawn.

use perfect_play::{Described, Game, History, Notation, Outcome, Picture, Side, Tile};

use super::board::{CHICK, THEIRS, piece_on};
use super::rules::{Dobutsu, Move, Position};

/// By piece. Two numbers are unused.
const LETTERS: &str = ".CEGLH...ceglh";

/// By piece, from the chick.
const ANIMALS: [(&str, char); 5] =
    [("chick", '🐤'), ("elephant", '🐘'), ("giraffe", '🦒'), ("lion", '🦁'), ("hen", '🐔')];

fn animal(piece: u64) -> Option<(&'static str, char)> {
    Some(ANIMALS[(piece % THEIRS).checked_sub(CHICK)? as usize])
}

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
}

impl Described for Dobutsu {
    fn move_description(&self, position: &Position, &Move { from, to }: &Move) -> Option<String> {
        if let Some(kind) = from.checked_sub(12) {
            return Some(format!("drop the {}", ANIMALS[kind].0));
        }
        let [mover, taken] = [from, to].map(|square| animal(piece_on(position.board, square)));
        let ways = [
            "forward left",
            "forward",
            "forward right",
            "left",
            "",
            "right",
            "back left",
            "back",
            "back right",
        ];
        let deed = taken.map_or(ways[to + 4 - from].into(), |(taken, _)| format!("takes {taken}"));
        Some(format!("{} {deed}", mover?.0))
    }

    fn end_description(&self, position: &Position) -> Option<String> {
        let is_caught = self.payoff(position)? == Outcome::Win;
        Some(
            if is_caught {
                "the other lion is caught"
            } else {
                "the lion has reached the far rank"
            }
            .into(),
        )
    }

    /// The first player sits at the bottom, and each hand is a row beside the board. The labels are those that the
    /// mover's moves are named by, so they turn round with each move.
    fn picture_after(&self, history: &History<'_, Self>) -> Option<Picture<Move>> {
        let (position, is_turned) = (history.state, history.side == Side::Second);
        // Between the mover's view and the picture, in either direction.
        let turned = |[row, column]: [usize; 2]| {
            if is_turned { [5 - row, 2 - column] } else { [row, column] }
        };
        let tile = |piece: u64, count: usize| {
            let Some((name, face)) = animal(piece).filter(|_| count > 0) else {
                return Tile::default();
            };
            let side = if piece < THEIRS { history.side } else { !history.side };
            let caption = if count > 1 { format!("{count} {name}s") } else { name.into() };
            Tile::text(face).caption(caption).disc(side.disc()).upside_down(side == Side::Second)
        };
        let picture = Picture::new(6, 3, |row, column| match turned([row, column]) {
            [row @ (0 | 5), kind] => {
                let owner = usize::from(row == 0);
                let piece = THEIRS * owner as u64 + CHICK + kind as u64;
                tile(piece, held(position, owner, kind).len()).bare(true)
            }
            [row, column] => {
                tile(piece_on(position.board, 3 * (row - 1) + column), 1).dark(row == 1 || row == 4)
            }
        });
        let place = |square: usize| turned([square / 3 + 1, square % 3]);
        let drags = self.moves(position).into_iter().map(|mv| (mv, place(mv.from), place(mv.to)));
        let ranks = (0..6).map(|row| ["hand", "1", "2", "3", "4", "hand"][turned([row, 0])[0]]);
        let files = (0..3).map(|column| ["a", "b", "c"][turned([0, column])[1]]);
        Some(picture.drags(drags).row_labels(ranks).column_labels(files))
    }
}
