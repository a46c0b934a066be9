//! Values as whole numbers, by which states are counted and drawn.

use super::any::AnySolution;
use crate::error::Error;
use crate::value::{AnyPayoff, Expected, PayoffKind};

/// Expected values nearly all differ, so they are rounded to a power of ten that leaves at most this many steps.
const MAX_STEPS: f64 = 200.0;

/// Outcomes and scores stay as they are.
#[derive(Clone, Copy)]
pub struct Rounding {
    kind: PayoffKind,
    exponent: i32,
}

impl Rounding {
    pub fn of(solution: &AnySolution) -> Result<Self, Error> {
        let kind = solution.rules().info.kind;
        let (mut least, mut greatest) = (f64::INFINITY, f64::NEG_INFINITY);
        if kind.has_chance() {
            solution.tally(|entry, _| {
                let Some(value) = entry.value.map(|value| value.expected().get()) else { return };
                (least, greatest) = (least.min(value), greatest.max(value));
            })?;
        }
        // The bounds of a payoff such as 1 are a little wider than it, which must not cost a digit.
        let range = ((greatest - least) * 0.999).max(least.abs().max(greatest.abs()) * 1e-4);
        let exponent = if range.is_normal() { (range / MAX_STEPS).log10().ceil() } else { 0.0 };
        Ok(Self { kind, exponent: exponent as i32 })
    }

    pub fn steps(self, value: AnyPayoff) -> i64 {
        match value {
            AnyPayoff::Expected(value) => (value.get() / 10_f64.powi(self.exponent)).round() as i64,
            whole => whole.points(),
        }
    }

    pub fn value(self, steps: i64) -> AnyPayoff {
        match self.kind {
            PayoffKind::Expected => {
                Expected::new(format!("{steps}e{}", self.exponent).parse().unwrap_or(0.0)).into()
            }
            kind => kind.payoff(steps),
        }
    }
}
