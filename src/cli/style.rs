//! How a program writes values and distances.

use std::cmp::Ordering;

use super::amount::Amount;
use super::output::Json;
use crate::value::{AnyEntry, AnyPayoff, Expected, PayoffKind, Units};

impl Units {
    fn convert(self, value: Expected) -> Expected {
        if self.costs { -value } else { value }.with_decimals(self.decimals)
    }

    /// All digits that are known. It is also valid JSON.
    pub fn show(self, amount: impl Into<Amount>) -> String {
        match amount.into() {
            Amount::Whole(score) => self.whole(score),
            Amount::Real(value) => self.convert(value).to_string(),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Style {
    pub is_single_player: bool,
    pub kind: PayoffKind,
    pub outcomes: bool,
    /// Whether a value from -1 to 1 is told as the chance to win.
    pub win_chance: bool,
    pub units: Units,
    pub distance_name: Option<fn(u64) -> String>,
}

impl Style {
    pub fn json(self, value: Option<AnyPayoff>) -> Json {
        match value {
            None => Json::Null,
            Some(AnyPayoff::Outcome(outcome)) => Json::Word(outcome.to_string()),
            Some(number) => Json::Number(self.units.show(number)),
        }
    }

    /// `None` in a game without chance.
    pub fn bounds(self, value: Option<AnyPayoff>) -> Option<Option<[Json; 2]>> {
        let bounds = |value: AnyPayoff| self.units.convert(value.expected()).printable_bounds();
        self.kind
            .has_chance()
            .then(|| value.map(|value| bounds(value).map(|bound| Json::Number(bound.to_string()))))
    }

    /// `win`, `12` or `no path`.
    pub fn word(self, value: Option<AnyPayoff>) -> String {
        self.json(value).into_text().unwrap_or_else(|| "no path".into())
    }

    /// `win in 3`, `12` or `no path`.
    pub fn brief(self, entry: AnyEntry) -> String {
        match self.named_distance(entry) {
            Some(distance) => format!("{}, {distance}", self.word(entry.value)),
            None if self.outcomes => entry.to_string(),
            None => self.word(entry.value),
        }
    }

    /// The distance of an unfinished game, in the program's own words.
    pub fn named_distance(self, entry: AnyEntry) -> Option<String> {
        Some(self.distance_name?(entry.distance.moves().filter(|&moves| moves > 0)?))
    }

    /// What a player can expect: `wins with a probability of 0.53`, or `wins by 3 on average`.
    pub fn expectation(self, value: Amount) -> String {
        match value {
            Amount::Real(value) if self.win_chance => {
                format!("wins with a probability of {}", value.win_chance())
            }
            Amount::Real(_) => format!("{} on average", self.margin(value)),
            Amount::Whole(_) => self.margin(value),
        }
    }

    /// `wins by 3`, `loses by 3` or `ends level`.
    pub fn margin(self, score: Amount) -> String {
        let size = self.units.show(score);
        match (score.sign(), size.trim_start_matches('-')) {
            (Ordering::Equal, _) => "ends level".into(),
            (Ordering::Greater, size) => format!("wins by {size}"),
            (Ordering::Less, size) => format!("loses by {size}"),
        }
    }
}
