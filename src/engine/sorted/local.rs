//! Sorted layers on one machine.

use std::sync::Arc;

use super::driver::{self, SolvedShards, reload_keys};
use super::kernels::Kernels;
use super::key_map::KeyMap;
use super::partition::Partition;
use super::plan::Plan;
use crate::collections::{BlockCache, Scrambler, SortedKeys};
use crate::engine::exchange::Loopback;
use crate::engine::graph::Cycles;
use crate::engine::{AnyJob, Attempt};
use crate::table::{
    AnyTable, DenseLayers, DenseRuns, DenseTable, Entries, FinishedEntries, SortedTable,
};

/// `cycle` is a known cycle, which the error names if the game also has rewards.
pub fn solve(
    job: &AnyJob,
    kernels: &dyn Kernels,
    uses_index: bool,
    cycles: Cycles,
    cycle: &[String],
) -> Attempt {
    let keys = KeyMap { scrambler: Scrambler::new(job.rules().bits()), uses_index };
    let partition = Partition { me: 0, processes: 1, keys };
    let plan = Plan { job, kernels, partition, is_cluster: false, cycles, cycle };
    let solved = driver::solve(plan, &mut Loopback::default())?;
    Ok(if job.has_checkpoint() { on_disk(plan, solved.layers) } else { in_memory(keys, solved) })
}

fn dense(layer: usize, entries: Entries) -> DenseLayers {
    DenseLayers { layers: layer..layer + 1, stride: entries.len(), entries }
}

fn in_memory(
    KeyMap { scrambler, uses_index }: KeyMap,
    SolvedShards { shards, finished, .. }: SolvedShards,
) -> Arc<dyn AnyTable> {
    if uses_index {
        let runs = shards.into_values().map(|shard| dense(shard.layer, shard.entries));
        return Arc::new(DenseTable::in_memory(DenseRuns(runs.collect())));
    }
    let last = shards.into_values().filter_map(|shard| {
        Some((shard.layer, shard.keys?, FinishedEntries::Plain(shard.entries)))
    });
    let (layers, keys, entries): (_, Vec<_>, Vec<_>) = finished.into_iter().chain(last).collect();
    let (keys, entries) = (BlockCache::in_memory(keys), BlockCache::in_memory(entries));
    Arc::new(SortedTable { scrambler, layers, keys, entries })
}

fn on_disk(plan: Plan<'_>, mut layers: Vec<usize>) -> Arc<dyn AnyTable> {
    layers.reverse();
    let (KeyMap { scrambler, uses_index }, monitor) = (plan.partition.keys, &plan.job.monitor);
    let (count, name, job, for_keys) =
        (layers.len(), plan.entries_name(), plan.job.clone(), plan.job.clone());
    let load = move |block: usize| job.snapshot(format!("{name}-{}", count - 1 - block)).reload();
    if uses_index {
        let load = move |layer| Ok(DenseRuns(vec![dense(layer, load(layer)?)]));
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
