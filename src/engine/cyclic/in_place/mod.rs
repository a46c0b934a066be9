//! Retrograde analysis in place, for a game with an index and unmoves.

pub mod bfs;
mod blocks;
mod kernels;
pub mod retrograde;
