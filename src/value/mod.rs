//! What a state is worth: payoffs, table entries, and the arithmetic that all engines share.

mod bounds;
mod entry;
mod payoff;
pub(crate) mod worth;

pub use bounds::Bounds;
pub use entry::{Distance, Entry};
pub use payoff::{AnyPayoff, Outcome, Payoff};
pub(crate) use payoff::{Cell, Points, Sealed};
