//! Where values live.

mod entries;
mod interner;
mod key_set;
mod numbered;
mod packed;
mod scrambler;
mod shared_cells;
mod shelf;
mod slabs;
mod sorted;

#[cfg(feature = "cluster")]
pub(crate) use entries::decode;
#[cfg(any(feature = "store", feature = "cluster"))]
pub(crate) use entries::encode;
pub(crate) use entries::{Entries, mark, unzigzag, zigzag};
pub(crate) use interner::Interner;
pub(crate) use key_set::{BATCH, KeySet};
pub(crate) use numbered::{NumberedTable, Numbering};
pub(crate) use packed::Packed;
pub(crate) use scrambler::{PLAIN_BITS, Scrambler};
pub(crate) use shared_cells::SharedCells;
pub(crate) use shelf::Shelf;
pub(crate) use slabs::{Slab, SlabTable, Slabs};
pub(crate) use sorted::{SortedTable, Stratum};

use std::any::Any;

use crate::error::Error;
use crate::game::{Game, Step};
use crate::value::Entry;

/// What [`Table::scan`] calls for each state. An error ends the scan.
pub type Visitor<'a, G> =
    dyn FnMut(&<G as Game>::State, Entry<<G as Game>::Payoff>) -> Result<(), Error> + 'a;

/// The entries that an [`Engine`](crate::Engine) found. A [`Solution`](crate::Solution) derives
/// moves, lines, statistics and exports from them.
///
/// # Contract
///
/// The best move of a state is the first whose value, and whose distance if the state's entry has
/// one, equal the state's own. So in a game with cycles, entries need distances: otherwise best
/// play may go round for ever.
pub trait Table<G: Game>: Any + Send + Sync {
    /// The entry of an unfinished state, which need not be canonical.
    ///
    /// # Errors
    ///
    /// [`Error::NotKept`] or [`Error::Unreachable`], or whatever stops a table that works lazily.
    fn get(&self, state: &G::State) -> Result<Entry<G::Payoff>, Error>;

    /// Whether a move to an unfinished state is worth `entry`, which is that of the state it leaves.
    /// Override this where it can be told faster than by [`get`](Self::get), to which `None`, the
    /// default, leaves the question.
    ///
    /// # Errors
    ///
    /// As for `get`.
    fn attains(&self, step: &Step<G>, entry: Entry<G::Payoff>) -> Result<Option<bool>, Error> {
        let _ = (step, entry);
        Ok(None)
    }

    /// Visits every state once, finished ones too, in an order that is the same on every run.
    /// Called only if the request needed the [whole table](crate::Need::Table).
    ///
    /// # Errors
    ///
    /// The visitor's error. By default, [`Error::NotKept`].
    fn scan(&self, visit: &mut Visitor<'_, G>) -> Result<(), Error> {
        let _ = visit;
        Err(Error::NotKept)
    }

    /// Visits the states that have `entry`, in the order of [`scan`](Self::scan). Override this where
    /// the others can be passed over faster.
    ///
    /// # Errors
    ///
    /// As for `scan`.
    fn select(&self, entry: Entry<G::Payoff>, visit: &mut Visitor<'_, G>) -> Result<(), Error> {
        self.scan(&mut |state, found| if found == entry { visit(state, found) } else { Ok(()) })
    }

    /// Reports entries with the number of states that have them. An entry may come many times.
    /// Override this where it can be done faster than by [`scan`](Self::scan).
    ///
    /// # Errors
    ///
    /// As for `scan`.
    fn tally(&self, count: &mut dyn FnMut(Entry<G::Payoff>, u64)) -> Result<(), Error> {
        self.scan(&mut |_, entry| {
            count(entry, 1);
            Ok(())
        })
    }
}
