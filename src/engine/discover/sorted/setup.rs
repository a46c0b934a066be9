//! What is fixed before sorted layers are solved.

use super::kernels::{Batch, Drafted, Kernels};
use super::partition::Partition;
use crate::checkpoint::Piece;
use crate::engine::discover::ranking::Wanted;
use crate::engine::{AnyJob, Cycles};
use crate::error::Error;

/// A solve, as every process sees it.
#[derive(Clone, Copy)]
pub struct Setup<'a> {
    pub job: &'a AnyJob,
    pub kernels: &'a dyn Kernels,
    pub partition: Partition,
    /// A cluster keeps every layer in memory, and saves only whole layers.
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
        self.kernels.moves(self.batch(layer, keys), wanted, self.cycles == Cycles::Assumed)
    }

    /// Whether scores carry distances, as they do in a game with cycles.
    pub fn has_score_distances(&self) -> bool {
        self.cycles == Cycles::Assumed && !self.job.rules().has_outcomes()
    }

    /// The snapshot of a layer's entries, or else of those that are unfinished. One machine numbers them by the layer's
    /// place, and a cluster by the layer.
    pub fn entries_piece(&self) -> impl Fn(Option<usize>) -> Piece + Copy + use<> {
        let (by_index, with_distances) =
            (self.partition.keys.uses_index && !self.is_cluster, self.has_score_distances());
        move |number| Piece::Entries { by_index, with_distances, number }
    }
}
