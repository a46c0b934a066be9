//! Solving a game whose states are numbered as they are found, on all threads. It needs no facts.

mod explore;
mod induction;
mod kernels;
mod saved;
mod states;

pub(super) use explore::SNAPSHOT;
pub(super) use kernels::solve;
