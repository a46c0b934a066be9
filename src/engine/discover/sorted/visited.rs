//! The keys that have been found for a layer, and which of them are still to be expanded.
//!
//! Each bucket is a hash table of its own, so threads need no locks, and growing one takes little extra
//! memory. A table is probed linearly, by groups of slots that fill a cache line.
//!
//! ```text
//!   slot:  [ the head without its bucket's bits | 0000 | unexpanded | 1 ], or 0
//! ```
//!
//! Checkpoints hold these tables as they are, so their hash and their layout can never change.

use std::io;

use super::run::Run;
use crate::checkpoint::{Decode, Encode, List, Reader, Writer};
use crate::collections::{KeyPart, KeySet, Prefixes, Scrambler};
use crate::engine::AnyJob;
use crate::error::Error;
use crate::runtime::cpu::{prefetch_far, tuned};
use crate::runtime::{Monitor, memory};

/// The leading bits of a key choose its bucket. Runs must be grouped by as many.
pub const BUCKET_BITS: u32 = 6;
pub const BUCKETS: usize = 1 << BUCKET_BITS;
const GROUP: usize = 8;
const OCCUPIED: u64 = 1;
const UNEXPANDED: u64 = 2;
/// A table doubles up to this many groups. Beyond that memory matters more than the time to grow.
const SMALL: usize = 2048;
/// Keys between two checks of the load.
const BATCH: usize = 128;
/// Fewer keys are not worth a thread.
const MIN_TASK: usize = 4096;

pub struct Visited {
    pub buckets: Vec<Bucket>,
}

#[derive(Default)]
pub struct Bucket {
    /// The first group begins at `offset`, where a cache line does.
    slots: Vec<u64>,
    offset: usize,
    groups: usize,
    /// The other words of each slot's key.
    tails: Vec<u64>,
    len: usize,
    /// Keys to expand. While they are few, this spares a scan for them. Any more are flagged in their slots.
    queue: Vec<u64>,
    flagged: usize,
    /// Where the scan for flagged slots goes on.
    cursor: usize,
}

impl Visited {
    pub fn new() -> Self {
        Self { buckets: Vec::from_iter((0..BUCKETS).map(|_| Bucket::default())) }
    }

    pub fn len(&self) -> usize {
        self.buckets.iter().map(|bucket| bucket.len).sum()
    }

    pub fn unexpanded(&self, words: usize) -> usize {
        self.buckets.iter().map(|bucket| bucket.flagged + bucket.queue.len() / words).sum()
    }

    /// Splits the buckets into tasks for `work` on this many keys. Each comes with the number of its first.
    pub fn tasks(&mut self, keys: usize) -> impl Iterator<Item = (usize, &mut [Bucket])> {
        let size = BUCKETS / (keys / MIN_TASK).clamp(1, BUCKETS).next_power_of_two();
        (0..).step_by(size).zip(self.buckets.chunks_mut(size))
    }

    /// Adds keys of `words` words each. Gives the number of those that are new.
    pub fn insert(&mut self, runs: &[Run], words: usize, job: &AnyJob) -> Result<u64, Error> {
        let (before, slots) = (self.len(), self.slots());
        let keys = runs.iter().map(|run| run.words.len()).sum();
        job.workers.map(self.tasks(keys), &|(first, buckets)| {
            let mut keys = Vec::new();
            for (number, bucket) in (first..).zip(buckets) {
                keys.clear();
                runs.iter().for_each(|run| keys.extend(run.bucket(number)));
                if !keys.is_empty() {
                    insert_all(bucket, number, &keys, words, &job.monitor)?;
                }
            }
            job.monitor.poll()
        })?;
        // The tables that were outgrown are freed once the set has grown by a further eighth or so.
        let step = |slots: usize| (slots as f64).log(1.125) as u32;
        if slots > BUCKETS * SMALL * GROUP && step(slots) < step(self.slots()) {
            memory::trim();
        }
        Ok((self.len() - before) as u64)
    }

    pub fn bytes(&self) -> usize {
        self.buckets
            .iter()
            .map(|own| 8 * (own.slots.len() + own.tails.len() + own.queue.capacity()))
            .sum()
    }

    fn slots(&self) -> usize {
        self.buckets.iter().map(|bucket| bucket.slots.len()).sum()
    }

    pub fn into_set(mut self, scrambler: Scrambler, job: &AnyJob) -> Result<KeySet, Error> {
        let len = self.len();
        let sorted = job.workers.map(self.tasks(len), &|(first, buckets)| {
            job.monitor.poll()?;
            let sorted = |(number, bucket)| {
                Bucket::into_sorted(std::mem::take(bucket), number, scrambler.words)
            };
            Ok(Vec::from_iter((first..).zip(buckets).map(sorted)))
        })?;
        let chunks = Vec::from_iter(sorted.into_iter().flatten());
        // A small set has fewer buckets than this one.
        let chunks = if len < MIN_TASK { vec![chunks.concat()] } else { chunks };
        let parts = Vec::from_iter(chunks.into_iter().map(KeyPart::Plain));
        KeySet::new(scrambler, Prefixes::all(parts.len()), parts, &job.monitor, &job.workers)
    }

