//! How the engines hold a game's payoffs and states.
//!
//! Rules in Python do not declare that. So a solve begins with the narrowest format, and starts again with a wider one when
//! it meets something that does not fit. That is quick, since what the rules have said is kept.

use std::fmt;
use std::str::FromStr;

use pyo3::exceptions::PyOverflowError;
use pyo3::prelude::*;

use crate::errors::{Error, Restart};
use crate::numbers::Number;
use crate::scale::Scale;

/// A state is refused if its code would be longer.
const MAX_CODE_BYTES: usize = 1 << 14;

#[derive(Clone, Copy, PartialEq)]
pub struct Format {
    pub is_scored: bool,
    pub has_chance: bool,
    pub scale: Scale,
    /// In a file.
    pub code_bytes: usize,
}

/// As it stands in a file, such as `fractions21-certain-24`.
impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.scale {
            _ if !self.is_scored => write!(f, "outcomes"),
            Scale::Ints => write!(f, "integers"),
            Scale::Fractions { denominator } => write!(f, "fractions{denominator}"),
            Scale::Decimal { places, is_rounded: false } => write!(f, "decimals{places}"),
            Scale::Decimal { places, is_rounded: true } => write!(f, "rounded{places}"),
        }?;
        write!(f, "-{}-{}", if self.has_chance { "chance" } else { "certain" }, self.code_bytes)
    }
}

impl FromStr for Format {
    type Err = PyErr;

    fn from_str(text: &str) -> PyResult<Self> {
        let parse = || {
            let [bytes, chance, scores] = Vec::from_iter(text.rsplitn(3, '-'))[..] else {
                return None;
            };
            let (kind, size) = scores
                .split_at(scores.find(|it: char| !it.is_alphabetic()).unwrap_or(scores.len()));
            let places = || size.parse().ok().filter(|places| (-200..=200).contains(places));
            let scale = match kind {
                "outcomes" | "integers" => Scale::Ints,
                "fractions" => {
                    Scale::Fractions { denominator: size.parse().ok().filter(|&it| it > 0)? }
                }
                "decimals" => Scale::Decimal { places: places()?, is_rounded: false },
                "rounded" => Scale::Decimal { places: places()?, is_rounded: true },
                _ => return None,
            };
            let code_bytes = bytes.parse().ok().filter(|&bytes| bytes <= 2 * MAX_CODE_BYTES)?;
            Some(Self {
                is_scored: kind != "outcomes",
                has_chance: chance == "chance",
                scale,
                code_bytes,
            })
        };
        parse().ok_or_else(|| Error::new_err(format!("{text:?} is no format of this release")))
    }
}

/// The format so far, and what it follows from. Each method that widens it gives the exception to raise.
pub struct Widening {
    pub format: Format,
    /// Whether a file has set it.
    pub is_fixed: bool,
    pub tolerance: f64,
    /// The scores that did not fit.
    scores: Vec<Number>,
    /// How many scores a line may add up.
    terms: f64,
}

impl Widening {
    pub fn new(tolerance: f64) -> Self {
        let format =
            Format { is_scored: false, has_chance: false, scale: Scale::Ints, code_bytes: 8 };
        Self { format, is_fixed: false, tolerance, scores: Vec::new(), terms: 1.0 }
    }

    pub fn for_score(&mut self, score: Number) -> PyErr {
        if self.is_fixed {
            let score = score.float();
            return Error::new_err(format!(
                "the rules give the score {score}, and the file holds none of its kind"
            ));
        }
        self.format.is_scored = true;
        self.scores.push(score);
        if self.format.has_chance {
            Restart::new_err(())
        } else {
            self.rescale().unwrap_or_else(|error| error)
        }
    }

    /// Few games have lines so long that floats must give up digits to fit their totals. `None` if that cannot help.
    pub fn for_overflow(&mut self) -> Option<PyErr> {
        let before = self.format;
        while matches!(before.scale, Scale::Decimal { .. }) && !self.is_fixed && self.terms < 1e12 {
            self.terms *= 10.0;
            match self.rescale() {
                Ok(_) if self.format == before => {}
                Ok(error) | Err(error) => return Some(error),
            }
        }
        None
    }

    pub fn for_code(&mut self, bytes: usize) -> PyErr {
        if let Err(error) = require_storable(bytes) {
            return error;
        }
        // Names vary in length, so there is room to spare.
        self.format.code_bytes =
            self.format.code_bytes.max((bytes + bytes / 3).next_multiple_of(8));
        Restart::new_err(())
    }

    fn rescale(&mut self) -> PyResult<PyErr> {
        self.format.scale = Scale::of(&self.scores, self.terms, self.tolerance)?;
        Ok(Restart::new_err(()))
    }
}

pub fn require_storable(code_bytes: usize) -> PyResult<()> {
    if code_bytes <= MAX_CODE_BYTES {
        return Ok(());
    }
    Err(PyOverflowError::new_err(format!(
        "a state's name takes {code_bytes} bytes, and a file holds at most {MAX_CODE_BYTES}. Give the game a shorter `state_name`"
    )))
}
