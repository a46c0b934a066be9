//! Heuristic search: one position of a single-player game too large to tabulate.
//!
//! [`a_star`] grows a graph around the position. Each iteration of [`ida_star`] then searches from the
//! [`frontier`] of that graph. [`search`] divides the work between the two, and builds [`databases`] once a
//! position has proved hard.

mod a_star;
mod builder;
mod consistency;
mod cost;
mod databases;
mod frontier;
mod ida_star;
mod links;
mod open_list;
mod search;
mod sums;
mod table;
mod thresholds;

pub(crate) use builder::{AnyDatabases, Builder};
pub(crate) use consistency::inconsistency;
pub(crate) use databases::{databases_of, locate, new_databases};
pub(crate) use table::{FewStates, solve};
