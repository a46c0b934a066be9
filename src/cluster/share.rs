//! What one process holds.

use std::ops::Range;

use super::net::Net;
use super::partition::{Partition, RUN};
use super::{evaluate, explore};
use crate::disk::Keep;
use crate::engine::Job;
use crate::engine::strata::Keys;
use crate::error::Error;
use crate::game::{Game, Rules};
use crate::runtime::chunks;
use crate::table::{BATCH, Entries, KeySet, Scrambler, mark};

pub const ABSENT: u64 = u64::MAX;

/// One process's states of one layer. Each has a *cell*, from 0.
pub struct Shard {
    pub partition: Partition,
    pub layer: usize,
    /// `None` for an indexed game.
    pub keys: Option<KeySet>,
    pub cells: usize,
    pub entries: Entries,
    /// Of all processes together.
    pub states: u64,
}

impl Shard {
    pub fn new(partition: Partition, layer: usize, keys: Option<KeySet>, size: usize) -> Self {
        let cells =
            keys.as_ref().map_or(size.div_ceil(RUN * partition.processes) * RUN, KeySet::len);
        Self { partition, layer, keys, cells, entries: Entries::default(), states: 0 }
    }

    /// Stretches of about so many cells.
    pub fn parts(&self, cells: usize) -> Vec<Range<usize>> {
        self.keys.as_ref().map_or_else(
            || chunks(0..self.cells, cells).collect(),
            |keys| keys.parts(cells).collect(),
        )
    }

    /// The part that holds this process's share of one of `2^bits` pieces, which follow each other in order of key.
    pub fn piece(&self, piece: u64, bits: u32) -> Range<usize> {
        let edge =
            |piece: u64| (((self.cells / RUN) as u128 * u128::from(piece)) >> bits) as usize * RUN;
        self.keys
            .as_ref()
            .map_or_else(|| edge(piece)..edge(piece + 1), |keys| keys.buckets_of(piece, bits))
    }

    pub fn cells_of(&self, part: &Range<usize>) -> Range<usize> {
        self.keys.as_ref().map_or(part.clone(), |keys| keys.ranks(part.clone()))
    }

    pub fn keys_of(&self, part: &Range<usize>) -> Vec<u64> {
        let Some(set) = &self.keys else {
            let Partition { me, processes, .. } = self.partition;
            let place = |group| {
                (me + processes - self.partition.first_owner(self.layer, group)) % processes
            };
            return part
                .clone()
                .map(|cell| {
                    ((cell / RUN * processes + place(cell / RUN)) * RUN + cell % RUN) as u64
                })
                .collect();
        };
        let mut keys = Vec::new();
        set.read(part.clone(), &mut keys);
        keys
    }

    /// Replaces `cells` with the cell, or `ABSENT`, of each record of `len` words, which begins with a key.
    pub fn find(&self, records: &[u64], len: usize, cells: &mut Vec<u64>) {
        cells.clear();
        let Some(keys) = &self.keys else {
            let cell = |index: usize| index / RUN / self.partition.processes * RUN + index % RUN;
            return cells
                .extend(records.iter().step_by(len).map(|&index| cell(index as usize) as u64));
        };
        let mut ranks = [0; BATCH];
        for batch in records.chunks(BATCH * len) {
            keys.find_all(batch, len, &mut ranks);
            cells.extend(
                ranks[..batch.len() / len]
                    .iter()
                    .map(|&rank| if rank == u32::MAX { ABSENT } else { rank.into() }),
            );
        }
    }
}

/// All that one process holds.
pub struct Share<G: Game> {
    pub job: Job<G>,
    pub partition: Partition,
    /// From the lowest layer.
    pub shards: Vec<Shard>,
    pub states_per_process: Vec<u64>,
}

impl<G: Game> Share<G> {
    pub fn shard(&self, layer: usize) -> Option<&Shard> {
        self.shards.get(self.shards.binary_search_by_key(&layer, |shard| shard.layer).ok()?)
    }

    pub fn solve(job: &Job<G>, net: &mut Net) -> Result<Self, Error> {
        let (rules, monitor) = (job.rules(), &*job.monitor);
        let partition = Partition {
            me: net.me,
            processes: net.processes,
            keys: Keys { scrambler: Scrambler::new(rules.bits()), prefers_index: true },
        };
        let unsolved = if const { Rules::<G>::INDEXED } {
            let shards: Vec<_> = (0..rules.layers())
                .map(|layer| Shard::new(partition, layer, None, rules.size(layer)))
                .collect();
            let cells =
                shards.iter().fold(0, |cells, shard| (shard.cells as u64).saturating_add(cells));
            monitor.admit(0, cells)?;
            monitor.begin_afresh("solving", Some(cells));
            shards
        } else {
            let shards = explore::shards(job, partition, net)?;
            monitor.begin("solving", Some(shards.iter().map(|shard| shard.cells as u64).sum()));
            shards
        };

        let mut share = Self {
            job: job.clone(),
            partition,
            shards: Vec::new(),
            states_per_process: vec![0; net.processes],
        };
        for mut shard in unsolved {
            let name = format!("entries-{}", shard.layer);
            let saved =
                job.restore(&name, Entries::read)?.filter(|entries| entries.len() == shard.cells);
            let is_resumed = net.greatest(saved.is_none().into())? == 0;
            shard.entries = match saved.filter(|_| is_resumed) {
                Some(entries) => entries,
                None => evaluate::entries(&share, &shard, net)?,
            };
            if let Some(checkpoint) = job.checkpoint.as_ref().filter(|_| !is_resumed) {
                checkpoint.write(&name, |out| out.put(&shard.entries))?;
            }
            let counts = net.poll(shard.entries.count(|mark| mark != mark::ABSENT))?;
            share.states_per_process.iter_mut().zip(&counts).for_each(|(sum, count)| *sum += count);
            shard.states = counts.iter().sum();
            if Rules::<G>::INDEXED {
                monitor.count_elsewhere(shard.states, is_resumed)?;
            }
            share.shards.push(shard);
        }
        Ok(share)
    }
}
