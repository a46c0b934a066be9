//! What an engine of a user's own implements, and what it is given.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use super::rules::NO_CHANCE;
use super::run::Planner;
use super::situation::EngineChoice;
use crate::engine::{AnyJob, Need};
use crate::error::Error;
use crate::game::{AnyState, Game, Rules, SharedGame};
use crate::solution::{AnySolution, Report};
use crate::table::{AnyTable, Table, UsersTable, Visitor};
use crate::value::{Best, Distance, Entry};

/// A way to solve games. Implement it to plug in your own, and pass that to
/// [`Request::solve_with`](crate::Request::solve_with): moves, lines, statistics and exports then come with it.
pub trait Engine<G: Game> {
    /// A short name, in lower case.
    fn name(&self) -> &str;

    /// Builds a table that meets the job's [need](Job::need) for each of its
    /// [positions](Job::positions).
    ///
    /// # Errors
    ///
    /// Why there is no exact answer.
    fn solve(&self, job: &Job<G>) -> Result<Box<dyn Table<G>>, Error>;

    /// Whether it may be given a game with [chance](Game::is_chance). False, unless overridden, since [`Job::evaluate`] would take
    /// rolls for choices. An engine that passes such a job on to [`Expectimax`](crate::Expectimax) can say true.
    fn solves_chance(&self) -> bool {
        false
    }
}

pub(crate) fn solve_with<G: Game>(
    engine: &dyn Engine<G>,
    job: AnyJob,
) -> Result<AnySolution, Error> {
    let named = Report::of_engine(engine.name());
    if Rules::<G>::CHANCE && !engine.solves_chance() {
        return Err(Error::Unsupported { engine: named.engine, reason: NO_CHANCE.into() });
    }
    let positions = job.positions.iter().map(|state| state.get::<G::State>().clone()).collect();
    let table = engine.solve(&Job { erased: job.clone(), positions })?;
    match (&*table as &dyn Any).downcast_ref::<Planned>() {
        Some(Planned { table, report, .. }) => {
            job.into_solution(Arc::clone(table), Report { engine: named.engine, ..report.clone() })
        }
        None => job.into_solution(Arc::new(UsersTable(table)), named),
    }
}

/// A table of one of the library's own engines.
struct Planned {
    game: SharedGame,
    table: Arc<dyn AnyTable>,
    report: Report,
}

impl<G: Game> Table<G> for Planned {
    fn get(&self, state: &G::State) -> Result<Option<Entry<G::Payoff>>, Error> {
        Ok(self.table.get(self.game.rules(), &AnyState::new(state.clone()))?.map(Entry::typed))
    }

    fn scan(&self, visit: &mut Visitor<'_, G>) -> Result<(), Error> {
        self.table
            .scan(self.game.rules(), None, &mut |state, entry| visit(state.get(), entry.typed()))
    }
}

/// The game, the question and the limits that an [`Engine`] is given.
///
/// A clone shares the limits and the count of states, so a lazy table may keep one.
pub struct Job<G: Game> {
    erased: AnyJob,
    positions: Vec<G::State>,
}

impl<G: Game> Job<G> {
    /// The game.
    pub fn game(&self) -> &G {
        self.rules().game
    }

    /// How much the table must answer.
    pub fn need(&self) -> Need {
        self.erased.need
    }

    /// Whether distances may be skipped.
    pub fn outcome_only(&self) -> bool {
        self.erased.outcome_only
    }

    /// The positions that were asked about: at least one.
    pub fn positions(&self) -> &[G::State] {
        &self.positions
    }

    /// The canonical states to solve from: the positions and, if the whole table is needed, the
    /// game's start and roots. They may repeat.
    pub fn roots(&self) -> impl Iterator<Item = G::State> {
        self.erased.roots::<G>()
    }

    /// The state's canonical form, or the state itself if symmetry is off or was never stated.
    pub fn canonical(&self, state: G::State) -> G::State {
        self.rules().canonical(state)
    }

    /// One step of the recurrence: the entry of `state`, from its payoff or from the entries that
    /// `child` gives for the canonical states to which its moves lead.
    ///
    /// This takes care of signs, turns, rewards, overflow and the distances of outcomes.
    ///
    /// # Errors
    ///
    /// That of `child`, [`Error::Overflow`] or [`Error::Stuck`].
    pub fn evaluate(
        &self,
        state: &G::State,
        mut child: impl FnMut(&G::State) -> Result<Entry<G::Payoff>, Error>,
    ) -> Result<Entry<G::Payoff>, Error> {
        let (rules, kind) = (self.rules(), Rules::<G>::KIND);
        if let Some(score) = rules.terminal_score(state)? {
            return Ok(kind.entry(score).typed());
        }
        let (mut best, mut knows_distances) = (Best::NONE, true);
        for mv in rules.game.moves(state) {
            let step = rules.step(state, &mv);
            let child = child(&step.state)?.erased();
            knows_distances &= child.distance != Distance::Unknown;
            rules.add_move(&mut best, state, child.score(), step.label())?;
        }
        let entry = kind.entry(rules.score(state, best)?).typed();
        Ok(entry
            .value
            .filter(|_| !knows_distances)
            .map_or(entry, |value| Entry::new(value, Distance::Unknown)))
    }

    /// The state in the game's [notation](crate::Notation), or else by `Debug`.
    pub fn state_name(&self, state: &G::State) -> String {
        self.rules().state_name(state)
    }

    /// The [`Error::Cycle`] for these states, each of which leads to the next, and the last to the first.
    pub fn cycle<'s>(&self, states: impl IntoIterator<Item = &'s G::State>) -> Error {
        self.erased.rules().cycle(&Vec::from_iter(states.into_iter().cloned().map(AnyState::new)))
    }

    /// Counts `states` as newly met, reports progress, and checks every limit. Call it at least
    /// every few milliseconds.
    ///
    /// # Errors
    ///
    /// [`Error::Stopped`], which the engine should return.
    pub fn advance(&self, states: u64) -> Result<(), Error> {
        self.erased.monitor.found(states)
    }

    fn rules(&self) -> Rules<'_, G> {
        self.erased.typed()
    }

    /// Runs one of the library's own engines.
    pub(super) fn planned(
        &self,
        planner: Planner,
        engine: EngineChoice,
    ) -> Result<Box<dyn Table<G>>, Error> {
        let (table, report) = planner.table(&self.erased, engine)?;
        Ok(Box::new(Planned { game: self.erased.game.clone(), table, report }))
    }
}

impl<G: Game> Clone for Job<G> {
    fn clone(&self) -> Self {
        Self { erased: self.erased.clone(), positions: self.positions.clone() }
    }
}

impl<G: Game> fmt::Debug for Job<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Job")
            .field("need", &self.need())
            .field("positions", &self.positions)
            .finish_non_exhaustive()
    }
}
