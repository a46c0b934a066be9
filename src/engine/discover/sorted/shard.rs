//! One process's states of one layer.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::partition::{Partition, STRIPE};
use crate::collections::{BATCH, KeySet, RankBitmap, SortedKeys};
use crate::engine::AnyJob;
use crate::error::Error;
use crate::table::FinishedEntries;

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
    /// In a window of an index, the layer's cell that is its own first.
    first_cell: usize,
    pub entries: FinishedEntries,
    /// Of all processes together.
    pub states: u64,
}

impl Shard {
    pub fn of_keys(partition: Partition, layer: usize, keys: SortedKeys) -> Self {
        Self { cells: keys.len(), keys: Some(keys), ..Self::of_index(partition, layer, 0) }
    }

    pub fn of_index(partition: Partition, layer: usize, size: usize) -> Self {
        let cells = size.div_ceil(STRIPE * partition.processes) * STRIPE;
        let entries = FinishedEntries::default();
        Self {
            partition,
            layer,
            keys: None,
            bitmap: None,
            cells,
            first_cell: 0,
            entries,
            states: 0,
        }
    }

    /// About how many bytes a window of all of it takes.
    pub fn window_bytes(&self) -> u64 {
        let key_bytes = self
            .keys
            .as_ref()
            .map_or(0, |keys| KeySet::bytes_per_key(self.cells, keys.scrambler()));
        self.cells as u64 * (key_bytes + self.entries.cell_bytes()) as u64
    }

    /// Loads from disk the states whose keys begin with these heads, and perhaps a few more, to be found quickly. It may
    /// take `spare` bytes more than it needs.
    pub fn window(
        &self,
        heads: RangeInclusive<u64>,
        spare: usize,
        job: &AnyJob,
    ) -> Result<Self, Error> {
        let (partition, layer) = (self.partition, self.layer);
        let (mut window, first) = if let Some(SortedKeys::Parts(parts)) = &self.keys {
            let first = parts.part_of(*heads.start()).1;
            (Self::of_keys(partition, layer, SortedKeys::Parts(parts.window(heads))), first)
        } else {
            let stripe = |index: u64| {
                (index / (STRIPE * partition.processes) as u64).min(self.cells as u64) as usize
            };
            let [first, end] = [stripe(*heads.start()), stripe(*heads.end()) + 1]
                .map(|stripe| self.cells.min(stripe * STRIPE));
            (
                Self {
                    cells: end - first,
                    first_cell: first,
                    ..Self::of_index(partition, layer, 0)
                },
                first,
            )
        };
        let entries = self.entries.read(first..first + window.cells, &job.monitor, &job.workers)?;
        window.entries = FinishedEntries::Plain(entries.into_owned());
        let key_bytes = KeySet::bytes_per_key(self.cells, partition.keys.scrambler);
        window.prepare_to_find(window.cells * key_bytes + spare, job).map(|()| window)
    }

    /// Makes [`find`](Self::find) quick: by a bitmap of at most `max_bytes`, or else by unpacking the keys.
    pub fn prepare_to_find(&mut self, max_bytes: usize, job: &AnyJob) -> Result<(), Error> {
        let Some(keys) = self.keys.take() else { return Ok(()) };
        let (monitor, workers) = (&job.monitor, &job.workers);
        self.bitmap = RankBitmap::new(&keys, max_bytes, monitor, workers)?;
        self.keys = Some(match self.bitmap {
            Some(_) => keys,
            None => SortedKeys::Set(keys.into_set(monitor, workers)?),
        });
        Ok(())
    }

    /// Replaces `keys` with those of these cells, which rise.
    pub fn keys_at(
        &self,
        cells: impl Iterator<Item = usize>,
        keys: &mut Vec<u64>,
    ) -> Result<(), Error> {
        let Some(set) = &self.keys else {
            keys.clear();
            keys.extend(cells.map(|cell| self.partition.index_of_cell(self.layer, cell) as u64));
            return Ok(());
        };
        set.read_ranks(cells, keys)
    }

    /// Replaces `cells` with the cell, or `ABSENT`, of each record of `len` words, which begins with a key.
    /// Keys must have been [prepared](Self::prepare_to_find).
    pub fn find(&self, records: &[u64], len: usize, cells: &mut Vec<u64>) {
        cells.clear();
        let Some(keys) = &self.keys else {
            let indices = records.iter().step_by(len).copied();
            let cell = |index| self.partition.place_of_index(self.layer, index as usize).1 as u64;
            return match self.partition.processes {
                1 => cells.extend(indices.map(|index| index - self.first_cell as u64)),
                _ => cells.extend(indices.map(|index| cell(index) - self.first_cell as u64)),
            };
        };
        let mut ranks = [0; BATCH];
        for batch in records.chunks(BATCH * len) {
            match (&self.bitmap, keys) {
                (Some(bitmap), _) => bitmap.find_all(batch, len, &mut ranks),
                (None, SortedKeys::Set(set)) => set.find_all(batch, len, &mut ranks),
                (None, SortedKeys::Parts(_)) => ranks.fill(u32::MAX),
            }
            let cell = |&rank: &u32| if rank == u32::MAX { ABSENT } else { rank.into() };
            cells.extend(ranks[..batch.len() / len].iter().map(cell));
        }
    }
}
