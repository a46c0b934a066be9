//! The native half of the Python package: a Python game as a `Game` of the library, and the library's tools for it.
//!
//! A `Source` answers for the rules: by calling Python once for each state, or by calling code that numba has compiled.
//! `Native` makes a `Game` of either. Each module imports only from those above it.

mod packing;
mod room;
mod step;

mod errors;
mod form;
mod numbering;
mod numbers;

mod format;
mod scale;
mod watch;

mod source;

mod compiled;
mod interpreted;

mod codes;
mod game;
mod payoffs;
mod question;
mod values;

mod files;

mod answers;
mod solved;
mod tools;

mod solver;

mod command_line;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use super::command_line::{Stop, run_command};
    #[pymodule_export]
    use super::form::CanonicalForm;
    #[pymodule_export]
    use super::numbering::hash_state;
    #[pymodule_export]
    use super::solved::{Solved, Values};
    #[pymodule_export]
    use super::solver::{Solver, saved_identity};
    #[pymodule_export]
    use super::step::Step;
}
