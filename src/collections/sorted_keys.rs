//! The sorted keys of a layer, in either of two forms.

use std::ops::Range;

use super::{Differences, KeySet, Scrambler};
use crate::error::Error;
use crate::runtime::{Monitor, Workers, chunks};

pub enum SortedKeys {
    /// Quick to search.
    Set(KeySet),
    /// About a byte for each key where keys are dense, but slow to search.
    Packed(PackedKeys),
}

/// Keys of one word, in a power of two of buckets by their leading bits.
pub struct PackedKeys {
    scrambler: Scrambler,
    buckets: Vec<Differences>,
    /// The rank of each bucket's first key, and then the number of keys.
    starts: Vec<usize>,
}

impl PackedKeys {
    pub fn new(scrambler: Scrambler, buckets: Vec<Differences>) -> Self {
        let mut starts = vec![0];
        buckets.iter().for_each(|bucket| starts.push(starts[starts.len() - 1] + bucket.len()));
        Self { scrambler, buckets, starts }
    }

    fn find(&self, key: u64) -> Option<usize> {
        let bucket = key.unbounded_shr(64 - self.buckets.len().ilog2()) as usize;
        Some(self.starts[bucket] + self.buckets[bucket].find(key >> self.scrambler.spare)?)
    }

    fn read_range(&self, ranks: Range<usize>, keys: &mut Vec<u64>) {
        keys.clear();
        let first = self.starts.partition_point(|&start| start <= ranks.start) - 1;
        let buckets = self.buckets.iter().zip(&self.starts).skip(first);
        for (bucket, &start) in buckets.take_while(|(_, start)| **start < ranks.end) {
            let places = ranks.start.saturating_sub(start)..bucket.len().min(ranks.end - start);
            bucket.read(places, self.scrambler.spare, keys);
        }
    }
}

impl SortedKeys {
    pub fn len(&self) -> usize {
        match self {
            Self::Set(set) => set.len(),
            Self::Packed(packed) => packed.starts[packed.buckets.len()],
        }
    }

    pub fn bytes(&self) -> usize {
        match self {
            Self::Set(set) => set.bytes(),
            Self::Packed(packed) => packed.buckets.iter().map(Differences::bytes).sum(),
        }
    }

    pub fn as_set(&self) -> Option<&KeySet> {
        if let Self::Set(set) = self { Some(set) } else { None }
    }

    pub fn into_set(self, monitor: &Monitor, workers: &Workers) -> Result<KeySet, Error> {
        match self {
            Self::Set(set) => Ok(set),
            Self::Packed(PackedKeys { scrambler, buckets, .. }) => {
                let read = |bucket: Differences| bucket.to_keys(scrambler.spare);
                let buckets = buckets.into_iter().map(|bucket| (bucket.len(), bucket)).collect();
                KeySet::of_chunks(scrambler, buckets, &read, monitor, workers)
            }
        }
    }

    /// The key's rank.
    pub fn find(&self, key: &[u64]) -> Option<usize> {
        match self {
            Self::Set(set) => set.find(key),
            Self::Packed(packed) => packed.find(key[0]),
        }
    }

    /// Ranges of about `keys` ranks each, none of them empty. Keys that share a head share a range.
    pub fn parts(&self, keys: usize) -> Vec<Range<usize>> {
        match self {
            Self::Set(set) if set.scrambler.words > 1 => {
                let ranks = set.parts(keys).map(|buckets| set.ranks(buckets));
                ranks.filter(|ranks| !ranks.is_empty()).collect()
            }
            _ => chunks(0..self.len(), keys).collect(),
        }
    }

    /// The ranks for each value of some leading bits, of which there are at most 11.
    pub fn by_prefix(&self) -> Vec<Range<usize>> {
        match self {
            Self::Set(set) => {
                let bits = (self.len() >> 12).max(1).ilog2().min(11);
                (0..1 << bits).map(|prefix| set.ranks(set.buckets_of(prefix, bits))).collect()
            }
            Self::Packed(packed) => packed.starts.windows(2).map(|ends| ends[0]..ends[1]).collect(),
        }
    }

    /// Replaces `keys` with those of a range of ranks.
    pub fn read_range(&self, ranks: Range<usize>, keys: &mut Vec<u64>) {
        match self {
            _ if ranks.is_empty() => keys.clear(),
            Self::Set(set) => set.read_range(ranks, keys),
            Self::Packed(packed) => packed.read_range(ranks, keys),
        }
    }

    /// Replaces `keys` with those of these ranks, which rise.
    pub fn read_ranks(&self, ranks: impl Iterator<Item = usize>, keys: &mut Vec<u64>) {
        match self {
            Self::Set(set) => set.read_ranks(ranks, keys),
            Self::Packed(packed) => {
                let mut one = Vec::new();
                keys.clear();
                for rank in ranks {
                    packed.read_range(rank..rank + 1, &mut one);
                    keys.extend(&one);
                }
            }
        }
    }
}
