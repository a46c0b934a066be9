//! Payoffs, rewards and odds, as Python gives them.

use perfect_play::Outcome;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyComplex, PyFloat, PyInt};

use crate::{errors, room};

/// Every integer up to this size is a float too.
const WHOLE_FLOATS: u64 = 1 << 53;

/// A payoff or a bound.
#[derive(Clone, Copy, PartialEq)]
pub enum Value {
    Outcome(Outcome),
    Number(Number),
}

pub const OUTCOMES: [Outcome; 3] = [Outcome::Loss, Outcome::Draw, Outcome::Win];
pub const ONE_KIND: &str = "Use only outcomes, with no rewards, or only numbers";

#[derive(Clone, Copy, PartialEq, IntoPyObject)]
pub enum Number {
    Int(i64),
    Float(f64),
    Ratio(Ratio),
}

/// A numerator, and a denominator above 0.
#[derive(Clone, Copy, PartialEq)]
pub struct Ratio(pub i64, pub i64);

impl<'py> IntoPyObject<'py> for Ratio {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        py.import("fractions")?.getattr("Fraction")?.call1((self.0, self.1))
    }
}

impl Number {
    pub const ZERO: Self = Self::Int(0);

    #[inline]
    pub fn float(self) -> f64 {
        match self {
            Self::Int(number) => number as f64,
            Self::Float(number) => number,
            Self::Ratio(Ratio(above, below)) => above as f64 / below as f64,
        }
    }

    /// `None` for a float that is no small integer, since that may have been rounded already.
    pub fn ratio(self) -> Option<Ratio> {
        match self {
            Self::Int(int) => Some(Ratio(int, 1)),
            Self::Float(float) => (float.fract() == 0.0 && float.abs() <= WHOLE_FLOATS as f64)
                .then_some(Ratio(float as i64, 1)),
            Self::Ratio(ratio) => Some(ratio),
        }
    }

    /// The number as a float, unless that would round it. `place` says why a float is needed.
    #[inline]
    pub fn exact_float(self, place: &str) -> PyResult<f64> {
        let is_whole_float = |int: i64| int as f64 as i128 == i128::from(int);
        let text = match self {
            Self::Int(int) if !is_whole_float(int) => int.to_string(),
            Self::Ratio(Ratio(above, below))
                if !(is_whole_float(above) && below.count_ones() == 1) =>
            {
                format!("{above}/{below}")
            }
            _ => return Ok(self.float()),
        };
        Err(PyValueError::new_err(format!(
            "{text} cannot stay exact {place}. Pass it through float() to have it rounded"
        )))
    }
}

/// `source` says where the value came from, and `cure` what to give instead of something that is no number.
pub fn number_of(
    value: &Bound<'_, PyAny>,
    state: &Bound<'_, PyAny>,
    source: &dyn Fn() -> String,
    cure: &str,
) -> PyResult<Number> {
    let is_plain = value.is_exact_instance_of::<PyInt>() || value.is_instance_of::<PyFloat>();
    // NumPy's and the standard library's other numbers register with this class, and their booleans do not.
    let is_number = is_plain
        || (!value.is_instance_of::<PyBool>()
            && !value.is_instance_of::<PyComplex>()
            && value.is_instance(&value.py().import("numbers")?.getattr("Number")?)?);
    if !is_number {
        return Err(PyTypeError::new_err(format!("{} is {value:?}. {cure}", source())));
    }
    let is_whole = value.is_instance_of::<PyInt>() || (!is_plain && value.hasattr("__index__")?);
    let int_of = |value: &Bound<'_, PyAny>| {
        value.extract::<i64>().ok().filter(|&int| int != i64::MIN).ok_or_else(|| {
            let message = format!("{} does not fit 64 bits", source());
            errors::at_state("ScoreOverflowError", message, state)
        })
    };
    if is_whole {
        return int_of(value).map(Number::Int);
    }
    // A `Fraction` or a `Decimal`.
    if !is_plain && (value.hasattr("denominator")? || value.hasattr("as_tuple")?) {
        let ratio = value.py().import("fractions")?.getattr("Fraction")?.call1((value,))?;
        let above = int_of(&ratio.getattr("numerator")?)?;
        return Ok(match int_of(&ratio.getattr("denominator")?)? {
            1 => Number::Int(above),
            below => Number::Ratio(Ratio(above, below)),
        });
    }
    match value.extract::<f64>()? {
        float if float.abs() <= 1e100 => Ok(Number::Float(float)),
        _ => Err(PyValueError::new_err(format!(
            "{} is {value:?}, and must lie between -1e100 and 1e100. To forbid a move, leave it out",
            source()
        ))),
    }
}