    /// Moves to disk each bucket's keys in order, and apart from them those that are still to be expanded.
    pub fn write(
        self,
        scrambler: Scrambler,
        job: &AnyJob,
    ) -> Result<(Vec<KeyPart>, Vec<KeyPart>), Error> {
        let (words, monitor) = (scrambler.words, &*job.monitor);
        let written =
            job.workers.map(self.buckets.into_iter().enumerate(), &|(number, mut bucket)| {
                let mut keys = Vec::new();
                bucket.take(number, usize::MAX, words, &mut keys);
                let write = |keys| KeyPart::write(keys, scrambler, monitor);
                let unexpanded: Result<Vec<_>, _> =
                    keys.chunks(monitor.part_len() * words).map(write).collect();
                monitor.poll()?;
                Ok((
                    KeyPart::write_sorted(&bucket.into_sorted(number, words), scrambler, monitor)?,
                    unexpanded?,
                ))
            })?;
        let (all, unexpanded): (_, Vec<_>) = written.into_iter().unzip();
        Ok((all, unexpanded.concat()))
    }
}

#[inline(always)]
fn head_of(slot: u64, bucket: usize) -> u64 {
    (bucket as u64) << (64 - BUCKET_BITS) | slot >> BUCKET_BITS
}

tuned! {
    fn insert_all(bucket: &mut Bucket, number: usize, keys: &[u64], words: usize, monitor: &Monitor) -> Result<(), Error> {
        match words {
            1 => bucket.insert_all(number, keys, 1, monitor),
            _ => bucket.insert_all(number, keys, words, monitor),
        }
    }
}

