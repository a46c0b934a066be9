//! Pattern databases: the solved abstractions of a game, as a heuristic.
//!
//! Source: Culberson and Schaeffer, "Pattern databases" (1998); their sums are from Korf and Felner (2002).
//! Cost: that of solving each abstraction. It then takes a byte or two a state, and the states too unless it has an index.

use std::any::Any;
use std::sync::Arc;

use super::builder::{AnyDatabases, Builder, Schedule};
use super::cost::{Reached, UNBOUNDED};
use super::sums::{Database, Sums};
use crate::collections::Interner;
use crate::engine::{AnyJob, Solved};
use crate::error::Error;
use crate::game::{Abstracted, AnyGame, AnyRules, AnyState, Game, Rules};
use crate::table::AnyTable;

/// `tabulate` solves an abstraction.
pub fn new_databases<G: Abstracted>(game: &G, tabulate: fn(&AnyJob) -> Solved) -> Box<dyn Any> {
    let mut pending = Vec::new();
    for sum in game.abstractions() {
        pending.insert(0, sum.into_iter().map(Arc::new).collect());
    }
    pending.retain(|sum: &Vec<_>| !sum.is_empty());
    let (locators, sums, schedule) = Default::default();
    let mut databases = Databases::<G> { locators, sums, pending, tabulate, schedule };
    databases.plan(0);
    Box::new(Box::new(databases) as Box<dyn AnyDatabases>)
}

/// Those of a game that is abstracted, none of them built yet.
pub fn databases_of(rules: AnyRules<'_>) -> Option<Box<dyn AnyDatabases>> {
    rules.databases()?.downcast().ok().map(|databases| *databases)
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
    tabulate: fn(&AnyJob) -> Solved,
}

impl<G: Abstracted> AnyDatabases for Databases<G> {
    fn schedule(&self) -> Schedule {
        self.schedule
    }

    fn plan(&mut self, work: u64) {
        let is_sized = Locator::<G::Abstraction>::IS_DENSE;
        let size = |abstraction: &Arc<_>| Rules::new(&**abstraction, true).size(0) as u64;
        let next = self.pending.last().map(|sum| sum.iter().map(size).fold(0, u64::saturating_add));
        let due = match next {
            None => u64::MAX,
            Some(states) if is_sized => work.saturating_add(states),
            Some(_) => work.saturating_mul(4),
        };
        let is_tiny = is_sized && next.is_some_and(|states| states <= 1 << 12);
        self.schedule = Schedule { due: due.max(LEAST_WORK), is_sized, is_tiny };
    }

    fn sums(&self) -> &Sums {
        &self.sums
    }

    fn build_next(&mut self, builder: &Builder<'_>, max_states: u64) -> Result<(), Error> {
        let (game, mut sum) = (own_game::<G>(builder.rules.game), Vec::new());
        for abstraction in self.pending.last().into_iter().flatten() {
            let project = |state: &AnyState| AnyState::new(game.project(abstraction, state.get()));
            let job = builder.job(Arc::clone(abstraction) as _, &project, max_states)?;
            let table = builder.table(&job, self.tabulate)?;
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
pub fn locate<G: Abstracted>(game: &G, databases: &dyn Any, state: &G::State, cells: &mut [usize]) {
    let locators = databases.downcast_ref::<Databases<G>>().map_or(&[][..], |all| &all.locators);
    for (locator, cell) in locators.iter().zip(cells) {
        *cell = locator.cell(game.project(&locator.abstraction, state));
    }
}

/// A job's game, with the pattern databases that have been built for it.
pub struct Guide<'a, G> {
    pub job: &'a AnyJob,
    pub rules: Rules<'a, G>,
    databases: Option<(&'a (dyn Any + Send + Sync), &'a Sums)>,
}

impl<'a, G: Game> Guide<'a, G> {
    pub fn new(job: &'a AnyJob, databases: Option<&'a dyn AnyDatabases>) -> Self {
        let built = databases.filter(|databases| databases.sums().len() > 0);
        let databases = built.map(|databases| (databases as _, databases.sums()));
        Self { job, rules: job.typed(), databases }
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
