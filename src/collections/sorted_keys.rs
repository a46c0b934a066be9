//! The sorted keys of a layer, in either of two forms.

use std::ops::{Range, RangeInclusive};

use super::{KeyPart, KeySet, Prefixes, Scrambler, bucket_of};
use crate::error::Error;
use crate::runtime::{Monitor, Workers, chunks};

pub enum SortedKeys {
    /// Quick to search.
    Set(KeySet),
    /// On disk, or about a byte for each key where keys are dense, but slow to search.
    Parts(KeyParts),
}

/// A part for each of some consecutive prefixes.
#[derive(Clone)]
pub struct KeyParts {
    scrambler: Scrambler,
    prefixes: Prefixes,
    parts: Vec<KeyPart>,
    /// The rank of each part's first key, and then the number of keys.
    starts: Vec<usize>,
}

impl KeyParts {
    /// Of a power of two of parts.
    pub fn new(scrambler: Scrambler, parts: Vec<KeyPart>) -> Self {
        Self::from(scrambler, Prefixes::all(parts.len()), parts)
    }

    fn from(scrambler: Scrambler, prefixes: Prefixes, parts: Vec<KeyPart>) -> Self {
        let mut starts = vec![0];
        for part in &parts {
            starts.push(starts[starts.len() - 1] + part.words() / scrambler.words);
        }
        Self { scrambler, prefixes, parts, starts }
    }

    /// The parts that can hold these heads. Their ranks count from 0.
    pub fn window(&self, heads: RangeInclusive<u64>) -> Self {
        let bits = self.prefixes.bits;
        let [first, last] = [heads.start(), heads.end()].map(|&head| bucket_of(head, bits));
        Self::from(self.scrambler, Prefixes { bits, first }, self.parts[first..=last].to_vec())
    }

    /// The part that can hold this head, and the rank of its first key.
    pub fn part_of(&self, head: u64) -> (&KeyPart, usize) {
        let place = bucket_of(head, self.prefixes.bits) - self.prefixes.first;
        (&self.parts[place], self.starts[place])
    }

    fn read_range(&self, ranks: Range<usize>, keys: &mut Vec<u64>) -> Result<(), Error> {
        let first = self.starts.partition_point(|&start| start <= ranks.start) - 1;
        let parts = self.parts[first..].iter().zip(&self.starts[first..]);
        for (part, &start) in parts.take_while(|(_, start)| **start < ranks.end) {
            let word =
                |rank: usize| part.words().min(rank.saturating_sub(start) * self.scrambler.words);
            part.read(word(ranks.start)..word(ranks.end), self.scrambler, keys)?;
        }
        Ok(())
    }
}

/// How many leading bits should divide this many keys into parts on disk, where `present` bits do so now. Parts that
/// are only twice too long are not worth writing again.
pub fn part_bits(keys: usize, present: u32, scrambler: Scrambler, monitor: &Monitor) -> u32 {
    let best = (keys / monitor.part_len()).max(1).ilog2().min(64 - scrambler.spare);
    if best > present + 1 { best } else { present }
}

/// Divides sorted keys that share their first `shared` bits by their first `bits`, which are no fewer.
pub fn split_sorted(mut keys: &[u64], words: usize, shared: u32, bits: u32) -> Vec<&[u64]> {
    let place = |key: &[u64]| bucket_of(key[0] << shared, bits - shared);
    let take = |part: usize| {
        let len = keys.chunks_exact(words).take_while(|key| place(key) == part).count();
        keys.split_off(..len * words).unwrap_or_default()
    };
    (0..1 << (bits - shared)).map(take).collect()
}

impl SortedKeys {
    pub fn len(&self) -> usize {
        match self {
            Self::Set(set) => set.len(),
            Self::Parts(keys) => keys.starts[keys.parts.len()],
        }
    }

    /// In memory.
    pub fn bytes(&self) -> usize {
        match self {
            Self::Set(set) => set.bytes(),
            Self::Parts(keys) => keys.parts.iter().map(KeyPart::bytes).sum(),
        }
    }

    pub fn scrambler(&self) -> Scrambler {
        match self {
            Self::Set(set) => set.scrambler,
            Self::Parts(keys) => keys.scrambler,
        }
    }

    pub fn into_set(self, monitor: &Monitor, workers: &Workers) -> Result<KeySet, Error> {
        match self {
            Self::Set(set) => Ok(set),
            Self::Parts(KeyParts { scrambler, prefixes, parts, .. }) => {
                KeySet::new(scrambler, prefixes, parts, monitor, workers)
            }
        }
    }

    /// All keys of a layer, in short parts on disk.
    pub fn write(&self, monitor: &Monitor, workers: &Workers) -> Result<Vec<KeyPart>, Error> {
        let (scrambler, (Prefixes { bits: shared, .. }, ranks)) =
            (self.scrambler(), self.by_prefix());
        let bits = part_bits(self.len(), shared, scrambler, monitor);
        let parts = workers.map(ranks.into_iter().enumerate(), &|(place, ranks)| {
            if let Self::Parts(KeyParts { parts, .. }) = self
                && let (KeyPart::OnDisk(..), true) = (&parts[place], bits == shared)
            {
                return Ok(vec![parts[place].clone()]);
            }
            let mut keys = Vec::new();
            self.read_range(ranks, &mut keys)?;
            monitor.poll()?;
            let parts = split_sorted(&keys, scrambler.words, shared, bits).into_iter();
            parts.map(|keys| KeyPart::write_sorted(keys, scrambler, monitor)).collect()
        })?;
        Ok(parts.concat())
    }

