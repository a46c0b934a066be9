//! What every engine needs of the machine: limits, progress, threads, memory, disk and the CPU.

mod control_group;
pub(crate) mod cpu;
mod disk;
mod extent;
pub(crate) mod memory;
mod monitor;
pub(crate) mod temporary_file;
mod workers;

pub(crate) use extent::Extent;
pub use monitor::{Cancel, Progress};
pub(crate) use monitor::{Limits, Monitor};
pub(crate) use workers::{Workers, chunks, lock};
