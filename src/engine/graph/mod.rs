//! Algorithms on a stored graph. They run on one thread, in about linear time however deep the game is.

mod bellman_ford;
mod components;
mod counters;
mod fault;
mod induction;
mod rows;
mod solve;

pub(crate) use components::Components;
pub(crate) use fault::Fault;
pub(crate) use rows::{Graph, Moves};
pub(crate) use solve::{Cycles, solve};
