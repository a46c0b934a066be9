//! Sorting evenly spread keys that fit in the cache, and merging sorted ones.

use crate::collections::{LOW_BITS, Scrambler};

/// Sorts keys that share their first `shared_bits`, and drops repeats.
pub fn sort(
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
pub fn union(old: &[u64], new: &[u64], scrambler: Scrambler, scratch: &mut Vec<u64>) -> Vec<u64> {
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

/// Drops from the sorted keys `new` those that `old` has.
pub fn subtract(new: &mut Vec<u64>, old: &[u64], words: usize) {
    let (mut old, mut len) = (old, 0);
    for at in (0..new.len()).step_by(words) {
        let key = &new[at..at + words];
        let is_known = if let [head] = *key {
            // Eight at a time, since counting needs no branch.
            while let Some(eight) = old.first_chunk::<8>()
                && eight[7] < head
            {
                old = &old[8..];
            }
            old = &old[old.iter().take(8).filter(|&&other| other < head).count()..];
            old.first() == Some(&head)
        } else {
            old = &old[words * old.chunks_exact(words).take_while(|&other| other < key).count()..];
            old.starts_with(key)
        };
        (0..words).for_each(|word| new[len + word] = new[at + word]);
        len += words * usize::from(!is_known);
    }
    new.truncate(len);
}
