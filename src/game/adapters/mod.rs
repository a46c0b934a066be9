//! Games that are made from something else: a graph, another game, or independent parts.

mod graph;
mod misere;
mod sum;

pub use graph::{GraphEdge, GraphGame, GraphNode};
pub use misere::Misere;
pub use sum::{Impartial, Sum};
