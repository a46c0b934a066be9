//! Breakthrough. The game is in `rules.rs`.
//!
//!     cargo run --release --example breakthrough -- --width 5 --height 5 --outcome-only

#[path = "../common/boards.rs"]
mod boards;
mod display;
mod facts;
mod rules;

use boards::{Boards, MAX_CELLS, Written};
use perfect_play::cli::App;

fn main() -> std::process::ExitCode {
    App::new("Breakthrough. A position is its rows, with White's x moving up, such as ooo/o.o/.x./xxx black.")
        .option("width", "4", "The number of columns. A position has its own")
        .option("height", "5", "The number of rows")
        .run(|options| {
            let (width, height) = (options.number("width", 1..=MAX_CELLS)?, options.number("height", 1..=MAX_CELLS)?);
            let boards = match options.position() {
                Some(text) => Written::read(text, display::MARKS, display::SIDES)?.boards,
                None => Boards::new(width, height)?,
            };
            Ok(rules::Breakthrough::new(boards)?)
        })
}
