//! Tablebases: saved tables. `docs/file-format.md` describes every byte.
//!
//! ```text
//!   [ header | block | block | … | a record for each block ]
//! ```

mod block;
mod databases;
mod load;
mod reader;
mod record;
mod save;
mod writer;

#[cfg(feature = "cli")]
pub(crate) use databases::DatabaseFolder;
pub use load::load;
pub(crate) use load::open;
pub(crate) use save::save;
#[cfg(feature = "cli")]
pub(crate) use writer::probe;
