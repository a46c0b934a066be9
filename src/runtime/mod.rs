//! What every engine needs of the machine: limits, progress, threads, memory and the CPU.

mod control_group;
pub(crate) mod cpu;
pub(crate) mod disk;
pub(crate) mod memory;
mod monitor;
mod workers;

pub use monitor::{Cancel, Progress};
pub(crate) use monitor::{Limits, Monitor};
pub(crate) use workers::{Workers, chunks, lock};
