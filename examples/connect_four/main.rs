//! Connect Four on any board that fits 64 bits. The game is in `rules.rs`.
//!
//!     cargo run --release --example connect_four -- stats --width 5 --height 4

mod board;
mod display;
mod facts;
mod rules;
mod threats;

use perfect_play::cli::App;

fn main() -> std::process::ExitCode {
    App::new("Connect Four. A position is the columns that were played, such as 4453.")
        .option("width", "7", "The number of columns")
        .option("height", "6", "The number of rows")
        .run(|options| {
            let (width, height) =
                (options.number("width", 1..=32)?, options.number("height", 1..=63)?);
            Ok(rules::ConnectFour::new(width, height)?)
        })
}
