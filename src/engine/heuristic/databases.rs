//! Pattern databases: the solved abstractions of a game, as a heuristic.
//!
//! Source: Culberson and Schaeffer, "Pattern databases" (1998); their sums are from Korf and Felner (2002).
//! Cost: that of solving each abstraction. It then takes a byte or two a state, and the states too unless it has an index.

use std::any::Any;
use std::sync::Arc;

use super::cost::{Reached, UNBOUNDED};
use super::sums::{Database, Sums};
use crate::collections::Interner;
use crate::engine::select::tabulate;
use crate::engine::{AnyJob, DatabaseStore, Need, Settings, Solved};
use crate::error::{Error, Stop};
use crate::game::{Abstracted, AbstractionFns, AnyGame, AnyRules, AnyState, Facts, Game, Rules};
use crate::runtime::Monitor;
use crate::table::AnyTable;

// This stands here and not with the other facts, because it needs the engines.
impl<G: Game> Facts<G> {
    /// Adds that the game is [`Abstracted`], and so [bounded](Self::bounded).
    #[must_use]
    pub const fn abstracted(self) -> Self
    where
        G: Abstracted,
    {
        let fns = AbstractionFns { databases: new::<G>, locate: locate::<G> };
        Self { abstractions: Some(fns), ..self.bounded() }
    }
}

fn new<G: Abstracted>(game: &G) -> Box<dyn Any> {
    let mut pending = Vec::new();
    for sum in game.abstractions() {
        pending.insert(0, sum.into_iter().map(Arc::new).collect());
    }
    pending.retain(|sum: &Vec<_>| !sum.is_empty());
    let mut databases = Databases::<G> {
        locators: Vec::new(),
        sums: Sums::default(),
        pending,
        schedule: Schedule::default(),
    };
    databases.plan(0);
    Box::new(Box::new(databases) as Box<dyn AnyDatabases>)
}

/// Those of a game that is abstracted, none of them built yet.
pub fn databases_of(rules: AnyRules<'_>) -> Option<Box<dyn AnyDatabases>> {
    rules.databases()?.downcast().ok().map(|databases| *databases)
}

/// [`Databases`] of any game.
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
    is_sized: bool,
}

/// No position is hard before this much work.
const LEAST_WORK: u64 = 1 << 18;

struct Databases<G: Abstracted> {
    /// One for each database of `sums`.
    locators: Vec<Locator<G::Abstraction>>,
    sums: Sums,
    /// The next is last.
    pending: Vec<Vec<Arc<G::Abstraction>>>,
    schedule: Schedule,
}

impl<G: Abstracted> AnyDatabases for Databases<G> {
    fn schedule(&self) -> Schedule {
        self.schedule
    }

    fn plan(&mut self, work: u64) {
        let is_sized = Locator::<G::Abstraction>::IS_DENSE;
        let size = |abstraction: &Arc<_>| Rules::new(&**abstraction, true).size(0) as u64;
        let due = match self.pending.last() {
            None => u64::MAX,
            Some(sum) if is_sized => sum.iter().map(size).fold(work, u64::saturating_add),
            Some(_) => work.saturating_mul(4),
        };
        self.schedule = Schedule { due: due.max(LEAST_WORK), is_sized };
    }

    fn sums(&self) -> &Sums {
        &self.sums
    }

    fn build_next(&mut self, builder: &Builder<'_>, max_states: u64) -> Result<(), Error> {
        let (game, mut sum) = (own_game::<G>(builder.rules.game), Vec::new());
        for abstraction in self.pending.last().into_iter().flatten() {
            let project = |state: &AnyState| AnyState::new(game.project(abstraction, state.get()));
            let job = builder.job(Arc::clone(abstraction) as _, &project, max_states)?;
            let table = builder.table(&job, |job| tabulate::<G::Abstraction>(job).1)?;
            sum.push(Locator::new(Arc::clone(abstraction), &job, &*table)?);
        }
        let (locators, sum): (Vec<_>, _) = sum.into_iter().unzip();
        self.locators.extend(locators);
        self.sums.push(sum);
        self.skip_next();
        Ok(())
    }

    fn skip_next(&mut self) {
        self.pending.pop();
    }

