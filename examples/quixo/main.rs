//! Quixo, from 3×3 to 5×5. The game is in `rules.rs`.
//!
//!     cargo run --release --example quixo -- stats --size 4

mod board;
mod display;
mod facts;
mod ranking;
mod rules;

use perfect_play::cli::App;

fn main() -> std::process::ExitCode {
    App::new("Quixo: push tiles in from the border to make a line.")
        .option("size", "4", "The side of the board: 3, 4 or 5")
        .run(|options| Ok(rules::Quixo::new(options.number("size", 3..=5)?)))
}
