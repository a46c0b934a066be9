//! Dynamic programming over dense layers: a layered, indexed game without cycles, in flat arrays.

mod kernels;
mod plan;
mod replay;
mod ring;
mod sweep;
mod tiles;

pub(super) use sweep::solve;
