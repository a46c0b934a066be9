//! A lazy table that hands over to another engine when a later question meets a cycle, or is beyond it.

use std::sync::{Arc, Mutex, OnceLock};

use super::halt::Solved;
use super::job::AnyJob;
use crate::error::Error;
use crate::game::{AnyRules, AnyState, AnyStep};
use crate::runtime::lock;
use crate::table::AnyTable;
use crate::value::AnyEntry;

/// Solves a job, given a cycle of its game.
type SolveCyclic = fn(&AnyJob, Vec<String>) -> Solved;

pub(super) struct Fallback {
    search: Arc<dyn AnyTable>,
    job: AnyJob,
    solve_cyclic: SolveCyclic,
    table: OnceLock<Arc<dyn AnyTable>>,
    /// Held while `table` is built, so that concurrent questions build it only once.
    building: Mutex<()>,
}

impl Fallback {
    pub fn around(search: Solved, job: &AnyJob, solve_cyclic: SolveCyclic) -> Solved {
        Ok(Arc::new(Self {
            search: search?,
            job: job.clone(),
            solve_cyclic,
            table: OnceLock::new(),
            building: Mutex::new(()),
        }))
    }

    fn ask<T>(&self, question: impl Fn(&dyn AnyTable) -> Result<T, Error>) -> Result<T, Error> {
        let cycle = match question(&**self.table.get().unwrap_or(&self.search)) {
            Err(Error::Cycle { cycle }) => cycle,
            Err(Error::Unsupported { .. }) => Vec::new(),
            answer => return answer,
        };
        let _building = lock(&self.building);
        if let Some(table) = self.table.get() {
            return question(&**table);
        }
        let table = (self.solve_cyclic)(&self.job, cycle)?;
        question(&**self.table.get_or_init(|| table))
    }
}

impl AnyTable for Fallback {
    fn get(&self, rules: AnyRules<'_>, state: &AnyState) -> Result<Option<AnyEntry>, Error> {
        self.ask(|table| table.get(rules, state))
    }

    fn is_lazy(&self) -> bool {
        true
    }

    fn is_best(
        &self,
        rules: AnyRules<'_>,
        state: &AnyState,
        step: &AnyStep,
        entry: AnyEntry,
    ) -> Result<Option<bool>, Error> {
        self.ask(|table| table.is_best(rules, state, step, entry))
    }
}
