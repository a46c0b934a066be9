//! What is fixed before sorted layers are solved.

use super::kernels::Kernels;
use super::partition::Partition;
use crate::engine::AnyJob;
use crate::engine::graph::Cycles;

/// A solve, as every process sees it.
#[derive(Clone, Copy)]
pub struct Plan<'a> {
    pub job: &'a AnyJob,
    pub kernels: &'a dyn Kernels,
    pub partition: Partition,
    /// A cluster keeps every layer in memory, and saves only whole layers.
    pub is_cluster: bool,
    /// Refused or assumed.
    pub cycles: Cycles,
    /// A cycle, if one is known.
    pub cycle: &'a [String],
}

impl Plan<'_> {
    /// Whether scores carry distances, as they do in a game with cycles.
    pub fn has_score_distances(&self) -> bool {
        self.cycles == Cycles::Assumed && !self.job.rules().has_outcomes()
    }

    /// How the names of the snapshots of entries begin. One machine ends them with a layer's place, and a
    /// cluster with the layer.
    pub fn entries_name(&self) -> String {
        let by_index =
            if self.partition.keys.uses_index && !self.is_cluster { "indexed-" } else { "" };
        format!("{by_index}{}entries", if self.has_score_distances() { "cyclic-" } else { "" })
    }
}
