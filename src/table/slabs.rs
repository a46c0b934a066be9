//! A table in the order of the game's own index.

use std::ops::Range;

use super::{Entries, Table, Visitor};
use crate::error::Error;
use crate::game::{Game, Rules, SharedRules};
use crate::value::Entry;

/// The entries of one layer, or of a run of narrow ones, each padded to `stride` cells.
pub struct Slab {
    pub layers: Range<usize>,
    pub stride: usize,
    pub entries: Entries,
}

impl Slab {
    /// Where a state's entry is.
    #[inline(always)]
    pub fn cell(&self, layer: usize, index: usize) -> usize {
        (layer - self.layers.start) * self.stride + index
    }
}

/// Slabs in rising order of layer, with gaps where layers were dropped.
#[derive(Default)]
pub struct Slabs(pub Vec<Slab>);

impl Slabs {
    pub fn holding(&self, layer: usize) -> Option<&Slab> {
        let after = self.0.partition_point(|slab| slab.layers.end <= layer);
        self.0.get(after).filter(|slab| slab.layers.contains(&layer))
    }

    pub fn get<G: Game>(
        &self,
        rules: Rules<'_, G>,
        state: &G::State,
    ) -> Result<Entry<G::Payoff>, Error> {
        let unreachable = || rules.unreachable(state);
        let (layer, index) =
            rules.locate(&rules.canonical(state.clone())).ok_or_else(unreachable)?;
        let slab = self.holding(layer).ok_or(Error::NotKept)?;
        slab.entries.get(slab.cell(layer, index)).ok_or_else(unreachable)
    }
}

pub struct SlabTable<G> {
    pub rules: SharedRules<G>,
    pub slabs: Slabs,
}

impl<G: Game> Table<G> for SlabTable<G> {
    fn get(&self, state: &G::State) -> Result<Entry<G::Payoff>, Error> {
        self.slabs.get(self.rules.get(), state)
    }

    fn scan(&self, visit: &mut Visitor<'_, G>) -> Result<(), Error> {
        let rules = self.rules.get();
        for slab in &self.slabs.0 {
            for layer in slab.layers.clone() {
                for index in 0..slab.stride {
                    if let Some(entry) = slab.entries.get(slab.cell(layer, index))
                        && let Some(state) = rules.stored_state(layer, index)
                    {
                        visit(&state, entry)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn tally(&self, count: &mut dyn FnMut(Entry<G::Payoff>, u64)) -> Result<(), Error> {
        self.slabs.0.iter().for_each(|slab| slab.entries.tally(count));
        Ok(())
    }
}
