//! How a program writes values and distances.

use super::output::Json;
use crate::value::{AnyEntry, AnyPayoff};

/// How a score is printed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Units {
    pub decimals: u32,
    pub costs: bool,
}

impl Units {
    /// The exact number, which is also valid JSON.
    pub fn show(self, score: impl Into<i128>) -> String {
        let score = score.into();
        let sign = if score != 0 && (score < 0) != self.costs { "-" } else { "" };
        let places = self.decimals as usize;
        let digits = format!("{:01$}", score.unsigned_abs(), places + 1);
        let (whole, fraction) = digits.split_at(digits.len() - places);
        match fraction.trim_end_matches('0') {
            "" => format!("{sign}{whole}"),
            fraction => format!("{sign}{whole}.{fraction}"),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Style {
    pub is_single_player: bool,
    pub outcomes: bool,
    pub units: Units,
    pub distance_name: Option<fn(u64) -> String>,
}

impl Style {
    pub fn json(self, value: Option<AnyPayoff>) -> Json {
        match value {
            None => Json::Null,
            Some(AnyPayoff::Outcome(outcome)) => Json::Word(outcome.to_string()),
            Some(AnyPayoff::Score(score)) => Json::Number(self.units.show(score)),
        }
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

    /// `wins by 3`, `loses by 3` or `ends level`.
    pub fn margin(self, score: i128) -> String {
        let size = self.units.show(score);
        match (score, size.trim_start_matches('-')) {
            (0, _) => "ends level".into(),
            (1.., size) => format!("wins by {size}"),
            (..0, size) => format!("loses by {size}"),
        }
    }
}
