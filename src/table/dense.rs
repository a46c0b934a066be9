//! A table in the order of the game's own index.

use std::io;
use std::ops::Range;

use super::any::AnyTable;
use super::entries::Entries;
use super::segment::{Segment, SegmentKeys, SegmentVisitor};
use crate::checkpoint::{Decode, Encode, Kind, List, Reader, Writer};
use crate::collections::BlockCache;
use crate::error::Error;
use crate::game::{AnyRules, AnyState};
use crate::value::{AnyEntry, PayoffKind};

/// The entries of one layer, or of several narrow ones in a row, each padded to `stride` cells.
#[derive(Clone)]
pub struct DenseLayers {
    pub layers: Range<usize>,
    pub stride: usize,
    pub entries: Entries,
}

impl DenseLayers {
    /// Where a state's entry is.
    #[inline(always)]
    pub fn cell(&self, layer: usize, index: usize) -> usize {
        (layer - self.layers.start) * self.stride + index
    }
}

impl Encode for DenseLayers {
    fn encode(&self, out: &mut Writer) -> io::Result<()> {
        out.write_all(&[&self.layers.start, &self.layers.end, &self.stride, &self.entries])
    }
}

impl Decode for DenseLayers {
    fn decode(from: &mut Reader<'_>) -> Result<Self, Error> {
        Ok(Self { layers: from.read()?..from.read()?, stride: from.read()?, entries: from.read()? })
    }
}

/// Runs of layers in rising order, with gaps where layers were dropped.
#[derive(Default)]
pub struct DenseRuns(pub Vec<DenseLayers>);

impl Decode for DenseRuns {
    fn decode(from: &mut Reader<'_>) -> Result<Self, Error> {
        from.read().map(|List(runs)| Self(runs))
    }
}

impl DenseRuns {
    pub fn bytes(&self) -> usize {
        self.0.iter().map(|run| size_of::<DenseLayers>() + run.entries.bytes()).sum()
    }

    pub fn holding(&self, layer: usize) -> Option<&DenseLayers> {
        let after = self.0.partition_point(|run| run.layers.end <= layer);
        self.0.get(after).filter(|run| run.layers.contains(&layer))
    }

    pub fn get(&self, kind: PayoffKind, layer: usize, index: usize) -> Option<AnyEntry> {
        let run = self.holding(layer)?;
        run.entries.get(kind, run.cell(layer, index))
    }
}

pub struct DenseTable {
    /// The first layer of each block.
    pub firsts: Vec<usize>,
    pub blocks: BlockCache<DenseRuns>,
}

impl DenseTable {
    pub fn in_memory(runs: DenseRuns) -> Self {
        Self { firsts: vec![0], blocks: BlockCache::in_memory([runs]) }
    }
}

impl AnyTable for DenseTable {
    fn get(&self, rules: AnyRules<'_>, state: &AnyState) -> Result<Option<AnyEntry>, Error> {
        let Some((layer, index)) = rules.locate(state) else { return Ok(None) };
        let block = self.firsts.partition_point(|&first| first <= layer) - 1;
        self.blocks.with(block, |runs| runs.get(rules.info.kind, layer, index))
    }

    fn for_each_segment(&self, visit: &mut SegmentVisitor<'_>) -> Result<(), Error> {
        for block in 0..self.firsts.len() {
            for DenseLayers { layers, stride, entries } in &self.blocks.fetch(block)?.0 {
                let keys = SegmentKeys::Indices { layer: layers.start, index: 0, stride: *stride };
                visit(Segment { keys, entries })?;
            }
        }
        Ok(())
    }

    fn file_order(&self) -> Option<Kind> {
        Some(Kind::Dense)
    }
}
