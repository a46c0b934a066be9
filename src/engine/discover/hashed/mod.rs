//! Numbering states as they are found, in a hash table and on all threads.

pub mod explore;
pub mod kernels;
