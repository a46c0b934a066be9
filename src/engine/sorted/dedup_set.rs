//! Sorting keys and dropping repeats, on all threads.
//!
//! Keys are evenly spread, so their leading bits split them into buckets of equal size, each small
//! enough to sort within the cache. That is several times as quick as a hash table, but a key is known to be
//! new only after a merge with all others. So it serves while no move stays within its layer.

use super::run::{Run, bucket_of};
use crate::collections::{LOW_BITS, Scrambler};
use crate::error::Error;
use crate::runtime::{Monitor, Workers};

/// How many leading bits should split the children of this many states.
pub fn bucket_bits(parents: usize, scrambler: Scrambler) -> u32 {
    (parents >> 12).max(1).ilog2().min(11).min(64 - scrambler.spare)
}

/// The distinct keys that have been found for a layer, sorted.
pub struct DedupSet {
    scrambler: Scrambler,
    /// A power of two of them.
    buckets: Vec<Vec<u64>>,
}

impl DedupSet {
    pub fn new(scrambler: Scrambler) -> Self {
        Self { scrambler, buckets: vec![Vec::new()] }
    }

    pub fn into_buckets(self) -> Vec<Vec<u64>> {
        self.buckets
    }

    /// Adds runs, all of which have the same number of buckets, and counts the new states.
    pub fn merge(
        &mut self,
        runs: &[Run],
        monitor: &Monitor,
        workers: &Workers,
    ) -> Result<(), Error> {
        let (scrambler, words) = (self.scrambler, self.scrambler.words);
        let count = runs.first().map_or(1, Run::buckets);
        while self.buckets.len() < count {
            self.halve();
        }
        let bits = self.buckets.len().ilog2();
        let splits = self.buckets.len() / count;
        // A thread takes several buckets at a time, so that it can keep its buffers.
        let groups = self.buckets.chunks_mut(splits * GROUP).enumerate();
        workers.map(groups, &|(group, buckets)| {
            let (mut unsorted, mut scratch) = (Vec::new(), Vec::new());
            for (number, buckets) in (group * GROUP..).zip(buckets.chunks_mut(splits)) {
                unsorted.clear();
                runs.iter().for_each(|run| unsorted.extend(run.bucket(number)));
                sort(&mut unsorted, scrambler, count.ilog2(), &mut scratch);
                let mut rest = &unsorted[..];
                for (bucket, old) in (number * splits..).zip(buckets) {
                    let new;
                    (new, rest) = split_after(rest, words, bucket, bits);
                    let before = old.len();
                    merge(old, new, scrambler, &mut scratch);
                    monitor.found(((old.len() - before) / words) as u64)?;
                }
            }
            Ok(())
        })?;
        Ok(())
    }

    fn halve(&mut self) {
        let bits = self.buckets.len().ilog2() + 1;
        let halves = |(number, bucket): (usize, &Vec<u64>)| {
            <[_; 2]>::from(split_after(bucket, self.scrambler.words, 2 * number, bits))
                .map(<[u64]>::to_vec)
        };
        self.buckets = self.buckets.iter().enumerate().flat_map(halves).collect();
    }
}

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

/// Makes `old` the union of itself and `new`, with no room to spare.
fn merge(old: &mut Vec<u64>, new: &[u64], scrambler: Scrambler, scratch: &mut Vec<u64>) {
    if old.is_empty() || scrambler.words > 1 {
        *old = [old, new].concat();
        if old.len() > new.len() {
            sort(old, scrambler, 0, scratch);
        }
        return;
    }
    scratch.resize(old.len() + new.len(), 0);
    let (mut from_old, mut from_new, mut len) = (0, 0, 0);
    while let (Some(&a), Some(&b)) = (old.get(from_old), new.get(from_new)) {
        scratch[len] = a.min(b);
        (from_old, from_new, len) =
            (from_old + usize::from(a <= b), from_new + usize::from(b <= a), len + 1);
    }
    *old = [&scratch[..len], &old[from_old..], &new[from_new..]].concat();
}
