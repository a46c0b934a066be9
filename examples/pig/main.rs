//! Pig, the dice game. The game is in `rules.rs`.
//!
//!     cargo run --release --example pig -- analyze --position 40,60+21

mod display;
mod facts;
mod rules;

use perfect_play::cli::{App, Program};

fn main() -> std::process::ExitCode {
    App::new("Pig. Roll a die as often as you dare: a 1 loses the turn's total.")
        .option("goal", "100", "The score that wins")
        .run(|options| {
            Ok(Program::new(rules::Pig { goal: options.number("goal", 1..=1000)? }).win_chance())
        })
}
