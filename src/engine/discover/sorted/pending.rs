//! The keys that have been found for layers that are not yet finished.
//!
//! They are sorted while all moves descend, and move to hash tables for good once one stays within its layer.

use std::collections::BTreeMap;
use std::sync::Mutex;

use super::dedup_set::{Buffers, DedupSet, bucket_bits};
use super::run::{BufferPool, Run};
use super::visited::{BUCKET_BITS, Visited};
use crate::collections::{Scrambler, SortedKeys};
use crate::engine::AnyJob;
use crate::error::Error;

/// Sorted keys move to a hash table this many at a time.
const MOVED: usize = 1 << 16;

pub struct Pending<'a> {
    job: &'a AnyJob,
    scrambler: Scrambler,
    pub is_hashed: bool,
    pub hashed: BTreeMap<usize, Visited>,
    sorted: BTreeMap<usize, DedupSet>,
    /// All have the same number of buckets.
    unmerged: BTreeMap<usize, Vec<Run>>,
    pub buffers: BufferPool,
    merge_buffers: Mutex<Vec<Buffers>>,
}

impl<'a> Pending<'a> {
    pub fn new(job: &'a AnyJob, scrambler: Scrambler, is_hashed: bool) -> Self {
        let (hashed, sorted, unmerged, buffers, merge_buffers) = Default::default();
        Self { job, scrambler, is_hashed, hashed, sorted, unmerged, buffers, merge_buffers }
    }

    /// The leading bits by which runs must group the children of this many states.
    pub fn run_bits(&self, parents: usize) -> u32 {
        if self.is_hashed { BUCKET_BITS } else { bucket_bits(parents, self.scrambler) }
    }

    pub fn highest(&self) -> Option<usize> {
        self.hashed.keys().next_back().or(self.sorted.keys().next_back()).copied()
    }

    pub fn push(&mut self, layer: usize, run: Run) {
        self.unmerged.entry(layer).or_default().push(run);
    }

    pub fn unmerged_words(&self) -> usize {
        self.unmerged.values().flatten().map(|run| run.words.len()).sum()
    }

    /// Takes in the runs that have been pushed, and counts the new states.
    pub fn merge(&mut self) -> Result<(), Error> {
        let job = self.job;
        for (layer, runs) in std::mem::take(&mut self.unmerged) {
            if self.is_hashed {
                let visited = self.hashed.entry(layer).or_insert_with(Visited::new);
                job.monitor.found(visited.insert(&runs, self.scrambler.words, job)?)?;
            } else {
                let set = self.sorted.entry(layer).or_insert_with(|| DedupSet::new(self.scrambler));
                set.merge(&runs, &self.merge_buffers, job)?;
            }
            runs.into_iter().for_each(|run| self.buffers.give(run.words));
        }
        job.monitor.poll()
    }

    /// Moves all keys to hash tables, and with them those of the `present` layer, which was taken out.
    pub fn hash_all(&mut self, present: usize, set: SortedKeys) -> Result<(), Error> {
        let (unmerged, mut keys) = (std::mem::take(&mut self.unmerged), Vec::new());
        self.is_hashed = true;
        for ranks in set.parts(MOVED) {
            set.read_range(ranks, &mut keys);
            self.hash(present, &keys)?;
        }
        drop(set);
        for (layer, set) in std::mem::take(&mut self.sorted) {
            set.into_buckets().try_for_each(|keys| self.hash(layer, &keys))?;
        }
        for (layer, runs) in unmerged {
            for run in runs {
                let run = Run::new(&run.words, self.scrambler.words, BUCKET_BITS, Vec::new());
                self.push(layer, run);
            }
        }
        Ok(())
    }

    /// Adds keys that have been counted.
    fn hash(&mut self, layer: usize, keys: &[u64]) -> Result<(), Error> {
        let (words, visited) =
            (self.scrambler.words, self.hashed.entry(layer).or_insert_with(Visited::new));
        let run = Run::new(keys, words, BUCKET_BITS, Vec::new());
        visited.insert(&[run], words, self.job).map(drop)
    }

    /// Removes a layer.
    pub fn take(&mut self, layer: usize) -> Result<SortedKeys, Error> {
        if let Some(visited) = self.hashed.remove(&layer) {
            self.buffers = BufferPool::default();
            return visited.into_set(self.scrambler, self.job).map(SortedKeys::Set);
        }
        let set = self.sorted.remove(&layer).unwrap_or_else(|| DedupSet::new(self.scrambler));
        set.into_keys(self.job)
    }
}
