//! The public table trait, and its adapter to the private one.

use std::any::Any;
use std::collections::{BTreeMap, HashMap};
use std::hash::BuildHasher;

use super::any::{AnyTable, AnyVisitor};
use crate::error::Error;
use crate::game::{AnyRules, AnyState, Game};
use crate::value::{AnyEntry, Entry};

/// What [`Table::scan`] calls for each state. An error ends the scan.
pub type Visitor<'a, G> =
    dyn FnMut(&<G as Game>::State, Entry<<G as Game>::Payoff>) -> Result<(), Error> + 'a;

/// The entries that an [`Engine`](crate::Engine) found. A [`Solution`](crate::Solution) derives
/// moves, lines, statistics and exports from them.
///
/// A [`HashMap`] or a [`BTreeMap`] from canonical states to their entries is a table.
///
/// # Contract
///
/// The best move of a state is the first whose value, and whose distance if the state's entry has
/// one, equal the state's own. So in a game with cycles, entries need distances: otherwise best
/// play may go round for ever.
pub trait Table<G: Game>: Any + Send + Sync {
    /// The entry of a [canonical](crate::Job::canonical) state, or `None` if the table has none.
    ///
    /// # Errors
    ///
    /// Whatever stops a table that works lazily.
    fn get(&self, state: &G::State) -> Result<Option<Entry<G::Payoff>>, Error>;

    /// Visits every canonical state once, finished ones too, in the order that exports will have.
    /// Called only if the request needed the [whole table](crate::Need::Table).
    ///
    /// # Errors
    ///
    /// The visitor's error. By default, [`Error::Unsupported`].
    fn scan(&self, visit: &mut Visitor<'_, G>) -> Result<(), Error> {
        let _ = visit;
        Err(Error::Unsupported {
            engine: "chosen".into(),
            reason: "cannot list its states. Implement `Table::scan` for its table".into(),
        })
    }
}

impl<G: Game, S> Table<G> for HashMap<G::State, Entry<G::Payoff>, S>
where
    S: BuildHasher + Send + Sync + 'static,
{
    fn get(&self, state: &G::State) -> Result<Option<Entry<G::Payoff>>, Error> {
        Ok(HashMap::get(self, state).copied())
    }

    fn scan(&self, visit: &mut Visitor<'_, G>) -> Result<(), Error> {
        self.iter().try_for_each(|(state, &entry)| visit(state, entry))
    }
}

impl<G: Game<State: Ord>> Table<G> for BTreeMap<G::State, Entry<G::Payoff>> {
    fn get(&self, state: &G::State) -> Result<Option<Entry<G::Payoff>>, Error> {
        Ok(BTreeMap::get(self, state).copied())
    }

    fn scan(&self, visit: &mut Visitor<'_, G>) -> Result<(), Error> {
        self.iter().try_for_each(|(state, &entry)| visit(state, entry))
    }
}

pub struct UsersTable<G>(pub Box<dyn Table<G>>);

impl<G: Game> AnyTable for UsersTable<G> {
    fn get(&self, _: AnyRules<'_>, state: &AnyState) -> Result<Option<AnyEntry>, Error> {
        Ok(self.0.get(state.get())?.map(Entry::erased))
    }

    fn scan(
        &self,
        _: AnyRules<'_>,
        wanted: Option<AnyEntry>,
        visit: &mut AnyVisitor<'_>,
    ) -> Result<(), Error> {
        self.0.scan(&mut |state, entry| match entry.erased() {
            entry if wanted.is_none_or(|wanted| wanted == entry) => {
                visit(AnyState::new(state.clone()), entry)
            }
            _ => Ok(()),
        })
    }

    fn tally(&self, _: AnyRules<'_>, count: &mut dyn FnMut(AnyEntry, u64)) -> Result<(), Error> {
        self.0.scan(&mut |_, entry| {
            count(entry.erased(), 1);
            Ok(())
        })
    }
}
