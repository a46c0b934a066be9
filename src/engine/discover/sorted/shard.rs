//! One process's states of one layer.

use std::collections::BTreeMap;

use super::partition::{Partition, STRIPE};
use crate::collections::{BATCH, KeySet, RankBitmap, SortedKeys};
use crate::engine::AnyJob;
use crate::error::Error;
use crate::table::Entries;

pub const ABSENT: u64 = u64::MAX;

/// By layer.
pub type Shards = BTreeMap<usize, Shard>;

/// Each state has a *cell*, from 0.
pub struct Shard {
    pub partition: Partition,
    pub layer: usize,
    /// `None` where the keys are indices.
    pub keys: Option<SortedKeys>,
    /// Finds dense keys quickly, while the layers above look them up.
    pub bitmap: Option<RankBitmap>,
    pub cells: usize,
    pub entries: Entries,
    /// Of all processes together.
    pub states: u64,
}

impl Shard {
    pub fn of_keys(partition: Partition, layer: usize, keys: SortedKeys) -> Self {
        Self { cells: keys.len(), keys: Some(keys), ..Self::of_index(partition, layer, 0) }
    }

    pub fn of_index(partition: Partition, layer: usize, size: usize) -> Self {
        let cells = size.div_ceil(STRIPE * partition.processes) * STRIPE;
        let entries = Entries::default();
        Self { partition, layer, keys: None, bitmap: None, cells, entries, states: 0 }
    }

    pub fn key_set(&self) -> Option<&KeySet> {
        self.keys.as_ref().and_then(SortedKeys::as_set)
    }

    /// Makes [`find`](Self::find) quick: by a bitmap of at most `max_bytes`, or else by unpacking the keys.
    pub fn prepare_to_find(&mut self, max_bytes: usize, job: &AnyJob) -> Result<(), Error> {
        let Some(keys) = self.keys.take() else { return Ok(()) };
        let (scrambler, monitor, workers) =
            (self.partition.keys.scrambler, &job.monitor, &job.workers);
        self.bitmap = RankBitmap::new(&keys, scrambler, max_bytes, monitor, workers)?;
        self.keys = Some(match self.bitmap {
            Some(_) => keys,
            None => SortedKeys::Set(keys.into_set(monitor, workers)?),
        });
        Ok(())
    }

    /// Replaces `keys` with those of these cells, which rise.
    pub fn keys_at(&self, cells: impl Iterator<Item = usize>, keys: &mut Vec<u64>) {
        let Some(set) = &self.keys else {
            keys.clear();
            return keys
                .extend(cells.map(|cell| self.partition.index_of_cell(self.layer, cell) as u64));
        };
        set.read_ranks(cells, keys);
    }

    /// Replaces `cells` with the cell, or `ABSENT`, of each record of `len` words, which begins with a key.
    pub fn find(&self, records: &[u64], len: usize, cells: &mut Vec<u64>) {
        cells.clear();
        let Some(keys) = &self.keys else {
            let indices = records.iter().step_by(len).copied();
            let cell = |index| self.partition.place_of_index(self.layer, index as usize).1 as u64;
            return match self.partition.processes {
                1 => cells.extend(indices),
                _ => cells.extend(indices.map(cell)),
            };
        };
        let mut ranks = [0; BATCH];
        for batch in records.chunks(BATCH * len) {
            match (&self.bitmap, keys) {
                (Some(bitmap), _) => bitmap.find_all(batch, len, &mut ranks),
                (None, SortedKeys::Set(set)) => set.find_all(batch, len, &mut ranks),
                (None, SortedKeys::Packed(_)) => {
                    for (rank, key) in ranks.iter_mut().zip(batch.chunks_exact(len)) {
                        *rank = keys.find(key).map_or(u32::MAX, |rank| rank as u32);
                    }
                }
            }
            let cell = |&rank: &u32| if rank == u32::MAX { ABSENT } else { rank.into() };
            cells.extend(ranks[..batch.len() / len].iter().map(cell));
        }
    }
}
