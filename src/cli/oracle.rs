//! Answers about any position, for commands that ask one question after another.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::view::{AnyGame, AnySolution, AnyState};
use crate::engine::{Need, Settings};
use crate::error::{Error, Stop};
use crate::runtime::Cancel;

/// Keeps solutions, and solves anew for a position that none of them holds.
pub struct Oracle {
    settings: Settings,
    engine: Option<String>,
    /// A table, which any number of questions can use at once.
    table: Mutex<Option<Arc<dyn AnySolution>>>,
    /// A solution that works as it is asked, with its switch. A question takes it away for as long
    /// as it lasts, and any other meanwhile begins a search of its own, so none waits.
    idle_search: Mutex<Option<(Arc<dyn AnySolution>, Cancel)>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Lets one question be withdrawn, whichever solution is at work on it.
#[derive(Default)]
pub struct Ticket {
    withdrawn: Cancel,
    working: Mutex<Option<Cancel>>,
}

impl Ticket {
    #[cfg(feature = "explore")]
    pub fn withdraw(&self) {
        self.withdrawn.cancel();
        lock(&self.working).iter().for_each(Cancel::cancel);
    }

    /// Does work that heeds `switch`, and leaves that ready for the next question.
    pub fn during<T>(&self, switch: &Cancel, work: impl FnOnce() -> T) -> T {
        *lock(&self.working) = Some(switch.clone());
        if self.withdrawn.is_cancelled() {
            switch.cancel();
        }
        let result = work();
        *lock(&self.working) = None;
        switch.reset();
        result
    }
}

impl Oracle {
    /// `table` is one that the options asked to be loaded or kept.
    pub fn new(
        settings: Settings,
        engine: Option<String>,
        table: Option<Arc<dyn AnySolution>>,
    ) -> Self {
        let settings = Settings { checkpoint: None, ..settings };
        Self { settings, engine, table: Mutex::new(table), idle_search: Mutex::default() }
    }

    /// Asks of a solution that holds `state`. `game` must have been extended to that.
    pub fn ask<T>(
        &self,
        game: &dyn AnyGame,
        state: &AnyState,
        ticket: &Ticket,
        question: impl Fn(&dyn AnySolution) -> Result<T, Error>,
    ) -> Result<T, Error> {
        // Limits on time and states count from when a solution was begun, so an old one may be spent.
        let is_final = |answer: &Result<T, Error>| {
            !matches!(
                answer,
                Err(Error::NotKept
                    | Error::Unreachable { .. }
                    | Error::Stopped { reason: Stop::Time(_) | Stop::States(_), .. })
            )
        };
        let table = lock(&self.table).clone().filter(|table| table.covers(state));
        if let Some(answer) = table.map(|table| question(&*table)).filter(is_final) {
            return answer;
        }
        let idle = lock(&self.idle_search).take().filter(|(search, _)| search.covers(state));
        if let Some((search, switch)) = idle {
            let answer = ticket.during(&switch, || question(&*search));
            if is_final(&answer) {
                *lock(&self.idle_search) = Some((search, switch));
                return answer;
            }
        }

        let (mut settings, switch) = (self.settings.clone(), Cancel::new());
        (settings.need, settings.limits.cancel) = (Need::Line, switch.clone());
        let solution: Arc<_> = ticket
            .during(&switch, || game.solve(settings, self.engine.as_deref(), None, &[state]))?
            .into();
        let answer = ticket.during(&switch, || question(&*solution));
        if solution.is_lazy() {
            *lock(&self.idle_search) = Some((solution, switch));
        } else {
            *lock(&self.table) = Some(solution);
        }
        answer
    }
}
