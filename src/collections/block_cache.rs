//! The blocks of a table: all in memory, or loaded from disk on demand and cached.

use std::sync::Arc;

use quick_cache::sync::{Cache, DefaultLifecycle};
use quick_cache::{DefaultHashBuilder, OptionsBuilder, Weighter};

use crate::error::Error;
use crate::runtime::Monitor;

type Load<T> = Box<dyn Fn(usize) -> Result<T, Error> + Send + Sync>;

/// Blocks by number.
pub enum BlockCache<T> {
    InMemory(Vec<Arc<T>>),
    OnDisk { load: Load<T>, bytes: fn(&T) -> usize, cache: Cache<usize, (u64, Arc<T>), ByBytes> },
}

/// Caps a block's weight at a quarter of a shard, so that the cache always holds a few: a layer, and
/// those that its moves most often lead to.
#[derive(Clone)]
pub struct ByBytes {
    max: u64,
}

impl<T> Weighter<usize, (u64, T)> for ByBytes {
    fn weight(&self, _: &usize, (bytes, _): &(u64, T)) -> u64 {
        (*bytes).clamp(1, self.max)
    }
}

impl<T> BlockCache<T> {
    pub fn in_memory(blocks: impl IntoIterator<Item = T>) -> Self {
        Self::InMemory(blocks.into_iter().map(Arc::new).collect())
    }

    /// Caches some of `count` blocks, in up to a third of the memory that is spare now.
    pub fn on_disk(
        count: usize,
        monitor: &Monitor,
        bytes: fn(&T) -> usize,
        load: impl Fn(usize) -> Result<T, Error> + Send + Sync + 'static,
    ) -> Self {
        // Shards let threads read at once. A table of few blocks may have huge ones, and gets one shard.
        let shards = (count / 128).clamp(1, 16).next_power_of_two();
        let shard_bytes = (monitor.spare_memory() / 3 / shards as u64).max(1024);
        let options = OptionsBuilder::new()
            .shards(shards)
            .estimated_items_capacity(count.clamp(1, 1 << 16))
            .weight_capacity(shard_bytes * shards as u64)
            .build()
            .expect("every required option is set");
        let weighter = ByBytes { max: shard_bytes / 4 };
        let (hasher, lifecycle) = (DefaultHashBuilder::default(), DefaultLifecycle::default());
        let cache = Cache::with_options(options, weighter, hasher, lifecycle);
        Self::OnDisk { load: Box::new(load), bytes, cache }
    }

    /// Reads a block that may well be wanted again.
    pub fn with<R>(&self, number: usize, read: impl FnOnce(&T) -> R) -> Result<R, Error> {
        match self {
            Self::InMemory(blocks) => Ok(read(&blocks[number])),
            Self::OnDisk { load, bytes, cache } => {
                let load = || load(number).map(|block| (bytes(&block) as u64, Arc::new(block)));
                Ok(read(&cache.get_or_insert_with(&number, load)?.1))
            }
        }
    }

    /// A block for a sequential scan, which evicts no other.
    pub fn fetch(&self, number: usize) -> Result<Arc<T>, Error> {
        match self {
            Self::InMemory(blocks) => Ok(Arc::clone(&blocks[number])),
            Self::OnDisk { load, cache, .. } => cache
                .peek(&number)
                .map_or_else(|| load(number).map(Arc::new), |(_, block)| Ok(block)),
        }
    }
}
