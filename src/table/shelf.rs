//! The parts of a table, in memory or fetched from disk as they are asked for.

use std::collections::VecDeque;
use std::sync::{Arc, PoisonError};

use crossbeam_utils::sync::ShardedLock;
use hashbrown::HashMap;

use crate::error::Error;
use crate::runtime::Monitor;

/// Gives a part and the bytes that it takes.
type Load<T> = Box<dyn Fn(usize) -> Result<(T, usize), Error> + Send + Sync>;

/// Parts by number.
pub enum Shelf<T> {
    Held(Vec<Arc<T>>),
    Stored { load: Load<T>, most_bytes: usize, recent: ShardedLock<Recent<T>> },
}

pub struct Recent<T> {
    parts: HashMap<usize, Arc<T>>,
    /// Numbers and sizes, oldest first.
    order: VecDeque<(usize, usize)>,
    bytes: usize,
}

/// A layer, and those that its moves most often lead to.
const ALWAYS_KEPT: usize = 3;

impl<T> Shelf<T> {
    pub fn held(parts: impl IntoIterator<Item = T>) -> Self {
        Self::Held(parts.into_iter().map(Arc::new).collect())
    }

    /// Keeps recent parts, in up to a third of the memory that is spare now.
    pub fn stored(
        monitor: &Monitor,
        load: impl Fn(usize) -> Result<(T, usize), Error> + Send + Sync + 'static,
    ) -> Self {
        let recent =
            ShardedLock::new(Recent { parts: HashMap::new(), order: VecDeque::new(), bytes: 0 });
        let most_bytes = (monitor.spare_memory() / 3).try_into().unwrap_or(usize::MAX);
        Self::Stored { load: Box::new(load), most_bytes, recent }
    }

    /// Asks something of a part that may well be wanted again.
    pub fn with<R>(&self, number: usize, ask: impl FnOnce(&T) -> R) -> Result<R, Error> {
        let (load, most_bytes, recent) = match self {
            Self::Held(parts) => return Ok(ask(&parts[number])),
            Self::Stored { load, most_bytes, recent } => (load, *most_bytes, recent),
        };
        if let Some(part) = recent.read().unwrap_or_else(PoisonError::into_inner).parts.get(&number)
        {
            return Ok(ask(part));
        }
        // Loading under the lock keeps every thread from loading a copy of its own.
        let mut recent = recent.write().unwrap_or_else(PoisonError::into_inner);
        if !recent.parts.contains_key(&number) {
            while recent.order.len() >= ALWAYS_KEPT
                && recent.bytes > most_bytes
                && let Some((oldest, bytes)) = recent.order.pop_front()
            {
                recent.parts.remove(&oldest);
                recent.bytes -= bytes;
            }
            let (part, bytes) = load(number)?;
            recent.parts.insert(number, Arc::new(part));
            recent.order.push_back((number, bytes));
            recent.bytes += bytes;
        }
        Ok(ask(&recent.parts[&number]))
    }

    /// A part for one pass, which displaces no other.
    pub fn fetch(&self, number: usize) -> Result<Arc<T>, Error> {
        match self {
            Self::Held(parts) => Ok(Arc::clone(&parts[number])),
            Self::Stored { load, recent, .. } => {
                let held = recent
                    .read()
                    .unwrap_or_else(PoisonError::into_inner)
                    .parts
                    .get(&number)
                    .cloned();
                held.map_or_else(|| Ok(Arc::new(load(number)?.0)), Ok)
            }
        }
    }
}
