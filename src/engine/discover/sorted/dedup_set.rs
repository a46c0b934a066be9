//! Sorting keys and dropping repeats, on all threads.
//!
//! Keys are evenly spread, so their leading bits split them into buckets of equal size, each small
//! enough to sort within the cache. That is several times as quick as a hash table, but a key is known to be
//! new only after a merge with all others. So it serves while no move stays within its layer, and where the keys do not
//! fit in memory.
//!
//! Where keys are dense, a bitmap sorts them, and they are kept as differences.

use std::sync::Mutex;

use super::bitmap_sort::{self, BitmapSort};
use super::radix_sort::{sort, subtract, union};
use super::run::{Run, Runs};
use crate::collections::{
    Differences, KeyPart, KeyParts, KeySet, Prefixes, Scrambler, SortedKeys, part_bits,
    split_sorted,
};
use crate::engine::AnyJob;
use crate::error::{Error, Stop};
use crate::runtime::lock;

/// Keys are dense if a merge has one for this many possible keys.
const DENSE: usize = 2048;
/// The buckets that a thread takes at a time.
const GROUP: usize = 8;

/// How many leading bits should split the children of this many states.
pub fn bucket_bits(parents: usize, scrambler: Scrambler) -> u32 {
    (parents >> 12).max(1).ilog2().min(11).min(64 - scrambler.spare)
}

/// The distinct keys that have been found for a layer, sorted. They are on disk if the solve streams.
pub struct DedupSet {
    scrambler: Scrambler,
    /// A power of two of them.
    buckets: Vec<KeyPart>,
}

/// Memory that merges use again, whatever their layer.
#[derive(Default)]
pub struct Buffers {
    keys: Vec<u64>,
    scratch: Vec<u64>,
    digits: Vec<u8>,
    bitmap: BitmapSort,
    /// A bucket of the runs: as it comes, and then divided as the set is.
    undivided: Vec<u64>,
    divided: Vec<u64>,
}

/// What is the same for all buckets of a merge.
struct Merge<'a> {
    job: &'a AnyJob,
    scrambler: Scrambler,
    bits: u32,
    is_dense: bool,
}

/// Passes keys to its argument, some at a time.
type Source<'a> = dyn Fn(&mut dyn FnMut(&[u64])) -> Result<(), Error> + 'a;

impl DedupSet {
    pub fn new(scrambler: Scrambler) -> Self {
        Self::of_buckets(scrambler, vec![KeyPart::default()])
    }

    pub fn of_buckets(scrambler: Scrambler, buckets: Vec<KeyPart>) -> Self {
        Self { scrambler, buckets }
    }

    pub fn into_buckets(self) -> Vec<KeyPart> {
        self.buckets
    }

    pub fn words(&self) -> usize {
        self.buckets.iter().map(KeyPart::words).sum()
    }

    pub fn into_keys(self, job: &AnyJob) -> Result<SortedKeys, Error> {
        let (scrambler, monitor, workers) = (self.scrambler, &*job.monitor, &*job.workers);
        if monitor.streams() {
            return Ok(SortedKeys::Parts(KeyParts::new(scrambler, self.buckets)));
        } else if self.buckets.iter().all(|bucket| matches!(bucket, KeyPart::Plain(_))) {
            let prefixes = Prefixes::all(self.buckets.len());
            return KeySet::new(scrambler, prefixes, self.buckets, monitor, workers)
                .map(SortedKeys::Set);
        } else if self.words() >= u32::MAX as usize {
            return Err(monitor.stopped(Stop::States(u32::MAX.into())));
        }
        let buckets = workers.map(self.buckets, &|bucket| match bucket {
            KeyPart::Plain(keys) => {
                Ok(KeyPart::Packed(Differences::new(&keys, scrambler.spare, &mut Vec::new())))
            }
            packed => Ok(packed),
        })?;
        Ok(SortedKeys::Parts(KeyParts::new(scrambler, buckets)))
    }

