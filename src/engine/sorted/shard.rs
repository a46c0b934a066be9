//! One process's states of one layer.

use std::collections::BTreeMap;
use std::ops::Range;

use super::partition::{Partition, STRIPE};
use crate::collections::{BATCH, KeySet};
use crate::runtime::chunks;
use crate::table::Entries;

pub const ABSENT: u64 = u64::MAX;

/// By layer.
pub type Shards = BTreeMap<usize, Shard>;

/// Each state has a *cell*, from 0. A *part* is a range of buckets of keys, or of cells of an index.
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

    /// Parts of about this many cells.
    pub fn parts(&self, cells: usize) -> Vec<Range<usize>> {
        self.keys.as_ref().map_or_else(
            || chunks(0..self.cells, cells).collect(),
            |keys| keys.parts(cells).collect(),
        )
    }

    pub fn cells_of(&self, part: &Range<usize>) -> Range<usize> {
        self.keys.as_ref().map_or(part.clone(), |keys| keys.ranks(part.clone()))
    }

    /// `keys` is a buffer to reuse.
    pub fn keys_of(&self, part: &Range<usize>, mut keys: Vec<u64>) -> Vec<u64> {
        let Some(set) = &self.keys else {
            let Partition { me, processes, .. } = self.partition;
            let stripe = |group| {
                group * processes
                    + (me + processes - self.partition.first_owner(self.layer, group)) % processes
            };
            return part
                .clone()
                .map(|cell| (stripe(cell / STRIPE) * STRIPE + cell % STRIPE) as u64)
                .collect();
        };
        set.read(part.clone(), &mut keys);
        keys
    }

    /// Replaces `cells` with the cell, or `ABSENT`, of each record of `len` words, which begins with a key.
    pub fn find(&self, records: &[u64], len: usize, cells: &mut Vec<u64>) {
        cells.clear();
        let Some(keys) = &self.keys else {
            let cell =
                |index: usize| index / STRIPE / self.partition.processes * STRIPE + index % STRIPE;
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
