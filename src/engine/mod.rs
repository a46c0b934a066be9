//! The engines, and the choice among them.
//!
//! An engine is a method of game theory. Each has several *forms*, one to a module, and takes the
//! fastest that the game's facts allow.

mod alpha_beta;
mod bellman_ford;
mod choice;
mod fallback;
mod graph;
mod grundy;
mod job;
mod memo;
mod request;
mod retrograde;
mod stock;
pub(crate) mod strata;
mod sweep;
mod waves;

pub use alpha_beta::AlphaBeta;
#[cfg(feature = "cluster")]
pub(crate) use choice::require;
pub use choice::{BestPath, Minimax, Retrograde};
#[cfg(feature = "cli")]
pub(crate) use grundy::NAME as GRUNDY;
pub use grundy::{Grundy, Period};
pub use job::Job;
pub(crate) use request::Settings;
pub use request::{Need, Request, solve, solve_all};

use crate::error::Error;
use crate::game::Game;
use crate::table::Table;

/// A way to solve games. Implement it to plug in your own, and pass that to
/// [`Request::solve_with`]: moves, lines, statistics and exports then come with it.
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
}

type Solved<G> = Result<Box<dyn Table<G>>, Error>;

/// Why a form of an engine gave up.
enum Halt {
    /// The game does not suit this form, and a more general one must do the work.
    Unfit,
    Failed(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

type Attempt<G> = Result<Box<dyn Table<G>>, Halt>;

/// `None` if the form was unfit.
fn fitting<T>(attempt: Result<T, Halt>) -> Result<Option<T>, Error> {
    match attempt {
        Ok(done) => Ok(Some(done)),
        Err(Halt::Unfit) => Ok(None),
        Err(Halt::Failed(error)) => Err(error),
    }
}
