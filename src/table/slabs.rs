//! A table in the order of the game's own index.

use std::io;
use std::ops::Range;

use super::{Entries, Internal, Shelf, Table, Visitor};
use crate::disk::{Keep, Reader, Writer};
use crate::error::Error;
use crate::game::{Game, Rules, SharedRules};
use crate::value::Entry;

/// The entries of one layer, or of a run of narrow ones, each padded to `stride` cells.
#[derive(Clone)]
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

impl Keep for Slab {
    fn write(&self, out: &mut Writer) -> io::Result<()> {
        [self.layers.start, self.layers.end, self.stride]
            .iter()
            .try_for_each(|number| out.put(number))?;
        out.put(&self.entries)
    }

    fn read(from: &mut Reader<'_>) -> Result<Self, Error> {
        Ok(Self { layers: from.take()?..from.take()?, stride: from.take()?, entries: from.take()? })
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

    pub fn get<G: Game>(&self, rules: Rules<'_, G>, state: &G::State) -> Option<Entry<G::Payoff>> {
        let entry = |(layer, index)| {
            let slab = self.holding(layer)?;
            slab.entries.get(slab.cell(layer, index))
        };
        rules.locate(state).and_then(entry)
    }
}

pub struct SlabTable<G> {
    pub rules: SharedRules<G>,
    /// The first layer of each group.
    pub firsts: Vec<usize>,
    pub groups: Shelf<Slabs>,
}

impl<G: Game> SlabTable<G> {
    pub fn new(rules: SharedRules<G>, slabs: Slabs) -> Self {
        Self { rules, firsts: vec![0], groups: Shelf::held([slabs]) }
    }

    pub fn for_each_slab(
        &self,
        mut visit: impl FnMut(&Slab) -> Result<(), Error>,
    ) -> Result<(), Error> {
        (0..self.firsts.len())
            .try_for_each(|group| self.groups.fetch(group)?.0.iter().try_for_each(&mut visit))
    }

    fn visit(
        &self,
        wanted: Option<Entry<G::Payoff>>,
        visit: &mut Visitor<'_, G>,
    ) -> Result<(), Error> {
        self.for_each_slab(|slab| {
            for (cell, entry) in slab.entries.select(wanted) {
                let state = self
                    .rules
                    .get()
                    .stored_state(slab.layers.start + cell / slab.stride, cell % slab.stride);
                state.map_or(Ok(()), |state| visit(&state, entry))?;
            }
            Ok(())
        })
    }
}

impl<G: Game> Table<G> for SlabTable<G> {
    fn get(&self, state: &G::State) -> Result<Option<Entry<G::Payoff>>, Error> {
        let (rules, layer) = (self.rules.get(), self.rules.get().layer(state));
        let group = self.firsts.partition_point(|&first| first <= layer) - 1;
        self.groups.with(group, |slabs| slabs.get(rules, state))
    }

    fn scan(&self, visit: &mut Visitor<'_, G>) -> Result<(), Error> {
        self.visit(None, visit)
    }

    fn select(
        &self,
        entry: Entry<G::Payoff>,
        visit: &mut Visitor<'_, G>,
        _: Internal,
    ) -> Result<(), Error> {
        self.visit(Some(entry), visit)
    }

    fn tally(
        &self,
        count: &mut dyn FnMut(Entry<G::Payoff>, u64),
        _: Internal,
    ) -> Result<(), Error> {
        self.for_each_slab(|slab| {
            slab.entries.tally(count);
            Ok(())
        })
    }
}
