//! Games that are made from something else: a graph, rules known at run time, another game, or independent parts.

mod dynamic;
mod graph;
mod misere;
mod sum;
mod wrapper;

pub use dynamic::{DynGame, Dynamic};
pub use graph::{GraphEdge, GraphGame, GraphNode};
pub use misere::Misere;
pub use sum::{Impartial, Sum};
