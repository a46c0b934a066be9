//! A table as a sequence of segments, each a column of entries and the states that they belong to.
//!
//! Scans, statistics and saving are written once, over segments, for every kind of table.

use std::ops::Range;

use super::entries::Entries;
use crate::collections::{Scrambler, SortedKeys};
use crate::error::Error;
use crate::game::{AnyRules, AnyState};
use crate::value::AnyEntry;

/// The usual length of a block of a saved table.
pub const BLOCK_CELLS: usize = 1 << 15;
/// The length of a segment whose entries have to be unpacked or read.
pub const SEGMENT: usize = 16 * BLOCK_CELLS;

pub struct Segment<'a> {
    pub keys: SegmentKeys<'a>,
    pub entries: &'a Entries,
}

pub type SegmentVisitor<'a> = dyn FnMut(Segment<'_>) -> Result<(), Error> + 'a;

/// Which state each entry of a segment belongs to.
pub enum SegmentKeys<'a> {
    /// Consecutive indices from `index` of `layer`. After `stride` indices they go on in the next layer.
    Indices { layer: usize, index: usize, stride: usize },
    /// Consecutive ranks among a layer's keys, cut into the blocks of a saved table.
    Ranks { layer: usize, keys: &'a SortedKeys, blocks: &'a [Range<usize>] },
    /// Sorted keys of one layer.
    List { layer: usize, keys: &'a [u64] },
    /// States in no order that a file could use.
    States(&'a dyn Fn(usize) -> AnyState),
}

impl Segment<'_> {
    /// Visits the states that have the `wanted` entry, or all. A state is `None` where the table has an
    /// entry and the game has no state.
    pub fn scan(
        &self,
        rules: AnyRules<'_>,
        wanted: Option<AnyEntry>,
        visit: &mut dyn FnMut(Option<AnyState>, AnyEntry) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut found =
            self.entries.select(rules.info.kind, 0..self.entries.len(), wanted).peekable();
        let scrambler = Scrambler::new(rules.bits());
        let decode = |keys: &[u64], place: usize| {
            scrambler.state(rules, &keys[place * scrambler.words..][..scrambler.words])
        };
        match self.keys {
            SegmentKeys::Indices { layer, index, stride } => {
                let layers = rules.layers();
                let state = |cell: usize| {
                    let at = index.checked_add(cell)?;
                    let layer = layer.checked_add(at.checked_div(stride)?)?;
                    let is_inside = layer < layers && at % stride < rules.size(layer);
                    if is_inside { rules.stored_state(layer, at % stride) } else { None }
                };
                found.try_for_each(|(cell, entry)| visit(state(cell), entry))
            }
            SegmentKeys::Ranks { keys, blocks, .. } => {
                let (first, mut list) = (blocks[0].start, Vec::new());
                for ranks in blocks {
                    let is_inside = |(cell, _): &(usize, AnyEntry)| first + cell < ranks.end;
                    if found.peek().is_some_and(is_inside) {
                        keys.read_range(ranks.clone(), &mut list)?;
                    }
                    while let Some((cell, entry)) = found.next_if(is_inside) {
                        visit(Some(decode(&list, first + cell - ranks.start)), entry)?;
                    }
                }
                Ok(())
            }
            SegmentKeys::List { keys, .. } => {
                found.try_for_each(|(cell, entry)| visit(Some(decode(keys, cell)), entry))
            }
            SegmentKeys::States(state) => {
                found.try_for_each(|(cell, entry)| visit(Some(state(cell)), entry))
            }
        }
    }
}
