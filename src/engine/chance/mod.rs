//! Games with chance: expectimax where there is no cycle, and interval iteration where there is.
//!
//! `driver` takes the layers in turn. For each, `kernels` evaluates every state whose children are known, and leaves
//! the rest as a `graph`. `components` splits that, and has each strongly connected component solved: by `iteration`
//! to a tolerance, or `exact`ly. Both turn to `strategy` iteration for a direct solution.

mod arena;
mod components;
mod cycles;
mod direct;
mod driver;
mod elimination;
pub(crate) mod exact;
mod fragment;
mod graph;
mod iteration;
mod kernels;
mod layers;
mod numbers;
mod strategy;
mod table;

pub(crate) use kernels::solve;

pub(crate) const NAME: &str = "expectimax";
