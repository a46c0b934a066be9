//! The frontier of the pass downwards: expanding the highest layer whose states are still being found.

use std::ops::Range;

use super::pending::Pending;
use super::run::{BufferPool, Run};
use super::setup::Setup;
use super::visited::BUCKETS;
use crate::checkpoint::{List, Snapshot};
use crate::collections::{KeyPart, SortedKeys};
use crate::engine::exchange::{Exchange, Message};
use crate::engine::{Halt, Unsuited};
use crate::error::Error;

/// The fewest sorted states for one thread at a time.
const MIN_TASK: usize = 1 << 14;
/// One machine expands a sorted layer in about this many rounds, to bound the memory of unmerged children.
const ROUNDS: usize = 4;
const MIN_ROUND: usize = 1 << 20;
/// Each round unpacks and packs all of the keys that it adds to. So where keys are packed, a round takes up to
/// this many states, if memory has this many bytes to spare for each of their moves.
const LONG_ROUND: usize = 1 << 23;
const SPARE_BYTES: f64 = 48.0;
/// The most tasks in a round. With more, the buckets of their runs are too short to read quickly.
const MAX_TASKS: usize = 256;

/// With hash tables a round's children are a small part of the states, within these bounds. They do not
/// depend on the threads, since the count of rounds takes part in the choice of an algorithm.
const STATES_PER_CHILD: usize = 16;
const CHILDREN: Range<usize> = 1 << 18..1 << 22;

/// Without cycles, depth-first search is better for a game with more inner moves than this for each state.
const MAX_INNER_MOVES: u64 = 6;

// What a process tells the others in each round. Keys on disk are merged once no process has any to expand.
const IDLE: u64 = 0;
const AWAITS_MERGE: u64 = 1;
const BUSY: u64 = 2;

/// Which games to leave to another algorithm.
#[derive(Clone, Copy)]
pub struct Refusals {
    /// Each round has a fixed cost, which a game of few states in each does not repay.
    pub narrow: bool,
    pub wide: bool,
}

pub struct Frontier<'a> {
    setup: Setup<'a>,
    exchange: &'a mut dyn Exchange,
    refusals: Refusals,
    /// Children in this layer or above it are already in the checkpoint.
    lowest_saved: Option<usize>,
    pending: Pending<'a>,
    /// The lowest layer that the moves of the present one reach.
    lowest: usize,
    rounds: u64,
    pub inner_moves: u64,
    /// The moves of a state, on average over the last round.
    branching: f64,
}

/// What one task or one round found.
#[derive(Default)]
struct Children {
    parents: usize,
    moves: usize,
    /// This process's, by layer.
    runs: Vec<(usize, Run)>,
    messages: Vec<Message>,
}

impl<'a> Frontier<'a> {
    pub fn new(
        setup: Setup<'a>,
        exchange: &'a mut dyn Exchange,
        refusals: Refusals,
        lowest_saved: Option<usize>,
    ) -> Self {
        let has_inner_moves = !setup.is_layered() || setup.is_cyclic;
        let pending = Pending::new(setup.job, setup.partition.keys.scrambler, has_inner_moves);
        Self {
            setup,
            exchange,
            refusals,
            lowest_saved,
            pending,
            lowest: usize::MAX,
            rounds: 0,
            inner_moves: 0,
            branching: 64.0,
        }
    }

    /// Tells whether the snapshot holds the frontier as it was after this many `finished` layers. One is saved
    /// only for a game with inner moves.
    pub fn resume(&mut self, snapshot: &Snapshot, finished: usize) -> Result<bool, Error> {
        let saved =
            snapshot.load()?.filter(|&((count, _), _): &((usize, usize), _)| count == finished);
        let Some(((_, lowest), List(layers))) = saved else { return Ok(false) };
        (self.lowest, self.pending.is_hashed, self.inner_moves) = (lowest, true, 1);
        for (layer, visited) in layers {
            self.pending.hashed.insert(layer, visited);
            self.setup.job.monitor.restored(self.pending.hashed[&layer].len() as u64);
        }
        Ok(true)
    }

    /// Every process lists all roots, and keeps its own.
    pub fn add_roots(&mut self) -> Result<(), Error> {
        let Setup { job, kernels, partition, .. } = self.setup;
        kernels.roots(job, partition.keys, &mut |found| {
            for (layer, keys) in found {
                let (own, _) = partition.split_own(layer, keys);
                let (bits, buffer) =
                    (self.pending.run_bits(own.len()), self.pending.buffers.take());
                self.push(layer, Run::new(&own, partition.keys.words(), bits, buffer));
            }
            self.pending.end_round(None, job.monitor.states() as usize, false)
        })?;
        self.pending.merge()
    }

    /// Adds the children of a layer that the checkpoint holds.
    pub fn expand_again(&mut self, layer: usize, keys: SortedKeys) -> Result<(), Halt> {
        self.expand(layer, Some(keys), None).map(drop)
    }

