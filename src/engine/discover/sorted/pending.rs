//! The keys that have been found for layers that are not yet finished.
//!
//! They are sorted while all moves descend, and move to hash tables once one stays within its layer. Where those outgrow
//! memory, they are sorted again, on disk. Each merge then lists the new keys of the present layer, which are expanded next.

use std::collections::BTreeMap;
use std::sync::Mutex;

use super::dedup_set::{Buffers, DedupSet, bucket_bits};
use super::run::{BufferPool, Run, Runs};
use super::visited::{BUCKET_BITS, Visited};
use crate::collections::{KeyPart, Scrambler, SortedKeys};
use crate::engine::AnyJob;
use crate::error::Error;
use crate::runtime::memory;

/// A cluster's rounds are short, so it merges its runs only once they hold this many words, or as many as the
/// expanded layer has states.
const MIN_MERGE: usize = 1 << 19;

pub struct Pending<'a> {
    job: &'a AnyJob,
    scrambler: Scrambler,
    /// The memory for all of it, if the solve streams. A third is for runs, and a third for merging them.
    pub room: Option<usize>,
    pub is_hashed: bool,
    pub hashed: BTreeMap<usize, Visited>,
    sorted: BTreeMap<usize, DedupSet>,
    /// The present layer, if it has inner moves and is among the `sorted`.
    pub reopened: Option<usize>,
    /// Its keys that are still to be expanded.
    pub unexpanded: Vec<KeyPart>,
    unmerged: BTreeMap<usize, Runs>,
    pub buffers: BufferPool,
    merge_buffers: Mutex<Vec<Buffers>>,
}

impl<'a> Pending<'a> {
    pub fn new(job: &'a AnyJob, scrambler: Scrambler, is_hashed: bool) -> Self {
        let (hashed, sorted, reopened, unexpanded, unmerged, buffers, merge_buffers) =
            Default::default();
        let room = job.monitor.streams().then(|| job.buffer() as usize);
        Self {
            job,
            scrambler,
            room,
            is_hashed,
            hashed,
            sorted,
            reopened,
            unexpanded,
            unmerged,
            buffers,
            merge_buffers,
        }
    }

    /// The leading bits by which runs must group the children of this many states.
    pub fn run_bits(&self, parents: usize) -> u32 {
        match self.unmerged.values().next() {
            _ if self.is_hashed => BUCKET_BITS,
            Some(runs) => runs.buckets().ilog2(),
            // A few new keys may lead to a merge with very many old ones, which all threads should share.
            None if self.reopened.is_some() => {
                bucket_bits(parents.max(self.reopened_words() / 64), self.scrambler)
            }
            None => bucket_bits(parents, self.scrambler),
        }
    }

    fn reopened_words(&self) -> usize {
        self.reopened.and_then(|layer| self.sorted.get(&layer)).map_or(0, DedupSet::words)
    }

    pub fn highest(&self) -> Option<usize> {
        self.hashed.keys().next_back().or(self.sorted.keys().next_back()).copied()
    }

    pub fn push(&mut self, layer: usize, run: Run) {
        self.unmerged.entry(layer).or_default().in_memory.push(run);
    }

    /// Whether a merge may yet find states to expand in the present layer.
    pub fn awaits_merge(&self) -> bool {
        self.reopened.is_some_and(|layer| self.unmerged.contains_key(&layer))
    }

    /// Merges the runs or writes them, if either is due. The `present` layer has had this many `cells` from the start.
    pub fn end_round(
        &mut self,
        present: Option<usize>,
        cells: usize,
        is_cluster: bool,
    ) -> Result<(), Error> {
        let sum = |words: fn(&Runs) -> usize| self.unmerged.values().map(words).sum::<usize>();
        let (words, in_memory) = (sum(Runs::words), sum(Runs::words_in_memory));
        let Some(room) = self.room else {
            let is_due = !is_cluster || self.is_hashed || words >= MIN_MERGE.max(cells);
            return if is_due { self.merge() } else { Ok(()) };
        };
        if self.is_hashed {
            self.merge()?;
            let bytes: usize = self.hashed.values().map(Visited::bytes).sum();
            let has_buckets = 64 - self.scrambler.spare >= BUCKET_BITS;
            return if bytes > room / 2 && has_buckets { self.sort_all(present) } else { Ok(()) };
        }
        // A merge rewrites the keys that it adds to, so it waits for as many new ones, if its buckets have room for them.
        let worthwhile = (cells * self.scrambler.words).max(self.reopened_words()).max(room / 16);
        let per_bucket = room / self.job.workers.count() / 72;
        if words >= worthwhile.min(4 * room).min(per_bucket << self.run_bits(0)) {
            return self.merge();
        }
        if in_memory >= self.round_words().unwrap_or(0) / 4 {
            for runs in self.unmerged.values_mut() {
                runs.write(self.scrambler, &self.buffers, self.job)?;
            }
        }
        Ok(())
    }

