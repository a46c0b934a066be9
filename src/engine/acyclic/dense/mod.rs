//! Dynamic programming over dense layers: a layered, indexed game without cycles, in flat arrays.

mod dimensions;
mod kernels;
mod replay;
mod ring;
mod sweep;
mod tiles;

pub use sweep::solve;
