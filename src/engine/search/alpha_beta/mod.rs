//! Alpha-beta: one position of a game too large to tabulate.
//!
//! [`mtd`] chooses thresholds. For each, [`parallel`] runs the null-window search of [`negamax`] on every
//! thread, with one [`transposition_table`].

mod compact_table;
mod frame;
mod history;
mod mtd;
mod negamax;
mod parallel;
mod progress;
mod table;
mod transposition_table;

pub use table::solve;
