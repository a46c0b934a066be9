//! Compact containers for numbers, keys and states.

mod atomic_cells;
mod block_cache;
mod interner;
mod key_set;
mod packed;
mod scrambler;

pub(crate) use atomic_cells::AtomicCells;
pub(crate) use block_cache::BlockCache;
pub(crate) use interner::Interner;
pub(crate) use key_set::{BATCH, KeySet, Rests};
pub(crate) use packed::{Packed, Shape};
pub(crate) use scrambler::{LOW_BITS, Scrambler};
