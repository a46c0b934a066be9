//! Conway's values of partizan games. The definitions are those of Siegel, *Combinatorial Game Theory* (2013), chapter II.
//!
//! A form may be very deep, so all work on one has a stack of its own.

mod dyadic;

mod store;

mod order;

mod arithmetic;

mod canonical;

mod parse;
mod print;
mod thermograph;

pub use canonical::{CanonicalForm, OutcomeClass};
pub use dyadic::Dyadic;
pub(crate) use store::{Form, Forms};
pub use thermograph::Thermograph;
