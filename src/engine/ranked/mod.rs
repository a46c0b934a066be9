//! Solving the moves within a layer, over any numbering of its states and with forward moves alone.
//!
//! A [`Ranking`] gives each state a *cell*: its index, its rank among the sorted keys, or the order in
//! which it was found. `solve.rs` chooses among the algorithms, all of which also run on a cluster.

mod bits;
mod block;
mod cache;
mod draft;
mod layer;
mod passes;
mod ranking;
mod reversible;
mod solve;
mod spill;
mod status;
mod stored;

pub(crate) use bits::{BLOCK, Bits};
pub(crate) use block::Block;
pub(crate) use cache::MoveCache;
pub(crate) use draft::{Draft, Expansion, Role};
pub(crate) use ranking::{Ranking, Task, Visit, Wanted};
pub(crate) use solve::{Question, first_pass, solve};
