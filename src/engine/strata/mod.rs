//! Sorted layers: a layered, encoded game in which every move descends.
//!
//! A pass downwards finds each layer's states by sorting the children of those above. A pass
//! upwards then values them, looking children up in batches. With a checkpoint, each pass holds only
//! the layers within a move's reach.

mod evaluate;
mod explore;
mod gather;
pub(crate) mod kernels;
mod keys;
mod pieces;
mod run;

use std::collections::BTreeMap;

pub(crate) use self::keys::Keys;
#[cfg(feature = "cluster")]
pub(crate) use self::{
    evaluate::pack,
    explore::keys_of_roots,
    gather::{Gathered, piece_bits},
    pieces::Expanded,
    run::{Run, piece_of},
};
use super::{Attempt, Job};
use crate::error::Error;
use crate::game::Game;
use crate::table::{Entries, KeySet, Scrambler, Shelf, SortedTable, Stratum};

/// The fewest states for one thread at a time.
const PART: usize = 1 << 14;

pub(super) fn solve<G: Game>(job: &Job<G>) -> Attempt<G> {
    let (rules, monitor) = (job.rules(), &*job.monitor);
    let scrambler = Scrambler::new(rules.bits());
    let found = explore::layers(job, scrambler)?;
    let layers: Vec<_> = found.iter().rev().map(|&(layer, _)| layer).collect();

    monitor.begin("solving", Some(monitor.states()));
    let needed = job.keeps();
    let (mut strata, mut reachable) = (BTreeMap::new(), 0);
    for (place, (layer, keys)) in found.into_iter().enumerate().rev() {
        let out_of_reach = reachable..layer.saturating_sub(rules.reach());
        reachable = out_of_reach.end;
        strata.extract_if(out_of_reach, |&lower, _| !needed(lower..lower + 1)).for_each(drop);

        let keys = keys.map_or_else(|| pieces::keys(job, scrambler, place), Ok)?;
        let below = evaluate::Below { scrambler, layer, strata: &strata };
        let entries =
            pieces::entries_or_else(job, place, keys.len(), || value(job, &below, &keys))?;
        strata.insert(layer, Stratum { keys, entries });
    }

    let rules = job.shared.clone();
    Ok(Box::new(if job.checkpoint.is_some() {
        drop(strata);
        let (keys, entries) = pieces::shelves(job, scrambler, layers.len());
        SortedTable { rules, scrambler, layers, keys, entries }
    } else {
        let layers = strata.keys().copied().collect();
        let (keys, entries): (Vec<_>, Vec<_>) =
            strata.into_values().map(|stratum| (stratum.keys, stratum.entries)).unzip();
        SortedTable {
            rules,
            scrambler,
            layers,
            keys: Shelf::held(keys),
            entries: Shelf::held(entries),
        }
    }))
}

fn value<G: Game>(
    job: &Job<G>,
    below: &evaluate::Below<'_>,
    keys: &KeySet,
) -> Result<Entries, Error> {
    let parts = job.workers.map(keys.parts(PART), &|buckets| {
        let mut parents = Vec::new();
        keys.read(buckets, &mut parents);
        let entries = evaluate::evaluate(job.rules(), below, &parents, &job.monitor)?;
        job.monitor.worked(entries.len() as u64)?;
        Ok(entries)
    })?;
    Entries::concat(parts, &job.monitor)
}
