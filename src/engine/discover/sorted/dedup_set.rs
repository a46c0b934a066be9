//! Sorting keys and dropping repeats, on all threads.
//!
//! Keys are evenly spread, so their leading bits split them into buckets of equal size, each small
//! enough to sort within the cache. That is several times as quick as a hash table, but a key is known to be
//! new only after a merge with all others. So it serves while no move stays within its layer.
//!
//! Where keys are dense, a bitmap sorts them, and they are kept as differences.

use std::sync::Mutex;

use super::bitmap_sort::{self, BitmapSort};
use super::run::{Run, bucket_of};
use crate::collections::{Differences, KeySet, LOW_BITS, PackedKeys, Scrambler, SortedKeys};
use crate::engine::AnyJob;
use crate::error::{Error, Stop};
use crate::runtime::lock;

/// Keys are dense if a merge has one for this many possible keys.
const DENSE: usize = 2048;

/// How many leading bits should split the children of this many states.
pub fn bucket_bits(parents: usize, scrambler: Scrambler) -> u32 {
    (parents >> 12).max(1).ilog2().min(11).min(64 - scrambler.spare)
}

/// The distinct keys that have been found for a layer, sorted.
pub struct DedupSet {
    scrambler: Scrambler,
    /// A power of two of them.
    buckets: Vec<Bucket>,
}

enum Bucket {
    Plain(Vec<u64>),
    Packed(Differences),
}

impl Bucket {
    fn words(&self) -> usize {
        match self {
            Self::Plain(keys) => keys.len(),
            Self::Packed(keys) => keys.len(),
        }
    }

    /// Leaves it empty.
    fn take(&mut self, spare: u32) -> Vec<u64> {
        match std::mem::replace(self, Self::Plain(Vec::new())) {
            Self::Plain(keys) => keys,
            Self::Packed(packed) => packed.to_keys(spare),
        }
    }
}

/// Memory that merges use again, whatever their layer.
#[derive(Default)]
pub struct Buffers {
    keys: Vec<u64>,
    scratch: Vec<u64>,
    digits: Vec<u8>,
    bitmap: BitmapSort,
}

impl DedupSet {
    pub fn new(scrambler: Scrambler) -> Self {
        Self { scrambler, buckets: vec![Bucket::Plain(Vec::new())] }
    }

    pub fn into_buckets(self) -> impl Iterator<Item = Vec<u64>> {
        self.buckets.into_iter().map(move |mut bucket| bucket.take(self.scrambler.spare))
    }

    pub fn into_keys(self, job: &AnyJob) -> Result<SortedKeys, Error> {
        let (scrambler, monitor, workers) = (self.scrambler, &*job.monitor, &*job.workers);
        if self.buckets.iter().all(|bucket| matches!(bucket, Bucket::Plain(_))) {
            let buckets = self.into_buckets().collect();
            return KeySet::new(scrambler, buckets, monitor, workers).map(SortedKeys::Set);
        }
        if self.buckets.iter().map(Bucket::words).sum::<usize>() >= u32::MAX as usize {
            return Err(monitor.stopped(Stop::States(u32::MAX.into())));
        }
        let buckets = workers.map(self.buckets, &|bucket| match bucket {
            Bucket::Plain(keys) => Ok(Differences::new(&keys, scrambler.spare, &mut Vec::new())),
            Bucket::Packed(keys) => Ok(keys),
        })?;
        Ok(SortedKeys::Packed(PackedKeys::new(scrambler, buckets)))
    }

    /// Adds runs, all of which have the same number of buckets, and counts the new states.
    pub fn merge(
        &mut self,
        runs: &[Run],
        idle: &Mutex<Vec<Buffers>>,
        job: &AnyJob,
    ) -> Result<(), Error> {
        let (scrambler @ Scrambler { words, spare, .. }, count) =
            (self.scrambler, runs.first().map_or(1, Run::buckets));
        while self.buckets.len() < count {
            self.halve();
        }
        let (bits, splits) = (self.buckets.len().ilog2(), self.buckets.len() / count);
        let unshared = 64 - spare - count.ilog2();
        let all =
            runs.iter().map(|run| run.words.len()).chain(self.buckets.iter().map(Bucket::words));
        let is_dense = words == 1
            && (15..=bitmap_sort::MAX_BITS).contains(&unshared)
            && all.sum::<usize>() * DENSE >= count << unshared;
        let groups = self.buckets.chunks_mut(splits * GROUP).enumerate();
        job.workers.map(groups, &|(group, buckets)| {
            let mut buffers = lock(idle).pop().unwrap_or_default();
            let Buffers { keys, scratch, digits, bitmap } = &mut buffers;
            for (number, buckets) in (group * GROUP..).zip(buckets.chunks_mut(splits)) {
                let before: usize = buckets.iter().map(Bucket::words).sum();
                if is_dense {
                    bitmap.resize(unshared);
                    runs.iter().for_each(|run| bitmap.insert(run.bucket(number), spare));
                    buckets.iter_mut().for_each(|old| bitmap.insert(&old.take(spare), spare));
                    bitmap.drain((number as u64).unbounded_shl(unshared + spare), spare, keys);
                } else {
                    keys.clear();
                    runs.iter().for_each(|run| keys.extend(run.bucket(number)));
                    sort(keys, scrambler, count.ilog2(), scratch);
                }
                let mut rest = &keys[..];
                for (place, bucket) in (number * splits..).zip(&mut *buckets) {
                    let new;
                    (new, rest) = split_after(rest, words, place, bits);
                    *bucket = match is_dense {
                        true => Bucket::Packed(Differences::new(new, spare, digits)),
                        false => Bucket::Plain(union(&bucket.take(spare), new, scrambler, scratch)),
                    };
                }
                let after: usize = buckets.iter().map(Bucket::words).sum();
                job.monitor.found(((after - before) / words) as u64)?;
            }
            lock(idle).push(buffers);
            Ok(())
        })?;
        Ok(())
    }

