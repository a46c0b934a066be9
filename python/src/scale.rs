//! How a game without chance counts its scores in integers, so that they add exactly.

use pyo3::exceptions::{PyOverflowError, PyValueError};
use pyo3::prelude::*;

use crate::numbers::{Number, Ratio, common_denominator, numerator};

/// However small a float is, rounding may change it by only this part of itself.
const SIX_DIGITS: f64 = 1e-6;
/// Up to this many units, scaling a float is right to well within one.
const MAX_UNITS: f64 = (1_u64 << 50) as f64;
/// Rounding lowers each reward by up to two units. A bound leaves room for that in a line of half a million moves.
const ROUNDING_OF_LINE: f64 = (1 << 20) as f64;

#[derive(Clone, Copy, PartialEq)]
pub enum Scale {
    Ints,
    /// In units of `1 / denominator`.
    Fractions {
        denominator: i64,
    },
    /// In units of `10^-places`.
    Decimal {
        places: i32,
        is_rounded: bool,
    },
}

impl Scale {
    /// For floats, the fewest decimal places that hold every number, or else the most with which a sum of that many
    /// `terms` cannot overflow.
    pub fn of(numbers: &[Number], terms: f64, tolerance: f64) -> PyResult<Self> {
        let numbers = numbers.iter().copied();
        if numbers.clone().all(|number| matches!(number, Number::Int(_))) {
            return Ok(Self::Ints);
        } else if numbers.clone().any(|number| matches!(number, Number::Ratio(_)))
            && numbers.clone().all(|number| number.ratio().is_some())
        {
            let message = "over a common denominator, the fractions do not fit 64 bits. Use floats";
            let denominator =
                common_denominator(numbers).ok_or_else(|| PyOverflowError::new_err(message))?;
            return Ok(Self::Fractions { denominator });
        }
        numbers.clone().try_for_each(|number| number.exact_float("beside floats").map(drop))?;
        let floats = numbers.map(Number::float);
        let greatest = floats.clone().fold(1e-100, |greatest, float| float.abs().max(greatest));
        let most = ((2_f64.powi(62) / terms).min(MAX_UNITS) / greatest).log10().floor() as i32;
        // Greater powers of ten are not exact as floats.
        let holds_all =
            |&places: &i32| floats.clone().all(|float| exact_units(float, places).is_some());
        if let Some(places) = (0..=most.min(22)).find(holds_all) {
            return Ok(Self::Decimal { places, is_rounded: false });
        }
        let scale = Self::Decimal { places: most, is_rounded: true };
        match floats.clone().find(|&float| scale.units(Number::Float(float), tolerance).is_none()) {
            None => Ok(scale),
            Some(float) => Err(PyValueError::new_err(format!(
                "the scores reach {greatest:e}, beside which {float:e} cannot be added precisely. \
                 Round the scores, or use integers; and to forbid a move, leave it out"
            ))),
        }
    }

    /// `None` if the number needs another scale.
    #[inline(always)]
    pub fn units(self, number: Number, tolerance: f64) -> Option<i64> {
        match (self, number) {
            (Self::Ints, Number::Int(int)) => Some(int),
            (Self::Ints, _) => None,
            (Self::Fractions { denominator }, _) => numerator(number, denominator),
            (Self::Decimal { places, is_rounded }, _) => {
                decimal_units(number, places, is_rounded.then_some(tolerance))
            }
        }
    }

    /// A bound that holds at least as much as this one does. `side` is -1 for a lower bound, and 1 for an upper.
    #[inline]
    pub fn bound(self, number: Number, side: f64) -> i64 {
        let (factor, slack) = match self {
            Self::Decimal { places, is_rounded: true } => (10_f64.powi(places), ROUNDING_OF_LINE),
            _ if let Some(units) = self.units(number, 0.0) => return units,
            Self::Ints => (1.0, 0.0),
            Self::Fractions { denominator } => (denominator as f64, 0.0),
            Self::Decimal { places, .. } => (10_f64.powi(places), 0.0),
        };
        // A score that has not been met yet may need a finer scale, so a bound is never rounded inwards.
        let units = side * number.float() * factor;
        let error = if units.abs() > MAX_UNITS { units.abs().min(1e30) / MAX_UNITS } else { 0.0 };
        (side * (units + slack + error).ceil()) as i64
    }

    pub fn value(self, units: i64) -> Number {
        match self {
            Self::Ints => Number::Int(units),
            Self::Fractions { denominator } => Number::Ratio(Ratio(units, denominator)),
            Self::Decimal { places, .. } => Number::Float(units as f64 / 10_f64.powi(places)),
        }
    }

    /// Between which the true value of a sum of that many `terms` lies.
    pub fn bounds(self, units: i64, terms: u64) -> [Number; 2] {
        match self {
            Self::Decimal { is_rounded: true, .. } => {
                // A large total is rounded again as it becomes a float.
                let error = 2 * terms as i64 + (units.abs() >> 46);
                [units.saturating_sub(error), units.saturating_add(error)]
                    .map(|end| self.value(end))
            }
            _ => [self.value(units); 2],
        }
    }

    /// For the library to print scores with.
    pub fn decimals(self) -> u32 {
        if let Self::Decimal { places, .. } = self { places.max(0) as u32 } else { 0 }
    }

    /// What a score of 1 stands for, if [`decimals`](Self::decimals) do not tell.
    pub fn unit(self) -> Option<String> {
        match self {
            Self::Fractions { denominator } => Some(format!("1/{denominator}")),
            Self::Decimal { places: places @ ..0, .. } => Some(format!("1e{}", -places)),
            _ => None,
        }
    }
}

/// With a `tolerance`, the number may be rounded.
fn decimal_units(number: Number, places: i32, tolerance: Option<f64>) -> Option<i64> {
    let (float, factor) = (number.exact_float("").ok()?, 10_f64.powi(places));
    let units = exact_units(float, places).or_else(|| {
        // Rounding down, by more than the product's own error, never makes a cycle gain.
        let units = (float * factor - 0.25).floor();
        let allowed = (SIX_DIGITS * float.abs()).min(tolerance? * float.abs().max(1.0));
        ((units / factor - float).abs() <= allowed).then_some(units)
    });
    units.filter(|units| units.abs() <= 1.001 * MAX_UNITS).map(|units| units as i64)
}

/// The number in units of `10^-places`, if it is a whole number of those.
fn exact_units(number: f64, places: i32) -> Option<f64> {
    let units = (number * 10_f64.powi(places)).round();
    (units / 10_f64.powi(places) == number).then_some(units)
}
