//! A sorted set of keys, with quotienting: the bits that select a key's bucket are not stored.

use std::cmp::Ordering;
use std::hint::select_unpredictable;
use std::ops::Range;

use super::{KeyPart, Prefixes, Scrambler};
use crate::error::{Error, Stop};
use crate::runtime::cpu::{prefetch, tuned};
use crate::runtime::{Monitor, Workers, memory};

/// Sorted keys, each found by its rank in about two reads of memory.
///
/// ```text
///   head:  [ bucket | rest | spare ]
/// ```
///
/// The leading bits of a head choose a bucket, of four to eight keys on average. Only the rest is stored, since
/// the bucket gives those bits back: 30-bit keys take about three bytes each, the directory included.
pub struct KeySet {
    pub scrambler: Scrambler,
    bucket_bits: u32,
    /// Above 0 only in a window of a layer, which serves just to find keys that lie within it.
    first_bucket: usize,
    /// The rank of each bucket's first key, and then the number of keys.
    starts: Vec<u32>,
    rests: Rests,
    tails: Vec<u64>,
}

/// Little-endian numbers of `width` bytes each. Padding follows, so that each can be read as a word.
pub struct Rests {
    pub width: usize,
    pub bytes: Vec<u8>,
}

impl Rests {
    /// The bytes after the last number.
    pub const PADDING: usize = 8;

    #[inline(always)]
    fn get(&self, rank: usize) -> u64 {
        let word = self.bytes[rank * self.width..].first_chunk().copied().unwrap_or_default();
        u64::from_le_bytes(word) & u64::MAX >> (64 - 8 * self.width)
    }
}

impl KeySet {
    /// `parts` hold sorted, distinct keys, and each has one of the `prefixes`.
    pub fn new(
        scrambler: Scrambler,
        prefixes: Prefixes,
        parts: Vec<KeyPart>,
        monitor: &Monitor,
        workers: &Workers,
    ) -> Result<Self, Error> {
        let (words, head_bits) = (scrambler.words, 64 - scrambler.spare);
        let len = parts.iter().map(KeyPart::words).sum::<usize>() / words;
        if u32::try_from(len + 1).is_err() {
            return Err(monitor.stopped(Stop::States(u32::MAX.into())));
        }
        let bucket_bits =
            (prefixes.bits + (len / 4 / parts.len()).max(1).ilog2()).clamp(1, head_bits);
        let buckets = 1 << (bucket_bits - prefixes.bits);
        let rest_mask = (1 << (head_bits - bucket_bits)) - 1;
        let width = (head_bits - bucket_bits).div_ceil(8).max(1) as usize;
        let mut set = Self {
            scrambler,
            bucket_bits,
            first_bucket: prefixes.first * buckets,
            starts: monitor.zeros(parts.len() * buckets + 1)?,
            rests: Rests { width, bytes: monitor.zeros(len * width + Rests::PADDING)? },
            tails: monitor.zeros(len * (words - 1))?,
        };
        let ends = set.starts[1..].chunks_mut(buckets);
        let (mut rests, mut tails, mut rank) = (&mut set.rests.bytes[..], &mut set.tails[..], 0);
        let parts = parts.into_iter().zip(ends).map(|(part, ends)| {
            let (first, count) = (rank, part.words() / words);
            rank += count as u32;
            let rests = rests.split_off_mut(..count * width).unwrap_or_default();
            (
                part,
                ends,
                first,
                rests,
                tails.split_off_mut(..count * (words - 1)).unwrap_or_default(),
            )
        });
        workers.map(parts.enumerate(), &|(number, (part, ends, first, rests, tails))| {
            let frees_memory = !matches!(part, KeyPart::OnDisk(..));
            let chunk = part.into_keys(scrambler)?;
            let own_tails = chunk.chunks_exact(words).flat_map(|key| &key[1..]);
            tails.iter_mut().zip(own_tails).for_each(|(slot, &word)| *slot = word);
            for (at, key) in chunk.chunks_exact(words).enumerate() {
                let rest = (key[0] >> scrambler.spare & rest_mask).to_le_bytes();
                match rests[at * width..].first_chunk_mut() {
                    Some(word) => *word = rest,
                    None => rests[at * width..][..width].copy_from_slice(&rest[..width]),
                }
                ends[(key[0] >> (64 - bucket_bits)) as usize & (buckets - 1)] =
                    first + at as u32 + 1;
            }
            // An empty bucket ends where the one before it does.
            let mut last = first;
            ends.iter_mut().for_each(|end| (*end, last) = (last.max(*end), last.max(*end)));
            drop(chunk);
            if frees_memory && len >= LARGE && number % 8 == 7 {
                memory::trim();
            }
            monitor.poll()
        })?;
        Ok(set)
    }

    /// About how many bytes a key takes in a set of this many.
    pub fn bytes_per_key(len: usize, Scrambler { words, spare, .. }: Scrambler) -> usize {
        let rest_bits = (64 - spare).saturating_sub((len / 8).max(1).ilog2());
        1 + rest_bits.div_ceil(8).max(1) as usize + 8 * (words - 1)
    }

