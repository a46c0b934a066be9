//! Which threshold to test next.

use crate::value::worth::WIN;
use crate::value::{Bounds, Payoff};

/// A test that looks only so many moves ahead is cheap, and a quick win often lies within one.
const HORIZONS: [i64; 3] = [4, 10, 16];

/// `None` once the value is known. A test tells whether the state is worth at least the threshold.
pub(super) fn next_threshold<P: Payoff>(
    bounds: Bounds<P>,
    round: u32,
    skip_distance: bool,
) -> Option<i128> {
    let (least, greatest) = (bounds.least, bounds.greatest);
    if least >= greatest || (skip_distance && least.signum() == greatest.signum()) {
        None
    } else if P::IS_OUTCOME {
        Some(for_outcome(least, greatest).into())
    } else {
        Some(for_score(least.into(), greatest.into(), round))
    }
}

fn for_outcome(least: i64, greatest: i64) -> i64 {
    if least > 0 {
        WIN - distance(WIN - greatest, WIN - least)
    } else if greatest < 0 {
        1 + distance(WIN + least, WIN + greatest) - WIN
    } else {
        let near = HORIZONS.iter().flat_map(|horizon| [WIN - horizon - 1, 1 + horizon - WIN]);
        near.chain([1, 0])
            .find(|threshold| (least + 1..=greatest).contains(threshold))
            .unwrap_or(greatest)
    }
}

/// The end comes after `soonest..=latest` moves. Picks a distance by which to ask if it has come.
fn distance(soonest: i64, latest: i64) -> i64 {
    // Nothing may be known of the latest, so this doubles before it halves.
    soonest.midpoint(latest).min(2 * soonest + 1)
}

/// Goes outwards from 0 in ever longer strides, and then halves what is left.
fn for_score(least: i128, greatest: i128, round: u32) -> i128 {
    let stride = 1 << round.saturating_sub(1).min(64);
    let middle = least + (greatest - least + 1) / 2;
    if least > 0 {
        middle.min(least + stride)
    } else if greatest < 0 {
        middle.max(greatest - stride + 1)
    } else {
        greatest.min(1)
    }
}
