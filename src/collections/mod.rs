//! Compact containers for numbers, keys and states.

mod atomic_cells;
mod block_cache;
mod differences;
mod interner;
mod key_part;
mod key_set;
mod packed;
mod rank_bitmap;
mod scrambler;
mod sorted_keys;

pub(crate) use atomic_cells::AtomicCells;
pub(crate) use block_cache::BlockCache;
pub(crate) use differences::Differences;
pub(crate) use interner::Interner;
pub(crate) use key_part::{KeyPart, find_key};
pub(crate) use key_set::{BATCH, KeySet, Rests};
pub(crate) use packed::{Packed, Shape};
pub(crate) use rank_bitmap::RankBitmap;
pub(crate) use scrambler::{LOW_BITS, Prefixes, Scrambler, bucket_of};
pub(crate) use sorted_keys::{KeyParts, SortedKeys, part_bits, split_sorted};
