//! Looking up single states in layers that may be on disk.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use super::entries::Entries;
use super::entry_parts::EntryParts;
use crate::checkpoint::Checkpoint;
use crate::collections::{BlockCache, KeyPart, SortedKeys};
use crate::error::Error;
use crate::runtime::{Monitor, Workers};
use crate::value::{AnyEntry, PayoffKind};

/// The parts of a table that were wanted last, in up to a third of the spare memory. All parts must outlive it.
pub struct PartCache {
    pub monitor: Arc<Monitor>,
    pub workers: Arc<Workers>,
    /// Made on first use, which for a table in memory never comes.
    keys: OnceLock<BlockCache<KeyPart>>,
    entries: OnceLock<BlockCache<Entries>>,
    /// It stays locked for as long as its files may be read.
    _checkpoint: Option<Arc<Checkpoint>>,
}

impl PartCache {
    pub fn new(
        monitor: Arc<Monitor>,
        workers: Arc<Workers>,
        checkpoint: Option<Arc<Checkpoint>>,
    ) -> Self {
        let (keys, entries) = Default::default();
        Self { monitor, workers, keys, entries, _checkpoint: checkpoint }
    }

    /// Like [`SortedKeys::find`].
    pub fn rank(&self, keys: &SortedKeys, key: &[u64]) -> Result<Option<usize>, Error> {
        let SortedKeys::Parts(parts) = keys else { return keys.find(key) };
        let (part @ KeyPart::OnDisk(_, extent), first) = parts.part_of(key[0]) else {
            return keys.find(key);
        };
        let cache =
            self.keys.get_or_init(|| BlockCache::new(self.monitor.buffer() / 6, KeyPart::bytes));
        let part = cache.get(extent.id(), || part.load(keys.scrambler()).map(Cow::into_owned))?;
        Ok(part.find(key, keys.scrambler())?.map(|place| first + place))
    }

    pub(super) fn entry(
        &self,
        kind: PayoffKind,
        parts: &EntryParts,
        cell: usize,
    ) -> Result<Option<AnyEntry>, Error> {
        let Some((part, first, extent)) = parts.part_of(cell) else { return Ok(None) };
        let cache =
            self.entries.get_or_init(|| BlockCache::new(self.monitor.buffer() / 6, Entries::bytes));
        Ok(cache.get(extent.id(), || parts.load(part, &self.monitor))?.get(kind, cell - first))
    }
}
