//! Sorted layers on one machine.

use std::sync::Arc;

use super::sorted::{self, SolvedShards, reload_keys};
use crate::collections::{BlockCache, Scrambler, SortedKeys};
use crate::engine::discover::sorted::kernels::Kernels;
use crate::engine::discover::sorted::key_map::KeyMap;
use crate::engine::discover::sorted::partition::Partition;
use crate::engine::discover::sorted::setup::Setup;
use crate::engine::exchange::Loopback;
use crate::engine::layer_store::single;
use crate::engine::{AnyJob, Attempt, Built, Cycles};
use crate::table::{AnyTable, DenseRuns, DenseTable, FinishedEntries, SortedTable};

pub fn solve(
    job: &AnyJob,
    kernels: &dyn Kernels,
    uses_index: bool,
    cycles: Cycles,
    is_cyclic: bool,
) -> Attempt {
    let keys = KeyMap { scrambler: Scrambler::new(job.rules().bits()), uses_index };
    let partition = Partition { me: 0, processes: 1, keys };
    let setup = Setup { job, kernels, partition, is_cluster: false, cycles, is_cyclic };
    let solved = sorted::solve(setup, &mut Loopback::default())?;
    let has_cycles = solved.has_cycles;
    let table =
        if job.has_checkpoint() { on_disk(setup, solved.layers) } else { in_memory(keys, solved) };
    Ok(Built { table, by_index: uses_index, has_cycles })
}

fn in_memory(
    KeyMap { scrambler, uses_index }: KeyMap,
    SolvedShards { shards, finished, .. }: SolvedShards,
) -> Arc<dyn AnyTable> {
    if uses_index {
        let runs = shards.into_values().map(|shard| single(shard.layer, shard.entries));
        return Arc::new(DenseTable::in_memory(DenseRuns(runs.collect())));
    }
    let last = shards.into_values().filter_map(|shard| {
        Some((shard.layer, shard.keys?, FinishedEntries::Plain(shard.entries)))
    });
    let (layers, keys, entries): (_, Vec<_>, Vec<_>) = finished.into_iter().chain(last).collect();
    let (keys, entries) = (BlockCache::in_memory(keys), BlockCache::in_memory(entries));
    Arc::new(SortedTable { scrambler, layers, keys, entries })
}

fn on_disk(setup: Setup<'_>, mut layers: Vec<usize>) -> Arc<dyn AnyTable> {
    layers.reverse();
    let (KeyMap { scrambler, uses_index }, monitor) = (setup.partition.keys, &setup.job.monitor);
    let (count, piece, job, for_keys) =
        (layers.len(), setup.entries_piece(), setup.job.clone(), setup.job.clone());
    let load = move |block: usize| job.snapshot(piece(Some(count - 1 - block))).reload();
    if uses_index {
        let load = move |layer| Ok(DenseRuns(vec![single(layer, load(layer)?)]));
        let blocks = BlockCache::on_disk(count, monitor, DenseRuns::bytes, load);
        return Arc::new(DenseTable { firsts: layers, blocks });
    }
    let keys = BlockCache::on_disk(count, monitor, SortedKeys::bytes, move |block| {
        reload_keys(&for_keys, scrambler, count - 1 - block)
    });
    let load = move |block| load(block).map(FinishedEntries::Plain);
    let entries = BlockCache::on_disk(count, monitor, FinishedEntries::bytes, load);
    Arc::new(SortedTable { scrambler, layers, keys, entries })
}
