//! A table of sorted layers.

use std::collections::BTreeMap;

use super::{Entries, KeySet, Scrambler, Table, Visitor};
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
    pub strata: BTreeMap<usize, Stratum>,
}

impl<G: Game> Table<G> for SortedTable<G> {
    fn get(&self, state: &G::State) -> Result<Entry<G::Payoff>, Error> {
        let (rules, mut key) = (self.rules.get(), Vec::new());
        let fits = self.scrambler.push_key(rules, &rules.canonical(state.clone()), &mut key);
        let stratum = self.strata.get(&rules.layer(state)).filter(|_| fits);
        stratum
            .and_then(|s| s.entries.get(s.keys.find(&key)?))
            .ok_or_else(|| rules.unreachable(state))
    }

    /// From the start downwards.
    fn scan(&self, visit: &mut Visitor<'_, G>) -> Result<(), Error> {
        let mut keys = Vec::new();
        for stratum in self.strata.values().rev() {
            let mut entries = (0..stratum.keys.len()).filter_map(|rank| stratum.entries.get(rank));
            for buckets in stratum.keys.parts(4096) {
                stratum.keys.read(buckets, &mut keys);
                for (key, entry) in keys.chunks_exact(self.scrambler.words).zip(&mut entries) {
                    visit(&self.scrambler.state(self.rules.get(), key), entry)?;
                }
            }
        }
        Ok(())
    }

    fn tally(&self, count: &mut dyn FnMut(Entry<G::Payoff>, u64)) -> Result<(), Error> {
        self.strata.values().for_each(|stratum| stratum.entries.tally(count));
        Ok(())
    }
}
