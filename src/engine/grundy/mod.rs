//! Grundy values: the heap of Nim to which each position of an impartial game is equivalent.

mod any;
mod mex;
mod period;
mod sequence;

pub(crate) use any::{AnyGrundy, needs_outcomes, solve};
pub(crate) use mex::NAME;
pub use period::Period;
