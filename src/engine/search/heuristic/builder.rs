//! When pattern databases are built, and within which limits.

use std::any::Any;
use std::sync::Arc;

use super::sums::Sums;
use crate::engine::{AnyJob, DatabaseStore, Need, Settings, Solved};
use crate::error::{Error, Stop};
use crate::game::{AnyGame, AnyRules, AnyState};
use crate::runtime::Monitor;

/// The databases of any game: those that are built, and those that are to come.
pub trait AnyDatabases: Any + Send + Sync {
    fn schedule(&self) -> Schedule;
    /// Schedules the next sum, after this much work.
    fn plan(&mut self, work: u64);
    /// Those that have been built.
    fn sums(&self) -> &Sums;
    /// Builds the next sum, if no abstraction of it has more states than this.
    fn build_next(&mut self, builder: &Builder<'_>, max_states: u64) -> Result<(), Error>;
    fn skip_next(&mut self);
    /// The cost that each sum gives, if its databases hold the state.
    fn costs(&self, game: &dyn AnyGame, state: &AnyState) -> Vec<Option<i64>>;
}

/// When the next sum is worth building.
#[derive(Clone, Copy, Default)]
pub struct Schedule {
    /// In moves of IDA*. It is `u64::MAX` if none is left.
    pub due: u64,
    /// Whether the sizes of its abstractions are known.
    pub is_sized: bool,
    /// Whether they are known to take about a millisecond.
    pub is_tiny: bool,
}

impl Schedule {
    /// Databases that are saved are due sooner, since loading is quick, and building serves later runs too.
    pub fn due(self, is_saved: bool) -> u64 {
        match self.due {
            _ if is_saved && self.is_tiny => 0,
            due if is_saved && due < u64::MAX => due / 8,
            due => due,
        }
    }
}

/// Solves a game's abstractions, within the limits of the work that needs them.
pub struct Builder<'a> {
    pub rules: AnyRules<'a>,
    /// An abstraction is solved from these too, in case its start does not lead to them.
    pub positions: &'a [AnyState],
    pub monitor: &'a Monitor,
    pub threads: usize,
    pub store: Option<&'a dyn DatabaseStore>,
}

impl<'a> Builder<'a> {
    pub fn of(job: &'a AnyJob) -> Self {
        Self {
            rules: job.rules(),
            positions: &job.positions,
            monitor: &job.monitor,
            threads: job.workers.count(),
            store: job.databases.as_deref(),
        }
    }

    /// Builds the sums that a search has earned with this much work.
    ///
    /// Where sizes are unknown, it tries with a limit on states that grows with the work.
    pub fn build_due(&self, databases: &mut dyn AnyDatabases, work: u64) -> Result<(), Error> {
        let is_saved = self.store.is_some();
        while let schedule @ Schedule { due, is_sized, .. } = databases.schedule()
            && due < u64::MAX
            && schedule.due(is_saved) <= work
        {
            let max_states = if is_sized || is_saved { u64::MAX } else { work / 4 };
            match databases.build_next(self, max_states) {
                Err(error) if is_saved => return Err(error),
                Err(error) if limit(&error) == Some(Stop::States(max_states)) => {}
                // The search is exact without it.
                Err(error) if limit(&error).is_some() => databases.skip_next(),
                built => built?,
            }
            databases.plan(work);
        }
        Ok(())
    }

    /// Builds every sum whose abstractions have no more states than this.
    pub fn build_all(
        &self,
        databases: &mut dyn AnyDatabases,
        max_states: u64,
    ) -> Result<(), Error> {
        while databases.schedule().due < u64::MAX {
            match databases.build_next(self, max_states) {
                Err(error) if limit(&error).is_some() => databases.skip_next(),
                built => built?,
            }
            databases.plan(0);
        }
        Ok(())
    }

    /// The job of solving an abstraction.
    pub(super) fn job(
        &self,
        abstraction: Arc<dyn AnyGame>,
        project: &dyn Fn(&AnyState) -> AnyState,
        max_states: u64,
    ) -> Result<AnyJob, Error> {
        if !abstraction.info().is_single_player {
            let problem = "an abstraction must be a game for a single player";
            return Err(self.rules.broken("Abstracted", &self.rules.start(), problem));
        }
        let settings = Settings {
            threads: Some(self.threads),
            limits: self.monitor.limits_for_part(max_states),
            ..Settings::new(Need::Table)
        };
        AnyJob::new(abstraction, self.positions.iter().map(project).collect(), settings)
    }

    pub(super) fn table(&self, job: &AnyJob, solve: fn(&AnyJob) -> Solved) -> Solved {
        self.store.map_or_else(|| solve(job), |store| store.load_or_solve(job, solve))
    }
}

/// The limit on size that the error is about.
fn limit(error: &Error) -> Option<Stop> {
    match *error {
        Error::Stopped { reason, .. } | Error::TooLarge { reason, .. } => {
            matches!(reason, Stop::States(_) | Stop::Memory(_)).then_some(reason)
        }
        _ => None,
    }
}
