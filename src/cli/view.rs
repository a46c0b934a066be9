//! Games and solutions without their types, so that the commands are compiled just once.

use std::any::Any;
use std::io::Write;
use std::path;
use std::sync::Arc;

use super::grundy::AnyGrundy;
use super::spot::Spot;
use super::style::Units;
use super::words::Name;
use crate::audit::{Check, Report};
use crate::engine::{AlphaBeta, GRUNDY, Need, Settings};
use crate::error::Error;
use crate::game::Game;
use crate::solution::{Format, Stats};
use crate::value::{AnyPayoff, Entry};

#[derive(Clone)]
pub(super) struct AnyState(pub Arc<dyn Any + Send + Sync>);

impl AnyState {
    pub fn of<G: Game>(&self) -> &G::State {
        self.0.downcast_ref().expect("a state goes back only to the game that made it")
    }
}

/// A move that has been made.
#[derive(Clone)]
pub(super) struct Ply {
    pub name: Name,
    pub state: AnyState,
    pub reward: i64,
    pub keeps_turn: bool,
}

/// A move, and what it is worth to the player who makes it.
pub(super) type Rated = (Ply, Entry<AnyPayoff>);

/// What holds throughout a game.
#[derive(Clone, Copy)]
pub(super) struct Traits {
    pub lone: bool,
    pub outcomes: bool,
    pub heaps: bool,
    pub outcome_only: bool,
    pub units: Units,
    pub need: Need,
    pub distance_name: Option<fn(u64) -> String>,
}

pub(super) trait AnyGame: Send + Sync {
    fn traits(&self) -> Traits;
    /// The names that `solve` takes.
    fn engines(&self) -> Vec<&str>;
    fn start(&self) -> AnyState;
    /// The first legal moves.
    fn plies(&self, state: &AnyState, most: usize) -> Vec<Ply>;
    /// The payoff, where the game is over. Being stuck is a loss, or no path.
    fn ending(&self, state: &AnyState) -> Option<Entry<AnyPayoff>>;
    #[cfg(feature = "explore")]
    fn title(&self) -> String;
    /// With each move as its name.
    #[cfg(feature = "explore")]
    fn picture(&self, state: &AnyState) -> Option<crate::game::Picture<String>>;
    /// The same game, to be extended apart from this one.
    #[cfg(feature = "explore")]
    fn fork(&self) -> Box<dyn AnyGame>;
    fn name(&self, state: &AnyState) -> Name;
    fn diagram(&self, state: &AnyState) -> Option<String>;
    fn parse_state(&self, text: &str) -> Result<AnyState, String>;
    fn parse_move(&self, state: &AnyState, text: &str) -> Result<Ply, String>;
    /// See [`Program::extend`](super::Program::extend).
    fn extend_to(&mut self, state: &AnyState);
    fn check(&self, check: Check, settings: Settings) -> Result<Report, Error>;
    fn grundy(&self, settings: Settings) -> Box<dyn AnyGrundy>;
    /// Only process 0 gets a solution.
    #[cfg(feature = "cluster")]
    fn join(
        &self,
        settings: Settings,
        cluster: &crate::Cluster,
    ) -> Result<Option<Box<dyn AnySolution>>, Error>;
    /// Fails if saving would, so that no solve is wasted.
    fn prepare_to_save(&self, path: &path::Path) -> Result<(), Error>;
    fn solve(
        &self,
        settings: Settings,
        engine: Option<&str>,
        load: Option<&path::Path>,
        positions: &[&AnyState],
    ) -> Result<Box<dyn AnySolution>, Error>;
}

pub(super) trait AnySolution: Send + Sync {
    fn engine(&self) -> &str;
    fn states_visited(&self) -> u64;
    fn states_resumed(&self) -> u64;
    fn states_per_process(&self) -> Option<Vec<u64>>;
    fn uses_symmetry(&self) -> bool;
    /// Whether the game that was solved need not be extended to hold the state.
    fn covers(&self, state: &AnyState) -> bool;
    /// Whether its questions may take long.
    fn is_lazy(&self) -> bool {
        [AlphaBeta::NAME, GRUNDY].contains(&self.engine())
    }
    fn verify(&self) -> Result<u64, Error>;
    /// The names of the first positions with this entry, sorted.
    fn names_with(&self, entry: Entry<AnyPayoff>, most: usize) -> Result<Vec<Name>, Error>;
    fn svg(&self) -> Result<String, Error>;
    fn save(&self, path: &path::Path) -> Result<(), Error>;
    fn entry(&self, state: &AnyState) -> Result<Entry<AnyPayoff>, Error>;
    fn best_move(&self, state: &AnyState) -> Result<Option<Rated>, Error>;
    fn moves(&self, state: &AnyState) -> Result<Vec<Rated>, Error>;
    /// Tells whether the line ends the game.
    fn follow_line(&self, state: &AnyState, take: &mut dyn FnMut(Ply)) -> Result<bool, Error>;
    fn stats(&self) -> Result<Stats<AnyPayoff>, Error>;
    fn export(&self, format: Format, out: &mut dyn Write) -> Result<(), Error>;
    /// The style's score, if it has one. The inner `None` is no path.
    fn score(&self, spot: &Spot) -> Result<Option<Option<String>>, Error>;
    /// The style's summary, if it has one.
    fn summary(&self, spot: &Spot) -> Result<Option<String>, Error>;
}
