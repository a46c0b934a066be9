//! Sorted layers, on one machine or on a cluster. `driver.rs` describes the algorithm.

pub(crate) mod backend;
mod dedup_set;
pub(crate) mod driver;
pub(crate) mod exchange;
mod frontier;
pub(crate) mod kernels;
pub(crate) mod key_map;
mod local;
pub(crate) mod partition;
pub(crate) mod run;
pub(crate) mod shard;

pub(super) use local::solve;
