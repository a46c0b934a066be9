//! Sorted layers on several machines.
//!
//! Each process owns a shard of every layer, and runs the same driver as one machine does. When all is
//! solved, process 0 asks the questions and the others answer for their shards.

mod compress;
mod connect;
mod handshake;
mod hosts;
mod link;
mod network;
mod solve;
mod table;

pub use hosts::Cluster;
pub(crate) use solve::solve;
