//! What is fixed before sorted layers are solved.

use super::kernels::{Batch, Drafted, Kernels};
use super::partition::Partition;
use crate::checkpoint::EntriesKind;
use crate::engine::discover::ranking::Wanted;
use crate::engine::{AnyJob, Cycles};
use crate::error::Error;

/// A solve, as every process sees it.
#[derive(Clone, Copy)]
pub struct Setup<'a> {
    pub job: &'a AnyJob,
    pub kernels: &'a dyn Kernels,
    pub partition: Partition,
    /// A cluster keeps every layer, and saves only whole layers.
    pub is_cluster: bool,
    /// Refused or assumed.
    pub cycles: Cycles,
    /// Whether a cycle has been met, and not just assumed.
    pub is_cyclic: bool,
}

impl Setup<'_> {
    pub fn batch<'a>(&'a self, layer: usize, keys: &'a [u64]) -> Batch<'a> {
        Batch { map: self.partition.keys, layer, keys, monitor: &self.job.monitor }
    }

    /// See [`Kernels::moves`].
    pub fn moves(&self, layer: usize, keys: &[u64], wanted: Wanted) -> Result<Drafted, Error> {
        // A move that is skipped could not show a cycle, but layers by depth have none.
        let skips_won = self.cycles == Cycles::Assumed || self.partition.keys.by_depth;
        self.kernels.moves(self.batch(layer, keys), wanted, skips_won)
    }

    /// Whether the states are in layers, stated or by depth.
    pub fn is_layered(&self) -> bool {
        self.job.rules().info.facts.layered || self.partition.keys.by_depth
    }

    /// Whether scores carry distances, as they do in a game with cycles.
    pub fn has_score_distances(&self) -> bool {
        self.cycles == Cycles::Assumed && !self.job.rules().has_outcomes()
    }

    pub fn entries_kind(&self) -> EntriesKind {
        let by_index = self.partition.keys.uses_index && !self.is_cluster;
        EntriesKind { by_index, with_distances: self.has_score_distances() }
    }
}
