//! Sorted layers on one machine.

use std::sync::Arc;

use super::by_depth;
use super::sorted::{self, SolvedShards};
use crate::collections::Scrambler;
use crate::engine::discover::sorted::kernels::Kernels;
use crate::engine::discover::sorted::key_map::KeyMap;
use crate::engine::discover::sorted::partition::Partition;
use crate::engine::discover::sorted::setup::Setup;
use crate::engine::discover::sorted::shard::Shard;
use crate::engine::exchange::Loopback;
use crate::engine::{AnyJob, Attempt, Built, Cycles};
use crate::table::{AnyTable, DenseLayers, DenseTable, SortedTable};

/// What numbers the states, and what gives the layers.
#[derive(Clone, Copy, PartialEq)]
pub enum Numbers {
    Index,
    Keys,
    KeysByDepth,
}

pub fn solve(
    job: &AnyJob,
    kernels: &dyn Kernels,
    numbers: Numbers,
    cycles: Cycles,
    is_cyclic: bool,
) -> Attempt {
    let (uses_index, by_depth) = (numbers == Numbers::Index, numbers == Numbers::KeysByDepth);
    let keys = KeyMap { scrambler: Scrambler::new(job.rules().bits()), uses_index, by_depth };
    let partition = Partition { me: 0, processes: 1, keys };
    let setup = Setup { job, kernels, partition, is_cluster: false, cycles, is_cyclic };
    let SolvedShards { shards, has_cycles, .. } = sorted::solve(setup, &mut Loopback::default())?;
    let cache = job.part_cache();
    let table: Arc<dyn AnyTable> = match numbers {
        Numbers::Index => {
            let run = |Shard { layer, cells, entries, .. }| DenseLayers {
                layers: layer..layer + 1,
                stride: cells,
                entries,
            };
            Arc::new(DenseTable { runs: shards.into_values().map(run).collect(), cache })
        }
        Numbers::Keys => {
            let layer = |shard: Shard| Some((shard.layer, (shard.keys?, shard.entries)));
            Arc::new(SortedTable {
                layers: shards.into_values().filter_map(layer).collect(),
                cache,
            })
        }
        Numbers::KeysByDepth => Arc::new(SortedTable {
            layers: [(0, by_depth::merge(shards, keys.scrambler, job)?)].into(),
            cache,
        }),
    };
    Ok(Built { table, by_index: uses_index, has_cycles })
}