    /// Expands the highest layer that any process has, until no inner move adds a state to it. Gives it, its
    /// keys, and the lowest layer that its moves reach. `snapshot` comes with the number of finished layers.
    pub fn expand_highest(
        &mut self,
        snapshot: Option<(&Snapshot, usize)>,
    ) -> Result<Option<(usize, SortedKeys, usize)>, Halt> {
        let above_own = self.pending.highest().map_or(0, |layer| layer + 1);
        let Some(layer) = self.exchange.max(above_own)?.checked_sub(1) else { return Ok(None) };
        self.setup.job.monitor.enter_layer(layer);
        let sorted = (!self.pending.is_hashed).then(|| self.pending.take(layer)).transpose()?;
        let (sorted, lowest) = self.expand(layer, sorted, snapshot)?;
        let keys = sorted.map_or_else(|| self.pending.take(layer), Ok)?;
        let states: u64 = self.exchange.all_gather(keys.len() as u64)?.iter().sum();
        self.setup.job.monitor.count_elsewhere(states - keys.len() as u64, false)?;
        Ok(Some((layer, keys, lowest)))
    }

    fn is_saved(&self, layer: usize) -> bool {
        self.lowest_saved.is_some_and(|saved| layer >= saved)
    }

    fn push(&mut self, layer: usize, run: Run) {
        if !run.words.is_empty() && !self.is_saved(layer) {
            self.pending.push(layer, run);
        }
    }

    /// Takes the states from `sorted`, or else from those that are pending. Gives `sorted` back unless an inner
    /// move has sent it there.
    fn expand(
        &mut self,
        layer: usize,
        mut sorted: Option<SortedKeys>,
        snapshot: Option<(&Snapshot, usize)>,
    ) -> Result<(Option<SortedKeys>, usize), Halt> {
        let (Setup { job, partition, is_cluster, .. }, cells) =
            (self.setup, sorted.as_ref().map_or(0, SortedKeys::len));
        let (words, streams) = (partition.keys.words(), job.monitor.streams());
        let mut round = self.round(sorted.as_ref());
        // Short rounds bound the memory that messages take.
        let task = match is_cluster {
            true => 2 * MIN_TASK,
            false => (round.min(cells) / MAX_TASKS).max(MIN_TASK),
        };
        let task = task.min(round.div_ceil(job.workers.count()));
        let mut parts = sorted.as_ref().map_or(Vec::new(), |set| set.ranges(task)).into_iter();
        // One round is always under way, so all is done only after two without work.
        let mut idle_rounds = 0;
        self.exchange.send(Vec::new(), BUSY);
        while idle_rounds < 2 {
            if streams {
                round = self.round(None);
            }
            let left = cells.max(self.pending.unexpanded.iter().map(KeyPart::words).sum());
            let bits = self.pending.run_bits(round.min(left) * if streams { 2 } else { 1 });
            let round = if is_cluster { round.min(task * job.workers.count()) } else { round };
            let tasks = match &sorted {
                Some(set) => {
                    let count = within(round, parts.as_slice().iter().map(Range::len));
                    job.workers.map(parts.by_ref().take(count), &|part| {
                        let mut parents = self.pending.buffers.take();
                        set.read_range(part, &mut parents)?;
                        children(self.setup, layer, parents, bits, &self.pending.buffers)
                    })?
                }
                None if self.pending.is_hashed => self.children_of_hashed(layer, bits)?,
                None => self.children_of_listed(layer, round, bits)?,
            };
            let Children { parents, mut runs, messages, .. } = self.join(tasks);
            let is_busy = parents + parts.len() + self.pending.unexpanded.len() > 0;
            let waits = if self.pending.awaits_merge() { AWAITS_MERGE } else { IDLE };
            self.exchange.send(messages, if is_busy { BUSY } else { waits });
            let (received, counts) = self.exchange.receive()?;
            let buffers = &self.pending.buffers;
            runs.extend(job.workers.map(received, &|Message { layer, words: keys, .. }| {
                Ok((layer, Run::new(&keys, words, bits, buffers.take())))
            })?);
            let mut inner_moves = 0;
            for (lower, run) in runs {
                self.lowest = self.lowest.min(lower);
                inner_moves += if lower == layer { (run.words.len() / words) as u64 } else { 0 };
                self.push(lower, run);
            }
            if let Some(set) = sorted.take_if(|_| inner_moves > 0 && !self.is_saved(layer)) {
                self.pending.reopen(layer, set)?;
                parts = Vec::new().into_iter();
            }
            let busiest = counts.into_iter().max().unwrap_or(IDLE);
            match busiest == AWAITS_MERGE && !is_busy {
                true => self.pending.merge()?,
                false => self.pending.end_round(Some(layer), cells, is_cluster)?,
            }
            idle_rounds = if busiest == IDLE { idle_rounds + 1 } else { 0 };
            (self.rounds, self.inner_moves) = (self.rounds + 1, self.inner_moves + inner_moves);
            if let Some(why) = self.unsuited() {
                return Err(Halt::NotApplicable(why));
            } else if let Some((snapshot, finished)) =
                snapshot.filter(|(own, _)| self.pending.is_hashed && own.is_due())
            {
                let layers = Vec::from_iter(&self.pending.hashed);
                snapshot.save(&[&finished, &self.lowest, &&layers[..]])?;
            }
        }
        self.exchange.receive()?;
        self.pending.merge()?;
        let lowest = std::mem::replace(&mut self.lowest, usize::MAX).min(layer);
        Ok((sorted, self.exchange.min(lowest)?))
    }

