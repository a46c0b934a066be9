//! Bounds for a component on which iteration is too slow, by strategy iteration.
//!
//! It first runs in floats, on a game that gives the maximiser a little slack on every move, and the result is
//! checked in fractions to be an upper bound. Where play lasts too long for that, it runs in fractions.

use dashu_ratio::RBig;

use super::arena::{Arena, EndComponents, Owner};
use super::goal::Goal;
use super::graph::Fault;
use super::numbers::{Budget, DoubleDouble, Number, largest, rounded_up};
use super::strategy::{Strategies, backup};
use crate::value::Interval;

/// Replaces the `values` of the nodes, and tells whether it did. Each arithmetic may take this many `steps`.
pub fn solve(
    arena: &Arena<'_>,
    values: &mut [Interval],
    goal: Goal,
    steps: u64,
) -> Result<bool, Fault> {
    let (nodes, exits) = values.split_at_mut(arena.graph.len());
    let (exits, free) =
        (bytemuck::cast_slice(exits), arena.end_components(|mv| arena.reward(mv) == 0.0)?);
    let floats =
        free.is_empty().then(|| in_floats(arena, &free, exits, &Budget::new(steps, arena.monitor)));
    let bounds = match floats {
        Some(Ok(Some(bounds))) if goal.is_met(bytemuck::cast_slice(&bounds)) => Ok(bounds),
        Some(Err(fault @ (Fault::OverBudget | Fault::Failed(_)))) => Err(fault),
        _ => in_fractions(arena, &free, exits, &Budget::new(steps, arena.monitor)),
    };
    match bounds {
        Ok(bounds) => nodes.copy_from_slice(bytemuck::cast_slice(&bounds)),
        Err(Fault::OverBudget) => return Ok(false),
        Err(fault) => return Err(fault),
    }
    Ok(true)
}

/// `None` if the result fails its check.
fn in_floats(
    arena: &Arena<'_>,
    free: &EndComponents,
    exits: &[f64],
    budget: &Budget<'_>,
) -> Result<Option<Vec<f64>>, Fault> {
    // Rewards add up over many moves, and the rounding errors grow with their total.
    let slack = 1e-24 * largest(exits.iter().copied()) + 1e-18 * largest(arena.graph.rewards());
    let exits = exits.iter().map(|&exit| DoubleDouble::of(exit));
    let best = Strategies::best(arena, free, exits, slack, budget)?;
    let bounds: Option<Vec<_>> = best.values.iter().map(|value| value.fraction()).collect();
    let Some(bounds) = bounds else { return Ok(None) };
    for node in 0..arena.len() {
        if backup(arena, &bounds, node).is_none_or(|value| value >= bounds[node]) {
            return Ok(None);
        }
        arena.monitor.poll_at(node)?;
    }
    Ok(Some(bounds[..arena.len()].iter().map(rounded_up).collect()))
}

fn in_fractions(
    arena: &Arena<'_>,
    free: &EndComponents,
    exits: &[f64],
    budget: &Budget<'_>,
) -> Result<Vec<f64>, Fault> {
    let best =
        Strategies::best(arena, free, exits.iter().map(|&exit| RBig::of(exit)), 0.0, budget)?;
    best.require_total()?;
    let mut bounds = Vec::from_iter(best.values[..arena.len()].iter().map(rounded_up));
    if !free.is_empty() {
        // As in iteration, a win loses a little for each move that it is away, so that best moves make progress.
        let step = 64.0 * f64::EPSILON * largest(bounds.iter().copied());
        let ranks = best.escapes(Owner::Maximiser)?.ranks;
        for (bound, rank) in bounds.iter_mut().zip(ranks).filter(|(bound, _)| **bound < 0.0) {
            *bound = (*bound + step * f64::from(rank)).min(0.0);
        }
    }
    Ok(bounds)
}
