//! How a game's answers are put, where the usual way will not do.

use std::fmt;

use crate::engine::Need;
use crate::error::Error;
use crate::game::Game;
use crate::solution::Position;

type Score<G> = Box<dyn Fn(&Answer<'_, G>) -> Option<i128> + Send + Sync>;
type Summary<G> = Box<dyn Fn(&Answer<'_, G>) -> Result<String, Error> + Send + Sync>;
type Extend<G> = Box<dyn Fn(&G, &<G as Game>::State) -> Option<G> + Send + Sync>;

/// Changes to how the command line treats one game. See [`Program::styled`](super::Program::styled).
#[must_use]
pub struct Style<G: Game> {
    pub(super) units: Units,
    pub(super) need: Need,
    pub(super) outcome_only: bool,
    pub(super) score: Option<Score<G>>,
    pub(super) summary: Option<Summary<G>>,
    pub(super) extend: Option<Extend<G>>,
}

impl<G: Game> Style<G> {
    /// No changes.
    pub fn new() -> Self {
        Self {
            units: Units::default(),
            need: Need::Value,
            outcome_only: false,
            score: None,
            summary: None,
            extend: None,
        }
    }

    /// Prints scores with a decimal point `places` from the right: with 2, a score of 1250 is 12.5.
    pub fn decimals(mut self, places: u32) -> Self {
        self.units.decimals = places;
        self
    }

    /// Prints scores with the opposite sign if `costs` is true, for a game that minimises.
    pub fn costs(mut self, costs: bool) -> Self {
        self.units.costs = costs;
        self
    }

    /// Solves at least this much for any command, as a [`summary`](Self::summary) may need.
    pub fn needs(self, need: Need) -> Self {
        Self { need, ..self }
    }

    /// Acts as if `--outcome-only` were given if `on` is true, for a game whose distances are out of reach.
    pub fn outcome_only(self, on: bool) -> Self {
        Self { outcome_only: on, ..self }
    }

    /// Adds a headline figure to the answer of `solve`, which JSON gives as `score`.
    pub fn score(
        self,
        score: impl Fn(&Answer<'_, G>) -> Option<i128> + Send + Sync + 'static,
    ) -> Self {
        Self { score: Some(Box::new(score)), ..self }
    }

    /// Replaces the plain answer of `solve`.
    pub fn summary(
        self,
        summary: impl Fn(&Answer<'_, G>) -> Result<String, Error> + Send + Sync + 'static,
    ) -> Self {
        Self { summary: Some(Box::new(summary)), ..self }
    }

    /// For a game that is a finite part of an endless one. Given each position that the user
    /// turns to, `extend` returns a larger part if this one does not hold it.
    pub fn extend(
        self,
        extend: impl Fn(&G, &G::State) -> Option<G> + Send + Sync + 'static,
    ) -> Self {
        Self { extend: Some(Box::new(extend)), ..self }
    }
}

impl<G: Game> Default for Style<G> {
    fn default() -> Self {
        Self::new()
    }
}

impl<G: Game> fmt::Debug for Style<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Style").field("units", &self.units).finish_non_exhaustive()
    }
}

/// What `solve` found, for a [`Style`] to put in its own words.
pub struct Answer<'a, G: Game> {
    /// The game.
    pub game: &'a G,
    /// The start or `--position`, and then the state after each move of `--after`.
    pub states: Vec<G::State>,
    /// The last of those states, solved.
    pub position: Position<'a, G>,
    /// The rewards of `--after` and the value of the position together, for the player to move
    /// in the first of the states. `None` where a lone player can reach no end.
    pub total: Option<i128>,
    /// The style's [score](Style::score), as it is printed.
    pub score: Option<String>,
    pub(super) units: Units,
}

impl<G: Game> Answer<'_, G> {
    /// Any score, as this style prints it.
    pub fn show(&self, score: impl Into<i128>) -> String {
        self.units.show(score)
    }
}

impl<G: Game> fmt::Debug for Answer<'_, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Answer").field("position", &self.position).finish_non_exhaustive()
    }
}

/// How a score is printed.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Units {
    decimals: u32,
    costs: bool,
}

impl Units {
    /// The exact number, which is also valid JSON.
    pub fn show(self, score: impl Into<i128>) -> String {
        let score = score.into();
        let sign = if score != 0 && (score < 0) != self.costs { "-" } else { "" };
        let places = self.decimals as usize;
        let digits = format!("{:01$}", score.unsigned_abs(), places + 1);
        let (whole, fraction) = digits.split_at(digits.len() - places);
        match fraction.trim_end_matches('0') {
            "" => format!("{sign}{whole}"),
            fraction => format!("{sign}{whole}.{fraction}"),
        }
    }
}
