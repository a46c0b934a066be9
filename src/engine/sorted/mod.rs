//! Sorted layers, on one machine or on a cluster. `driver.rs` describes the algorithm.

mod bitmap_sort;
mod dedup_set;
pub(crate) mod driver;
mod frontier;
pub(crate) mod kernels;
pub(crate) mod key_map;
mod local;
pub(crate) mod partition;
mod pending;
mod perfect_hash;
pub(crate) mod plan;
mod probes;
mod ranking;
pub(crate) mod run;
pub(crate) mod shard;
mod visited;

pub(super) use local::solve;
