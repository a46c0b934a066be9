//! The blocks of a table on disk that were wanted last.

use std::sync::Arc;

use quick_cache::sync::{Cache, DefaultLifecycle};
use quick_cache::{DefaultHashBuilder, OptionsBuilder, Weighter};

use crate::error::Error;

/// Blocks by number.
pub struct BlockCache<T> {
    bytes: fn(&T) -> usize,
    cache: Cache<usize, (u64, Arc<T>), ByBytes>,
}

/// Caps a block's weight at a quarter of a shard, so that the cache always holds a few.
#[derive(Clone)]
struct ByBytes {
    max: u64,
}

impl<T> Weighter<usize, (u64, T)> for ByBytes {
    fn weight(&self, _: &usize, (bytes, _): &(u64, T)) -> u64 {
        (*bytes).clamp(1, self.max)
    }
}

impl<T> BlockCache<T> {
    /// It holds about `capacity` bytes.
    pub fn new(capacity: u64, bytes: fn(&T) -> usize) -> Self {
        // Shards let threads read at once.
        let shards = (capacity >> 22).clamp(1, 16).next_power_of_two();
        let shard_bytes = (capacity / shards).max(1024);
        let options = OptionsBuilder::new()
            .shards(shards as usize)
            .estimated_items_capacity((capacity >> 15).clamp(16, 1 << 16) as usize)
            .weight_capacity(shard_bytes * shards)
            .build()
            .expect("every required option is set");
        let weighter = ByBytes { max: shard_bytes / 4 };
        let (hasher, lifecycle) = (DefaultHashBuilder::default(), DefaultLifecycle::default());
        Self { bytes, cache: Cache::with_options(options, weighter, hasher, lifecycle) }
    }

    /// A block that may well be wanted again.
    pub fn get(
        &self,
        number: usize,
        load: impl FnOnce() -> Result<T, Error>,
    ) -> Result<Arc<T>, Error> {
        let load = || load().map(|block| ((self.bytes)(&block) as u64, Arc::new(block)));
        Ok(self.cache.get_or_insert_with(&number, load)?.1)
    }

    /// A block for a sequential scan, which evicts no other.
    pub fn scan(
        &self,
        number: usize,
        load: impl FnOnce() -> Result<T, Error>,
    ) -> Result<Arc<T>, Error> {
        self.cache.peek(&number).map_or_else(|| load().map(Arc::new), |(_, block)| Ok(block))
    }
}
