//! Partizan games: their canonical forms, and who wins a sum.

mod splitting;
mod values;

mod simplified;

mod table;

pub(crate) use splitting::Splitting;
pub(crate) use table::solve;
pub(crate) use values::{AnyValues, new_values, require_partizan};
