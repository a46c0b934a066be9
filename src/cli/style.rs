//! How a program writes values and distances.

use std::cmp::Ordering;

use super::amount::Amount;
use super::output::Json;
use crate::value::{AnyEntry, AnyPayoff, Expected, PayoffKind, Units};

impl Units {
    /// An expected value to this many significant digits, but with its whole part in full. An exact score keeps
    /// every digit.
    pub fn rounded(self, amount: Amount, digits: usize) -> String {
        let Amount::Real(value) = amount else { return self.show(amount) };
        let value = self.convert(value).shortest();
        let digits = digits.max(format!("{:.0}", value.abs()).len());
        let rounded = format!("{value:.*e}", digits - 1).parse().unwrap_or(value);
        Expected::new(rounded).to_string()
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
    /// Whether sentences round expected values, and give probabilities in percent.
    pub rounds: bool,
}

/// What JSON says of a position or of a move.
#[derive(serde::Serialize)]
pub struct EntryJson {
    pub value: Json,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub drawn_by: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bounds: Option<Option<[Json; 2]>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exact: Option<Option<String>>,
    pub distance: Option<u64>,
}

/// A probability to this many decimal places of a percent. Only a certainty reads as 0% or 100%.
pub fn percent(probability: f64, places: usize) -> String {
    let (percent, step) = (100.0 * probability, 0.1_f64.powi(places as i32));
    match percent {
        ..=0.0 => "0%".into(),
        100.0.. => "100%".into(),
        _ if percent < step / 2.0 => format!("<{step:.places$}%"),
        _ if percent >= 100.0 - step / 2.0 => format!(">{:.places$}%", 100.0 - step),
        _ => format!("{percent:.places$}%"),
    }
}

impl Style {
    /// Whether a total is neither won nor lost in itself.
    pub fn has_no_winner(self) -> bool {
        self.is_single_player && !self.outcomes && !self.win_chance
    }

    pub fn json(self, value: Option<AnyPayoff>) -> Json {
        match value {
            None => Json::Null,
            Some(AnyPayoff::Outcome(outcome)) => Json::Word(outcome.to_string()),
            Some(value) if value.is_infinite() => Json::Word(self.units.show(value)),
            Some(number) => Json::Number(self.units.show(number)),
        }
    }

    pub fn entry_json(self, entry: AnyEntry, drawn_by: Option<&'static str>) -> EntryJson {
        let (value, bounds) = (self.json(entry.value), self.bounds(entry.value));
        EntryJson { value, drawn_by, bounds, exact: None, distance: entry.distance.moves() }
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
            None if let Some(value) = entry.value.filter(|_| self.win_chance) => {
                let chance = percent(value.expected().win_chance().shortest(), 1);
                format!("{} ({chance} to win)", self.word(entry.value))
            }
            None => self.word(entry.value),
        }
    }

    /// The distance of an unfinished game, in the program's own words.
    pub fn named_distance(self, entry: AnyEntry) -> Option<String> {
        Some(self.distance_name?(entry.distance.moves().filter(|&moves| moves > 0)?))
    }

    /// A score as it stands in a sentence.
    pub fn number(self, amount: Amount) -> String {
        if self.rounds { self.units.rounded(amount, 5) } else { self.units.show(amount) }
    }

    /// What a player can expect: `wins with a probability of 0.53`, or `wins by 3 on average`.
    pub fn expectation(self, value: Amount) -> String {
        match value {
            Amount::Real(value) if self.win_chance && self.rounds => {
                format!("wins {} of the time", percent(value.win_chance().shortest(), 1))
            }
            Amount::Real(value) if self.win_chance => {
                format!("wins with a probability of {}", value.win_chance())
            }
            Amount::Real(_) => format!("{} on average", self.margin(value)),
            Amount::Whole(_) => self.margin(value),
        }
    }

    /// `wins by 3`, `loses by 3` or `ends level`.
    pub fn margin(self, score: Amount) -> String {
        let size = self.number(score);
        match (score.sign(), size.trim_start_matches('-')) {
            (Ordering::Equal, _) => "ends level".into(),
            (Ordering::Greater, size) => format!("wins by {size}"),
            (Ordering::Less, size) => format!("loses by {size}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_certainty_reads_as_one() {
        let told = [0.0, 1e-9, 0.53059, 0.9996, 1.0].map(|probability| percent(probability, 1));
        assert_eq!(told, ["0%", "<0.1%", "53.1%", ">99.9%", "100%"]);
    }

    #[test]
    fn rounding_keeps_the_whole_part() {
        let rounded = |value| Units::default().rounded(Amount::Real(Expected::new(value)), 3);
        assert_eq!([254.5877, 12345.678, -0.0012345].map(rounded), ["255", "12346", "-0.00123"]);
    }
}
