//! Solitaire Yahtzee. In each of 13 turns, five dice are rolled up to three times, with any of them kept
//! in between, and then scored in a box that is still open. 63 points in the upper boxes earn 35 more. Once the
//! Yahtzee box holds 50, each further five of a kind earns 100.
//!
//! With the Yahtzee box and the matching upper box filled, five of a kind is a *joker*: it counts as a full house
//! or a straight. By the printed rule it is *forced* into its upper box, or else a lower box, if one is open.
//!
//! * Recurrence: the mean, over the rolls, of the best keep or box. Dice are rolled one at a time, which gives
//!   the same odds with far fewer moves. Points are rewards, not part of the state.
//! * Base case: the card is full.
//! * Order: by open boxes, fewest first.
//! * Cost: 536,448 cards, each with about 1,400 states within its turn.

use perfect_play::{Expected, Facts, Game, Players, Step};

use super::dice::{self, ALL, Dice, UPPER, YAHTZEE};
use super::facts;

#[derive(Clone, Copy, PartialEq)]
pub enum Joker {
    Forced,
    Free,
}

pub struct Yahtzee {
    pub joker: Joker,
    pub sets: Vec<Dice>,
    pub cards: facts::Cards,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Card {
    /// A bit for each box that is open.
    pub open: u16,
    /// The points in the upper boxes, up to 63.
    pub upper: u8,
    /// Whether the Yahtzee box holds 50.
    pub has_fifty: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Turn {
    pub card: Card,
    /// The number of the set that lies on the table. Chance moves until there are five.
    pub dice: u16,
    /// The rolls that are left after this one.
    pub rerolls: u16,
}

#[derive(Clone, Copy, Debug)]
pub enum Move {
    Face(u16),
    /// Keep the set with this number, and roll the other dice.
    Keep(u16),
    Score(u16),
}

impl Turn {
    pub fn new(card: Card) -> Self {
        Self { card, dice: 0, rerolls: 2 }
    }
}

impl Yahtzee {
    pub fn new(joker: Joker) -> Self {
        Self { joker, sets: dice::all(), cards: facts::Cards::new() }
    }

    #[inline(always)]
    pub fn dice(&self, turn: &Turn) -> &Dice {
        &self.sets[usize::from(turn.dice)]
    }

    /// The upper box of the dice, if they are five of a kind and the Yahtzee box is filled.
    #[inline(always)]
    fn extra_yahtzee(&self, turn: &Turn) -> Option<u8> {
        self.dice(turn).yahtzee.filter(|_| turn.card.open >> YAHTZEE & 1 == 0)
    }

    /// A bit for each box in which the dice may be scored.
    #[inline(always)]
    fn boxes(&self, turn: &Turn) -> u16 {
        let Some(own) = self.extra_yahtzee(turn).filter(|_| self.joker == Joker::Forced) else {
            return turn.card.open;
        };
        [1 << own, !UPPER, UPPER]
            .into_iter()
            .map(|boxes| boxes & turn.card.open)
            .find(|&open| open != 0)
            .unwrap_or(0)
    }

    /// The card after the dice are scored in a box, and what they earn: the box's points, the upper bonus and the
    /// Yahtzee bonus.
    #[inline(always)]
    pub fn score(&self, turn: &Turn, at: u16) -> (Card, [u16; 3]) {
        let (card, extra) = (turn.card, self.extra_yahtzee(turn));
        let is_joker = extra.is_some_and(|own| card.open >> own & 1 == 0);
        let points = self.dice(turn).scores[usize::from(is_joker)][usize::from(at)];
        let upper = if at < 6 { (card.upper + points).min(63) } else { card.upper };
        let earned = [
            u16::from(points),
            35 * u16::from(card.upper < 63 && upper == 63),
            100 * u16::from(extra.is_some() && card.has_fifty),
        ];
        let has_fifty = card.has_fifty || (at == u16::from(YAHTZEE) && points > 0);
        (Card { open: card.open & !(1 << at), upper, has_fifty }, earned)
    }
}

impl Game for Yahtzee {
    type State = Turn;
    type Move = Move;
    type Payoff = Expected;

    const FACTS: Facts<Self> = facts::FACTS;

    fn players(&self) -> Players {
        Players::One
    }

    fn start(&self) -> Turn {
        Turn::new(Card { open: ALL, upper: 0, has_fifty: false })
    }

    #[inline(always)]
    fn payoff(&self, turn: &Turn) -> Option<Expected> {
        (turn.card.open == 0).then_some(0.into())
    }

    #[inline(always)]
    fn is_chance(&self, turn: &Turn) -> bool {
        self.dice(turn).faces.len() < 5
    }

    #[inline(always)]
    fn moves(&self, turn: &Turn) -> impl IntoIterator<Item = Move> {
        let is_chance = self.is_chance(turn);
        let keeps = if is_chance || turn.rerolls == 0 { &[][..] } else { &self.dice(turn).subsets };
        let mut bits = if is_chance { 0b11_1111 } else { self.boxes(turn) };
        let faces_or_boxes = std::iter::from_fn(move || {
            let bit = (bits != 0).then(|| bits.trailing_zeros() as u16)?;
            bits &= bits - 1;
            Some(if is_chance { Move::Face(bit) } else { Move::Score(bit) })
        });
        faces_or_boxes.chain(keeps.iter().copied().map(Move::Keep))
    }

    #[inline(always)]
    fn play(&self, turn: &Turn, mv: &Move) -> Step<Self> {
        match *mv {
            Move::Face(face) => {
                Step::to(Turn { dice: self.dice(turn).with[usize::from(face)], ..*turn })
            }
            Move::Keep(dice) => Step::to(Turn { dice, rerolls: turn.rerolls - 1, ..*turn }),
            Move::Score(at) => {
                let (card, [points, upper, extra]) = self.score(turn, at);
                Step::to(Turn::new(card)).scoring((points + upper + extra).into())
            }
        }
    }
}
