//! A table of sorted layers.

use super::{Entries, Internal, KeySet, Scrambler, Shelf, Table, Visitor};
use crate::error::Error;
use crate::game::{Game, SharedRules};
use crate::value::Entry;

/// The states of a layer, and their entries by rank.
pub struct Stratum {
    pub keys: KeySet,
    pub entries: Entries,
}

pub struct SortedTable<G> {
    pub rules: SharedRules<G>,
    pub scrambler: Scrambler,
    /// In rising order, which is that of the shelves.
    pub layers: Vec<usize>,
    pub keys: Shelf<KeySet>,
    pub entries: Shelf<Entries>,
}

impl<G: Game> SortedTable<G> {
    /// From the lowest layer, as in a saved table.
    fn visit(
        &self,
        wanted: Option<Entry<G::Payoff>>,
        visit: &mut Visitor<'_, G>,
    ) -> Result<(), Error> {
        let mut some = Vec::new();
        for number in 0..self.layers.len() {
            let entries = self.entries.fetch(number)?;
            let mut found = entries.select(wanted).peekable();
            if found.peek().is_none() {
                continue;
            }
            let keys = self.keys.fetch(number)?;
            for buckets in keys.parts(4096) {
                let ranks = keys.ranks(buckets.clone());
                keys.read(buckets, &mut some);
                while let Some((rank, entry)) = found.next_if(|(rank, _)| ranks.contains(rank)) {
                    let key = &some[(rank - ranks.start) * self.scrambler.words..]
                        [..self.scrambler.words];
                    visit(&self.scrambler.state(self.rules.get(), key), entry)?;
                }
            }
        }
        Ok(())
    }
}

impl<G: Game> Table<G> for SortedTable<G> {
    fn get(&self, state: &G::State) -> Result<Option<Entry<G::Payoff>>, Error> {
        let rules = self.rules.get();
        let number = self.layers.binary_search(&rules.layer(state)).ok();
        let Some((number, key)) = number.zip(self.scrambler.key(rules, state)) else {
            return Ok(None);
        };
        let rank = self.keys.with(number, |keys| keys.find(&key))?;
        rank.map_or(Ok(None), |rank| self.entries.with(number, |entries| entries.get(rank)))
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
        (0..self.layers.len())
            .try_for_each(|number| self.entries.fetch(number).map(|entries| entries.tally(count)))
    }
}
