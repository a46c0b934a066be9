//! Checking that a game keeps the contracts of `Game` and of the facts that it states.

mod abstractions;
mod chance;
mod contracts;
mod facts;
mod index;
mod report;
mod run;
mod sample;
pub(crate) mod spot;
mod sums;
mod values;

pub use report::{Fault, Line, Report};
pub use run::{Check, check};
