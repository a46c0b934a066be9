//! MTD: an exact value from a series of null-window searches.
//!
//! Source: Plaat, Schaeffer, Pijls and de Bruin, "Best-first fixed-depth minimax algorithms" (1996).
//! Cost: a number of searches that is logarithmic in the value. Each reuses the transposition table.
//!
//! A search tells whether the score is at least a threshold. Its answer is a bound, and the value is known
//! when the bounds meet. Thresholds go outwards from 0 and then bisect, as in C*.

use crate::error::Error;
use crate::value::{AnyPayoff, Bounds, PayoffKind, WIN};

/// A search for a win within so many moves is cheap, so those come first, as in iterative deepening.
const HORIZONS: [i64; 3] = [4, 10, 16];

/// Narrows `bounds` until they give the value. If a search is stopped, its error holds the bounds so far.
pub(super) fn converge(
    kind: PayoffKind,
    mut bounds: Bounds<AnyPayoff>,
    skips_distance: bool,
    mut test: impl FnMut(i128) -> Result<Bounds<AnyPayoff>, Error>,
) -> Result<Bounds<AnyPayoff>, Error> {
    for round in 0.. {
        let Bounds { least, greatest, .. } = bounds;
        let threshold = match kind {
            _ if least >= greatest || (skips_distance && least.signum() == greatest.signum()) => {
                break;
            }
            PayoffKind::Outcome => for_outcome(least, greatest).into(),
            _ => for_score(least.into(), greatest.into(), round),
        };
        bounds = bounds.and(test(threshold).map_err(|error| error.proving(bounds))?);
    }
    Ok(bounds)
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

/// The game ends after `soonest..=latest` moves. Picks the distance to test next.
fn distance(soonest: i64, latest: i64) -> i64 {
    // `latest` may be unbounded, so this is an exponential search before it bisects.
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
