//! Checking a game's rules, and verifying its solution.

mod check;
mod contracts;
mod guidance;
mod report;
mod sample;
mod verify;

pub use check::{Check, check};
pub use report::{Fault, Line, Report};
