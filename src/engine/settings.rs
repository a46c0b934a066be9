//! The part of a request that is the same for any game.

use std::path::PathBuf;
use std::sync::Arc;

use super::job::DatabaseStore;
use crate::runtime::Limits;

/// How much a solution must be able to answer. Each includes those before it, and the less is
/// needed, the less an engine must compute and keep.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Need {
    /// The value and distance of the position.
    Value,
    /// Also those of its moves.
    Moves,
    /// Also best play to the end, and any other state that the position leads to.
    Line,
    /// Every state of the whole game.
    Table,
}

#[derive(Clone)]
pub(crate) struct Settings {
    pub need: Need,
    pub symmetry: bool,
    pub outcome_only: bool,
    pub trusts_facts: bool,
    pub threads: Option<usize>,
    pub limits: Limits,
    pub checkpoint: Option<PathBuf>,
    pub databases: Option<Arc<dyn DatabaseStore>>,
    /// The most bytes of stored moves, if fewer than the algorithms would choose.
    pub move_cache: Option<u64>,
    pub tolerance: Tolerance,
}

/// How far apart the bounds of an expected value may lie.
#[derive(Clone, Copy)]
pub(crate) struct Tolerance {
    /// It is relative to a value that is greater than the unit.
    pub width: f64,
    /// The decimal places with which the program prints values.
    pub decimals: u32,
}

impl Tolerance {
    pub const DEFAULT: Self = Self { width: 1e-9, decimals: 0 };

    /// The value that is printed as 1.
    pub fn unit(self) -> f64 {
        10_f64.powi(self.decimals as i32)
    }
}

impl Settings {
    pub fn new(need: Need) -> Self {
        Self {
            need,
            symmetry: true,
            outcome_only: false,
            trusts_facts: false,
            threads: None,
            limits: Limits::default(),
            checkpoint: None,
            databases: None,
            move_cache: None,
            tolerance: Tolerance::DEFAULT,
        }
    }
}
