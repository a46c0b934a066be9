//! Sorted layers: breadth-first search finds each layer's states, and their rank among its sorted keys
//! then serves as an index.
//!
//! Source: Korf, "Best-first frontier search with delayed duplicate detection" (2004).
//! Cost: linear in the moves, on all cores, and what [`layer`](super::layer) takes for moves within a layer. Memory is
//! two to five bytes for a state of up to 36 bits. If the solve streams, that much goes to disk instead.
//!
//! A pass downwards finds the states, unless the game's own index lists them. A pass upwards then solves the
//! layers, looking children up in batches.

use super::found_layers;
use super::sorted_layer::LayerSolver;
use crate::checkpoint::{Layers, Piece};
use crate::engine::discover::sorted::setup::Setup;
use crate::engine::discover::sorted::shard::{Shard, Shards};
use crate::engine::discover::sorted::window::Loaded;
use crate::engine::exchange::Exchange;
use crate::engine::{Cycles, Halt};
use crate::error::Error;
use crate::runtime::memory;
use crate::table::{Entries, EntryParts, FinishedEntries};

/// This process's part of a solved game.
pub struct SolvedShards {
    /// Those that the question needs.
    pub shards: Shards,
    pub states_per_process: Vec<u64>,
    /// Whether any layer was solved as one with cycles.
    pub has_cycles: bool,
}

pub fn solve(setup: Setup<'_>, exchange: &mut dyn Exchange) -> Result<SolvedShards, Halt> {
    let monitor = &setup.job.monitor;
    let (found, has_inner_moves) = match setup.partition.keys.uses_index {
        true => (list_layers(setup)?, true),
        false => found_layers::find(setup, exchange)?,
    };
    if monitor.streams() {
        memory::trim();
    }
    monitor.begin("solving", Some(found.iter().map(|shard| shard.cells as u64).sum()));
    Ok(solve_layers(setup, found, has_inner_moves, exchange)?)
}

/// From the top.
fn list_layers(Setup { job, partition, is_cyclic, .. }: Setup<'_>) -> Result<Vec<Shard>, Error> {
    let (rules, monitor) = (job.rules(), &job.monitor);
    let shard = |layer| Shard::of_index(partition, layer, rules.size(layer));
    let shards = Vec::from_iter((0..rules.layers()).rev().map(shard));
    let sizes = shards.iter().map(|shard| shard.cells as u64);
    let (all, largest) = (sizes.clone().fold(0, u64::saturating_add), sizes.max().unwrap_or(0));
    monitor.expect_disk(all);
    // A layer with cycles is solved as a whole.
    monitor.admit(0, if monitor.streams() { largest * u64::from(is_cyclic) } else { all })?;
    monitor.restart("solving", None);
    Ok(shards)
}

/// The pass upwards.
fn solve_layers(
    setup: Setup<'_>,
    found: Vec<Shard>,
    has_inner_moves: bool,
    exchange: &mut dyn Exchange,
) -> Result<SolvedShards, Error> {
    let Setup { job, partition, is_cluster, .. } = setup;
    let (monitor, workers, kind) = (&*job.monitor, &*job.workers, setup.entries_kind());
    let (needed, reach) = (job.needed_layers(), partition.keys.reach(job.rules().reach()));
    let (mut shards, mut states_per_process, mut in_reach) =
        (Shards::new(), vec![0; partition.processes], 0);
    let (unfinished, loaded) = (job.snapshot(Piece::UnfinishedEntries(kind)), Loaded::default());
    let mut solver = LayerSolver { setup, has_inner_moves, exchange, unfinished, loaded };
    // The bitmaps of all layers within reach take at most a byte for each state of the game.
    let bitmap_bytes = monitor.states() as usize / partition.processes / reach.max(1);
    for (place, mut shard) in found.into_iter().enumerate().rev() {
        monitor.enter_layer(shard.layer);
        let out_of_reach = in_reach..shard.layer.saturating_sub(reach);
        in_reach = out_of_reach.end;
        let is_needed = |lower: usize| partition.keys.by_depth || needed.any_of(lower..lower + 1);
        shards.extract_if(out_of_reach.clone(), |&lower, _| !is_needed(lower)).for_each(drop);
        // Only a layer that is out of reach is packed, so a game whose moves reach far gains little from that.
        for (_, lower) in shards.range_mut(out_of_reach) {
            lower.bitmap = None;
            if let (FinishedEntries::Plain(entries), Some(_)) = (&mut lower.entries, &lower.keys) {
                lower.entries = FinishedEntries::pack(
                    job.rules().info.kind,
                    std::mem::take(entries),
                    monitor,
                    workers,
                )?;
            }
        }
        // The layer before this one is prepared only now, when the bitmaps out of reach are gone.
        if let Some(mut last) =
            shards.last_entry().filter(|last| *last.key() >= in_reach && !monitor.streams())
        {
            last.get_mut().prepare_to_find(if has_inner_moves { 0 } else { bitmap_bytes }, job)?;
        }

        let snapshot = job.snapshot(Piece::Layers(Layers::Entries(
            kind,
            if is_cluster { shard.layer } else { place },
        )));
        let convert =
            |entries: Entries| FinishedEntries::Plain(entries).into_parts(monitor, workers);
        let saved =
            snapshot.load_layers(convert)?.filter(|parts: &EntryParts| parts.len() == shard.cells);
        let (is_resumed, counted) =
            (solver.exchange.min(saved.is_some().into())? == 1, monitor.states());
        shard.entries = match saved.filter(|_| is_resumed) {
            Some(parts) => {
                monitor.worked(shard.cells as u64).map(|()| FinishedEntries::OnDisk(parts))?
            }
            None => match solver.solve(&mut shard, &shards)? {
                entries if monitor.streams() => {
                    FinishedEntries::OnDisk(snapshot.keep(entries.into_parts(monitor, workers)?)?)
                }
                entries => entries,
            },
        };

        // An index has holes, so its states can be counted only now. The first pass may have counted some.
        let own = if shard.keys.is_some() {
            shard.cells as u64
        } else {
            shard.entries.present(monitor, workers)?
        };
        let counts = solver.exchange.all_gather(own)?;
        states_per_process.iter_mut().zip(&counts).for_each(|(sum, count)| *sum += count);
        shard.states = counts.iter().sum();
        if shard.keys.is_none() {
            monitor.count_elsewhere(counted + shard.states - monitor.states(), is_resumed)?;
        }
        shards.insert(shard.layer, shard);
    }
    solver.unfinished.remove();
    solver.loaded.clear();
    let has_cycles = has_inner_moves && setup.cycles == Cycles::Assumed;
    Ok(SolvedShards { shards, states_per_process, has_cycles })
}
