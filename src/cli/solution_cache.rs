//! Answers about any position, for commands that ask one question after another.

use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::Duration;

use super::program::AnyProgram;
use crate::engine::{Need, Settings};
use crate::error::{Error, Stop};
use crate::game::AnyState;
use crate::runtime::{Cancel, lock};
use crate::solution::AnySolution;

const PATIENCE: Duration = Duration::from_millis(250);

/// Keeps solutions, and solves anew for a position that none of them holds.
pub struct SolutionCache {
    settings: Settings,
    engine: Option<String>,
    /// A table, which any number of questions can use at once.
    table: Mutex<Option<Arc<AnySolution>>>,
    search: Mutex<Slot>,
    returned: Condvar,
}

/// A question takes the search out while it runs. The next one waits a moment, since that question has usually just
/// been cancelled, and then starts a search of its own.
#[derive(Default)]
enum Slot {
    #[default]
    Empty,
    Lent,
    Idle(Search),
}

/// A lazy solution, with the switch that cancels it.
struct Search {
    solution: Arc<AnySolution>,
    switch: Cancel,
    outcome_only: bool,
}

/// Cancels one question, whichever solution is at work on it.
#[derive(Default)]
pub struct CancelToken {
    cancelled: Cancel,
    working: Mutex<Option<Cancel>>,
}

impl CancelToken {
    #[cfg(feature = "explore")]
    pub fn cancel(&self) {
        self.cancelled.cancel();
        lock(&self.working).iter().for_each(Cancel::cancel);
    }

    /// Runs work that `switch` can cancel, and resets the switch for the next question.
    pub fn during<T>(&self, switch: &Cancel, work: impl FnOnce() -> T) -> T {
        *lock(&self.working) = Some(switch.clone());
        if self.cancelled.is_cancelled() {
            switch.cancel();
        }
        let result = work();
        *lock(&self.working) = None;
        switch.reset();
        result
    }
}

impl SolutionCache {
    /// `table` is one that the options asked to be loaded or kept.
    pub fn new(
        settings: Settings,
        engine: Option<String>,
        table: Option<Arc<AnySolution>>,
    ) -> Self {
        let (settings, table) = (Settings { checkpoint: None, ..settings }, Mutex::new(table));
        Self { settings, engine, table, search: Mutex::default(), returned: Condvar::new() }
    }

    /// An empty cache with the same settings.
    #[cfg(feature = "explore")]
    pub fn for_another_game(&self) -> Self {
        Self::new(self.settings.clone(), self.engine.clone(), None)
    }

    fn borrow_search(&self, fits: impl Fn(&Search) -> bool) -> Option<Search> {
        let is_lent = |slot: &mut Slot| matches!(slot, Slot::Lent);
        let waited = self.returned.wait_timeout_while(lock(&self.search), PATIENCE, is_lent);
        let mut slot = waited.unwrap_or_else(PoisonError::into_inner).0;
        let Slot::Idle(search) = std::mem::take(&mut *slot) else { return None };
        fits(&search).then(|| {
            *slot = Slot::Lent;
            search
        })
    }

    fn keep(&self, search: Slot) {
        *lock(&self.search) = search;
        self.returned.notify_all();
    }

    /// Asks of a solution that holds `state`. `program` must have been extended to that.
    pub fn ask<T>(
        &self,
        program: &AnyProgram,
        state: &AnyState,
        token: &CancelToken,
        question: impl Fn(&AnySolution) -> Result<T, Error>,
    ) -> Result<T, Error> {
        // Limits on time and states count from when a solution was begun, so an old solution may have used them up.
        let is_final = |answer: &Result<T, Error>| {
            !matches!(
                answer,
                Err(Error::NotKept
                    | Error::Unreachable { .. }
                    | Error::Stopped { reason: Stop::Time(_) | Stop::States(_), .. })
            )
        };
        let table = lock(&self.table).clone().filter(|table| program.is_covered(table, state));
        if let Some(answer) = table.map(|table| question(&table)).filter(is_final) {
            return answer;
        }
        let outcome_only = self.settings.outcome_only || program.is_outcome_only(state);
        let idle = self.borrow_search(|search| {
            search.outcome_only == outcome_only && program.is_covered(&search.solution, state)
        });
        if let Some(search) = idle {
            let answer = token.during(&search.switch, || question(&search.solution));
            if is_final(&answer) {
                self.keep(Slot::Idle(search));
                return answer;
            }
            self.keep(Slot::Empty);
        }

        let mut settings = Settings { need: Need::Line, outcome_only, ..self.settings.clone() };
        let switch = Cancel::new();
        settings.limits.cancel = switch.clone();
        let solve = || program.solver.solve(vec![state.clone()], settings, self.engine.as_deref());
        let solution = Arc::new(token.during(&switch, solve)?);
        let answer = token.during(&switch, || question(&solution));
        if solution.table.is_lazy() {
            self.keep(Slot::Idle(Search { solution, switch, outcome_only }));
        } else {
            *lock(&self.table) = Some(solution);
        }
        answer
    }
}
