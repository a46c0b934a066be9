//! Octal games, such as Kayles and Dawson's chess. The game is in `rules.rs`.
//!
//!     cargo run --release --example octal_game -- grundy --code 0.137 --heap 1000000

mod display;
mod facts;
mod heaps;
mod rules;

use heaps::{Code, MAX_HEAP, counters};
use perfect_play::cli::{App, Program};
use rules::Octal;

/// Distances need every partition of the heaps, so larger games report the outcome only.
const MAX_COUNTERS_FOR_DISTANCES: u64 = 40;
/// The same for a position that is asked about, where a wait of some seconds is worth its distance.
const MAX_COUNTERS_IN_A_POSITION: u64 = 60;

fn main() -> std::process::ExitCode {
    App::new(
        "Take counters from a heap, and perhaps break the rest in two, as an octal code allows.",
    )
    .option("code", "0.77", "The code: 0.77 is Kayles, and 0.137 Dawson's chess")
    .option("heap", "10", "The size of the heap, or of several")
    .flag("misere", "Whoever cannot move wins")
    .run(|options| {
        let game = Octal::new(options.get::<Code>("code")?, options.numbers("heap", 0..=MAX_HEAP)?);
        let is_large = game.counters() > MAX_COUNTERS_FOR_DISTANCES;
        let program =
            Program::new(game).extend(Octal::extended_to).outcome_only_for(move |heaps| {
                is_large || counters(heaps) > MAX_COUNTERS_IN_A_POSITION
            });
        Ok(program.misere(options.flag("misere")?))
    })
}
