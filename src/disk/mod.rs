//! What saved tables and checkpoints have in common, and a checkpoint's folder.
//!
//! `docs/file-format.md` describes every byte.

mod checkpoint;
mod header;
mod piece;

pub(crate) use checkpoint::Checkpoint;
pub(crate) use header::{Header, Kind};
pub(crate) use piece::{Keep, Reader, Writer, damaged};
