//! A sorted set of keys, with quotienting: the bits that select a key's bucket are not stored.

use std::cmp::Ordering;
use std::hint::select_unpredictable;
use std::ops::Range;

use super::packed::each_width;
use super::{Packed, Scrambler};
use crate::error::{Error, Stop};
use crate::runtime::cpu::{prefetch, tuned};
use crate::runtime::{Monitor, Workers};

/// Sorted keys, each found by its rank in about two reads of memory.
///
/// ```text
///   head:  [ bucket | rest | spare ]
/// ```
///
/// The leading bits of a head choose a bucket, of four to eight keys on average. Only the rest is stored, since
/// the bucket gives those bits back: 30-bit keys take about three bytes each, the directory included.
pub struct KeySet {
    scrambler: Scrambler,
    bucket_bits: u32,
    /// The rank of each bucket's first key, and then the number of keys.
    starts: Vec<u32>,
    /// Followed by a cell of padding.
    rests: Packed,
    tails: Vec<u64>,
}

impl KeySet {
    /// `chunks` hold sorted, distinct keys, partitioned by their leading bits.
    pub fn new(
        scrambler: Scrambler,
        chunks: Vec<Vec<u64>>,
        monitor: &Monitor,
        workers: &Workers,
    ) -> Result<Self, Error> {
        let (words, head_bits) = (scrambler.words, 64 - scrambler.spare);
        let len = chunks.iter().map(Vec::len).sum::<usize>() / words;
        if u32::try_from(len + 1).is_err() {
            return Err(monitor.stopped(Stop::States(u32::MAX.into())));
        }
        let bucket_bits = (len / 4).max(chunks.len()).max(2).ilog2().min(head_bits);
        let rest_mask = (1 << (head_bits - bucket_bits)) - 1;
        let mut set = Self {
            scrambler,
            bucket_bits,
            starts: monitor.zeros((1 << bucket_bits) + 1)?,
            rests: Packed::with_room(len + 1, rest_mask, monitor)?,
            tails: monitor.zeros(len * (words - 1))?,
        };
        if words > 1 {
            let tails =
                chunks.iter().flat_map(|chunk| chunk.chunks_exact(words)).flat_map(|key| &key[1..]);
            set.tails.iter_mut().zip(tails).for_each(|(slot, &word)| *slot = word);
        }
        let buckets = (1 << bucket_bits) / chunks.len();
        let ends = set.starts[1..].chunks_mut(buckets);
        #[allow(clippy::unnecessary_cast, reason = "the widest cells are `u64`")]
        {
            each_width!(&mut set.rests, Packed::Same { .. } => {}, rests => {
                let (mut rests, mut rank) = (&mut rests[..], 0);
                let parts = chunks.into_iter().zip(ends).map(|(chunk, ends)| {
                    let (first, count) = (rank, chunk.len() / words);
                    rank += count as u32;
                    (chunk, ends, first, rests.split_off_mut(..count).unwrap_or_default())
                });
                workers.map(parts, &|(chunk, ends, first, rests)| {
                    for ((key, rest), end) in chunk.chunks_exact(words).zip(rests).zip(first + 1..) {
                        *rest = (key[0] >> scrambler.spare & rest_mask) as _;
                        ends[(key[0] >> (64 - bucket_bits)) as usize & (buckets - 1)] = end;
                    }
                    // An empty bucket ends where the one before it does.
                    let mut last = first;
                    ends.iter_mut().for_each(|end| (*end, last) = (last.max(*end), last.max(*end)));
                    monitor.poll()
                })?;
            });
        }
        Ok(set)
    }

    /// All that the set holds but its scrambler.
    pub fn arrays(&self) -> (&Vec<u32>, &Packed, &Vec<u64>) {
        (&self.starts, &self.rests, &self.tails)
    }

    /// The inverse of [`arrays`](Self::arrays).
    pub fn from_arrays(
        scrambler: Scrambler,
        starts: Vec<u32>,
        rests: Packed,
        tails: Vec<u64>,
    ) -> Self {
        Self { scrambler, bucket_bits: starts.len().max(1).ilog2(), starts, rests, tails }
    }

    pub fn len(&self) -> usize {
        self.rests.len() - 1
    }

    /// Runs of buckets, each with about `keys` keys.
    pub fn parts(&self, keys: usize) -> impl Iterator<Item = Range<usize>> + use<> {
        let buckets = self.starts.len() - 1;
        crate::runtime::chunks(0..buckets, (keys * buckets / self.len().max(1)).max(1))
    }

    /// The buckets that hold the keys whose first `bits` bits are `prefix`.
    pub fn buckets_of(&self, prefix: u64, bits: u32) -> Range<usize> {
        let first = (prefix << self.bucket_bits >> bits) as usize;
        first..first + (1 << self.bucket_bits.saturating_sub(bits))
    }

