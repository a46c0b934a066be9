//! Payoffs, rewards and odds, as Python gives them and as the engines take them.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

#[derive(Clone, Copy, PartialEq, IntoPyObject)]
pub enum Number {
    Int(i64),
    Float(f64),
}

impl Number {
    pub fn float(self) -> f64 {
        match self {
            Self::Int(number) => number as f64,
            Self::Float(number) => number,
        }
    }
}

/// A column of numbers, of which all past its end are 0. So a game without rewards keeps none.
pub enum Numbers {
    Ints(Vec<i64>),
    Floats(Vec<f64>),
}

impl Default for Numbers {
    fn default() -> Self {
        Self::Ints(Vec::new())
    }
}

impl Numbers {
    /// `place` is beyond all that have been set.
    pub fn set(&mut self, place: usize, number: Number) {
        match (&mut *self, number) {
            (_, Number::Int(0)) => {}
            (Self::Ints(ints), Number::Int(int)) => {
                ints.resize(place, 0);
                ints.push(int);
            }
            (Self::Ints(ints), Number::Float(_)) => {
                *self = Self::Floats(ints.iter().map(|&int| int as f64).collect());
                self.set(place, number);
            }
            (Self::Floats(floats), _) => {
                floats.resize(place, 0.0);
                floats.push(number.float());
            }
        }
    }

    pub fn get(&self, place: u32) -> Number {
        match self {
            Self::Ints(ints) => Number::Int(ints.get(place as usize).copied().unwrap_or(0)),
            Self::Floats(floats) => {
                Number::Float(floats.get(place as usize).copied().unwrap_or(0.0))
            }
        }
    }

    fn floats(&self) -> impl Iterator<Item = f64> + Clone {
        let len = match self {
            Self::Ints(ints) => ints.len(),
            Self::Floats(floats) => floats.len(),
        };
        (0..len as u32).map(|place| self.get(place).float())
    }
}

/// How a game without chance counts its scores in integers, so that they add exactly.
#[derive(Clone, Copy)]
pub enum Scale {
    Ints,
    /// In units of `10^-places`. No total is wrong by more than `error` of them.
    Decimal {
        places: i32,
        error: i64,
    },
}

impl Scale {
    /// The fewest decimal places that hold every number, or else the most with which a line through all of the
    /// `states` cannot overflow.
    pub fn of(columns: [&Numbers; 2], states: usize) -> PyResult<Self> {
        if columns.iter().all(|column| matches!(column, Numbers::Ints(_))) {
            return Ok(Self::Ints);
        }
        let numbers = columns.into_iter().flat_map(Numbers::floats);
        let greatest = numbers.clone().fold(1e-100, |greatest, number| number.abs().max(greatest));
        // Up to 2^50 units, scaling a float is right to well within one.
        let units = (2_f64.powi(62) / (states + 1) as f64).min(2_f64.powi(50));
        let most = (units / greatest).log10().floor() as i32;
        // Greater powers of ten are not exact as floats.
        let holds_all =
            |&places: &i32| numbers.clone().all(|number| exact_units(number, places).is_some());
        if let Some(places) = (0..=most.min(22)).find(holds_all) {
            return Ok(Self::Decimal { places, error: 0 });
        }
        // A few tiny numbers may be rounding noise, but many that would keep under six digits are not.
        let (least, sizes) =
            (10_f64.powi(6 - most), numbers.map(f64::abs).filter(|&size| size > 0.0));
        if 10 * sizes.clone().filter(|&size| size < least).count() > sizes.count() {
            return Err(PyValueError::new_err(format!(
                "the scores reach {greatest:e}, beside which those below {least:e} cannot be added precisely. \
                 Use integers; and to forbid a move, leave it out"
            )));
        }
        Ok(Self::Decimal { places: most, error: 2 * (states as i64 + 1) })
    }

    pub fn units(self, number: Number) -> i64 {
        match (self, number) {
            (Self::Ints, Number::Int(int)) => int,
            (Self::Ints, Number::Float(float)) => float as i64,
            // Rounding down, by more than the product's own error, never makes a cycle gain.
            (Self::Decimal { places, .. }, _) => exact_units(number.float(), places)
                .unwrap_or_else(|| (number.float() * 10_f64.powi(places) - 0.25).floor())
                as i64,
        }
    }

    pub fn value(self, units: i64) -> Number {
        match self {
            Self::Ints => Number::Int(units),
            Self::Decimal { places, .. } => Number::Float(units as f64 / 10_f64.powi(places)),
        }
    }

    /// Between which the true value lies.
    pub fn bounds(self, units: i64) -> [Number; 2] {
        match self {
            Self::Decimal { error: error @ 1.., .. } => {
                // A large total is rounded again as it becomes a float.
                let error = error + (units.abs() >> 46);
                [units.saturating_sub(error), units.saturating_add(error)]
                    .map(|end| self.value(end))
            }
            _ => [self.value(units); 2],
        }
    }
}

/// The number in units of `10^-places`, if it is a whole number of those.
fn exact_units(number: f64, places: i32) -> Option<f64> {
    let units = (number * 10_f64.powi(places)).round();
    (units / 10_f64.powi(places) == number).then_some(units)
}
