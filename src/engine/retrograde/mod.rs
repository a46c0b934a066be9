//! Retrograde analysis in place, for a game with an index and unmoves.
//!
//! Any other game with cycles is solved by [`ranked`](super::ranked).

pub(crate) mod bfs;
mod blocks;
pub(crate) mod in_place;
mod kernels;
