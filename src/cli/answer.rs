//! What a program's own `score` and `summary` are given.

use std::fmt;

use super::amount::Amount;
use crate::game::{AnyState, Game};
use crate::solution::{AnyPosition, Position};
use crate::value::Units;

/// What `solve` found, for a [`Program`](super::Program) to put in its own words.
pub struct Answer<'a, G: Game> {
    /// The game.
    pub game: &'a G,
    /// The start or `--position`, and then the state after each move of `--after`.
    pub states: Vec<G::State>,
    /// The last of those states, solved.
    pub position: Position<'a, G>,
    /// The rewards of `--after` and the value of the position together, for the player to move
    /// in the first of the states. `None` where a single player can reach no end, and in a game with chance.
    pub total: Option<i128>,
    /// The program's [score](super::Program::score), as it is printed.
    pub score: Option<String>,
    units: Units,
}

impl<G: Game> Answer<'_, G> {
    /// Any score, as this program prints it.
    pub fn show(&self, score: impl Into<i128>) -> String {
        self.units.show(Amount::Whole(score.into()))
    }
}

impl<G: Game> fmt::Debug for Answer<'_, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Answer").field("position", &self.position).finish_non_exhaustive()
    }
}

/// An [`Answer`] of any game.
pub(super) struct AnyAnswer<'a> {
    pub states: Vec<&'a AnyState>,
    pub position: AnyPosition<'a>,
    pub total: Option<i128>,
    pub score: Option<String>,
    pub units: Units,
}

impl<'a> AnyAnswer<'a> {
    pub fn typed<G: Game>(&self) -> Answer<'a, G> {
        Answer {
            game: self.position.solution.game.typed().game,
            states: self.states.iter().map(|state| state.get::<G::State>().clone()).collect(),
            position: self.position.clone().typed(),
            total: self.total,
            score: self.score.clone(),
            units: self.units,
        }
    }
}
