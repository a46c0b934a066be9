//! A command line for any game, in one call.
//!
//! A game without options of its own needs only [`run`] in its `main`. One with options or input
//! declares them on an [`App`]. Either way the program has every command and common option;
//! `--help` lists them.

mod answer;
mod app;
mod arguments;
mod audit;
#[cfg(feature = "explore")]
mod explore;
mod failure;
mod grundy;
#[cfg(feature = "cluster")]
mod hosts;
mod input;
mod move_names;
mod options;
mod oracle;
mod play;
mod positions;
mod program;
mod progress;
mod session;
mod signals;
mod solved;
mod spot;
mod stats;
mod style;
mod styled;
mod sweep;
mod view;
mod watchdog;
mod words;

use std::process::ExitCode;
use std::sync::Arc;

pub use app::App;
pub use options::Options;
pub use program::{AnyProgram, Program};
pub use style::Answer;

use crate::game::Game;

/// Any error in a game's options or input. It is printed, and the program ends with status 2.
pub type InputError = Box<dyn std::error::Error + Send + Sync>;

/// Makes a game from its options.
type Build<'a> = &'a dyn Fn(&Options) -> Result<AnyProgram, InputError>;

/// Runs the command line on a game that has no options of its own.
pub fn run<G: Game>(game: G) -> ExitCode {
    let game = Arc::new(game);
    App::new("Solves a game exactly.").run(|_| Ok(Program::shared(Arc::clone(&game))))
}
