//! Kalah. The game is in `rules.rs`.
//!
//!     cargo run --release --example kalah -- --holes 4 --seeds 3 --line

mod board;
mod display;
mod facts;
mod rules;

use board::MAX_HOLES;
use perfect_play::cli::App;
use rules::Kalah;

fn main() -> std::process::ExitCode {
    App::new("Kalah. The value is the margin in seeds, from those still in play.")
        .option("holes", "6", "Holes on each side")
        .option("seeds", "4", "Seeds in each hole at the start")
        .flag(
            "empty-capture",
            "A last seed in an empty hole is captured even opposite an empty hole",
        )
        .run(|options| {
            let (holes, seeds) =
                (options.number("holes", 1..=MAX_HOLES)?, options.number("seeds", 1..=127)?);
            Ok(Kalah::new(holes, seeds, options.flag("empty-capture")?)?)
        })
}
