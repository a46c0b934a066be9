//! Payoffs, rewards and odds, as Python gives them and as the engines take them.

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
    pub fn of(columns: [&Numbers; 2], states: usize) -> Self {
        if columns.iter().all(|column| matches!(column, Numbers::Ints(_))) {
            return Self::Ints;
        }
        let numbers = columns.into_iter().flat_map(Numbers::floats);
        let greatest = numbers.clone().fold(1e-100, |greatest, number| number.abs().max(greatest));
        // Up to 2^50 units, scaling a float is right to well within one.
        let units = (2_f64.powi(62) / (states + 1) as f64).min(2_f64.powi(50));
        let most = (units / greatest).log10().floor() as i32;
        let holds = |places: i32, number: f64| {
            let scale = Self::Decimal { places, error: 0 };
            scale.value(scale.units(Number::Float(number))).float() == number
        };
        // Greater powers of ten are not exact as floats.
        let mut exact = 0..=most.min(22);
        match exact.find(|&places| numbers.clone().all(|number| holds(places, number))) {
            Some(places) => Self::Decimal { places, error: 0 },
            None => Self::Decimal { places: most, error: states as i64 + 1 },
        }
    }

    pub fn units(self, number: Number) -> i64 {
        match (self, number) {
            (Self::Decimal { places, .. }, _) => {
                (number.float() * 10_f64.powi(places)).round() as i64
            }
            (Self::Ints, Number::Int(int)) => int,
            (Self::Ints, Number::Float(float)) => float as i64,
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
