//! The pass downwards over sorted layers, which finds their states and keeps them in the checkpoint.

use super::by_depth::Repeats;
use super::forecast::Forecast;
use crate::checkpoint::{EntriesKind, Layers, Piece, SavedKeySet, SavedKeys, Snapshot};
use crate::collections::{KeyParts, SortedKeys};
use crate::engine::discover::sorted::frontier::{Frontier, Refusals};
use crate::engine::discover::sorted::setup::Setup;
use crate::engine::discover::sorted::shard::Shard;
use crate::engine::exchange::Exchange;
use crate::engine::{AnyJob, Halt};
use crate::error::Error;

/// A layer on disk.
struct Saved {
    layer: usize,
    /// The lowest layer that its moves reach.
    lowest: usize,
    keys: KeyParts,
}

impl Saved {
    fn new(setup: Setup<'_>, ((layer, lowest), keys): ((usize, usize), SavedKeys)) -> Self {
        Self {
            layer,
            lowest,
            keys: KeyParts::new(setup.partition.keys.scrambler, keys.into_parts()),
        }
    }

    fn keys(&self) -> SortedKeys {
        SortedKeys::Parts(self.keys.clone())
    }
}

/// A layer's *place* counts the layers above it that have states.
fn keys_snapshot(job: &AnyJob, place: usize) -> Snapshot {
    job.snapshot(Piece::Layers(Layers::Keys(place)))
}

/// Gives the layers from the top, and tells whether any move stays within its layer.
pub fn find(setup: Setup<'_>, exchange: &mut dyn Exchange) -> Result<(Vec<Shard>, bool), Halt> {
    let Setup { job, partition, is_cluster, .. } = setup;
    let (monitor, mut forecast) = (&job.monitor, Forecast::default());
    monitor.restart("exploring", None);
    let saved = resume(setup, exchange)?;
    forecast.tell(partition.keys.scrambler, partition.processes, monitor);

    // A solve that has saved layers must go on with them.
    let may_refuse = !is_cluster && saved.is_empty();
    let refusals = Refusals {
        narrow: may_refuse && !(job.has_checkpoint() && job.rules().info.facts.layered),
        wide: may_refuse && !setup.is_cyclic && !monitor.streams(),
    };
    let lowest_saved = saved.last().map(|saved| saved.layer);
    let mut frontier = Frontier::new(setup, exchange, refusals, lowest_saved);
    let [unfinished, has_inner_moves] =
        [Piece::Frontier, Piece::InnerMoves].map(|piece| job.snapshot(piece));
    let is_resumed = !is_cluster && frontier.resume(&unfinished, saved.len())?;
    frontier.add_roots()?;
    // Children in layers that were not yet expanded were not saved, so they are generated again.
    for saved in saved.iter().filter(|saved| !is_resumed && Some(saved.lowest) < lowest_saved) {
        frontier.expand_again(saved.layer, saved.keys())?;
    }
    let mut found = Vec::from_iter(
        saved.iter().map(|saved| Shard::of_keys(partition, saved.layer, saved.keys())),
    );
    let mut repeats = Repeats::default();
    while let Some((layer, mut keys, lowest)) =
        frontier.expand_highest((!is_cluster).then_some((&unfinished, found.len())))?
    {
        if frontier.inner_moves > 0 {
            has_inner_moves.save(&[])?;
        }
        if monitor.streams() {
            let written = ((layer, lowest), SavedKeys::write(keys, monitor, &job.workers)?);
            keys = Saved::new(setup, keys_snapshot(job, found.len()).keep(written)?).keys();
        }
        if partition.keys.by_depth {
            repeats.check(layer, &keys, &found)?;
        }
        forecast.add(layer, (keys.len() * partition.processes) as u64);
        forecast.tell(partition.keys.scrambler, partition.processes, monitor);
        found.push(Shard::of_keys(partition, layer, keys));
    }
    unfinished.remove();
    let has_inner_moves = frontier.inner_moves > 0 || has_inner_moves.exists();
    drop(frontier);
    Ok((found, exchange.any(has_inner_moves)?))
}

/// The layers that the checkpoints of all processes hold.
fn resume(setup: Setup<'_>, exchange: &mut dyn Exchange) -> Result<Vec<Saved>, Error> {
    let (Setup { job, partition, is_cluster, .. }, mut saved) = (setup, Vec::new());
    let convert = |(layers, set): ((usize, usize), SavedKeySet)| {
        let keys = SortedKeys::Set(set.into_set(partition.keys.scrambler));
        Ok((layers, SavedKeys::write(keys, &job.monitor, &job.workers)?))
    };
    while let Some(layer) = keys_snapshot(job, saved.len()).load_layers(convert)? {
        saved.push(Saved::new(setup, layer));
    }
    if !is_cluster && !holds_positions(setup, &saved)? {
        discard(job, std::mem::take(&mut saved).len());
    }
    saved.truncate(exchange.min(saved.len())?);
    for saved in &saved {
        job.monitor.restored(exchange.all_gather(saved.keys().len() as u64)?.iter().sum());
    }
    Ok(saved)
}

/// Whether the saved layers have each position that lies in them or above them.
fn holds_positions(
    Setup { job, partition, .. }: Setup<'_>,
    saved: &[Saved],
) -> Result<bool, Error> {
    let (rules, scrambler) = (job.rules(), partition.keys.scrambler);
    for state in job.positions.iter().map(|state| rules.canonical(state)) {
        let layer = rules.layer(&state);
        let Some(saved) = saved.iter().find(|saved| saved.layer <= layer) else { continue };
        let find = |key: &[u64]| saved.keys.part_of(key[0]).0.find(key, scrambler);
        let place = scrambler.key(rules, &state).map(|key| find(&key)).transpose()?.flatten();
        if place.is_none() && rules.payoff(&state).is_none() {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Removes the saved layers, since a new position adds states to them and so changes their ranks.
fn discard(job: &AnyJob, layers: usize) {
    let kinds = [false, true].map(|with_distances| EntriesKind { by_index: false, with_distances });
    kinds.into_iter().for_each(|kind| job.snapshot(Piece::UnfinishedEntries(kind)).remove());
    for place in (0..layers).rev() {
        for kind in kinds {
            job.snapshot(Piece::Layers(Layers::Entries(kind, place))).remove();
        }
        keys_snapshot(job, place).remove();
    }
    job.snapshot(Piece::Frontier).remove();
}
