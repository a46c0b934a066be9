//! The pass downwards, which finds each process's states of a game that has no index.

use std::collections::BTreeMap;

use hashbrown::HashSet;
use smallvec::SmallVec;

use super::net::Net;
use super::partition::Partition;
use super::post::Letter;
use super::share::{ABSENT, Shard};
use crate::engine::Job;
use crate::engine::strata::kernels::children;
use crate::engine::strata::{Expanded, Gathered, Run, keys_of_roots, piece_bits};
use crate::error::Error;
use crate::game::Game;
use crate::table::KeySet;

/// States for one thread in one exchange.
pub const TASK: usize = 1 << 15;
/// Children are merged when they come to so many words, or as many as the layer that they come from has states.
const FEWEST_MERGED: usize = 1 << 19;

/// This process's share of each layer, from the lowest.
pub fn shards<G: Game>(
    job: &Job<G>,
    partition: Partition,
    net: &mut Net,
) -> Result<Vec<Shard>, Error> {
    job.monitor.begin_afresh("exploring", None);
    let mut saved = Vec::new();
    while let Some(expanded) = Expanded::restore(job, partition.keys.scrambler, saved.len())? {
        saved.push(expanded);
    }
    saved.truncate(net.least(Some(saved.len() as u64))?.unwrap_or(0) as usize);
    let ceiling = saved.last().map_or(usize::MAX, |expanded| expanded.layer);
    let mut frontier = Frontier { job, partition, net, ceiling, pending: BTreeMap::new() };
    // Every process lists all roots, and keeps its own.
    keys_of_roots(job, partition.keys.scrambler, |layer, keys| {
        let [piles, _] = partition.deal::<G>(layer, &keys, partition.keys.words::<G>(), 0);
        let own = &piles.0[partition.me];
        if layer < ceiling && !own.is_empty() { frontier.add(layer, own, 0) } else { Ok(()) }
    })?;

    let mut shards = Vec::new();
    for Expanded { layer, lowest, keys } in saved {
        job.monitor.count_elsewhere(frontier.net.poll(keys.len() as u64)?.iter().sum(), true)?;
        let shard = Shard::new(partition, layer, Some(keys), 0);
        if lowest < ceiling {
            frontier.expand(&shard)?;
        }
        shards.push(shard);
    }
    while let Some(layer) = frontier
        .net
        .greatest(frontier.pending.keys().next_back().map_or(0, |layer| layer + 1))?
        .checked_sub(1)
    {
        let expanded = frontier.complete(layer)?;
        expanded.save(job, shards.len())?;
        let others = frontier.net.poll(expanded.keys.len() as u64)?.iter().sum::<u64>()
            - expanded.keys.len() as u64;
        job.monitor.count_elsewhere(others, false)?;
        shards.push(Shard::new(partition, layer, Some(expanded.keys), 0));
    }
    shards.reverse();
    Ok(shards)
}

struct Frontier<'a, G: Game> {
    job: &'a Job<G>,
    partition: Partition,
    net: &'a mut Net,
    /// The lowest layer that came from a checkpoint.
    ceiling: usize,
    pending: BTreeMap<usize, Pending>,
}

struct Pending {
    gathered: Gathered,
    /// Not yet merged. All have as many pieces.
    runs: Vec<Run>,
    piece_bits: u32,
}

type Keys = HashSet<SmallVec<[u64; 1]>>;

