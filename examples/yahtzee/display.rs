//! How positions and moves are written, read and drawn.

use perfect_play::{Game, Notation, Picture, Tile};

use super::dice::{BOXES, YAHTZEE};
use super::rules::{Card, Move, Turn, Yahtzee};

/// A letter for each box.
const LETTERS: &str = "123456TFHSLYC";
const SHORT: [&str; 13] = [
    "1s", "2s", "3s", "4s", "5s", "6s", "3 kind", "4 kind", "house", "small", "large", "5 kind",
    "any",
];
const FORMAT: &str = "write the open boxes, the upper total, and perhaps the dice and the rerolls, as in 56HYC/48/11346/2";

impl Yahtzee {
    fn digits(&self, set: u16) -> String {
        self.sets[usize::from(set)].faces.iter().map(u8::to_string).collect()
    }
}

/// A position is the open boxes, the upper total, the dice and the rerolls left: `56HYC/48/11346/2`. The lower
/// boxes are Three and Four of a kind, full House, Small and Large straight, Yahtzee and Chance. A `+` after the
/// boxes says that the Yahtzee box holds 50. A move is a face, a box, or such as `keep11`.
impl Notation for Yahtzee {
    fn state_name(&self, turn: &Turn) -> String {
        let Card { open, upper, has_fifty } = turn.card;
        let boxes: String = LETTERS
            .char_indices()
            .filter(|(at, _)| open >> at & 1 == 1)
            .map(|(_, letter)| letter)
            .collect();
        let card = format!("{boxes}{}/{upper}", if has_fifty { "+" } else { "" });
        if *turn == Turn::new(turn.card) {
            card
        } else {
            format!("{card}/{}/{}", self.digits(turn.dice), turn.rerolls)
        }
    }

    fn parse_state(&self, text: &str) -> Result<Turn, String> {
        let (boxes, upper, dice, rerolls) = match Vec::from_iter(text.split('/').map(str::trim))[..]
        {
            [boxes, upper] => (boxes, upper, "", "2"),
            [boxes, upper, dice, rerolls] => (boxes, upper, dice, rerolls),
            _ => return Err(FORMAT.into()),
        };
        let bit = |letter: char| {
            let at = LETTERS.find(letter.to_ascii_uppercase());
            at.map(|at| 1 << at).ok_or(format!("'{letter}' is not one of the boxes {LETTERS}"))
        };
        let open = boxes
            .trim_end_matches('+')
            .chars()
            .try_fold(0, |open, letter| bit(letter).map(|bit: u16| open | bit))?;
        let upper = upper.parse::<u8>().or(Err(FORMAT))?.min(63);
        let card = Card { open, upper, has_fifty: boxes.ends_with('+') };
        if card.has_fifty && open >> YAHTZEE & 1 == 1 {
            return Err("the Yahtzee box is open, so it cannot hold 50".into());
        } else if !self.cards.has(card) {
            return Err(format!("the upper boxes that are filled cannot hold {upper} points"));
        }
        let with = |set: u16, face| {
            self.sets[usize::from(set)].with.get(usize::from(face - b'1')).copied()
        };
        let dice = dice.bytes().try_fold(0, |set, face| {
            (face > b'0').then(|| with(set, face))?.filter(|&set| set != 0)
        });
        let dice = dice.ok_or("the dice are up to five digits from 1 to 6")?;
        let rerolls = rerolls
            .parse()
            .ok()
            .filter(|&rerolls| rerolls <= 2)
            .ok_or("0, 1 or 2 rerolls can be left")?;
        Ok(Turn { card, dice, rerolls })
    }

    fn move_name(&self, _: &Turn, mv: &Move) -> String {
        match *mv {
            Move::Face(face) => (face + 1).to_string(),
            Move::Keep(0) => "reroll".into(),
            Move::Keep(set) => format!("keep{}", self.digits(set)),
            Move::Score(at) => BOXES[usize::from(at)].into(),
        }
    }

    fn diagram(&self, turn: &Turn) -> Option<String> {
        let open =
            Vec::from_iter((0..13).filter(|at| turn.card.open >> at & 1 == 1).map(|at| BOXES[at]))
                .join(", ");
        let fifty = if turn.card.has_fifty { "; the Yahtzee box holds 50" } else { "" };
        let dice =
            Vec::from_iter(format!("{:?<5}", self.digits(turn.dice)).chars().map(String::from))
                .join(" ");
        Some(format!(
            "open   {open}\nupper  {} of 63{fifty}\ndice   {dice}, rerolls left: {}",
            turn.card.upper, turn.rerolls
        ))
    }

    /// The dice, and under them the upper and the lower boxes.
    fn picture(&self, turn: &Turn) -> Option<Picture<Move>> {
        let place = |at: usize| if at < 6 { [1, at] } else { [2, at - 6] };
        let picture = Picture::new(3, 7, |row, column| {
            match (0..13).find(|&at| place(at) == [row, column]) {
                Some(at) => Tile::text(SHORT[at]).faded(turn.card.open >> at & 1 == 0),
                None if row == 1 => Tile::text(format!("{}/63", turn.card.upper)).dark(true),
                None if column < 5 => {
                    Tile::text(self.dice(turn).faces.get(column).map_or("?".into(), u8::to_string))
                        .dark(true)
                }
                None => Tile::default().faded(true),
            }
        });
        let boxes = self.moves(turn).into_iter().filter_map(|mv| match mv {
            Move::Score(at) => Some((mv, place(at.into()))),
            _ => None,
        });
        Some(picture.clicks(boxes).row_labels([
            &format!("roll {}", 3 - turn.rerolls),
            "upper",
            "lower",
        ]))
    }
}
