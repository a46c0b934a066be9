//! What a state is worth: payoffs, table entries, and the arithmetic that all engines share.

mod entry;
mod payoff;
pub(crate) mod worth;

pub use entry::{Distance, Entry};
pub(crate) use payoff::{Cell, Points, Sealed};
pub use payoff::{Outcome, Payoff, Value};