/// The least denominator that all the numbers share. `None` if there is a float, or if that denominator or a
/// numerator over it does not fit 64 bits.
pub fn common_denominator(mut numbers: impl Iterator<Item = Number> + Clone) -> Option<i64> {
    let common = numbers.clone().try_fold(1_i64, |common, number| {
        let below = number.ratio()?.1;
        let (mut divisor, mut rest) = (common, below);
        while rest != 0 {
            (divisor, rest) = (rest, divisor % rest);
        }
        (common / divisor).checked_mul(below)
    })?;
    numbers.all(|number| numerator(number, common).is_some()).then_some(common)
}

pub fn numerator(number: Number, denominator: i64) -> Option<i64> {
    let Ratio(above, below) = number.ratio()?;
    (denominator % below == 0)
        .then(|| above.checked_mul(denominator / below))?
        .filter(|&int| int != i64::MIN)
}

/// A column of numbers, of which all past its end are 0. So a game without rewards keeps none.
#[derive(Clone)]
pub enum Numbers {
    Bytes(Vec<i8>),
    Ints(Vec<i64>),
    Floats(Vec<f64>),
    /// For what neither of the others holds exactly.
    Any(Vec<Number>),
}

impl Default for Numbers {
    fn default() -> Self {
        Self::Bytes(Vec::new())
    }
}

impl Numbers {
    /// Each place is set only once.
    pub fn set(&mut self, place: usize, number: Number) -> PyResult<()> {
        let fits_floats = |number| match number {
            Number::Int(int) => int.unsigned_abs() <= WHOLE_FLOATS,
            other => matches!(other, Number::Float(_)),
        };
        match (&mut *self, number) {
            (_, Number::Int(0)) => Ok(()),
            (Self::Bytes(bytes), Number::Int(int @ -128..128)) => {
                room::put(bytes, place, int as i8, 0)
            }
            (Self::Bytes(bytes), _) => {
                *self = Self::Ints(room::collect(bytes.iter().map(|&byte| byte.into()))?);
                self.set(place, number)
            }
            (Self::Ints(ints), Number::Int(int)) => room::put(ints, place, int, 0),
            (Self::Floats(floats), _) if fits_floats(number) => {
                room::put(floats, place, number.float(), 0.0)
            }
            (Self::Any(numbers), _) => room::put(numbers, place, number, Number::Int(0)),
            _ => {
                let are_floats = self.iter().chain([number]).all(fits_floats);
                *self = match are_floats {
                    true => Self::Floats(room::collect(self.iter().map(Number::float))?),
                    false => Self::Any(room::collect(self.iter())?),
                };
                self.set(place, number)
            }
        }
    }

    #[inline]
    pub fn get(&self, place: u32) -> Number {
        let place = place as usize;
        match self {
            Self::Bytes(bytes) => Number::Int(bytes.get(place).copied().unwrap_or(0).into()),
            Self::Ints(ints) => Number::Int(ints.get(place).copied().unwrap_or(0)),
            Self::Floats(floats) => Number::Float(floats.get(place).copied().unwrap_or(0.0)),
            Self::Any(numbers) => numbers.get(place).copied().unwrap_or(Number::Int(0)),
        }
    }

    fn iter(&self) -> impl ExactSizeIterator<Item = Number> + Clone {
        let len = match self {
            Self::Bytes(bytes) => bytes.len(),
            Self::Ints(ints) => ints.len(),
            Self::Floats(floats) => floats.len(),
            Self::Any(numbers) => numbers.len(),
        };
        (0..len as u32).map(|place| self.get(place))
    }
}