    /// The ranks of the keys in these buckets.
    pub fn ranks(&self, buckets: Range<usize>) -> Range<usize> {
        self.starts[buckets.start] as usize..self.starts[buckets.end] as usize
    }

    pub fn bytes(&self) -> usize {
        4 * self.starts.len() + self.rests.bytes() + 8 * self.tails.len()
    }

    /// Replaces `keys` with those of the buckets.
    pub fn read(&self, buckets: Range<usize>, keys: &mut Vec<u64>) {
        let ranks = self.ranks(buckets.clone());
        // Counting where buckets begin, rather than looping over each, avoids a mispredicted branch.
        keys.clear();
        keys.resize(ranks.len() + 1, 0);
        self.starts[buckets.start + 1..buckets.end]
            .iter()
            .for_each(|&start| keys[start as usize - ranks.start] += 1);
        keys.pop();
        let mut bucket = buckets.start as u64;
        for (key, rank) in keys.iter_mut().zip(ranks.clone()) {
            bucket += *key;
            *key = bucket << (64 - self.bucket_bits) | self.rests.get(rank) << self.scrambler.spare;
        }
        if self.scrambler.words > 1 {
            let whole = keys
                .iter()
                .zip(ranks)
                .flat_map(|(head, rank)| [head].into_iter().chain(self.tail(rank)));
            *keys = whole.copied().collect();
        }
    }

    fn tail(&self, rank: usize) -> &[u64] {
        let words = self.scrambler.words - 1;
        &self.tails[rank * words..][..words]
    }

    #[inline(always)]
    fn bucket(&self, head: u64) -> usize {
        (head >> (64 - self.bucket_bits)) as usize
    }

    #[inline(always)]
    fn rest(&self, head: u64) -> u64 {
        head << self.bucket_bits >> self.bucket_bits >> self.scrambler.spare
    }

    /// The key's rank.
    pub fn find(&self, key: &[u64]) -> Option<usize> {
        let (bucket, rest) = (self.bucket(key[0]), self.rest(key[0]));
        let (mut low, mut high) = (self.starts[bucket] as usize, self.starts[bucket + 1] as usize);
        while low < high {
            let middle = low.midpoint(high);
            match (self.rests.get(middle), self.tail(middle)).cmp(&(rest, &key[1..])) {
                Ordering::Less => low = middle + 1,
                Ordering::Equal => return Some(middle),
                Ordering::Greater => high = middle,
            }
        }
        None
    }

    /// Finds many keys at once, so that their cache misses overlap. Each of the `records`, of
    /// `len` words, begins with a key. The rank of one that is absent is `u32::MAX`.
    pub fn find_all(&self, records: &[u64], len: usize, ranks: &mut [u32; BATCH]) {
        each_width!(&self.rests, Packed::Same { .. } => {}, rests => find_all(self, rests, records, len, ranks));
    }
}

/// The most keys that [`KeySet::find_all`] takes.
pub const BATCH: usize = 256;

trait Rest: Copy + Ord + Default + TryFrom<u64> {}
impl<T: Copy + Ord + Default + TryFrom<u64>> Rest for T {}

tuned! {
    fn find_all<T: Rest>(set: &KeySet, rests: &[T], records: &[u64], len: usize, ranks: &mut [u32; BATCH]) {
        let (starts, keys) = (&set.starts[..], || records.chunks_exact(len));
        for key in keys() {
            prefetch(starts, set.bucket(key[0]));
        }
        // A binary search without branches, in which all the keys take each step together.
        let (mut searches, mut longest) = ([(0, T::default()); BATCH], 1);
        for ((key, rank), (end, rest)) in keys().zip(&mut *ranks).zip(&mut searches) {
            let bucket = set.bucket(key[0]);
            (*rank, *end, *rest) = (starts[bucket], starts[bucket + 1], T::try_from(set.rest(key[0])).unwrap_or_default());
            longest = longest.max(*end - *rank);
            prefetch(rests, rank.midpoint(*end) as usize);
        }
        let searches = &searches[..records.len() / len];
        for step in (0..longest.next_power_of_two().ilog2()).rev().map(|power| 1 << power) {
            for (rank, &(end, rest)) in ranks.iter_mut().zip(searches) {
                let next = rank.saturating_add(step).min(end);
                *rank = select_unpredictable((next < end) & (rests[next as usize] <= rest), next, *rank);
            }
        }
        for ((key, rank), &(end, rest)) in keys().zip(ranks).zip(searches) {
            if *rank >= end || rests[*rank as usize] != rest || set.scrambler.words > 1 {
                *rank = set.find(&key[..set.scrambler.words]).map_or(u32::MAX, |rank| rank as u32);
            }
        }
    }
}