    pub fn from_arrays(
        scrambler: Scrambler,
        starts: Vec<u32>,
        rests: Rests,
        tails: Vec<u64>,
    ) -> Self {
        let bucket_bits = starts.len().max(1).ilog2();
        Self { scrambler, bucket_bits, first_bucket: 0, starts, rests, tails }
    }

    pub fn len(&self) -> usize {
        self.starts[self.starts.len() - 1] as usize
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
        4 * self.starts.len() + self.rests.bytes.len() + 8 * self.tails.len()
    }

    /// Replaces `keys` with those of the buckets.
    fn read(&self, buckets: Range<usize>, keys: &mut Vec<u64>) {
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

    /// Replaces `keys` with those of a range of ranks.
    pub fn read_range(&self, ranks: Range<usize>, keys: &mut Vec<u64>) {
        let after = |rank: usize| self.starts.partition_point(|&start| (start as usize) < rank);
        let first = after(ranks.start + 1) - 1;
        self.read(first..after(ranks.end), keys);
        keys.drain(..(ranks.start - self.starts[first] as usize) * self.scrambler.words);
        keys.truncate(ranks.len() * self.scrambler.words);
    }

    /// Replaces `keys` with those of these ranks, which rise.
    pub fn read_ranks(&self, ranks: impl Iterator<Item = usize>, keys: &mut Vec<u64>) {
        let mut ranks = ranks.peekable();
        let first = ranks.peek().copied().unwrap_or(0);
        let mut bucket = self.starts[1..].partition_point(|&end| end as usize <= first);
        keys.clear();
        for rank in ranks {
            while self.starts[bucket + 1] as usize <= rank {
                bucket += 1;
            }
            self.push_key(rank, bucket..bucket + 1, keys);
        }
    }

    /// Appends the key of a rank that lies in one of these buckets.
    #[inline(always)]
    pub fn push_key(&self, rank: usize, buckets: Range<usize>, keys: &mut Vec<u64>) {
        let passed = self.starts[buckets.start + 1..buckets.end]
            .partition_point(|&start| start as usize <= rank);
        let rest = self.rests.get(rank) << self.scrambler.spare;
        keys.push(((buckets.start + passed) as u64) << (64 - self.bucket_bits) | rest);
        if self.scrambler.words > 1 {
            keys.extend(self.tail(rank));
        }
    }

    fn tail(&self, rank: usize) -> &[u64] {
        let words = self.scrambler.words - 1;
        &self.tails[rank * words..][..words]
    }

    #[inline(always)]
    pub fn bucket(&self, head: u64) -> usize {
        (head >> (64 - self.bucket_bits)) as usize - self.first_bucket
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
        find_all(self, records, len, ranks);
    }
}

/// The most keys that [`KeySet::find_all`] takes.
pub const BATCH: usize = 256;

/// From this many keys on, the memory of the chunks is worth handing back while the set is built.
const LARGE: usize = 1 << 21;

tuned! {
    fn find_all(set: &KeySet, records: &[u64], len: usize, ranks: &mut [u32; BATCH]) {
        let bytes = &set.rests.bytes;
        // The commonest width is read as an integer, which is quicker.
        match (set.rests.width, bytes.as_chunks().0) {
            (2, pairs) => search(set, records, len, ranks, |rank| u16::from_le_bytes(pairs[rank]).into()),
            _ => search(set, records, len, ranks, |rank| set.rests.get(rank)),
        }
    }
}

#[inline(always)]
fn search(
    set: &KeySet,
    records: &[u64],
    len: usize,
    ranks: &mut [u32; BATCH],
    rest_at: impl Fn(usize) -> u64,
) {
    let (starts, rests, keys) = (&set.starts[..], &set.rests, || records.chunks_exact(len));
    for key in keys() {
        prefetch(starts, set.bucket(key[0]));
    }
    // A binary search without branches, in which all the keys take each step together.
    let (mut searches, mut longest) = ([(0, 0); BATCH], 1);
    for ((key, rank), (end, rest)) in keys().zip(&mut *ranks).zip(&mut searches) {
        let bucket = set.bucket(key[0]);
        (*rank, *end, *rest) = (starts[bucket], starts[bucket + 1], set.rest(key[0]));
        longest = longest.max(*end - *rank);
        prefetch(&rests.bytes, rank.midpoint(*end) as usize * rests.width);
    }
    let searches = &searches[..records.len() / len];
    for step in (0..longest.next_power_of_two().ilog2()).rev().map(|power| 1 << power) {
        for (rank, &(end, rest)) in ranks.iter_mut().zip(searches) {
            let next = rank.saturating_add(step).min(end);
            *rank =
                select_unpredictable((next < end) & (rest_at(next as usize) <= rest), next, *rank);
        }
    }
    for ((key, rank), &(end, rest)) in keys().zip(ranks).zip(searches) {
        if *rank >= end || rest_at(*rank as usize) != rest || set.scrambler.words > 1 {
            *rank = set.find(&key[..set.scrambler.words]).map_or(u32::MAX, |rank| rank as u32);
        }
    }
}
