//! Numbering states by their rank among the sorted keys of their layer, on one machine or on a cluster.

mod bitmap_sort;
mod dedup_set;
pub mod frontier;
pub mod kernels;
pub mod key_map;
pub mod partition;
mod pending;
pub mod perfect_hash;
mod probes;
pub mod radix_sort;
pub mod ranking;
pub mod run;
pub mod setup;
pub mod shard;
mod visited;
pub mod window;