    /// How many states to expand in one round.
    fn round(&self, sorted: Option<&SortedKeys>) -> usize {
        if let Some(words) = self.pending.round_words() {
            let moves = words / self.setup.partition.keys.words();
            return ((moves as f64 / self.branching.max(2.0)) as usize).max(16);
        }
        let least = match sorted {
            Some(SortedKeys::Parts(_)) => {
                (self.setup.job.monitor.spare_memory() as f64 / SPARE_BYTES / self.branching)
                    as usize
            }
            _ => 0,
        };
        (sorted.map_or(0, SortedKeys::len) / ROUNDS).max(least.clamp(MIN_ROUND, LONG_ROUND))
    }

    fn unsuited(&self) -> Option<Unsuited> {
        let states = self.setup.job.monitor.states();
        // No other algorithm would fit what has outgrown memory.
        let is_narrow = self.refusals.narrow
            && self.pending.reopened.is_none()
            && self.rounds > 4096 + states / 64;
        let is_wide = self.refusals.wide && self.inner_moves > (1 << 20) + MAX_INNER_MOVES * states;
        is_narrow.then_some(Unsuited::Narrow).or(is_wide.then_some(Unsuited::Wide))
    }

    fn children_of_hashed(&mut self, layer: usize, bits: u32) -> Result<Vec<Children>, Error> {
        let most = self.pending.round_words().map_or(usize::MAX, |words| words / 2);
        let (setup @ Setup { job, partition, .. }, Pending { hashed, buffers, .. }) =
            (self.setup, &mut self.pending);
        let words = partition.keys.words();
        let Some(visited) = hashed.get_mut(&layer) else { return Ok(Vec::new()) };
        let moves = job.monitor.states() as usize / partition.processes / STATES_PER_CHILD;
        let moves = moves.clamp(CHILDREN.start, CHILDREN.end).min(most / words);
        let quota = ((moves as f64 / self.branching) as usize / BUCKETS).max(1);
        let parents = visited.unexpanded(words).min(quota * BUCKETS);
        let tasks =
            visited.tasks((parents as f64 * self.branching) as usize).filter(|_| parents > 0);
        job.workers.map(tasks, &|(first, buckets)| {
            let mut parents = buffers.take();
            parents.clear();
            (first..)
                .zip(buckets)
                .for_each(|(number, bucket)| bucket.take(number, quota, words, &mut parents));
            children(setup, layer, parents, bits, buffers)
        })
    }

    fn children_of_listed(
        &mut self,
        layer: usize,
        round: usize,
        bits: u32,
    ) -> Result<Vec<Children>, Error> {
        let (setup @ Setup { job, partition, .. }, Pending { unexpanded, buffers, .. }) =
            (self.setup, &mut self.pending);
        let count =
            within(round * partition.keys.words(), unexpanded.iter().rev().map(KeyPart::words));
        job.workers.map(unexpanded.drain(unexpanded.len() - count..), &|part| {
            let (mut parents, scrambler) = (buffers.take(), partition.keys.scrambler);
            parents.clear();
            part.read(0..part.words(), scrambler, &mut parents)?;
            children(setup, layer, parents, bits, buffers)
        })
    }

    fn join(&mut self, tasks: Vec<Children>) -> Children {
        let mut all = Children::default();
        for Children { parents, moves, runs, messages } in tasks {
            (all.parents, all.moves) = (all.parents + parents, all.moves + moves);
            all.runs.extend(runs);
            all.messages.extend(messages);
        }
        if all.parents > 0 {
            self.branching = (all.moves as f64 / all.parents as f64).max(1.0);
        }
        all
    }
}

/// How many of the first `sizes` it takes to reach `total`.
fn within(total: usize, sizes: impl Iterator<Item = usize>) -> usize {
    sizes.scan(0, |sum, size| (std::mem::replace(sum, *sum + size) < total).then_some(())).count()
}

fn children(
    setup: Setup<'_>,
    layer: usize,
    mut parents: Vec<u64>,
    bits: u32,
    buffers: &BufferPool,
) -> Result<Children, Error> {
    let words = setup.partition.keys.words();
    let mut found = Children { parents: parents.len() / words, ..Children::default() };
    for (lower, keys) in setup.kernels.children(setup.batch(layer, &parents), buffers.take())? {
        found.moves += keys.len() / words;
        let (own, outboxes) = setup.partition.split_own(lower, keys);
        found.runs.push((lower, Run::new(&own, words, bits, std::mem::take(&mut parents))));
        found.messages.extend(outboxes.into_messages(lower, 0));
        buffers.give(own);
    }
    setup.job.monitor.poll().map(|()| found)
}
