//! Sorted layers: breadth-first search with delayed duplicate detection, and then backward induction.
//!
//! Source: Korf, "Best-first frontier search with delayed duplicate detection" (2004).
//! Cost: linear in the moves, on all cores. Memory is about four bytes for a state of 30 bits. With a
//! checkpoint, one machine holds only the layers within a move's reach.
//!
//! A pass downwards finds each layer's states by sorting the children of those above. An indexed game
//! on a cluster needs no such pass. A pass upwards then evaluates the layers, looking children up in batches.

use super::backend::Backend;
use super::frontier::Frontier;
use super::kernels::Kernels;
use super::shard::{Shard, Shards};
use crate::checkpoint::{SavedKeys, Snapshot};
use crate::collections::{KeySet, Scrambler};
use crate::engine::{AnyJob, Halt};
use crate::error::Error;
use crate::table::Entries;

/// This process's part of a solved game.
pub struct SolvedShards {
    /// Every layer that has states, from the top. A layer's *place* is its position in this list.
    pub layers: Vec<usize>,
    /// Those that are still in memory.
    pub shards: Shards,
    pub states_per_process: Vec<u64>,
}

/// A layer, with its shard unless the checkpoint holds its keys.
type Found = (usize, Option<Shard>);

/// A snapshot of keys: the layer, the lowest layer that its moves reach, and the keys.
type SavedLayer = ((usize, usize), SavedKeys);

fn keys_snapshot(job: &AnyJob, place: usize) -> Snapshot {
    job.snapshot(format!("keys-{place}"))
}

pub fn reload_keys(job: &AnyJob, scrambler: Scrambler, place: usize) -> Result<KeySet, Error> {
    Ok(keys_snapshot(job, place).reload::<SavedLayer>()?.1.into_set(scrambler))
}

/// One machine numbers its snapshots by place, and a cluster by layer.
pub fn entries_snapshot(job: &AnyJob, number: usize) -> Snapshot {
    job.snapshot(format!("entries-{number}"))
}

pub fn solve(
    job: &AnyJob,
    kernels: &dyn Kernels,
    backend: &mut dyn Backend,
) -> Result<SolvedShards, Halt> {
    let found = match backend.partition().keys.uses_index {
        true => list_layers(job, backend)?,
        false => find_layers(job, kernels, backend)?,
    };
    Ok(evaluate_layers(job, found, backend)?)
}

fn list_layers(job: &AnyJob, backend: &dyn Backend) -> Result<Vec<Found>, Error> {
    let rules = job.rules();
    let shards = Vec::from_iter(
        (0..rules.layers())
            .rev()
            .map(|layer| Shard::of_index(backend.partition(), layer, rules.size(layer))),
    );
    let cells = shards.iter().fold(0, |cells, shard| (shard.cells as u64).saturating_add(cells));
    job.monitor.admit(0, cells)?;
    job.monitor.restart("solving", Some(cells));
    Ok(shards.into_iter().map(|shard| (shard.layer, Some(shard))).collect())
}

/// The pass downwards.
fn find_layers(
    job: &AnyJob,
    kernels: &dyn Kernels,
    backend: &mut dyn Backend,
) -> Result<Vec<Found>, Halt> {
    let (partition, monitor) = (backend.partition(), &job.monitor);
    let (scrambler, mut saved, mut own_states) = (partition.keys.scrambler, Vec::new(), 0);
    monitor.restart("exploring", None);
    while let Some(((layer, lowest), keys)) =
        keys_snapshot(job, saved.len()).load::<SavedLayer>()?
    {
        saved.push((layer, lowest, keys.into_set(scrambler).len() as u64));
    }
    saved.truncate(backend.exchange().min(saved.len())?);
    for &(_, _, states) in &saved {
        monitor.restored(backend.exchange().all_gather(states)?.iter().sum());
        own_states += states;
    }

    let lowest_saved = saved.last().map(|&(layer, ..)| layer);
    let mut frontier = Frontier::of_roots(job, kernels, backend, lowest_saved)?;
    // Children in layers that were not yet expanded were not saved, so they are generated again.
    for (place, &(layer, lowest, _)) in saved.iter().enumerate() {
        if Some(lowest) < lowest_saved {
            frontier.expand(&Shard::of_keys(
                partition,
                layer,
                reload_keys(job, scrambler, place)?,
            ))?;
        }
    }
    let mut found: Vec<Found> = saved.into_iter().map(|(layer, ..)| (layer, None)).collect();
    while let Some((shard, lowest)) = frontier.expand_highest()? {
        shard.keys.iter().try_for_each(|keys| {
            keys_snapshot(job, found.len()).save(&[&shard.layer, &lowest, keys])
        })?;
        own_states += shard.cells as u64;
        found.push((shard.layer, (!job.has_checkpoint()).then_some(shard)));
    }
    monitor.begin("solving", Some(own_states));
    Ok(found)
}

/// The pass upwards.
fn evaluate_layers(
    job: &AnyJob,
    found: Vec<Found>,
    backend: &mut dyn Backend,
) -> Result<SolvedShards, Error> {
    let (partition, is_cluster, needed, reach) =
        (backend.partition(), backend.is_cluster(), job.needed_layers(), job.rules().reach());
    let layers = found.iter().map(|&(layer, _)| layer).collect();
    let (mut shards, mut states_per_process, mut in_reach) =
        (Shards::new(), vec![0; partition.processes], 0);
    for (place, (layer, shard)) in found.into_iter().enumerate().rev() {
        let out_of_reach = in_reach..layer.saturating_sub(reach);
        in_reach = out_of_reach.end;
        shards
            .extract_if(out_of_reach, |&lower, _| !is_cluster && !needed.any_of(lower..lower + 1))
            .for_each(drop);

        let mut shard = match shard {
            Some(shard) => shard,
            None => {
                Shard::of_keys(partition, layer, reload_keys(job, partition.keys.scrambler, place)?)
            }
        };
        let snapshot = entries_snapshot(job, if is_cluster { layer } else { place });
        let saved = snapshot.load()?.filter(|entries: &Entries| entries.len() == shard.cells);
        let is_resumed = backend.exchange().min(saved.is_some().into())? == 1;
        if let Some(entries) = saved.filter(|_| is_resumed) {
            shard.entries = entries;
            job.monitor.worked(shard.cells as u64)?;
        } else {
            shard.entries = backend.evaluate(&shard, &shards)?;
            snapshot.save(&[&shard.entries])?;
        }

        // An index has holes, so its states can be counted only now.
        let counts = backend.exchange().all_gather(if shard.keys.is_some() {
            shard.cells as u64
        } else {
            shard.entries.present()
        })?;
        states_per_process.iter_mut().zip(&counts).for_each(|(sum, count)| *sum += count);
        shard.states = counts.iter().sum();
        if shard.keys.is_none() {
            job.monitor.count_elsewhere(shard.states, is_resumed)?;
        }
        shards.insert(layer, shard);
    }
    Ok(SolvedShards { layers, shards, states_per_process })
}