    fn halve(&mut self) {
        let (bits, Scrambler { words, spare, .. }) =
            (self.buckets.len().ilog2() + 1, self.scrambler);
        let halves = |(number, bucket): (usize, &mut Bucket)| {
            <[_; 2]>::from(split_after(&bucket.take(spare), words, 2 * number, bits))
                .map(|half| Bucket::Plain(half.to_vec()))
        };
        self.buckets = self.buckets.iter_mut().enumerate().flat_map(halves).collect();
    }
}

/// The buckets that a thread takes at a time.
const GROUP: usize = 8;

/// Splits sorted keys into those up to the end of `bucket`, and the others.
fn split_after(keys: &[u64], words: usize, bucket: usize, bits: u32) -> (&[u64], &[u64]) {
    let later = keys.chunks_exact(words).rev().take_while(|key| bucket_of(key[0], bits) > bucket);
    keys.split_at(keys.len() - later.count() * words)
}

/// Sorts keys that share their first `shared_bits`, and drops repeats.
fn sort(
    keys: &mut Vec<u64>,
    Scrambler { words, spare, .. }: Scrambler,
    shared_bits: u32,
    scratch: &mut Vec<u64>,
) {
    if words > 1 {
        let mut whole: Vec<_> = keys.chunks_exact(words).collect();
        whole.sort_unstable();
        whole.dedup();
        *keys = whole.concat();
        return;
    }
    if keys.len() < 1024 {
        keys.sort_unstable();
    } else {
        radix_sort(keys, spare, shared_bits, scratch);
    }
    // `dedup` would branch on each key, and guess wrong half of the time.
    let (mut len, mut last) = (0, keys.first().map_or(0, |first| !first));
    for at in 0..keys.len() {
        let key = keys[at];
        keys[len] = key;
        (len, last) = (len + usize::from(key != last), key);
    }
    keys.truncate(len);
}

/// Radix passes sort by the unscrambled low bits and by enough leading ones that few keys are left out of
/// order. An insertion sort finishes.
fn radix_sort(keys: &mut Vec<u64>, spare: u32, shared_bits: u32, scratch: &mut Vec<u64>) {
    let leading = [2, 1].map(|digits| 64 - shared_bits - digits * LOW_BITS);
    let shifts = (leading[0] > spare).then_some(spare).into_iter().chain(leading);
    scratch.resize(keys.len(), 0);
    for shift in shifts {
        let digit = |key: u64| (key >> shift) as usize % (1 << LOW_BITS);
        let mut next = [0; 1 << LOW_BITS];
        keys.iter().for_each(|&key| next[digit(key)] += 1);
        next.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        for &key in &*keys {
            scratch[next[digit(key)]] = key;
            next[digit(key)] += 1;
        }
        std::mem::swap(keys, scratch);
    }
    for sorted in 1..keys.len() {
        let mut at = sorted;
        while at > 0 && keys[at - 1] > keys[at] {
            keys.swap(at - 1, at);
            at -= 1;
        }
    }
}

/// The keys of both, with no room to spare.
fn union(old: &[u64], new: &[u64], scrambler: Scrambler, scratch: &mut Vec<u64>) -> Vec<u64> {
    if old.is_empty() || scrambler.words > 1 {
        let mut both = [old, new].concat();
        if !old.is_empty() {
            sort(&mut both, scrambler, 0, scratch);
        }
        return both;
    }
    scratch.resize(old.len() + new.len(), 0);
    let (mut from_old, mut from_new, mut len) = (0, 0, 0);
    while let (Some(&a), Some(&b)) = (old.get(from_old), new.get(from_new)) {
        scratch[len] = a.min(b);
        (from_old, from_new, len) =
            (from_old + usize::from(a <= b), from_new + usize::from(b <= a), len + 1);
    }
    [&scratch[..len], &old[from_old..], &new[from_new..]].concat()
}
