//! Where the solved layers of an indexed game go: into memory, or into the checkpoint.

use std::sync::Arc;

use super::job::{AnyJob, NeededLayers};
use crate::checkpoint::{Encode, Piece};
use crate::collections::BlockCache;
use crate::error::Error;
use crate::table::{AnyTable, DenseLayers, DenseRuns, DenseTable, Entries};

/// Smaller layers share a snapshot.
const SNAPSHOT_CELLS: usize = 1 << 22;

/// A run of just one layer.
pub(super) fn single(layer: usize, entries: Entries) -> DenseLayers {
    DenseLayers { layers: layer..layer + 1, stride: entries.len(), entries }
}

pub(super) struct LayerStore<'a> {
    job: &'a AnyJob,
    /// Names a snapshot by its first layer.
    piece: fn(usize) -> Piece,
    pub needed: NeededLayers,
    /// The layers that stay in memory.
    pub kept: DenseRuns,
    unsaved: Vec<DenseLayers>,
    unsaved_cells: usize,
    /// The first layer of each snapshot, and then the first that is in none.
    firsts: Vec<usize>,
}

impl<'a> LayerStore<'a> {
    /// Passes the layers that the checkpoint holds to `restore`, from the lowest.
    pub fn resume(
        job: &'a AnyJob,
        piece: fn(usize) -> Piece,
        restore: &mut dyn FnMut(DenseLayers),
    ) -> Result<Self, Error> {
        let mut firsts = vec![0];
        while let Some(DenseRuns(runs)) = job.snapshot(piece(firsts[firsts.len() - 1])).load()? {
            firsts.extend(runs.last().map(|run| run.layers.end));
            for run in runs {
                job.monitor.restored(run.entries.present());
                restore(run);
            }
        }
        Ok(Self {
            job,
            piece,
            needed: job.needed_layers(),
            kept: DenseRuns::default(),
            unsaved: Vec::new(),
            unsaved_cells: 0,
            firsts,
        })
    }

    /// The first layer that the checkpoint does not hold.
    pub fn next_layer(&self) -> usize {
        self.firsts[self.firsts.len() - 1]
    }

    /// Adds the next layers to the checkpoint, if there is one.
    pub fn save(&mut self, run: &DenseLayers) -> Result<(), Error> {
        if !self.job.has_checkpoint() {
            return Ok(());
        }
        let snapshot = self.job.snapshot((self.piece)(self.next_layer()));
        self.unsaved_cells += run.entries.len();
        if self.unsaved_cells < SNAPSHOT_CELLS
            && run.layers.end < self.job.layers()
            && !snapshot.is_due()
        {
            self.unsaved.push(run.clone());
            return Ok(());
        }
        let (count, runs) = (self.unsaved.len() + 1, self.unsaved.iter().chain([run]));
        let mut parts: Vec<&dyn Encode> = vec![&count];
        parts.extend(runs.map(|run| run as &dyn Encode));
        snapshot.save(&parts)?;
        self.firsts.push(run.layers.end);
        (self.unsaved, self.unsaved_cells) = (Vec::new(), 0);
        Ok(())
    }

    pub fn into_table(mut self) -> Arc<dyn AnyTable> {
        if !self.job.has_checkpoint() {
            return Arc::new(DenseTable::in_memory(self.kept));
        }
        self.firsts.pop();
        let (job, piece, firsts) = (self.job.clone(), self.piece, self.firsts.clone());
        let load = move |block: usize| job.snapshot(piece(firsts[block])).reload();
        let blocks =
            BlockCache::on_disk(self.firsts.len(), &self.job.monitor, DenseRuns::bytes, load);
        Arc::new(DenseTable { firsts: self.firsts, blocks })
    }
}
