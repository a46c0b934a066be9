//! The frontier of the pass downwards: the states that have been generated and not yet expanded.

use std::collections::BTreeMap;
use std::ops::Range;

use hashbrown::HashSet;
use smallvec::SmallVec;

use super::backend::Backend;
use super::dedup_set::{DedupSet, bucket_bits};
use super::exchange::Message;
use super::kernels::Kernels;
use super::partition::Partition;
use super::run::{BufferPool, Run};
use super::shard::{ABSENT, Shard};
use crate::collections::KeySet;
use crate::engine::{AnyJob, Halt};
use crate::error::Error;

/// The fewest states for one thread at a time.
pub const MIN_TASK: usize = 1 << 14;
/// One machine expands a layer in about this many rounds, to bound the memory of unmerged children.
const ROUNDS: usize = 4;
const MIN_ROUND: usize = 1 << 20;
/// The most tasks in a round. With more, the buckets of their runs are too short to read quickly.
const MAX_TASKS: usize = 256;
/// One machine merges its runs after each round. A cluster, whose rounds are short, waits until they hold
/// this many words, or as many as the expanded layer has states.
const MIN_MERGE: usize = 1 << 19;

pub struct Frontier<'a> {
    job: &'a AnyJob,
    kernels: &'a dyn Kernels,
    backend: &'a mut dyn Backend,
    partition: Partition,
    /// Children in this layer or above it are already in the checkpoint.
    lowest_saved: Option<usize>,
    merged: BTreeMap<usize, DedupSet>,
    /// All have the same number of buckets.
    unmerged: BTreeMap<usize, Vec<Run>>,
    buffers: BufferPool,
}

/// The states that moves within a layer add to it.
#[derive(Default)]
pub struct Closure {
    seen: HashSet<SmallVec<[u64; 1]>>,
    unexpanded: Vec<u64>,
}

/// The states that one thread expands.
enum Task {
    Part(Range<usize>),
    Keys(Vec<u64>),
}

/// What one task found: runs of this process's children by layer, and messages with the others'.
type Children = (Vec<(usize, Run)>, Vec<Message>);

impl<'a> Frontier<'a> {
    pub fn of_roots(
        job: &'a AnyJob,
        kernels: &'a dyn Kernels,
        backend: &'a mut dyn Backend,
        lowest_saved: Option<usize>,
    ) -> Result<Self, Error> {
        let (partition, buffers) = (backend.partition(), BufferPool::default());
        let mut frontier = Self {
            job,
            kernels,
            backend,
            partition,
            lowest_saved,
            merged: BTreeMap::new(),
            unmerged: BTreeMap::new(),
            buffers,
        };
        // Every process lists all roots, and keeps its own.
        kernels.roots(job, partition.keys.scrambler, &mut |found| {
            for (layer, keys) in found {
                frontier.add_keys(layer, &partition.split_own(layer, keys).0)?;
            }
            job.monitor.poll()
        })?;
        Ok(frontier)
    }

    fn add_run(&mut self, layer: usize, run: Run) {
        if !run.words.is_empty() && self.lowest_saved.is_none_or(|saved| layer < saved) {
            self.unmerged.entry(layer).or_default().push(run);
        }
    }

    fn add_keys(&mut self, layer: usize, keys: &[u64]) -> Result<(), Error> {
        let scrambler = self.partition.keys.scrambler;
        self.add_run(
            layer,
            Run::new(keys, scrambler.words, bucket_bits(keys.len(), scrambler), Vec::new()),
        );
        self.merge()
    }

    fn merge(&mut self) -> Result<(), Error> {
        for (layer, runs) in std::mem::take(&mut self.unmerged) {
            let set = self
                .merged
                .entry(layer)
                .or_insert_with(|| DedupSet::new(self.partition.keys.scrambler));
            set.merge(&runs, &self.job.monitor, &self.job.workers)?;
            runs.into_iter().for_each(|run| self.buffers.give(run.words));
        }
        Ok(())
    }

    fn take(&mut self, layer: usize) -> Result<Shard, Error> {
        let scrambler = self.partition.keys.scrambler;
        let set = self.merged.remove(&layer).unwrap_or_else(|| DedupSet::new(scrambler));
        let keys =
            KeySet::new(scrambler, set.into_buckets(), &self.job.monitor, &self.job.workers)?;
        Ok(Shard::of_keys(self.partition, layer, keys))
    }

    /// Expands the highest layer that any process has. Gives its shard, and the lowest layer that its moves reach.
    pub fn expand_highest(&mut self) -> Result<Option<(Shard, usize)>, Halt> {
        let above_own = self.merged.last_key_value().map_or(0, |(layer, _)| layer + 1);
        let Some(layer) = self.backend.exchange().max(above_own)?.checked_sub(1) else {
            return Ok(None);
        };
        let mut shard = self.take(layer)?;
        let (lowest, closure) = self.expand(&shard)?;
        if !closure.seen.is_empty() {
            // Merging counts them all again.
            self.job.monitor.uncount((shard.cells + closure.seen.len()) as u64);
            let parts = shard.parts((shard.cells / ROUNDS).max(MIN_ROUND));
            parts
                .iter()
                .try_for_each(|part| self.add_keys(layer, &shard.keys_of(part, Vec::new())))?;
            self.add_keys(layer, &Vec::from_iter(closure.seen.into_iter().flatten()))?;
            shard = self.take(layer)?;
        }
        let states: u64 = self.backend.exchange().all_gather(shard.cells as u64)?.iter().sum();
        self.job.monitor.count_elsewhere(states - shard.cells as u64, false)?;
        Ok(Some((shard, lowest)))
    }

