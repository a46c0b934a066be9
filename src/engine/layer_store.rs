//! Where the solved layers of an indexed game go: into memory or, if the solve streams, to disk and into the checkpoint.

use std::ops::Range;
use std::sync::Arc;

use super::job::AnyJob;
use crate::checkpoint::{Layers, List, Piece};
use crate::error::Error;
use crate::table::{AnyTable, DenseLayers, DenseTable, Entries, EntryParts, FinishedEntries, Stay};

/// Smaller layers share a snapshot.
const SNAPSHOT_CELLS: usize = 1 << 22;

/// A run of just one layer.
pub(super) fn single(layer: usize, entries: Entries) -> DenseLayers {
    DenseLayers { layers: layer..layer + 1, stride: entries.len(), entries }
}

pub(super) struct LayerStore<'a> {
    job: &'a AnyJob,
    /// Names a snapshot by its first layer.
    piece: fn(usize) -> Layers,
    /// In rising order.
    runs: Vec<DenseLayers<FinishedEntries>>,
    /// Those that follow, and wait for the next snapshot.
    unsaved: Vec<DenseLayers<EntryParts>>,
    unsaved_cells: usize,
}

impl<'a> LayerStore<'a> {
    /// It begins with the layers that the checkpoint holds.
    pub fn resume(job: &'a AnyJob, piece: fn(usize) -> Layers) -> Result<Self, Error> {
        let mut store =
            Self { job, piece, runs: Vec::new(), unsaved: Vec::new(), unsaved_cells: 0 };
        let convert = |List(runs): List<DenseLayers>| {
            runs.iter().map(|run| write(job, run)).collect::<Result<_, _>>().map(List)
        };
        while let Some(List(runs)) =
            job.snapshot(Piece::Layers(piece(store.next_layer()))).load_layers(convert)?
        {
            for run in runs.into_iter().map(|run| run.map(FinishedEntries::OnDisk)) {
                job.monitor.restored(run.entries.present(&job.monitor, &job.workers)?);
                store.runs.push(run);
            }
        }
        Ok(store)
    }

    /// The layer after the last that is in memory or in a snapshot.
    pub fn next_layer(&self) -> usize {
        self.runs.last().map_or(0, |run| run.layers.end)
    }

    pub fn runs(&self) -> &[DenseLayers<FinishedEntries>] {
        &self.runs
    }

    pub fn hold(&mut self, run: DenseLayers) {
        self.runs.push(run.map(FinishedEntries::Plain));
    }

    pub fn write(&mut self, run: &DenseLayers) -> Result<(), Error> {
        self.add(write(self.job, run)?)
    }

    /// Adds the next layers, which are on disk.
    pub fn add(&mut self, run: DenseLayers<EntryParts>) -> Result<(), Error> {
        let snapshot = self.job.snapshot(Piece::Layers((self.piece)(self.next_layer())));
        self.unsaved_cells += run.entries.len();
        let is_due = self.unsaved_cells >= SNAPSHOT_CELLS
            || run.layers.end == self.job.layers()
            || snapshot.is_due();
        match self.unsaved.last_mut() {
            Some(last) if (last.layers.end, last.stride) == (run.layers.start, run.stride) => {
                last.layers.end = run.layers.end;
                last.entries.append(run.entries);
            }
            _ => self.unsaved.push(run),
        }
        if is_due { self.save() } else { Ok(()) }
    }

    /// Puts all layers among the `runs`, and into the checkpoint if there is one.
    pub fn save(&mut self) -> Result<(), Error> {
        if !self.unsaved.is_empty() {
            let snapshot = self.job.snapshot(Piece::Layers((self.piece)(self.next_layer())));
            let List(runs) = snapshot.keep(List(std::mem::take(&mut self.unsaved)))?;
            self.runs.extend(runs.into_iter().map(|run| run.map(FinishedEntries::OnDisk)));
            self.unsaved_cells = 0;
        }
        Ok(())
    }

    /// Some entries of a layer that is among the `runs`.
    pub fn read(&self, layer: usize, indices: Range<usize>) -> Result<Entries, Error> {
        let run = DenseLayers::holding(&self.runs, layer).ok_or(Error::NotKept)?;
        let cells = run.cell(layer, indices.start)..run.cell(layer, indices.end);
        Ok(run.entries.read(cells, &self.job.monitor, &self.job.workers)?.into_owned())
    }

    pub fn into_table(mut self) -> Result<Arc<dyn AnyTable>, Error> {
        self.save()?;
        Ok(Arc::new(DenseTable { runs: self.runs, cache: self.job.part_cache() }))
    }
}

fn write(job: &AnyJob, run: &DenseLayers) -> Result<DenseLayers<EntryParts>, Error> {
    let entries = EntryParts::write(&run.entries, Stay::ForGood, &job.monitor, &job.workers)?;
    Ok(DenseLayers { layers: run.layers.clone(), stride: run.stride, entries })
}
