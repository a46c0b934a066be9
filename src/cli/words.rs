//! Values in words, in columns and in JSON.

use std::fmt;

use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

use super::spot::Spot;
use super::view::Traits;
use crate::escape::printable;
use crate::text::{capitalised, counted};
use crate::value::{AnyPayoff, Entry, Outcome};

/// The name of a state or a move. It is displayed with its control characters escaped.
#[derive(Clone, Default, PartialEq, Eq, Hash, Serialize)]
pub struct Name(pub String);

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&printable(&self.0))
    }
}

/// A value for JSON. A score keeps every digit, which a float would not.
#[derive(Default)]
pub enum Json {
    #[default]
    Null,
    Word(String),
    Number(String),
}

impl Json {
    pub fn into_text(self) -> Option<String> {
        match self {
            Self::Null => None,
            Self::Word(text) | Self::Number(text) => Some(text),
        }
    }
}

impl From<Option<u64>> for Json {
    fn from(number: Option<u64>) -> Self {
        number.map_or(Self::Null, |number| Self::Number(number.to_string()))
    }
}

/// A JSON object whose fields keep their order.
pub struct Object<K, V>(pub Vec<(K, V)>);

impl<K: Serialize, V: Serialize> Serialize for Object<K, V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

impl Serialize for Json {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => serializer.serialize_none(),
            Self::Word(word) => word.serialize(serializer),
            Self::Number(number) => RawValue::from_string(number.clone())
                .map_err(serde::ser::Error::custom)?
                .serialize(serializer),
        }
    }
}

impl Traits {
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
    pub fn brief(self, entry: Entry<AnyPayoff>) -> String {
        match self.named_distance(entry) {
            Some(distance) => format!("{}, {distance}", self.word(entry.value)),
            None if self.outcomes => entry.to_string(),
            None => self.word(entry.value),
        }
    }

    /// The distance of an unfinished game, in the program's own words.
    pub fn named_distance(self, entry: Entry<AnyPayoff>) -> Option<String> {
        Some(self.distance_name?(entry.distance.moves().filter(|&moves| moves > 0)?))
    }

    /// How the game goes from a spot, in a sentence or two.
    pub fn verdict(self, spot: &Spot, entry: Entry<AnyPayoff>, is_over: bool) -> String {
        let player = spot.player(true, self.lone);
        let within = match (self.named_distance(entry), entry.distance.moves()) {
            (Some(distance), _) => format!(": {distance}"),
            (None, Some(moves)) => format!(" in {}", counted(moves, "move")),
            (None, None) => String::new(),
        };
        let sentence = match (entry.value, is_over) {
            (None, _) => "no end can be reached".into(),
            (Some(AnyPayoff::Outcome(Outcome::Draw)), true) => {
                "the game is over: it is a draw".into()
            }
            (Some(AnyPayoff::Outcome(Outcome::Win)), true) => {
                format!("the game is over: {player} has won")
            }
            (Some(AnyPayoff::Outcome(Outcome::Loss)), true) => {
                format!("the game is over: {player} has lost")
            }
            (Some(AnyPayoff::Outcome(Outcome::Draw)), _) => {
                "the game is a draw: nobody can force a win".into()
            }
            (Some(AnyPayoff::Outcome(Outcome::Win)), _) => format!("{player} wins{within}"),
            (Some(AnyPayoff::Outcome(Outcome::Loss)), _) => format!("{player} loses{within}"),
            (Some(AnyPayoff::Score(score)), true) => {
                format!(
                    "the game is over, with a payoff of {} for {player}",
                    self.units.show(score)
                )
            }
            (Some(AnyPayoff::Score(score)), _) if self.lone => {
                format!("the best total is {}{within}", self.units.show(score))
            }
            (Some(AnyPayoff::Score(score)), _) => format!("{player} {}", self.margin(score.into())),
        };
        match entry.value {
            Some(AnyPayoff::Score(value)) if spot.played.iter().any(|ply| ply.reward != 0) => {
                let (whose, total) = (
                    if self.lone { "" } else { " for whoever began" },
                    self.units.show(spot.total(value)),
                );
                let sentence = if is_over {
                    capitalised(&sentence)
                } else {
                    format!("From here on, {sentence}")
                };
                format!("{sentence}.\nWith the moves so far, the total{whose} is {total}.")
            }
            _ => capitalised(&sentence) + ".",
        }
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

/// Lines up rows. `alignment` has a `<` or a `>` for each column. Empty columns are left out.
pub fn columns<const N: usize>(rows: &[[String; N]], alignment: &[u8; N]) -> String {
    let widths: [usize; N] = std::array::from_fn(|column| {
        rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0)
    });
    let mut text = String::new();
    for row in rows {
        for column in (0..N).filter(|&column| widths[column] > 0) {
            let padding = " ".repeat(widths[column] - row[column].chars().count());
            let (left, right) =
                if alignment[column] == b'>' { (&*padding, "") } else { ("", &*padding) };
            text.extend(["  ", left, &row[column], right]);
        }
        text.truncate(text.trim_end_matches(' ').len());
        text.push('\n');
    }
    text
}
