//! Where sorted layers are solved: all that differs between one machine and a cluster.

use super::exchange::Exchange;
use super::partition::Partition;
use super::shard::{Shard, Shards};
use crate::error::Error;
use crate::table::Entries;

pub trait Backend {
    /// A cluster also solves moves within a layer, and keeps every layer in memory.
    fn is_cluster(&self) -> bool;

    fn partition(&self) -> Partition;

    fn exchange(&mut self) -> &mut dyn Exchange;

    /// This process's entries of a layer, given its shards of the layers below.
    fn evaluate(&mut self, shard: &Shard, below: &Shards) -> Result<Entries, Error>;
}