    fn costs(&self, game: &dyn AnyGame, state: &AnyState) -> Vec<Option<i64>> {
        let (mut cells, mut costs) = (vec![0; self.sums.len()], Vec::new());
        locate(own_game::<G>(game), self, state.get(), &mut cells);
        self.sums.for_each(&cells, |h| costs.push((h > UNBOUNDED).then_some(h)));
        costs
    }
}

fn own_game<G: Game>(game: &dyn AnyGame) -> &G {
    (game as &dyn Any).downcast_ref().expect("databases go back only to their own game")
}

#[inline(always)]
fn locate<G: Abstracted>(game: &G, databases: &dyn Any, state: &G::State, cells: &mut [usize]) {
    let locators = databases.downcast_ref::<Databases<G>>().map_or(&[][..], |all| &all.locators);
    for (locator, cell) in locators.iter().zip(cells) {
        *cell = locator.cell(game.project(&locator.abstraction, state));
    }
}

/// A game, with the pattern databases that have been built for it.
pub struct Guide<'a, G> {
    pub rules: Rules<'a, G>,
    databases: Option<(&'a (dyn Any + Send + Sync), &'a Sums)>,
}

impl<'a, G: Game> Guide<'a, G> {
    pub fn new(rules: Rules<'a, G>, databases: Option<&'a dyn AnyDatabases>) -> Self {
        let built = databases.filter(|databases| databases.sums().len() > 0);
        Self { rules, databases: built.map(|databases| (databases as _, databases.sums())) }
    }

    /// Raises the `h` of some states to what the databases give. Their cache misses overlap.
    #[inline(always)]
    pub fn raise(&self, states: &mut [Reached<G::State>], cells: &mut Vec<usize>) {
        let Some((databases, sums)) = self.databases.filter(|_| Rules::<G>::ABSTRACTED) else {
            return;
        };
        let width = sums.len();
        if cells.len() < states.len() * width {
            cells.resize(states.len() * width, 0);
        }
        for (at, reached) in states.iter().enumerate() {
            let cells = &mut cells[at * width..][..width];
            self.rules.locate_in(databases, &reached.state, cells);
            sums.prefetch(cells);
        }
        for (at, Reached { rest, .. }) in states.iter_mut().enumerate() {
            if !rest.is_end {
                sums.for_each(&cells[at * width..], |h| rest.h = rest.h.max(h));
            }
        }
    }
}

/// Finds the states of an abstraction in its database.
struct Locator<A: Game> {
    abstraction: Arc<A>,
    /// Numbers the states, unless the index does.
    states: Interner<A::State>,
}

impl<A: Game> Locator<A> {
    const IS_DENSE: bool = Rules::<A>::INDEXED && !Rules::<A>::LAYERED;

    fn new(
        abstraction: Arc<A>,
        job: &AnyJob,
        table: &dyn AnyTable,
    ) -> Result<(Self, Database), Error> {
        let mut locator = Self { abstraction, states: Interner::new() };
        if const { Self::IS_DENSE } {
            return Ok((locator, Database::dense(job, table)?));
        }
        let mut database = Database::empty(job, table, false)?;
        table.scan(job.rules(), None, &mut |state, entry| {
            let cell = locator.states.intern(state.get::<A::State>().clone(), &job.monitor)?;
            database.set(job, cell as usize, entry)
        })?;
        Ok((locator, database))
    }

    #[inline(always)]
    fn cell(&self, state: A::State) -> usize {
        let rules = Rules::new(&*self.abstraction, true);
        let state = rules.canonical(state);
        match Self::IS_DENSE {
            true => rules.index(&state),
            false => self.states.find(&state).map_or(usize::MAX, |number| number as usize),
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

    /// Builds the sums that a search has earned with this much work, or all of them if they are to be saved.
    ///
    /// Where sizes are unknown, it tries with a limit on states that grows with the work.
    pub fn build_due(&self, databases: &mut dyn AnyDatabases, work: u64) -> Result<(), Error> {
        let is_saved = self.store.is_some();
        while let Schedule { due, is_sized } = databases.schedule()
            && due < u64::MAX
            && (due <= work || is_saved)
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

    fn job(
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

    fn table(&self, job: &AnyJob, solve: fn(&AnyJob) -> Solved) -> Solved {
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
