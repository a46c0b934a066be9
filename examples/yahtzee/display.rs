//! How positions and moves are written, read and drawn.

use perfect_play::{Described, Game, History, Notation, Picture, Tile};

use super::dice::{BOXES, YAHTZEE};
use super::rules::{Card, Move, Turn, Yahtzee};

/// A letter for each box.
const LETTERS: &str = "123456TFHSLYC";
const CAPTIONS: [&str; 13] = [
    "Ones",
    "Twos",
    "Threes",
    "Fours",
    "Fives",
    "Sixes",
    "3 of a kind",
    "4 of a kind",
    "Full house",
    "Small straight",
    "Large straight",
    "Yahtzee",
    "Chance",
];
const FORMAT: &str = "write the open boxes, the upper total, and perhaps the dice and the rerolls, as in 56HYC/48/11346/2";

impl Yahtzee {
    fn digits(&self, set: u16) -> String {
        self.sets[usize::from(set)].faces.iter().map(u8::to_string).collect()
    }

    /// The face in each of five places on the table, and whether it was kept. A die stays in its place until it is
    /// rolled again.
    fn table(&self, history: &History<'_, Self>) -> [Option<(u8, bool)>; 5] {
        let first = history.moves.first().map_or(history.state, |&(_, turn, _)| turn);
        let mut table = std::array::from_fn(|at| Some((*self.dice(first).faces.get(at)?, false)));
        for (.., mv) in &history.moves {
            match **mv {
                Move::Score(_) => table = [None; 5],
                Move::Face(face) => {
                    let free = table.iter_mut().find(|die| die.is_none());
                    free.into_iter().for_each(|die| *die = Some((face as u8 + 1, false)));
                }
                Move::Keep(set) => {
                    let mut rest = std::mem::take(&mut table);
                    for &face in &self.sets[usize::from(set)].faces {
                        // Of equal dice, one that was kept before is kept again.
                        let place =
                            |was_kept| rest.iter().position(|&die| die == Some((face, was_kept)));
                        let Some(at) = place(true).or(place(false)) else { continue };
                        (table[at], rest[at]) = (Some((face, true)), None);
                    }
                }
            }
        }
        table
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
}

impl Described for Yahtzee {
    fn move_description(&self, turn: &Turn, mv: &Move) -> Option<String> {
        match *mv {
            Move::Face(_) => None,
            Move::Keep(set) => Some(format!("roll {} again", 5 - self.digits(set).len())),
            Move::Score(at) => {
                let [points, upper, extra] = self.score(turn, at).1;
                let bonus = |points, name| match points {
                    0 => String::new(),
                    _ => format!(", and {points} as {name} bonus"),
                };
                Some(format!(
                    "score {points}{}{}",
                    bonus(upper, "the upper"),
                    bonus(extra, "a Yahtzee")
                ))
            }
        }
    }

    /// The dice, and under them the card. An open box shows what the dice would score in it, and a filled one
    /// what they scored. The bonuses have places of their own.
    fn picture_after(&self, history: &History<'_, Self>) -> Option<Picture<Move>> {
        const ROLL: [usize; 2] = [0, 5];
        let (turn, is_over) = (history.state, self.payoff(history.state).is_some());
        let (table, moves) = (self.table(history), Vec::from_iter(self.moves(turn)));
        let earned = |at: u16| {
            let filled =
                |&&(.., mv): &&(_, _, &Move)| matches!(*mv, Move::Score(box_) if box_ == at);
            history.moves.iter().find(filled).map(|(_, turn, _)| self.score(turn, at).1)
        };
        let total = |part: usize| (0..13).filter_map(earned).map(|all| all[part]).sum::<u16>();
        let is_rolling = self.is_chance(turn);
        let can_roll = !is_rolling && turn.rerolls > 0;
        let die = |(face, is_kept)| Tile::die(face).selected(is_kept && (can_roll || is_rolling));
        let boxed = |at: u16| match (turn.card.open >> at & 1 == 1, earned(at)) {
            (false, Some([points, ..])) => Tile::text(points).dark(true),
            (false, None) => Tile::text('–').dark(true),
            _ if moves.iter().any(|&mv| matches!(mv, Move::Score(box_) if box_ == at)) => {
                Tile::text(format!("+{}", self.score(turn, at).1[0]))
            }
            _ => Tile::default(),
        };
        let picture = Picture::new(4, 6, |row, column| match (row, column) {
            (0, _) if is_over => Tile::default().bare(true),
            (0, 5) => Tile::text("Roll")
                .caption(
                    ["none left", "the rest (last roll)", "the rest (2 rolls left)"]
                        [usize::from(turn.rerolls)],
                )
                .faded(turn.rerolls == 0),
            (0, _) => table[column].map_or(Tile::text('?'), die).bare(true),
            (1 | 2, _) | (3, 0) => {
                let at = 6 * (row - 1) + column;
                boxed(at as u16).caption(CAPTIONS[at])
            }
            (_, 2) => Tile::text(turn.card.upper).caption("of 63 for a bonus").bare(true),
            // A typed card may have earned it before.
            (_, 3) if turn.card.upper == 63 && total(1) == 0 => {
                Tile::text('–').caption("Upper bonus").bare(true)
            }
            (_, 3) => Tile::text(total(1)).caption("Upper bonus").bare(true),
            (_, 4) => Tile::text(total(2)).caption("Yahtzee bonus").bare(true),
            (_, 5) => Tile::text((0..3).map(total).sum::<u16>()).caption("Total").bare(true),
            _ => Tile::default().bare(true),
        });
        let boxes = moves.iter().filter_map(|&mv| {
            let Move::Score(at) = mv else { return None };
            Some((mv, [1 + usize::from(at) / 6, usize::from(at) % 6]))
        });
        // Any dice but all five may be kept. Equal dice make several selections into one move.
        let faces = table.map(|die| die.map_or(1, |(face, _)| face));
        let keeps = (0..if can_roll { 31 } else { 0 }).map(|bits| {
            let kept = (0..5).filter(move |die| bits >> die & 1 == 1);
            let add = |set: u16, die: usize| {
                self.sets[usize::from(set)].with[usize::from(faces[die] - 1)]
            };
            (Move::Keep(kept.clone().fold(0, add)), kept.map(|die| [0, die]).collect(), ROLL)
        });
        Some(picture.clicks(boxes).selections(keeps))
    }
}
