//! Octal games, such as Kayles and Dawson's chess. The game is in `rules.rs`.
//!
//!     cargo run --release --example octal_game -- grundy --code 0.137 --heap 1000000

mod rules;

use perfect_play::cli::{App, Program};
use rules::{Code, MAX_HEAP, Octal};

/// Distances need every way to break the heaps up, so they are given only up to so many counters.
const TIMED_COUNTERS: u64 = 40;

fn main() -> std::process::ExitCode {
    App::new(
        "Take counters from a heap, and perhaps break the rest in two, as an octal code allows.",
    )
    .option("code", "0.77", "The code: 0.77 is Kayles, and 0.137 Dawson's chess")
    .option("heap", "10", "The size of the heap, or of several")
    .flag("misere", "Whoever cannot move wins")
    .run(|options| {
        let game = Octal::new(options.get::<Code>("code")?, options.numbers("heap", 0..=MAX_HEAP)?);
        let untimed = game.counters() > TIMED_COUNTERS;
        let program = Program::new(game).extend(Octal::holding).outcome_only(untimed);
        Ok(program.misere(options.flag("misere")?))
    })
}
