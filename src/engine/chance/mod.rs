//! Games with chance: expectimax where there is no cycle, and interval iteration where there is.
//!
//! `driver` takes the layers in turn. For each, `kernels` evaluates every state whose children are known, and leaves
//! the rest as a `graph`. `components` splits that, and has each strongly connected component solved, `exact`ly or to
//! a tolerance. For that, `optimistic` value iteration guesses bounds and checks them, and interval `iteration` takes
//! over where it fails. A direct solution is by `strategy` iteration.

mod arena;
mod components;
mod cycles;
mod deflation;
mod direct;
mod driver;
mod elimination;
pub(crate) mod exact;
mod fragment;
mod goal;
mod graph;
mod iteration;
mod join;
mod kernels;
mod layers;
mod numbers;
mod optimistic;
mod strategy;
mod sweep;
mod table;

pub(crate) use kernels::solve;