    /// If the solve streams, the most words that a round should find.
    pub fn round_words(&self) -> Option<usize> {
        self.room.map(|room| (room / 40).min(1 << 23))
    }

    /// Takes in the runs that have been pushed, and counts the new states.
    pub fn merge(&mut self) -> Result<(), Error> {
        let job = self.job;
        for (layer, runs) in std::mem::take(&mut self.unmerged) {
            if self.is_hashed {
                let visited = self.hashed.entry(layer).or_insert_with(Visited::new);
                job.monitor.found(visited.insert(&runs.in_memory, self.scrambler.words, job)?)?;
            } else {
                let set = self.sorted.entry(layer).or_insert_with(|| DedupSet::new(self.scrambler));
                let lists_new = self.reopened == Some(layer);
                self.unexpanded.extend(set.merge(&runs, lists_new, &self.merge_buffers, job)?);
            }
            runs.in_memory.into_iter().for_each(|run| self.buffers.give(run.words));
        }
        job.monitor.poll()
    }

    /// Puts back the `present` layer, in which an inner move has been met. All its keys are to be expanded again.
    pub fn reopen(&mut self, present: usize, keys: SortedKeys) -> Result<(), Error> {
        let (job, scrambler) = (self.job, self.scrambler);
        let words =
            keys.len() * scrambler.words + self.sorted.values().map(DedupSet::words).sum::<usize>();
        if self.room.is_some_and(|room| words > room / 64) {
            let parts = keys.write(&job.monitor, &job.workers)?;
            (self.reopened, self.unexpanded) = (Some(present), parts.clone());
            self.sorted.insert(present, DedupSet::of_buckets(scrambler, parts));
            return Ok(());
        }
        let mut some = Vec::new();
        for ranks in keys.ranges(1 << 16) {
            keys.read_range(ranks, &mut some)?;
            self.hash(present, &some)?;
        }
        drop(keys);
        for (layer, set) in std::mem::take(&mut self.sorted) {
            for bucket in set.into_buckets() {
                self.hash(layer, &bucket.into_keys(scrambler)?)?;
            }
        }
        self.is_hashed = true;
        for (layer, runs) in std::mem::take(&mut self.unmerged) {
            for bucket in 0..runs.buckets() {
                some.clear();
                runs.visit(bucket, scrambler, &mut |keys| some.extend(keys))?;
                job.monitor.found(self.hash(layer, &some)?)?;
            }
        }
        Ok(())
    }

    /// Gives the number of the keys that are new.
    fn hash(&mut self, layer: usize, keys: &[u64]) -> Result<u64, Error> {
        let (words, visited) =
            (self.scrambler.words, self.hashed.entry(layer).or_insert_with(Visited::new));
        visited.insert(&[Run::new(keys, words, BUCKET_BITS, Vec::new())], words, self.job)
    }

    /// Moves all keys from hash tables to disk.
    fn sort_all(&mut self, present: Option<usize>) -> Result<(), Error> {
        (self.is_hashed, self.reopened) = (false, present);
        for (layer, visited) in std::mem::take(&mut self.hashed) {
            let (buckets, unexpanded) = visited.write(self.scrambler, self.job)?;
            self.sorted.insert(layer, DedupSet::of_buckets(self.scrambler, buckets));
            if present == Some(layer) {
                self.unexpanded = unexpanded;
            }
        }
        memory::trim();
        Ok(())
    }

    /// Removes a layer.
    pub fn take(&mut self, layer: usize) -> Result<SortedKeys, Error> {
        self.reopened = None;
        // Each buffer has grown to the most that any task has needed.
        if self.room.is_some_and(|room| self.job.monitor.spare_memory() < room as u64 / 2) {
            (self.buffers, self.merge_buffers) = Default::default();
            memory::trim();
        }
        if let Some(visited) = self.hashed.remove(&layer) {
            self.buffers = BufferPool::default();
            return visited.into_set(self.scrambler, self.job).map(SortedKeys::Set);
        }
        let set = self.sorted.remove(&layer).unwrap_or_else(|| DedupSet::new(self.scrambler));
        set.into_keys(self.job)
    }
}
