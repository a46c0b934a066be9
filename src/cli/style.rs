//! How a game's answers are put, where the usual way will not do.

use std::fmt;

use crate::engine::{AlphaBeta, BestPath, Engine, Minimax, Need, Retrograde};
use crate::error::Error;
use crate::game::Game;
use crate::solution::Position;

type Score<G> = Box<dyn Fn(&Answer<'_, G>) -> Option<i128> + Send + Sync>;
type Summary<G> = Box<dyn Fn(&Answer<'_, G>) -> Result<String, Error> + Send + Sync>;
type Extend<G> = Box<dyn Fn(&G, &<G as Game>::State) -> Option<G> + Send + Sync>;

/// What a [`Program`](super::Program) has changed.
pub(super) struct Style<G: Game> {
    pub units: Units,
    pub need: Need,
    pub outcome_only: bool,
    pub distance_name: Option<fn(u64) -> String>,
    pub score: Option<Score<G>>,
    pub summary: Option<Summary<G>>,
    pub extend: Option<Extend<G>>,
    /// The game's own come first, so that no later release can take one's name away.
    pub engines: Vec<Box<dyn Engine<G> + Send + Sync>>,
}

impl<G: Game> Default for Style<G> {
    fn default() -> Self {
        Self {
            units: Units::default(),
            need: Need::Value,
            outcome_only: false,
            distance_name: None,
            score: None,
            summary: None,
            extend: None,
            engines: vec![
                Box::new(Minimax),
                Box::new(AlphaBeta::new()),
                Box::new(Retrograde),
                Box::new(BestPath),
            ],
        }
    }
}

/// What `solve` found, for a [`Program`](super::Program) to put in its own words.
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
    /// The program's [score](super::Program::score), as it is printed.
    pub score: Option<String>,
    pub(super) units: Units,
}

impl<G: Game> Answer<'_, G> {
    /// Any score, as this program prints it.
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
    pub decimals: u32,
    pub costs: bool,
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
