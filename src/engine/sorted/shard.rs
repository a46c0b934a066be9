//! One process's states of one layer.

use std::collections::BTreeMap;

use super::partition::{Partition, STRIPE};
use crate::collections::{BATCH, KeySet};
use crate::table::Entries;

pub const ABSENT: u64 = u64::MAX;

/// By layer.
pub type Shards = BTreeMap<usize, Shard>;

/// Each state has a *cell*, from 0.
pub struct Shard {
    pub partition: Partition,
    pub layer: usize,
    /// `None` where the keys are indices.
    pub keys: Option<KeySet>,
    pub cells: usize,
    pub entries: Entries,
    /// Of all processes together.
    pub states: u64,
}

impl Shard {
    pub fn of_keys(partition: Partition, layer: usize, keys: KeySet) -> Self {
        Self {
            partition,
            layer,
            cells: keys.len(),
            keys: Some(keys),
            entries: Entries::default(),
            states: 0,
        }
    }

    pub fn of_index(partition: Partition, layer: usize, size: usize) -> Self {
        let cells = size.div_ceil(STRIPE * partition.processes) * STRIPE;
        Self { partition, layer, keys: None, cells, entries: Entries::default(), states: 0 }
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
            keys.find_all(batch, len, &mut ranks);
            cells.extend(
                ranks[..batch.len() / len]
                    .iter()
                    .map(|&rank| if rank == u32::MAX { ABSENT } else { rank.into() }),
            );
        }
    }
}
