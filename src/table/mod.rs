//! Where values live.

mod entries;
mod interner;
mod key_set;
mod lookup;
mod numbered;
mod packed;
mod scrambler;
mod shared_cells;
mod shelf;
mod slabs;
mod sorted;

#[cfg(feature = "cluster")]
pub(crate) use entries::decode;
#[cfg(any(feature = "store", feature = "cluster"))]
pub(crate) use entries::encode;
pub(crate) use entries::{Entries, mark, unzigzag, zigzag};
pub(crate) use interner::Interner;
pub(crate) use key_set::{BATCH, KeySet};
pub(crate) use lookup::{Internal, until_break};
pub use lookup::{Table, Visitor};
pub(crate) use numbered::{NumberedTable, Numbering};
pub(crate) use packed::Packed;
pub(crate) use scrambler::{PLAIN_BITS, Scrambler};
pub(crate) use shared_cells::SharedCells;
pub(crate) use shelf::Shelf;
pub(crate) use slabs::{Slab, SlabTable, Slabs};
pub(crate) use sorted::{SortedTable, Stratum};
