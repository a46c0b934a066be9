//! The test suite, as one program so that the games are compiled and linked once.

mod agreement;
#[cfg(feature = "cli")]
mod checkpoints;
#[cfg(feature = "cli")]
mod command_line;
mod contracts;
mod examples;
mod founding_games;
#[cfg(feature = "cli")]
mod input_files;
mod limits;
#[cfg(feature = "cli")]
mod manual;
mod pitfalls;
#[cfg(feature = "cli")]
mod program;
mod random_game;
mod reference;
#[cfg(feature = "cli")]
mod saved;
mod search;
mod solution;
mod verification;
mod whole_games;