    /// Adds the children of a layer. Gives the lowest layer that any process's moves reach, and the new states of this one.
    pub fn expand(&mut self, shard: &Shard) -> Result<(usize, Closure), Halt> {
        let (job, layer, scrambler) = (self.job, shard.layer, self.partition.keys.scrambler);
        let round = (shard.cells / ROUNDS).max(MIN_ROUND);
        let bits = bucket_bits(round.min(shard.cells), scrambler);
        // A cluster's rounds are short, since their size bounds the memory that messages take.
        let (task, tasks_per_round) = match (round / MAX_TASKS).max(MIN_TASK) {
            _ if self.backend.is_cluster() => (2 * MIN_TASK, job.workers.count()),
            task => (task, round / task + 1),
        };
        let (mut parts, mut lowest, mut closure) =
            (shard.parts(task).into_iter(), layer, Closure::default());
        // One round is always under way, so all is done only after two without work.
        let mut idle_rounds = 0;
        self.backend.exchange().send(Vec::new(), 1);
        while idle_rounds < 2 {
            let mut tasks: Vec<_> = parts.by_ref().take(tasks_per_round).map(Task::Part).collect();
            while tasks.len() < tasks_per_round && !closure.unexpanded.is_empty() {
                tasks.push(Task::Keys(
                    closure
                        .unexpanded
                        .split_off(closure.unexpanded.len().saturating_sub(task * scrambler.words)),
                ));
            }
            let (count, mut messages) = (tasks.len() as u64, Vec::new());
            let (kernels, buffers) = (self.kernels, &self.buffers);
            let found = job.workers.map(tasks, &|task| {
                job.monitor.poll()?;
                let parents = match task {
                    Task::Part(part) => shard.keys_of(&part, buffers.take()),
                    Task::Keys(keys) => keys,
                };
                children(kernels, shard, parents, bits, buffers)
            })?;
            let mut runs = Vec::new();
            for (own, others) in found {
                runs.extend(own);
                messages.extend(others);
            }
            self.backend.exchange().send(messages, count);
            let (received, counts) = self.backend.exchange().receive()?;
            let to_run = |message: Message| {
                Ok((message.layer, Run::new(&message.words, scrambler.words, bits, buffers.take())))
            };
            runs.extend(job.workers.map(received, &to_run)?);
            for (lower, run) in runs {
                lowest = lowest.min(lower);
                if lower < layer {
                    self.add_run(lower, run);
                } else if self.backend.is_cluster() {
                    closure.add(shard, &run.words, job)?;
                } else {
                    return Err(Halt::NotApplicable);
                }
            }
            let words: usize = self.unmerged.values().flatten().map(|run| run.words.len()).sum();
            if !self.backend.is_cluster() || words >= MIN_MERGE.max(shard.cells) {
                self.merge()?;
            }
            idle_rounds = if counts.iter().all(|&count| count == 0) { idle_rounds + 1 } else { 0 };
        }
        self.backend.exchange().receive()?;
        self.merge()?;
        Ok((self.backend.exchange().min(lowest)?, closure))
    }
}

fn children(
    kernels: &dyn Kernels,
    shard: &Shard,
    mut parents: Vec<u64>,
    bits: u32,
    buffers: &BufferPool,
) -> Result<Children, Error> {
    let (scrambler, mut runs, mut messages) =
        (shard.partition.keys.scrambler, Vec::new(), Vec::new());
    for (lower, keys) in kernels.children(scrambler, shard.layer, &parents, buffers.take())? {
        let (own, outboxes) = shard.partition.split_own(lower, keys);
        runs.push((lower, Run::new(&own, scrambler.words, bits, std::mem::take(&mut parents))));
        messages.extend(outboxes.into_messages(lower, 0));
        buffers.give(own);
    }
    Ok((runs, messages))
}

impl Closure {
    fn add(&mut self, shard: &Shard, keys: &[u64], job: &AnyJob) -> Result<(), Error> {
        let (words, before, mut cells) =
            (shard.partition.keys.words(), self.seen.len(), Vec::new());
        shard.find(keys, words, &mut cells);
        if before + cells.len() > self.seen.capacity() {
            job.monitor.reserve(60 * before as u64)?;
        }
        let new = keys
            .chunks(words)
            .zip(cells)
            .filter(|&(key, cell)| cell == ABSENT && self.seen.insert(key.into()));
        self.unexpanded.extend(new.flat_map(|(key, _)| key));
        job.monitor.found((self.seen.len() - before) as u64)
    }
}
