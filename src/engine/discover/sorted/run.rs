//! Keys grouped by their leading bits: the first pass of a radix sort.

use std::sync::Mutex;

use crate::collections::{KeyPart, Scrambler, bucket_of};
use crate::engine::AnyJob;
use crate::error::Error;
use crate::runtime::lock;

/// Keys from one thread, grouped into a power of two of buckets, and unsorted within each.
pub struct Run {
    pub words: Vec<u64>,
    /// Where each bucket begins, in words, and then the total.
    starts: Vec<usize>,
}

impl Run {
    /// `buffer` is memory to reuse.
    pub fn new(keys: &[u64], key_len: usize, bucket_bits: u32, buffer: Vec<u64>) -> Self {
        Self::within(keys, key_len, 0, bucket_bits, buffer)
    }

    /// Groups keys that share their first `shared` bits by the `bucket_bits` that follow.
    pub fn within(
        keys: &[u64],
        key_len: usize,
        shared: u32,
        bucket_bits: u32,
        buffer: Vec<u64>,
    ) -> Self {
        // With a constant length, a copy needs no call to `memcpy`.
        match key_len {
            1 => Self::scatter(keys, 1, shared, bucket_bits, buffer),
            _ => Self::scatter(keys, key_len, shared, bucket_bits, buffer),
        }
    }

    #[inline(always)]
    fn scatter(
        keys: &[u64],
        key_len: usize,
        shared: u32,
        bucket_bits: u32,
        mut words: Vec<u64>,
    ) -> Self {
        let mut starts = vec![0; (1 << bucket_bits) + 1];
        for key in keys.chunks_exact(key_len) {
            starts[bucket_of(key[0] << shared, bucket_bits) + 1] += key_len;
        }
        (1..starts.len()).for_each(|bucket| starts[bucket] += starts[bucket - 1]);
        let mut next = starts.clone();
        words.reserve_exact(keys.len().saturating_sub(words.len()));
        words.resize(keys.len(), 0);
        for key in keys.chunks_exact(key_len) {
            let at = &mut next[bucket_of(key[0] << shared, bucket_bits)];
            words[*at..][..key_len].copy_from_slice(key);
            *at += key_len;
        }
        Self { words, starts }
    }

    pub fn buckets(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn bucket(&self, number: usize) -> &[u64] {
        &self.words[self.starts[number]..self.starts[number + 1]]
    }
}

/// The runs that wait for a merge, all with the same number of buckets.
#[derive(Default)]
pub struct Runs {
    pub in_memory: Vec<Run>,
    /// Each has a part for every bucket.
    on_disk: Vec<Vec<KeyPart>>,
    words_on_disk: usize,
}

impl Runs {
    pub fn buckets(&self) -> usize {
        self.in_memory.first().map(Run::buckets).or(self.on_disk.first().map(Vec::len)).unwrap_or(1)
    }

    pub fn words_in_memory(&self) -> usize {
        self.in_memory.iter().map(|run| run.words.len()).sum()
    }

    pub fn words(&self) -> usize {
        self.words_in_memory() + self.words_on_disk
    }

    /// Joins those in memory into one on disk.
    pub fn write(
        &mut self,
        scrambler: Scrambler,
        buffers: &BufferPool,
        job: &AnyJob,
    ) -> Result<(), Error> {
        if self.in_memory.is_empty() {
            return Ok(());
        }
        let parts = job.workers.map(0..self.buckets(), &|number| {
            let keys = Vec::from_iter(self.in_memory.iter().map(|run| run.bucket(number))).concat();
            job.monitor.poll()?;
            if keys.is_empty() {
                Ok(KeyPart::default())
            } else {
                KeyPart::write(&keys, scrambler, &job.monitor)
            }
        })?;
        self.words_on_disk += self.words_in_memory();
        self.on_disk.push(parts);
        self.in_memory.drain(..).for_each(|run| buffers.give(run.words));
        Ok(())
    }

    /// Passes all keys of one bucket to `visit`, some at a time.
    pub fn visit(
        &self,
        number: usize,
        scrambler: Scrambler,
        visit: &mut dyn FnMut(&[u64]),
    ) -> Result<(), Error> {
        self.in_memory.iter().for_each(|run| visit(run.bucket(number)));
        self.on_disk.iter().try_for_each(|parts| {
            parts[number].clone().into_keys(scrambler).map(|keys| visit(&keys))
        })
    }
}

/// Buffers that threads hand back, since memory that is used again costs no page faults.
#[derive(Default)]
pub struct BufferPool(Mutex<Vec<Vec<u64>>>);

impl BufferPool {
    const MAX_BUFFERS: usize = 512;

    /// The buffer is not cleared.
    pub fn take(&self) -> Vec<u64> {
        lock(&self.0).pop().unwrap_or_default()
    }

    pub fn give(&self, buffer: Vec<u64>) {
        let mut buffers = lock(&self.0);
        if buffers.len() < Self::MAX_BUFFERS {
            buffers.push(buffer);
        }
    }
}
