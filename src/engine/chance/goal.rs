//! When iteration on a component is done, and when it is judged too slow.

use crate::value::{Interval, greater};

/// Progress is judged after this many sweeps, and then each time that their number has doubled.
pub const FIRST_REVIEW: u64 = 32;
/// From this many sweeps on, a direct solution is tried too, for about as long as they have taken.
pub const PATIENCE: u64 = 1024;

/// When a component is done.
#[derive(Clone, Copy)]
pub struct Goal {
    pub width: f64,
    /// The part of the width that the component may add to that of its exits.
    pub share: f64,
    pub unit: f64,
}

impl Goal {
    /// A component inherits the width of its exits, and adds a share of what is left of the `target`. The shares
    /// shrink with the square of what is left, so that they never add up to all of it.
    pub fn new(exits: &[Interval], target: f64, unit: f64) -> Self {
        let inherited =
            exits.iter().fold(0.0, |most, exit| greater(most, exit.relative_width(unit)));
        let left = (1.0 - inherited / target).max(0.01);
        let share = target * left * left / 8.0;
        Self { width: inherited + share, share, unit }
    }

    pub fn is_met(self, values: &[Interval]) -> bool {
        values
            .iter()
            .all(|value| value.width() <= self.width * greater(self.unit, value.least_size()))
    }
}
