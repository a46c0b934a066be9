//! Retrograde analysis in place, for a game with an index and unmoves.

pub mod bfs;
mod blocks;
mod first_pass;
mod kernels;
mod marks;
pub mod retrograde;
