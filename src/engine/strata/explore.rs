//! The pass downwards, which finds the states of each layer.

use std::collections::BTreeMap;

use super::PART;
use super::gather::{Gathered, piece_bits};
use super::kernels::{ByLayer, children};
use super::pieces::{self, Expanded};
use super::run::{Run, Spare};
use crate::engine::{Halt, Job};
use crate::error::Error;
use crate::game::Game;
use crate::table::{KeySet, Scrambler};

/// The children of a layer are merged in rounds, to bound the memory that they take unmerged.
const ROUNDS: usize = 4;
const SMALLEST_ROUND: usize = 1 << 20;
/// The most parts in a round. With more, their pieces grow too short to read quickly.
const MOST_PARTS: usize = 256;

/// Each layer, from the top, with its keys unless the checkpoint holds them.
pub(super) fn layers<G: Game>(
    job: &Job<G>,
    scrambler: Scrambler,
) -> Result<Vec<(usize, Option<KeySet>)>, Halt> {
    job.monitor.begin_afresh("exploring", None);
    let mut saved = Vec::new();
    while let Some(Expanded { layer, lowest, keys }) =
        Expanded::restore(job, scrambler, saved.len())?
    {
        job.monitor.restored(keys.len() as u64);
        saved.push((layer, lowest));
    }
    let ceiling = saved.last().map(|&(layer, _)| layer);
    let mut frontier =
        Frontier { job, scrambler, ceiling, pending: BTreeMap::new(), spare: Spare::default() };
    keys_of_roots(job, scrambler, |layer, keys| {
        let piece_bits = piece_bits(keys.len(), scrambler);
        frontier.add(layer, vec![Run::new(&keys, scrambler.words, piece_bits, Vec::new())])
    })?;
    // Children that were waiting for their layer's turn were not saved, so they are found again.
    for (place, &(layer, lowest)) in saved.iter().enumerate() {
        if frontier.is_open(lowest) {
            frontier.expand(layer, &pieces::keys(job, scrambler, place)?)?;
        }
    }

    let mut layers: Vec<_> = saved.into_iter().map(|(layer, _)| (layer, None)).collect();
    while let Some((layer, gathered)) = frontier.pending.pop_last() {
        let keys = KeySet::new(scrambler, gathered.into_pieces(), &job.monitor, &job.workers)?;
        let lowest = frontier.expand(layer, &keys)?;
        let expanded = Expanded { layer, lowest, keys };
        expanded.save(job, layers.len())?;
        layers.push((layer, job.checkpoint.is_none().then_some(expanded.keys)));
    }
    Ok(layers)
}

/// The states that have been found and not yet expanded.
struct Frontier<'a, G: Game> {
    job: &'a Job<G>,
    scrambler: Scrambler,
    /// The lowest layer that came from a checkpoint.
    ceiling: Option<usize>,
    pending: BTreeMap<usize, Gathered>,
    spare: Spare,
}

impl<G: Game> Frontier<'_, G> {
    fn is_open(&self, layer: usize) -> bool {
        self.ceiling.is_none_or(|ceiling| layer < ceiling)
    }

    fn add(&mut self, layer: usize, runs: Vec<Run>) -> Result<(), Error> {
        if self.is_open(layer) {
            let gathered =
                self.pending.entry(layer).or_insert_with(|| Gathered::new(self.scrambler));
            gathered.merge(&runs, &self.job.monitor, &self.job.workers)?;
        }
        runs.into_iter().for_each(|run| self.spare.give(run.words));
        Ok(())
    }

    /// Adds the children of a layer, and tells the lowest layer that any is in.
    fn expand(&mut self, layer: usize, keys: &KeySet) -> Result<usize, Halt> {
        let (job, scrambler, mut lowest) = (self.job, self.scrambler, layer);
        let round = (keys.len() / ROUNDS).max(SMALLEST_ROUND);
        let part = (round / MOST_PARTS).max(PART);
        let piece_bits = piece_bits(round.min(keys.len()), scrambler);
        for parts in Vec::from_iter(keys.parts(part)).chunks(round / part + 1) {
            let (rules, spare) = (job.rules(), &self.spare);
            let runs = job.workers.map(parts, &|buckets| {
                let mut parents = spare.take();
                keys.read(buckets.clone(), &mut parents);
                let found =
                    children(rules.game, rules.symmetry, scrambler, layer, &parents, spare.take())?;
                if found.contains_key(&layer) {
                    return Ok(None);
                }
                let runs = found.into_iter().map(|(lower, keys)| {
                    let run =
                        Run::new(&keys, scrambler.words, piece_bits, std::mem::take(&mut parents));
                    spare.give(keys);
                    (lower, run)
                });
                let runs: Vec<_> = runs.collect();
                job.monitor.poll()?;
                Ok(Some(runs))
            })?;
            let mut by_layer = BTreeMap::<_, Vec<_>>::new();
            for runs in runs {
                for (lower, run) in runs.ok_or(Halt::Unfit)? {
                    by_layer.entry(lower).or_default().push(run);
                }
            }
            for (lower, runs) in by_layer {
                lowest = lowest.min(lower);
                self.add(lower, runs)?;
            }
        }
        Ok(lowest)
    }
}

/// The keys of the job's roots, some at a time.
pub(crate) fn keys_of_roots<G: Game>(
    job: &Job<G>,
    scrambler: Scrambler,
    mut take: impl FnMut(usize, Vec<u64>) -> Result<(), Error>,
) -> Result<(), Error> {
    let (rules, mut roots) = (job.rules(), job.roots().peekable());
    while roots.peek().is_some() {
        let mut found = ByLayer::new();
        for root in roots.by_ref().take(SMALLEST_ROUND) {
            let keys = found.entry(rules.layer(&root)).or_default();
            if !scrambler.push_key(rules, &root, keys) {
                return Err(rules.too_wide(root));
            } else if scrambler.state(rules, &keys[keys.len() - scrambler.words..]) != root {
                return Err(rules.undecodable(&root));
            }
        }
        found.into_iter().try_for_each(|(layer, keys)| take(layer, keys))?;
        job.monitor.poll()?;
    }
    Ok(())
}
