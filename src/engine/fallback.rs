//! A search that hands over to another engine when a later question meets a cycle.

use std::sync::{Mutex, OnceLock, PoisonError};

use super::{Job, Solved};
use crate::error::Error;
use crate::game::{Game, Step};
use crate::table::{Internal, Table};
use crate::value::Entry;

/// Solves a job, given a cycle of its game.
type Successor<G> = fn(&Job<G>, Vec<String>) -> Solved<G>;

pub(super) struct Fallback<G: Game> {
    search: Box<dyn Table<G>>,
    job: Job<G>,
    successor: Successor<G>,
    table: OnceLock<Box<dyn Table<G>>>,
    /// Held while `table` is built, so that concurrent questions build it only once.
    building: Mutex<()>,
}

impl<G: Game> Fallback<G> {
    pub fn new(search: Box<dyn Table<G>>, job: Job<G>, successor: Successor<G>) -> Self {
        Self { search, job, successor, table: OnceLock::new(), building: Mutex::new(()) }
    }

    fn ask<T>(&self, question: impl Fn(&dyn Table<G>) -> Result<T, Error>) -> Result<T, Error> {
        match question(&**self.table.get().unwrap_or(&self.search)) {
            Err(Error::Cycle { cycle }) => {
                let _building = self.building.lock().unwrap_or_else(PoisonError::into_inner);
                if let Some(table) = self.table.get() {
                    return question(&**table);
                }
                let table = (self.successor)(&self.job, cycle)?;
                question(&**self.table.get_or_init(|| table))
            }
            answer => answer,
        }
    }
}

impl<G: Game> Table<G> for Fallback<G> {
    fn get(&self, state: &G::State) -> Result<Option<Entry<G::Payoff>>, Error> {
        self.ask(|table| table.get(state))
    }

    fn attains(
        &self,
        step: &Step<G>,
        entry: Entry<G::Payoff>,
        _: Internal,
    ) -> Result<Option<bool>, Error> {
        self.ask(|table| table.attains(step, entry, Internal))
    }
}
