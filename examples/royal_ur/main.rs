//! The Royal Game of Ur. The game is in `rules.rs`.
//!
//!     cargo run --release --example royal_ur -- --pieces 3

mod display;
mod facts;
mod rules;

use perfect_play::cli::{App, Program};

fn main() -> std::process::ExitCode {
    App::new("The Royal Game of Ur, by Finkel's rules.")
        .option("pieces", "7", "Pieces on each side")
        .run(|options| {
            Ok(Program::new(rules::Ur { pieces: options.number("pieces", 1..=7)? }).win_chance())
        })
}
