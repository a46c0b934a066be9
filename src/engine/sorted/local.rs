//! Sorted layers on one machine, which looks children up in its own memory.

use std::collections::VecDeque;
use std::sync::Arc;

use super::backend::Backend;
use super::driver::{self, SolvedShards, entries_snapshot, reload_keys};
use super::exchange::{Exchange, Message};
use super::frontier::MIN_TASK;
use super::kernels::{Kernels, Miss, back_up, label_len, pack};
use super::key_map::KeyMap;
use super::partition::Partition;
use super::shard::{Shard, Shards};
use crate::collections::{BATCH, BlockCache, KeySet, Scrambler};
use crate::engine::{AnyJob, Attempt};
use crate::error::Error;
use crate::runtime::cpu::tuned;
use crate::table::{Entries, SortedTable};
use crate::value::{Best, PayoffKind};

/// The probes of this many states are looked up together, so that their cache misses overlap.
const PARENTS: usize = 512;

pub fn solve(job: &AnyJob, kernels: &dyn Kernels) -> Attempt {
    let scrambler = Scrambler::new(job.rules().bits());
    let mut local = Local {
        job,
        kernels,
        keys: KeyMap { scrambler, uses_index: false },
        loopback: Loopback::default(),
    };
    let SolvedShards { mut layers, shards, .. } = driver::solve(job, kernels, &mut local)?;
    if !job.has_checkpoint() {
        let layers = shards.keys().copied().collect();
        let (keys, entries): (Vec<_>, Vec<_>) =
            shards.into_values().filter_map(|shard| Some((shard.keys?, shard.entries))).unzip();
        return Ok(Arc::new(SortedTable {
            scrambler,
            layers,
            keys: BlockCache::in_memory(keys),
            entries: BlockCache::in_memory(entries),
        }));
    }
    drop(shards);
    layers.reverse();
    let (count, for_keys, for_entries) = (layers.len(), job.clone(), job.clone());
    let keys = BlockCache::on_disk(count, &job.monitor, KeySet::bytes, move |block| {
        reload_keys(&for_keys, scrambler, count - 1 - block)
    });
    let entries = BlockCache::on_disk(count, &job.monitor, Entries::bytes, move |block| {
        entries_snapshot(&for_entries, count - 1 - block).reload()
    });
    Ok(Arc::new(SortedTable { scrambler, layers, keys, entries }))
}

/// The exchange of a single process, which owns every key and so sends no messages.
#[derive(Default)]
struct Loopback(VecDeque<u64>);

impl Exchange for Loopback {
    fn send(&mut self, _: Vec<Message>, number: u64) {
        self.0.push_back(number);
    }

    fn receive(&mut self) -> Result<(Vec<Message>, Vec<u64>), Error> {
        Ok((Vec::new(), Vec::from_iter(self.0.pop_front())))
    }
}

struct Local<'a> {
    job: &'a AnyJob,
    kernels: &'a dyn Kernels,
    keys: KeyMap,
    loopback: Loopback,
}

impl Backend for Local<'_> {
    fn is_cluster(&self) -> bool {
        false
    }

    fn partition(&self) -> Partition {
        Partition { me: 0, processes: 1, keys: self.keys }
    }

    fn exchange(&mut self) -> &mut dyn Exchange {
        &mut self.loopback
    }

    fn evaluate(&mut self, shard: &Shard, below: &Shards) -> Result<Entries, Error> {
        let parts = self.job.workers.map(shard.parts(MIN_TASK), &|part| {
            let entries = self.entries_of(shard.layer, &shard.keys_of(&part, Vec::new()), below)?;
            self.job.monitor.worked(entries.len() as u64)?;
            Ok(entries)
        })?;
        Entries::concat(parts, &self.job.monitor)
    }
}

impl Local<'_> {
    fn entries_of(&self, layer: usize, parents: &[u64], below: &Shards) -> Result<Entries, Error> {
        let (rules, words) = (self.job.rules(), self.keys.words());
        let (kind, mut best, mut buffer) =
            (rules.info.kind, vec![Best::NONE; parents.len() / words], Vec::new());
        for (parents, best) in parents.chunks(PARENTS * words).zip(best.chunks_mut(PARENTS)) {
            for (lower, probes) in
                self.kernels.probes(self.keys, layer, parents, best, std::mem::take(&mut buffer))?.0
            {
                let backed_up = match below.get(&lower) {
                    Some(Shard { keys: Some(keys), entries, .. }) => {
                        look_up(kind, words, keys, entries, &probes, best)
                    }
                    _ => back_up(kind, &probes[words..][..label_len(kind)], None, best),
                };
                backed_up.map_err(|miss| miss.error(rules, self.keys, layer, parents))?;
                buffer = probes;
            }
        }
        pack(kind, &best, &self.job.monitor)
    }
}

tuned! {
    fn look_up(kind: PayoffKind, words: usize, keys: &KeySet, entries: &Entries, probes: &[u64], best: &mut [Best]) -> Result<(), Miss> {
        kind.specialise(#[inline(always)] |kind| look_up_batches(kind, words, keys, entries, probes, best))
    }
}

#[inline(always)]
fn look_up_batches(
    kind: PayoffKind,
    words: usize,
    keys: &KeySet,
    entries: &Entries,
    probes: &[u64],
    best: &mut [Best],
) -> Result<(), Miss> {
    let (len, mut ranks) = (words + label_len(kind), [0; BATCH]);
    for batch in probes.chunks(BATCH * len) {
        keys.find_all(batch, len, &mut ranks);
        ranks[..batch.len() / len].iter().for_each(|&rank| entries.prefetch(kind, rank as usize));
        for (probe, &rank) in batch.chunks_exact(len).zip(&ranks) {
            let score = || entries.score(kind, entries.marks.get(rank as usize), rank as usize);
            back_up(kind, &probe[words..], (rank != u32::MAX).then(score), best)?;
        }
    }
    Ok(())
}
