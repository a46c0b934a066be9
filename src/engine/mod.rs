//! The engines, and the choice among them.
//!
//! An *engine* is what a user names: minimax, retrograde, path, alpha-beta, A* or expectimax. Each has several
//! *algorithms*, and [`select`] takes the fastest that the game's facts allow.

mod algorithms;
pub(crate) mod alpha_beta;
pub(crate) mod chance;
mod dense;
pub(crate) mod dfs;
pub(crate) mod exchange;
mod fallback;
pub(crate) mod graph;
pub(crate) mod grundy;
mod halt;
pub(crate) mod heuristic;
mod job;
mod layer_store;
mod numbered;
pub(crate) mod plugin;
mod ranked;
mod retrograde;
pub(crate) mod select;
mod settings;
pub(crate) mod sorted;

pub use alpha_beta::AlphaBeta;
pub use grundy::Period;
pub(crate) use halt::{Attempt, Halt, Solved, if_applicable, require};
pub use heuristic::AStar;
pub(crate) use job::{AnyJob, DatabaseStore};
pub use plugin::{Engine, Job};
pub use select::{BestPath, Expectimax, Minimax, Retrograde};
pub use settings::Need;
pub(crate) use settings::Settings;
