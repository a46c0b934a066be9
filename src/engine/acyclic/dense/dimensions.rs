//! The size of a dense sweep, measured before it begins.

use std::ops::Range;

use crate::engine::AnyJob;
use crate::error::Error;
use crate::runtime::chunks;

/// At a few nanoseconds a layer, this many take about an hour.
const MAX_LAYERS: u64 = 1 << 40;
/// Layers narrower than this are swept many at a time, about `BATCH_CELLS` cells in all.
pub(super) const NARROW: usize = 32;
const BATCH_CELLS: usize = 4096;

#[derive(Clone, Copy)]
pub(super) struct Dimensions {
    pub layers: usize,
    pub reach: usize,
    /// The size of the widest layer.
    pub stride: usize,
    pub cells: u64,
    /// How many layers are swept, and kept, together.
    pub batch: usize,
}

impl Dimensions {
    /// `measure` gives the greatest size of some layers, and their total size.
    pub fn new(
        job: &AnyJob,
        measure: &dyn Fn(Range<usize>) -> (usize, u128),
    ) -> Result<Self, Error> {
        let layers = job.layers();
        if layers as u64 > MAX_LAYERS {
            return Err(Error::too_many_states(MAX_LAYERS, layers as u64));
        }
        let (mut stride, mut cells) = (1, 0);
        for (widest, total) in chunks(0..layers, 1 << 22).map(measure) {
            (stride, cells) = (stride.max(widest), cells + total);
            job.monitor.poll()?;
        }
        Ok(Self {
            layers,
            reach: job.rules().reach().clamp(1, layers),
            stride,
            cells: cells.try_into().unwrap_or(u64::MAX),
            batch: if stride < NARROW { BATCH_CELLS / stride } else { 1 },
        })
    }

    pub fn batches(&self, layers: Range<usize>) -> impl Iterator<Item = Range<usize>> + use<> {
        chunks(layers.start..layers.end.min(self.layers), self.batch)
    }

    /// Whether every move goes to the layer just below, and the layers are wide enough to be cut into tiles.
    pub fn may_tile(&self) -> bool {
        self.reach == 1 && self.stride >= 2048
    }

    /// The rows of the ring buffer.
    pub fn rows(&self) -> usize {
        (self.reach + 1).max(self.batch).next_power_of_two()
    }

    pub fn ring_cells(&self) -> usize {
        self.rows().min(self.layers).saturating_mul(self.stride)
    }
}
