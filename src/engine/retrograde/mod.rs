//! Retrograde analysis: solving a game with cycles backwards from its ends.
//!
//! A game with an index and unmoves is solved in place, by [`in_place`] or [`bfs`]. Any other is first
//! stored as a graph, and solved by [`counters`] or [`bellman_ford`].

mod bellman_ford;
pub(crate) mod bfs;
mod blocks;
mod counters;
mod explore;
pub(crate) mod graph;
pub(crate) mod in_place;
mod kernels;

pub(super) use explore::on_stored_graph;
pub(crate) use explore::solve as solve_graph;
