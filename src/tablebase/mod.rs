//! Tablebases: saved tables. `docs/file-format.md` describes every byte.
//!
//! ```text
//!   [ header | block | block | … | a record for each block ]
//! ```

mod block;
mod databases;
mod load;
mod new_file;
mod reader;
mod record;
mod save;
mod writer;

#[cfg(feature = "cli")]
pub(crate) use databases::DatabaseFolder;
pub(crate) use load::open;
pub use load::{load, saved_identity};
#[cfg(feature = "cli")]
pub(crate) use new_file::{NewFile, probe};
pub(crate) use save::save;
