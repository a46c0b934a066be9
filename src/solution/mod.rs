//! The questions that a solved game answers, derived once from any table.

mod export;
mod graph;
mod position;
mod stats;

use std::fmt;
use std::sync::Arc;

#[cfg(feature = "cli")]
pub(crate) use export::Csv;
pub use export::Format;
#[cfg(feature = "plot")]
pub(crate) use export::ShowScore;
pub use position::{Choice, Position};
pub use stats::Stats;

use crate::error::Error;
use crate::game::{Game, Rules, SharedRules};
use crate::runtime::{Monitor, Workers};
use crate::table::Table;
use crate::value::{Distance, Entry};

/// A solved game.
///
/// Its own methods speak of the position that was asked about: the start, unless the
/// [`Request`](crate::Request) named another. [`at`](Self::at) asks the same of any state.
///
/// A question can fail, with [`Error::NotKept`], if it goes beyond the request's
/// [`Need`](crate::Need). The request's limits also bind any work that a question does.
pub struct Solution<G: Game> {
    source: Source<G>,
    position: G::State,
    entry: Entry<G::Payoff>,
}

/// A table, and how it came about.
pub(crate) struct Source<G: Game> {
    pub rules: SharedRules<G>,
    pub table: Box<dyn Table<G>>,
    pub engine: String,
    pub is_whole: bool,
    pub monitor: Arc<Monitor>,
    pub workers: Arc<Workers>,
}

impl<G: Game> Source<G> {
    fn entry(&self, state: &G::State) -> Result<Entry<G::Payoff>, Error> {
        match self.rules.game.payoff(state) {
            Some(payoff) => {
                self.rules.get().final_worth(state)?;
                Ok(Entry::new(payoff, Distance::Moves(0)))
            }
            None => match self.table.get(&self.rules.get().canonical(state.clone()))? {
                Some(entry) => Ok(entry),
                None if self.is_whole => Err(self.rules.get().unreachable(state)),
                // Play from some other position may well reach it.
                None => Err(Error::NotKept),
            },
        }
    }
}

impl<G: Game> Solution<G> {
    pub(crate) fn new(source: Source<G>, position: G::State) -> Result<Self, Error> {
        Ok(Self { entry: source.entry(&position)?, source, position })
    }

    pub(crate) fn rules(&self) -> Rules<'_, G> {
        self.source.rules.get()
    }

    pub(crate) fn monitor(&self) -> &Monitor {
        &self.source.monitor
    }

    pub(crate) fn workers(&self) -> &Workers {
        &self.source.workers
    }

    /// The game that was solved.
    pub fn game(&self) -> &G {
        &self.source.rules.game
    }

    /// The name of the engine that solved it.
    pub fn engine(&self) -> &str {
        &self.source.engine
    }

    /// How many states the engine has worked through.
    pub fn states_visited(&self) -> u64 {
        self.monitor().states()
    }

    /// How many of those came from a [checkpoint](crate::Request::checkpoint) or a saved table.
    pub fn states_resumed(&self) -> u64 {
        self.monitor().resumed()
    }

    /// The position that was asked about.
    pub fn position(&self) -> Position<'_, G> {
        Position::new(self, self.position.clone(), self.entry)
    }

    /// Any position of the game.
    ///
    /// # Errors
    ///
    /// [`Error::Unreachable`] if the state is no part of the game, and [`Error::NotKept`] if the
    /// request did not need it.
    pub fn at(&self, state: &G::State) -> Result<Position<'_, G>, Error> {
        Ok(Position::new(self, state.clone(), self.source.entry(state)?))
    }

    /// The value and the distance.
    pub fn entry(&self) -> Entry<G::Payoff> {
        self.entry
    }

    /// The value for the player to move. `None` only where a lone player can reach no end.
    pub fn value(&self) -> Option<G::Payoff> {
        self.entry.value
    }

    /// The moves left under perfect play.
    pub fn distance(&self) -> Distance {
        self.entry.distance
    }

    /// See [`Position::best_move`].
    pub fn best_move(&self) -> Result<Option<Choice<G>>, Error> {
        self.position().best_move()
    }

    /// See [`Position::moves`].
    pub fn moves(&self) -> Result<Vec<Choice<G>>, Error> {
        self.position().moves()
    }

    /// See [`Position::line`].
    pub fn line(&self) -> Result<Vec<Choice<G>>, Error> {
        self.position().line()
    }

    /// Visits every state once, up to symmetry, in an order that is the same on every run.
    ///
    /// # Errors
    ///
    /// The visitor's error, or [`Error::NotKept`] unless the whole game was solved.
    pub fn for_each_state(
        &self,
        mut visit: impl FnMut(Position<'_, G>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut visited = 0_u64;
        self.whole_table()?.scan(&mut |state, entry| {
            visited += 1;
            if visited.is_multiple_of(4096) {
                self.monitor().worked(4096)?;
            }
            let ended = self.game().payoff(state).map(|end| Entry::new(end, Distance::Moves(0)));
            visit(Position::new(self, state.clone(), ended.unwrap_or(entry)))
        })
    }

    pub(crate) fn whole_table(&self) -> Result<&dyn Table<G>, Error> {
        self.source.is_whole.then_some(&*self.source.table).ok_or(Error::NotKept)
    }
}

impl<G: Game> fmt::Debug for Solution<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solution")
            .field("position", &self.position)
            .field("entry", &self.entry)
            .field("engine", &self.engine())
            .finish_non_exhaustive()
    }
}
