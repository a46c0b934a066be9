//! Answers about any position, for commands that ask one question after another.

use std::sync::{Arc, Mutex};

use super::program::AnyProgram;
use crate::engine::{Need, Settings};
use crate::error::{Error, Stop};
use crate::game::AnyState;
use crate::runtime::{Cancel, lock};
use crate::solution::AnySolution;

/// Keeps solutions, and solves anew for a position that none of them holds.
pub struct SolutionCache {
    settings: Settings,
    engine: Option<String>,
    /// A table, which any number of questions can use at once.
    table: Mutex<Option<Arc<AnySolution>>>,
    /// A lazy solution, with the switch that cancels it. A question takes it out while it runs. A concurrent
    /// question then starts a search of its own rather than wait.
    idle_search: Mutex<Option<(Arc<AnySolution>, Cancel)>>,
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
        let settings = Settings { checkpoint: None, ..settings };
        Self { settings, engine, table: Mutex::new(table), idle_search: Mutex::default() }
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
        let idle =
            lock(&self.idle_search).take().filter(|(search, _)| program.is_covered(search, state));
        if let Some((search, switch)) = idle {
            let answer = token.during(&switch, || question(&search));
            if is_final(&answer) {
                *lock(&self.idle_search) = Some((search, switch));
                return answer;
            }
        }

        let (mut settings, switch) = (self.settings.clone(), Cancel::new());
        (settings.need, settings.limits.cancel) = (Need::Line, switch.clone());
        let solution: Arc<_> = token
            .during(&switch, || {
                program.solver.solve(vec![state.clone()], settings, self.engine.as_deref())
            })?
            .into();
        let answer = token.during(&switch, || question(&solution));
        if solution.table.is_lazy() {
            *lock(&self.idle_search) = Some((solution, switch));
        } else {
            *lock(&self.table) = Some(solution);
        }
        answer
    }
}
