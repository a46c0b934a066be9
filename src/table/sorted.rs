//! A table of sorted layers: each layer's keys, and its entries by their rank.

use std::collections::BTreeMap;

use super::any::AnyTable;
use super::finished::FinishedEntries;
use super::part_cache::PartCache;
use super::segment::{BLOCK_CELLS, SEGMENT, Segment, SegmentKeys, SegmentVisitor};
use crate::checkpoint::Kind;
use crate::collections::SortedKeys;
use crate::error::Error;
use crate::game::{AnyRules, AnyState};
use crate::value::AnyEntry;

pub struct SortedTable {
    pub layers: BTreeMap<usize, (SortedKeys, FinishedEntries)>,
    pub cache: PartCache,
}

impl AnyTable for SortedTable {
    fn get(&self, rules: AnyRules<'_>, state: &AnyState) -> Result<Option<AnyEntry>, Error> {
        let Some((keys, entries)) = self.layers.get(&rules.layer(state)) else { return Ok(None) };
        let Some(key) = keys.scrambler().key(rules, state) else { return Ok(None) };
        let rank = self.cache.rank(keys, &key)?;
        rank.map_or(Ok(None), |rank| entries.get(rules.info.kind, rank, &self.cache))
    }

    fn for_each_segment(&self, visit: &mut SegmentVisitor<'_>) -> Result<(), Error> {
        for (&layer, (keys, entries)) in &self.layers {
            for blocks in keys.ranges(BLOCK_CELLS).chunks(SEGMENT / BLOCK_CELLS) {
                let ranks = blocks[0].start..blocks[blocks.len() - 1].end;
                let entries = &entries.read(ranks, &self.cache.monitor, &self.cache.workers)?;
                visit(Segment { keys: SegmentKeys::Ranks { layer, keys, blocks }, entries })?;
            }
        }
        Ok(())
    }

    fn tally(
        &self,
        rules: AnyRules<'_>,
        count: &mut dyn FnMut(AnyEntry, u64),
    ) -> Result<(), Error> {
        let mut layers = self.layers.values();
        layers.try_for_each(|(_, entries)| entries.tally(rules.info.kind, &self.cache, count))
    }

    fn file_order(&self) -> Option<Kind> {
        Some(Kind::Keyed)
    }

    fn is_on_disk(&self) -> bool {
        self.cache.monitor.streams()
    }
}
