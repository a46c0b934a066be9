//! Checking a game's rules, and verifying its solution.

mod check;
mod contracts;
mod facts;
mod guidance;
mod report;
mod sample;
mod verify;

pub use check::{Check, check};
pub use report::{Fault, Line, Report};
