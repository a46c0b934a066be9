//! A table in the order of the game's own index.

use std::io;
use std::ops::Range;

use super::any::AnyTable;
use super::entries::Entries;
use super::finished::FinishedEntries;
use super::part_cache::PartCache;
use super::segment::{Segment, SegmentKeys, SegmentVisitor};
use crate::checkpoint::{Decode, Encode, Kind, Reader, Writer};
use crate::error::Error;
use crate::game::{AnyRules, AnyState};
use crate::value::AnyEntry;

/// The entries of one layer, or of several narrow ones in a row, each padded to `stride` cells.
#[derive(Clone)]
pub struct DenseLayers<E = Entries> {
    pub layers: Range<usize>,
    pub stride: usize,
    pub entries: E,
}

impl<E> DenseLayers<E> {
    pub fn map<T>(self, convert: impl FnOnce(E) -> T) -> DenseLayers<T> {
        DenseLayers { layers: self.layers, stride: self.stride, entries: convert(self.entries) }
    }

    /// Among runs of layers in rising order, perhaps with gaps, the one that has this layer.
    pub fn holding(runs: &[Self], layer: usize) -> Option<&Self> {
        let after = runs.partition_point(|run| run.layers.end <= layer);
        runs.get(after).filter(|run| run.layers.contains(&layer))
    }

    /// Where a state's entry is.
    #[inline(always)]
    pub fn cell(&self, layer: usize, index: usize) -> usize {
        (layer - self.layers.start) * self.stride + index
    }
}

impl<E: Encode> Encode for DenseLayers<E> {
    fn encode(&self, out: &mut Writer) -> io::Result<()> {
        out.write_all(&[&self.layers.start, &self.layers.end, &self.stride, &self.entries])
    }
}

impl<E: Decode> Decode for DenseLayers<E> {
    fn decode(from: &mut Reader<'_>) -> Result<Self, Error> {
        Ok(Self { layers: from.read()?..from.read()?, stride: from.read()?, entries: from.read()? })
    }
}

pub struct DenseTable {
    /// In rising order, with gaps where layers were dropped.
    pub runs: Vec<DenseLayers<FinishedEntries>>,
    pub cache: PartCache,
}

impl AnyTable for DenseTable {
    fn get(&self, rules: AnyRules<'_>, state: &AnyState) -> Result<Option<AnyEntry>, Error> {
        let Some((layer, index)) = rules.locate(state) else { return Ok(None) };
        let Some(run) = DenseLayers::holding(&self.runs, layer) else { return Ok(None) };
        run.entries.get(rules.info.kind, run.cell(layer, index), &self.cache)
    }

    fn for_each_segment(&self, visit: &mut SegmentVisitor<'_>) -> Result<(), Error> {
        for &DenseLayers { ref layers, stride, ref entries } in &self.runs {
            entries.for_each(&self.cache.monitor, &self.cache.workers, &mut |index, entries| {
                visit(Segment {
                    keys: SegmentKeys::Indices { layer: layers.start, index, stride },
                    entries,
                })
            })?;
        }
        Ok(())
    }

    fn is_on_disk(&self) -> bool {
        self.cache.monitor.streams()
    }

    fn file_order(&self) -> Option<Kind> {
        Some(Kind::Dense)
    }
}
