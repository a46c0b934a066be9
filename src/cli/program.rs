//! A game, with changes to how the command line treats it.

use std::fmt;
use std::sync::Arc;

use super::style::{Answer, Style};
use super::styled::Styled;
use super::view::AnyGame;
use crate::engine::{Engine, Need};
use crate::error::Error;
use crate::game::{Game, Misere};
use crate::value::Outcome;

/// A game, with changes to how the command line treats it. Return it to [`App::run`](super::App::run)
/// in place of the bare game.
#[must_use]
pub struct Program<G: Game> {
    game: Arc<G>,
    style: Style<G>,
}

impl<G: Game> Program<G> {
    /// The game, with no changes yet.
    pub fn new(game: G) -> Self {
        Self::shared(Arc::new(game))
    }

    pub(super) fn shared(game: Arc<G>) -> Self {
        Self { game, style: Style::default() }
    }

    /// Offers an engine of your own, which `--engine` then takes by its name.
    pub fn engine(mut self, engine: impl Engine<G> + Send + Sync + 'static) -> Self {
        self.style.engines.insert(0, Box::new(engine));
        self
    }

    /// Prints scores with a decimal point `places` from the right: with 2, a score of 1250 is 12.5.
    pub fn decimals(mut self, places: u32) -> Self {
        self.style.units.decimals = places;
        self
    }

    /// Prints scores with the opposite sign if `on` is true, for a game that minimises.
    pub fn costs(mut self, on: bool) -> Self {
        self.style.units.costs = on;
        self
    }

    /// Puts distances in the game's own words, such as `mate in 14 (27 plies)`. JSON and exports keep the number.
    pub fn distances(mut self, name: fn(u64) -> String) -> Self {
        self.style.distance_name = Some(name);
        self
    }

    /// Solves at least this much for any command, as a [`summary`](Self::summary) may need.
    pub fn need(mut self, need: Need) -> Self {
        self.style.need = need;
        self
    }

    /// Acts as if `--outcome-only` were given if `on` is true, for a game whose distances are out of reach.
    pub fn outcome_only(mut self, on: bool) -> Self {
        self.style.outcome_only = on;
        self
    }

    /// Adds a headline figure to the answer of `solve`, which JSON gives as `score`.
    pub fn score(
        mut self,
        score: impl Fn(&Answer<'_, G>) -> Option<i128> + Send + Sync + 'static,
    ) -> Self {
        self.style.score = Some(Box::new(score));
        self
    }

    /// Replaces the plain answer of `solve`.
    pub fn summary(
        mut self,
        summary: impl Fn(&Answer<'_, G>) -> Result<String, Error> + Send + Sync + 'static,
    ) -> Self {
        self.style.summary = Some(Box::new(summary));
        self
    }

    /// For a game that is a finite part of an endless one. Given each position that the user
    /// turns to, `extend` returns a larger part if this one does not hold it.
    pub fn extend(
        mut self,
        extend: impl Fn(&G, &G::State) -> Option<G> + Send + Sync + 'static,
    ) -> Self {
        self.style.extend = Some(Box::new(extend));
        self
    }
}

impl<G: Game<Payoff = Outcome>> Program<G> {
    /// Turns to the game's [`Misere`] form if `on` is true. Of the changes, that keeps only
    /// [`extend`](Self::extend).
    pub fn misere(self, on: bool) -> AnyProgram {
        if !on {
            return self.into();
        }
        let game = Arc::into_inner(self.game).expect("only `cli::run` shares its game");
        let extend = self.style.extend;
        let extend = move |Misere(game): &Misere<G>, state: &G::State| {
            extend.as_ref()?(game, state).map(Misere)
        };
        Program::new(Misere(game)).extend(extend).into()
    }
}

impl<G: Game> fmt::Debug for Program<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Program").field("units", &self.style.units).finish_non_exhaustive()
    }
}

/// A game or a [`Program`] without its type. Convert to it where the options decide which type to make.
#[must_use]
pub struct AnyProgram(pub(super) Box<dyn AnyGame>);

impl<G: Game> From<Program<G>> for AnyProgram {
    fn from(Program { game, style }: Program<G>) -> Self {
        Self(Box::new(Styled { game, style: Arc::new(style) }))
    }
}

impl<G: Game> From<G> for AnyProgram {
    fn from(game: G) -> Self {
        Program::new(game).into()
    }
}

impl fmt::Debug for AnyProgram {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AnyProgram").finish_non_exhaustive()
    }
}