    /// Adds runs, and counts the new states. If it `lists_new`, it also gives their keys, on disk.
    pub fn merge(
        &mut self,
        runs: &Runs,
        lists_new: bool,
        idle: &Mutex<Vec<Buffers>>,
        job: &AnyJob,
    ) -> Result<Vec<KeyPart>, Error> {
        let (scrambler @ Scrambler { words, spare, .. }, monitor) = (self.scrambler, &*job.monitor);
        let (all, run_bits) = (self.words() + runs.words(), runs.buckets().ilog2());
        let mut bits = run_bits.max(self.buckets.len().ilog2());
        let mut max_unshared = bitmap_sort::MAX_BITS;
        if monitor.streams() {
            let expected = self.words().max(runs.words()) / words;
            bits = part_bits(expected, bits, scrambler, monitor);
            max_unshared = max_unshared
                .min((monitor.buffer() / job.workers.count() as u64).max(1 << 18).ilog2());
        }
        self.split(bits, job)?;
        let (unshared, splits) = (64 - spare - bits, 1 << (bits - run_bits));
        let is_dense = words == 1
            && (15..=max_unshared).contains(&unshared)
            && (all * DENSE) >> bits >= 1 << unshared;
        let merge = Merge { job, scrambler, bits, is_dense };
        let size = splits.max(GROUP);
        let listed = job.workers.map(
            (0..).step_by(size).zip(self.buckets.chunks_mut(size)),
            &|(first, buckets)| {
                let (mut buffers, mut new, mut listed) =
                    (lock(idle).pop().unwrap_or_default(), Vec::new(), Vec::new());
                for (first, buckets) in (first..).step_by(splits).zip(buckets.chunks_mut(splits)) {
                    let whole = |visit: &mut dyn FnMut(&[u64])| {
                        runs.visit(first / splits, scrambler, visit)
                    };
                    let mut divided = None;
                    if splits > 1 {
                        let Buffers { undivided, divided: buffer, .. } = &mut buffers;
                        undivided.clear();
                        whole(&mut |keys| undivided.extend(keys))?;
                        divided = Some(Run::within(
                            undivided,
                            words,
                            run_bits,
                            bits - run_bits,
                            std::mem::take(buffer),
                        ));
                    }
                    for (place, bucket) in buckets.iter_mut().enumerate() {
                        let source = |visit: &mut dyn FnMut(&[u64])| match &divided {
                            Some(run) => {
                                visit(run.bucket(place));
                                Ok(())
                            }
                            None => whole(visit),
                        };
                        merge.add(
                            first + place,
                            bucket,
                            &source,
                            lists_new.then_some(&mut new),
                            &mut buffers,
                        )?;
                        if new.len() >= monitor.part_len() * words {
                            listed.push(KeyPart::write_sorted(
                                &std::mem::take(&mut new),
                                scrambler,
                                monitor,
                            )?);
                        }
                    }
                    buffers.divided = divided.map_or(buffers.divided, |run| run.words);
                }
                if !new.is_empty() {
                    listed.push(KeyPart::write_sorted(&new, scrambler, monitor)?);
                }
                lock(idle).push(buffers);
                Ok(listed)
            },
        )?;
        Ok(listed.concat())
    }

    /// Makes a bucket for each value of this many leading bits.
    fn split(&mut self, bits: u32, job: &AnyJob) -> Result<(), Error> {
        let (scrambler, shared) = (self.scrambler, self.buckets.len().ilog2());
        if bits > shared {
            let split = job.workers.map(std::mem::take(&mut self.buckets), &|bucket| {
                let keys = bucket.into_keys(scrambler)?;
                let parts = split_sorted(&keys, scrambler.words, shared, bits).into_iter();
                let part = |keys: &[u64]| match job.monitor.streams() && !keys.is_empty() {
                    true => KeyPart::write_sorted(keys, scrambler, &job.monitor),
                    false => Ok(KeyPart::Plain(keys.to_vec())),
                };
                parts.map(part).collect::<Result<Vec<_>, _>>()
            })?;
            self.buckets = split.into_iter().flatten().collect();
        }
        Ok(())
    }
}

impl Merge<'_> {
    /// Adds keys to the bucket with this `number`. Appends those that it did not have to `new`.
    fn add(
        &self,
        number: usize,
        bucket: &mut KeyPart,
        source: &Source<'_>,
        new: Option<&mut Vec<u64>>,
        Buffers { keys, scratch, digits, bitmap, .. }: &mut Buffers,
    ) -> Result<(), Error> {
        let Self { job, scrambler: scrambler @ Scrambler { words, spare, .. }, bits, is_dense } =
            *self;
        let (before, mut count) = (bucket.words(), 0);
        keys.clear();
        if is_dense {
            bitmap.resize(64 - spare - bits);
        }
        source(&mut |some| {
            count += some.len();
            if is_dense { bitmap.insert(some, spare) } else { keys.extend(some) }
        })?;
        if count == 0 {
            return Ok(());
        }
        // Room on disk is freed before it is wanted again.
        let mut old = std::mem::take(bucket).into_keys(scrambler)?;
        if is_dense {
            if new.is_none() {
                bitmap.insert(&std::mem::take(&mut old), spare);
            }
            bitmap.drain((number as u64).unbounded_shl(64 - bits), spare, keys);
        } else {
            sort(keys, scrambler, bits, scratch);
        }
        if let Some(new) = new {
            subtract(keys, &old, words);
            new.extend(&*keys);
        }
        let both = (!old.is_empty()).then(|| union(&old, keys, scrambler, scratch));
        *bucket = match both {
            _ if job.monitor.streams() => {
                KeyPart::write_sorted(both.as_ref().unwrap_or(keys), scrambler, &job.monitor)?
            }
            _ if is_dense => KeyPart::Packed(Differences::new(keys, spare, digits)),
            both => KeyPart::Plain(both.unwrap_or_else(|| keys.clone())),
        };
        job.monitor.found(((bucket.words() - before) / words) as u64)
    }
}