    /// The key's rank.
    pub fn find(&self, key: &[u64]) -> Result<Option<usize>, Error> {
        match self {
            Self::Set(set) => Ok(set.find(key)),
            Self::Parts(keys) => {
                let (part, first) = keys.part_of(key[0]);
                Ok(part.find(key, keys.scrambler)?.map(|place| first + place))
            }
        }
    }

    /// Ranges of about `keys` ranks each, none of them empty. Keys that share a head share a range.
    pub fn ranges(&self, keys: usize) -> Vec<Range<usize>> {
        let ranks = match self {
            _ if self.scrambler().words == 1 => return chunks(0..self.len(), keys).collect(),
            Self::Set(set) => set.parts(keys).map(|buckets| set.ranks(buckets)).collect(),
            Self::Parts(_) => self.by_prefix().1,
        };
        ranks.into_iter().filter(|ranks| !ranks.is_empty()).collect()
    }

    /// The ranks for each value of some leading bits.
    pub fn by_prefix(&self) -> (Prefixes, Vec<Range<usize>>) {
        match self {
            Self::Set(set) => {
                let bits = (self.len() >> 14).max(1).ilog2().min(11);
                let ranks = (0..1 << bits).map(|prefix| set.ranks(set.buckets_of(prefix, bits)));
                (Prefixes { bits, first: 0 }, ranks.collect())
            }
            Self::Parts(keys) => {
                (keys.prefixes, keys.starts.windows(2).map(|ends| ends[0]..ends[1]).collect())
            }
        }
    }

    /// The rank of the first key that begins with these `bits` bits, or with greater ones.
    pub fn first_rank(&self, prefix: usize, bits: u32) -> Result<usize, Error> {
        let head = (prefix as u64).unbounded_shl(64 - bits);
        let ranks = match self {
            _ if prefix >> bits > 0 => return Ok(self.len()),
            Self::Set(set) => set.ranks(set.bucket(head)..set.bucket(head) + 1),
            Self::Parts(keys) => match keys.part_of(head) {
                (_, first) if head << keys.prefixes.bits == 0 => return Ok(first),
                (part, first) => first..first + part.words() / keys.scrambler.words,
            },
        };
        let mut keys = Vec::new();
        self.read_range(ranks.clone(), &mut keys)?;
        let heads = keys.iter().step_by(self.scrambler().words);
        Ok(ranks.start + heads.take_while(|&&other| other < head).count())
    }

    /// The [first rank](Self::first_rank) for each value of `bits` bits, and then the number of keys. It reads no part twice.
    pub fn first_ranks(&self, bits: u32, workers: &Workers) -> Result<Vec<usize>, Error> {
        let (Prefixes { bits: shared, .. }, parts) = self.by_prefix();
        if bits <= shared || matches!(self, Self::Set(_)) {
            return (0..=1 << bits).map(|prefix| self.first_rank(prefix, bits)).collect();
        }
        let words = self.scrambler().words;
        let firsts = workers.map(parts, &|ranks| {
            let (mut keys, mut next) = (Vec::new(), ranks.start);
            self.read_range(ranks, &mut keys)?;
            let first = |keys: &[u64]| {
                next += keys.len() / words;
                next - keys.len() / words
            };
            Ok(Vec::from_iter(split_sorted(&keys, words, shared, bits).into_iter().map(first)))
        })?;
        Ok(firsts.into_iter().flatten().chain([self.len()]).collect())
    }

    /// Replaces `keys` with those of a range of ranks.
    pub fn read_range(&self, ranks: Range<usize>, keys: &mut Vec<u64>) -> Result<(), Error> {
        keys.clear();
        match self {
            _ if ranks.is_empty() => {}
            Self::Set(set) => set.read_range(ranks, keys),
            Self::Parts(parts) => parts.read_range(ranks, keys)?,
        }
        Ok(())
    }

    /// Replaces `keys` with those of these ranks, which lie close together. For a set they must rise.
    pub fn read_ranks(
        &self,
        ranks: impl Iterator<Item = usize>,
        keys: &mut Vec<u64>,
    ) -> Result<(), Error> {
        if let Self::Set(set) = self {
            set.read_ranks(ranks, keys);
            return Ok(());
        }
        let (ranks, words, mut all) = (Vec::from_iter(ranks), self.scrambler().words, Vec::new());
        let first = ranks.iter().copied().min().unwrap_or(0);
        self.read_range(first..ranks.iter().max().map_or(0, |last| last + 1), &mut all)?;
        keys.clear();
        keys.extend(ranks.iter().flat_map(|rank| &all[(rank - first) * words..][..words]));
        Ok(())
    }
}