impl<G: Game> Frontier<'_, G> {
    /// Takes keys of a lower layer, which come from one of `parents` states.
    fn add(&mut self, layer: usize, keys: &[u64], parents: usize) -> Result<(), Error> {
        let scrambler = self.partition.keys.scrambler;
        let pending = self.pending.entry(layer).or_insert_with(|| Pending {
            gathered: Gathered::new(scrambler),
            runs: Vec::new(),
            piece_bits: 0,
        });
        if pending.runs.is_empty() {
            pending.piece_bits = piece_bits(parents.min(FEWEST_MERGED.max(parents) / 2), scrambler);
        }
        pending.runs.push(Run::new(keys, scrambler.words, pending.piece_bits, Vec::new()));
        if pending.runs.iter().map(|run| run.words.len()).sum::<usize>()
            >= FEWEST_MERGED.max(parents)
        {
            pending.gathered.merge(
                &std::mem::take(&mut pending.runs),
                &self.job.monitor,
                &self.job.workers,
            )?;
        }
        Ok(())
    }

    fn take(&mut self, layer: usize) -> Result<KeySet, Error> {
        let (scrambler, monitor, workers) =
            (self.partition.keys.scrambler, &self.job.monitor, &self.job.workers);
        let (mut gathered, runs) =
            self.pending.remove(&layer).map_or((Gathered::new(scrambler), Vec::new()), |pending| {
                (pending.gathered, pending.runs)
            });
        if !runs.is_empty() {
            gathered.merge(&runs, monitor, workers)?;
        }
        drop(runs);
        KeySet::new(scrambler, gathered.into_pieces(), monitor, workers)
    }

    /// Expands a layer, with all that moves within it lead to.
    fn complete(&mut self, layer: usize) -> Result<Expanded, Error> {
        let mut shard = Shard::new(self.partition, layer, Some(self.take(layer)?), 0);
        let (lowest, more) = self.expand(&shard)?;
        if !more.is_empty() {
            // They are all counted as they are merged.
            self.job.monitor.uncount((shard.cells + more.len()) as u64);
            let parts = shard.parts(TASK);
            parts.iter().try_for_each(|part| self.add(layer, &shard.keys_of(part), shard.cells))?;
            self.add(layer, &Vec::from_iter(more.into_iter().flatten()), shard.cells)?;
            shard.keys = Some(self.take(layer)?);
        }
        Ok(Expanded { layer, lowest, keys: shard.keys.ok_or(Error::NotKept)? })
    }

    /// Tells the lowest layer that any process's moves reach, and the new states of this one.
    fn expand(&mut self, shard: &Shard) -> Result<(usize, Keys), Error> {
        let (job, partition, layer, words) =
            (self.job, self.partition, shard.layer, self.partition.keys.scrambler.words);
        let (mut parts, mut lowest) = (shard.parts(TASK).into_iter(), layer);
        let (mut more, mut waiting, mut cells) = (Keys::new(), Vec::new(), Vec::new());
        // One exchange is always under way, so all is done only after two without work.
        let mut idle = 0;
        self.net.send(Vec::new(), 1);
        while idle < 2 {
            let mut tasks: Vec<_> =
                parts.by_ref().take(job.workers.count()).map(|part| shard.keys_of(&part)).collect();
            while tasks.len() < job.workers.count() && !waiting.is_empty() {
                tasks.push(waiting.split_off(waiting.len().saturating_sub(TASK * words)));
            }
            let posts = job.workers.map(&tasks, &|parents| {
                let (rules, room) = (job.rules(), Vec::with_capacity(4 * parents.len()));
                let found = children(
                    rules.game,
                    rules.symmetry,
                    partition.keys.scrambler,
                    layer,
                    parents,
                    room,
                )?;
                Ok(Vec::from_iter(found.into_iter().flat_map(|(lower, keys)| {
                    let [piles, _] = partition.deal::<G>(lower, &keys, words, 0);
                    piles.into_letters(lower, 0)
                })))
            })?;
            self.net.send(posts.into_iter().flatten().collect(), tasks.len() as u64);
            let (letters, votes) = self.net.receive()?;
            job.monitor.poll()?;
            for Letter { layer: lower, words: keys, .. } in letters {
                lowest = lowest.min(lower);
                if lower < layer.min(self.ceiling) {
                    self.add(lower, &keys, shard.cells)?;
                } else if lower == layer {
                    shard.find(&keys, words, &mut cells);
                    if more.len() + cells.len() > more.capacity() {
                        job.monitor.reserve(60 * more.len() as u64)?;
                    }
                    let new = keys
                        .chunks(words)
                        .zip(&cells)
                        .filter(|&(key, &cell)| cell == ABSENT && more.insert(key.into()));
                    let before = waiting.len();
                    waiting.extend(new.flat_map(|(key, _)| key));
                    job.monitor.found(((waiting.len() - before) / words) as u64)?;
                }
            }
            idle = if votes.iter().all(|&tasks| tasks == 0) { idle + 1 } else { 0 };
        }
        self.net.receive()?;
        Ok((self.net.least(Some(lowest as u64))?.unwrap_or(0) as usize, more))
    }
}