impl Bucket {
    /// The first slot of the group where a probe begins. It rises with the hash, so growing reads and writes in order.
    #[inline(always)]
    fn home(&self, slot: u64) -> usize {
        let bits = slot & !(OCCUPIED | UNEXPANDED);
        let hash = (bits ^ bits >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        self.offset + GROUP * ((u128::from(hash) * self.groups as u128) >> 64) as usize
    }

    /// A bit for each slot of the group that is `slot`, whatever its flag, and the number of slots in use.
    #[inline(always)]
    fn compare(&self, group: usize, slot: u64) -> (u8, usize) {
        let slots = self.slots[group..].first_chunk::<GROUP>().unwrap_or(&[0; GROUP]);
        let equal =
            (0..GROUP).fold(0, |bits, at| bits | u8::from(slots[at] & !UNEXPANDED == slot) << at);
        (equal, slots.iter().map(|slot| slot & OCCUPIED).sum::<u64>() as usize)
    }

    #[inline(always)]
    fn after(&self, group: usize) -> usize {
        if group + GROUP == self.offset + GROUP * self.groups { self.offset } else { group + GROUP }
    }

    #[inline(always)]
    fn insert_all(
        &mut self,
        number: usize,
        keys: &[u64],
        words: usize,
        monitor: &Monitor,
    ) -> Result<(), Error> {
        const AHEAD: usize = 48;
        // A key that goes past its first group waits here until the next has been fetched.
        let mut waiting = Vec::new();
        for (first, batch) in (0..).step_by(BATCH * words).zip(keys.chunks(BATCH * words)) {
            while 20 * (self.len + (waiting.len() + batch.len() / words)) > 17 * GROUP * self.groups
            {
                self.grow(number, words, monitor)?;
            }
            let earlier = waiting.len();
            for (at, key) in (first..).step_by(words).zip(batch.chunks_exact(words)) {
                if let Some(later) = keys.get(at + AHEAD * words) {
                    prefetch_far(&self.slots, self.home(later << BUCKET_BITS));
                }
                let group = self.home(key[0] << BUCKET_BITS);
                if !self.insert_in(group, key) {
                    prefetch_far(&self.slots, group + GROUP);
                    prefetch_far(&self.slots, group + 2 * GROUP);
                    waiting.push(at);
                }
            }
            let is_last = first + batch.len() == keys.len();
            for at in waiting.drain(..if is_last { waiting.len() } else { earlier }) {
                let mut group = self.home(keys[at] << BUCKET_BITS);
                while !self.insert_in(group, &keys[at..][..words]) {
                    group = self.after(group);
                }
            }
        }
        Ok(())
    }

    /// Tells whether the group holds the key now. If not, it is full.
    #[inline(always)]
    fn insert_in(&mut self, group: usize, key: &[u64]) -> bool {
        let (slot, words) = (key[0] << BUCKET_BITS | OCCUPIED, key.len());
        let (equal, used) = self.compare(group, slot);
        let has_tail =
            |at: usize| equal >> at & 1 == 1 && *self.tail(group + at, words) == key[1..];
        if equal != 0 && (words == 1 || (0..GROUP).any(has_tail)) {
            return true;
        } else if used == GROUP {
            return false;
        }
        let is_flagged = self.queue.len() > words * (self.groups / 8 + 16);
        self.place(group + used, slot | if is_flagged { UNEXPANDED } else { 0 }, &key[1..]);
        (self.len, self.flagged) = (self.len + 1, self.flagged + usize::from(is_flagged));
        if !is_flagged {
            self.queue.extend(key);
        }
        true
    }

    #[inline(always)]
    fn tail(&self, place: usize, words: usize) -> &[u64] {
        &self.tails[place * (words - 1)..][..words - 1]
    }

    #[inline(always)]
    fn place(&mut self, place: usize, slot: u64, tail: &[u64]) {
        self.slots[place] = slot;
        if !tail.is_empty() {
            self.tails[place * tail.len()..][..tail.len()].copy_from_slice(tail);
        }
    }

    /// Buckets begin at different sizes, so that they do not all grow at once.
    #[cold]
    fn grow(&mut self, number: usize, words: usize, monitor: &Monitor) -> Result<(), Error> {
        let groups = match self.groups {
            ..SMALL => (2 * self.groups).max(1),
            SMALL => SMALL * 5 / 4 + SMALL * number / (2 * BUCKETS),
            groups => groups * 7 / 5,
        };
        let slots = monitor.zeros::<u64>((groups + 1) * GROUP)?;
        let (offset, tails) =
            (slots.as_ptr().align_offset(64) % GROUP, monitor.zeros(slots.len() * (words - 1))?);
        let queue = std::mem::take(&mut self.queue);
        let larger = Self { slots, offset, groups, tails, queue, cursor: 0, ..*self };
        let old = std::mem::replace(self, larger);
        // Counting each group's slots apart is quicker than reading those that have just been written.
        let mut used = vec![0_u8; groups + 1];
        for (place, &slot) in old.slots.iter().enumerate().filter(|(_, slot)| **slot != 0) {
            let mut group = self.home(slot);
            while usize::from(used[group / GROUP]) == GROUP {
                group = self.after(group);
            }
            self.place(group + usize::from(used[group / GROUP]), slot, old.tail(place, words));
            used[group / GROUP] += 1;
        }
        Ok(())
    }

    /// Appends up to `quota` keys that are to be expanded, and counts them as expanded.
    pub fn take(&mut self, number: usize, quota: usize, words: usize, keys: &mut Vec<u64>) {
        let queued = quota.min(self.queue.len() / words);
        keys.extend(self.queue.drain(self.queue.len() - queued * words..));
        let (first, count) = (keys.len(), self.flagged.min(quota - queued));
        self.flagged -= count;
        // Every slot is written, and only a flagged one is kept, since a branch would often guess wrong.
        keys.resize(first + count * words, 0);
        let mut at = first;
        while at < keys.len() {
            let slot = self.slots[self.cursor];
            (keys[at], self.slots[self.cursor]) = (head_of(slot, number), slot & !UNEXPANDED);
            if words > 1 {
                keys[at + 1..at + words].copy_from_slice(self.tail(self.cursor, words));
            }
            at += words * usize::from(slot & UNEXPANDED != 0);
            self.cursor = if self.cursor + 1 == self.slots.len() { 0 } else { self.cursor + 1 };
        }
    }

    fn into_sorted(self, number: usize, words: usize) -> Vec<u64> {
        if words > 1 {
            let used = self.slots.iter().enumerate().filter(|(_, slot)| **slot != 0);
            let key = |(at, &slot)| (head_of(slot, number), self.tail(at, words));
            let mut keys = Vec::from_iter(used.map(key));
            keys.sort_unstable();
            let all = keys.iter().flat_map(|(head, tail)| [head].into_iter().chain(*tail));
            return all.copied().collect();
        }
        let (mut keys, mut len) = (self.slots, 0);
        for at in 0..keys.len() {
            let slot = keys[at];
            keys[len] = head_of(slot, number);
            len += usize::from(slot != 0);
        }
        keys.truncate(len);
        keys.shrink_to_fit();
        keys.sort_unstable();
        keys
    }
}

impl Encode for Visited {
    fn encode(&self, out: &mut Writer) -> io::Result<()> {
        self.buckets[..].encode(out)
    }
}

impl Decode for Visited {
    fn decode(from: &mut Reader<'_>) -> Result<Self, Error> {
        from.read().map(|List(buckets)| Self { buckets })
    }
}

impl Encode for Bucket {
    fn encode(&self, out: &mut Writer) -> io::Result<()> {
        let Self { slots, offset, groups, tails, len, queue, flagged, .. } = self;
        out.write_all(&[slots, offset, groups, tails, len, queue, flagged])
    }
}

impl Decode for Bucket {
    fn decode(from: &mut Reader<'_>) -> Result<Self, Error> {
        Ok(Self {
            slots: from.read()?,
            offset: from.read()?,
            groups: from.read()?,
            tails: from.read()?,
            len: from.read()?,
            queue: from.read()?,
            flagged: from.read()?,
            cursor: 0,
        })
    }
}
