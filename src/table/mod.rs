//! Tables: where the entries of a solved game are kept, and how they are looked up and scanned.

mod any;
mod dense;
mod entries;
mod entry_parts;
mod finished;
mod numbered;
mod part_cache;
mod segment;
mod sorted;
mod typed;

pub(crate) use any::{AnyTable, AnyVisitor};
pub(crate) use dense::{DenseLayers, DenseTable};
pub(crate) use entries::{Entries, encode, mark, unzigzag, zigzag};
pub(crate) use entry_parts::{EntryParts, Stay};
pub(crate) use finished::FinishedEntries;
pub(crate) use numbered::{
    AnyNumbering, Codes, NumberedStates, NumberedTable, Numbering, Unnumbered,
};
pub(crate) use part_cache::PartCache;
pub(crate) use segment::{BLOCK_CELLS, Segment, SegmentKeys, SegmentVisitor};
pub(crate) use sorted::SortedTable;
pub(crate) use typed::UsersTable;
pub use typed::{Table, Visitor};
