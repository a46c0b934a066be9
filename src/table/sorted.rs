//! A table of sorted layers: each layer's keys, and its entries by their rank.

use super::any::AnyTable;
use super::finished::FinishedEntries;
use super::segment::{Segment, SegmentKeys, SegmentVisitor};
use crate::checkpoint::Kind;
use crate::collections::{BlockCache, Scrambler, SortedKeys};
use crate::error::Error;
use crate::game::{AnyRules, AnyState};
use crate::value::AnyEntry;

pub struct SortedTable {
    pub scrambler: Scrambler,
    /// In rising order. Both caches have a block for each.
    pub layers: Vec<usize>,
    pub keys: BlockCache<SortedKeys>,
    pub entries: BlockCache<FinishedEntries>,
}

impl AnyTable for SortedTable {
    fn get(&self, rules: AnyRules<'_>, state: &AnyState) -> Result<Option<AnyEntry>, Error> {
        let block = self.layers.binary_search(&rules.layer(state)).ok();
        let Some((block, key)) = block.zip(self.scrambler.key(rules, state)) else {
            return Ok(None);
        };
        let rank = self.keys.with(block, |keys| keys.find(&key))?;
        rank.map_or(Ok(None), |rank| {
            self.entries.with(block, |entries| entries.get(rules.info.kind, rank))
        })
    }

    fn for_each_segment(&self, visit: &mut SegmentVisitor<'_>) -> Result<(), Error> {
        for (block, &layer) in self.layers.iter().enumerate() {
            let keys = SegmentKeys::Set { layer, load: &|| self.keys.fetch(block) };
            visit(Segment { keys, entries: &self.entries.fetch(block)?.unpacked() })?;
        }
        Ok(())
    }

    fn tally(
        &self,
        rules: AnyRules<'_>,
        count: &mut dyn FnMut(AnyEntry, u64),
    ) -> Result<(), Error> {
        (0..self.layers.len()).try_for_each(|block| {
            self.entries.fetch(block).map(|entries| entries.tally(rules.info.kind, count))
        })
    }

    fn file_order(&self) -> Option<Kind> {
        Some(Kind::Keyed)
    }
}
