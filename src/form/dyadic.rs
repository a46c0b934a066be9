//! Fractions whose denominator is a power of two.

use std::fmt;
use std::ops::Neg;

use crate::error::Error;

const PLACES: u32 = 62;
const ONE: i128 = 1 << PLACES;

/// A fraction whose denominator is a power of two, as every number among finite games is. It prints like `-3/4`.
///
/// Its size is below 2<sup>62</sup>, and its denominator is at most that.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Dyadic(pub(super) i128);

pub(super) fn out_of_range() -> Error {
    Error::Invalid { problem: format!("a number or its denominator would exceed 2^{PLACES}") }
}

impl Dyadic {
    pub(crate) const ZERO: Self = Self(0);

    /// `None` unless the denominator is a power of two, and the fraction is within range.
    pub fn new(numerator: i128, denominator: u64) -> Option<Self> {
        let unit = denominator.is_power_of_two().then(|| ONE / i128::from(denominator))?;
        Self::of_units(numerator.checked_mul(unit).filter(|_| unit > 0)?).ok()
    }

    pub(super) fn of_units(units: i128) -> Result<Self, Error> {
        (units.unsigned_abs() < 1 << (2 * PLACES)).then_some(Self(units)).ok_or_else(out_of_range)
    }

    /// In lowest terms.
    pub fn numerator(self) -> i128 {
        self.0 / self.unit().0
    }

    /// In lowest terms.
    pub fn denominator(self) -> u64 {
        (ONE / self.unit().0) as u64
    }

    /// The nearest float.
    pub fn to_f64(self) -> f64 {
        self.0 as f64 / ONE as f64
    }

    /// A multiple of the number, by the same factor for all.
    pub(crate) fn units(self) -> i128 {
        self.0
    }

    /// One over the denominator.
    pub(super) fn unit(self) -> Self {
        Self(1 << self.0.trailing_zeros().min(PLACES))
    }

    pub(super) fn plus(self, other: Self) -> Result<Self, Error> {
        Self::of_units(self.0 + other.0)
    }

    /// The simplest number strictly between the two. `None` is no bound.
    pub(super) fn simplest(above: Option<Self>, below: Option<Self>) -> Result<Self, Error> {
        if below.is_some_and(|below| below.0 <= 0) {
            return Self::simplest(below.map(Neg::neg), above.map(Neg::neg)).map(Neg::neg);
        }
        let Some(above) = above.filter(|above| above.0 >= 0) else { return Ok(Self::ZERO) };
        let multiples = (0..=PLACES).rev().map(|places| ((above.0 >> places) + 1) << places);
        let found = multiples.into_iter().find(|&units| below.is_none_or(|below| units < below.0));
        Self::of_units(found.ok_or_else(out_of_range)?)
    }
}

impl Neg for Dyadic {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl fmt::Display for Dyadic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.denominator() {
            1 => f.pad(&self.numerator().to_string()),
            denominator => f.pad(&format!("{}/{denominator}", self.numerator())),
        }
    }
}

impl fmt::Debug for Dyadic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
