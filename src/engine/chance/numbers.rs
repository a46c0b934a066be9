//! The two arithmetics of a direct solution: fractions, and floats of twice the usual precision.

use std::ops::{Add, Div, Mul, Neg};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use dashu_ratio::RBig;

use super::graph::Fault;
use crate::runtime::Monitor;
use crate::value::greater;

pub trait Number:
    Clone
    + PartialOrd
    + Add<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
{
    /// Exactly this finite float.
    fn of(number: f64) -> Self;
    /// The steps that an operation on this number takes.
    fn cost(&self) -> u64;
}

impl Number for RBig {
    fn of(number: f64) -> Self {
        Self::try_from(number).unwrap_or_default()
    }

    /// Each result is reduced by a greatest common divisor, which takes quadratic time.
    fn cost(&self) -> u64 {
        let words =
            (self.numerator().as_sign_words().1.len() + self.denominator().as_words().len()) as u64;
        2 * words + words * words / 64
    }
}

/// The least float that is not below the fraction.
pub fn rounded_up(fraction: &RBig) -> f64 {
    let nearest = fraction.to_f64().value();
    if RBig::of(nearest) < *fraction { nearest.next_up() } else { nearest }
}

/// The greatest absolute value, or 0.
pub fn largest(numbers: impl Iterator<Item = f64>) -> f64 {
    numbers.fold(0.0, |most, number| greater(most, number.abs()))
}

/// A float and its rounding error. Source: Dekker, "A floating-point technique for extending the available precision" (1971).
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub struct DoubleDouble(f64, f64);

impl DoubleDouble {
    /// The exact sum.
    fn sum(a: f64, b: f64) -> Self {
        let (sum, part) = (a + b, (a + b) - a);
        Self(sum, (a - (sum - part)) + (b - part))
    }

    /// `None` after an overflow.
    pub fn fraction(self) -> Option<RBig> {
        (self.0.is_finite() && self.1.is_finite()).then(|| RBig::of(self.0) + RBig::of(self.1))
    }
}

impl Number for DoubleDouble {
    fn of(number: f64) -> Self {
        Self(number, 0.0)
    }

    fn cost(&self) -> u64 {
        1
    }
}

impl Add for DoubleDouble {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let (high, low) = (Self::sum(self.0, other.0), Self::sum(self.1, other.1));
        let middle = Self::sum(high.0, high.1 + low.0);
        Self::sum(middle.0, middle.1 + low.1)
    }
}

impl Neg for DoubleDouble {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0, -self.1)
    }
}

impl Mul for DoubleDouble {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let product = self.0 * other.0;
        let error = self.0.mul_add(other.0, -product);
        Self::sum(product, error + (self.0 * other.1 + self.1 * other.0))
    }
}

impl Div for DoubleDouble {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        let first = self.0 / other.0;
        let rest = self + -(other * Self::of(first));
        Self::sum(first, rest.0 / other.0)
    }
}

/// The steps that are left to a direct solution.
pub struct Budget<'a> {
    left: AtomicU64,
    monitor: &'a Monitor,
}

impl<'a> Budget<'a> {
    pub fn new(steps: u64, monitor: &'a Monitor) -> Self {
        Self { left: AtomicU64::new(steps), monitor }
    }

    /// Pays for an operation that gave this number, and checks the limits now and then.
    pub fn pay(&self, result: &impl Number) -> Result<(), Fault> {
        let steps = result.cost();
        let before = self.left.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(steps));
        let before = before.map_err(|_| Fault::OverBudget)?;
        if before >> 14 != (before - steps) >> 14 {
            self.monitor.poll()?;
        }
        Ok(())
    }
}
