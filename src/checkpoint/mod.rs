//! Checkpoints, and the header that they share with saved tables.
//!
//! `docs/file-format.md` describes every byte.

mod codec;
mod collections;
mod folder;
mod header;
mod pieces;
mod snapshot;

pub(crate) use codec::{Decode, Encode, List, Reader, Writer, from_bytes, to_bytes};
pub(crate) use collections::{SavedKeySet, SavedKeys};
pub(crate) use folder::Checkpoint;
pub(crate) use header::{Header, Kind};
pub(crate) use pieces::{EntriesKind, Layers, Piece, Work};
pub(crate) use snapshot::Snapshot;
