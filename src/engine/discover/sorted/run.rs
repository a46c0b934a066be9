//! Keys grouped by their leading bits: the first pass of a radix sort.

use std::sync::Mutex;

use crate::runtime::lock;

/// Keys from one thread, grouped into a power of two of buckets, and unsorted within each.
pub struct Run {
    pub words: Vec<u64>,
    /// Where each bucket begins, in words, and then the total.
    starts: Vec<usize>,
}

pub fn bucket_of(head: u64, bits: u32) -> usize {
    head.unbounded_shr(64 - bits) as usize
}

impl Run {
    /// `buffer` is memory to reuse.
    pub fn new(keys: &[u64], key_len: usize, bucket_bits: u32, buffer: Vec<u64>) -> Self {
        // With a constant length, a copy needs no call to `memcpy`.
        match key_len {
            1 => Self::scatter(keys, 1, bucket_bits, buffer),
            _ => Self::scatter(keys, key_len, bucket_bits, buffer),
        }
    }

    #[inline(always)]
    fn scatter(keys: &[u64], key_len: usize, bucket_bits: u32, mut words: Vec<u64>) -> Self {
        let mut starts = vec![0; (1 << bucket_bits) + 1];
        for key in keys.chunks_exact(key_len) {
            starts[bucket_of(key[0], bucket_bits) + 1] += key_len;
        }
        (1..starts.len()).for_each(|bucket| starts[bucket] += starts[bucket - 1]);
        let mut next = starts.clone();
        words.reserve_exact(keys.len().saturating_sub(words.len()));
        words.resize(keys.len(), 0);
        for key in keys.chunks_exact(key_len) {
            let at = &mut next[bucket_of(key[0], bucket_bits)];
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
