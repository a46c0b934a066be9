//! What every table answers.

use std::any::Any;
use std::collections::{BTreeMap, HashMap};
use std::hash::BuildHasher;
use std::ops::ControlFlow;

use crate::error::Error;
use crate::game::{Game, Step};
use crate::value::Entry;

/// What [`Table::scan`] calls for each state. An error ends the scan.
pub type Visitor<'a, G> =
    dyn FnMut(&<G as Game>::State, Entry<<G as Game>::Payoff>) -> Result<(), Error> + 'a;

/// Keeps a table's shortcuts to this crate, since no other can name it.
pub struct Internal;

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

    /// Whether a move to an unfinished state is worth `entry`, which is that of the state it leaves,
    /// where that can be told faster than by `get`.
    #[doc(hidden)]
    fn attains(
        &self,
        _: &Step<G>,
        _: Entry<G::Payoff>,
        _: Internal,
    ) -> Result<Option<bool>, Error> {
        Ok(None)
    }

    /// Visits the states that have `entry`, in the order of `scan`.
    #[doc(hidden)]
    fn select(
        &self,
        entry: Entry<G::Payoff>,
        visit: &mut Visitor<'_, G>,
        _: Internal,
    ) -> Result<(), Error> {
        self.scan(&mut |state, found| if found == entry { visit(state, found) } else { Ok(()) })
    }

    /// Reports entries with the number of states that have them. An entry may come many times.
    #[doc(hidden)]
    fn tally(
        &self,
        count: &mut dyn FnMut(Entry<G::Payoff>, u64),
        _: Internal,
    ) -> Result<(), Error> {
        self.scan(&mut |_, entry| {
            count(entry, 1);
            Ok(())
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

/// Runs a `scan` that `visit` may end early.
pub fn until_break<G: Game>(
    scan: impl FnOnce(&mut Visitor<'_, G>) -> Result<(), Error>,
    mut visit: impl FnMut(&G::State, Entry<G::Payoff>) -> Result<ControlFlow<()>, Error>,
) -> Result<ControlFlow<()>, Error> {
    let mut flow = ControlFlow::Continue(());
    let scanned = scan(&mut |state, entry| {
        flow = visit(state, entry)?;
        // Only an error ends a scan. This one goes no further.
        flow.continue_value().ok_or(Error::NotKept)
    });
    if flow.is_break() { Ok(flow) } else { scanned.map(|()| flow) }
}
