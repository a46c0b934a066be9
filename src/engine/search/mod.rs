//! Searches, which answer about one position and visit only what that needs.

pub mod alpha_beta;
pub mod heuristic;
