//! Solitaire Yahtzee. The game is in `rules.rs`.
//!
//!     cargo run --release --example yahtzee -- analyze --after "1 1 3 4 6"

mod dice;
mod display;
mod facts;
mod rules;

use perfect_play::cli::App;
use rules::{Joker, Yahtzee};

fn main() -> std::process::ExitCode {
    App::new("Solitaire Yahtzee. The value is the expected score of the boxes that are still open, with both bonuses.")
        .option("joker", "forced", "forced, as in the printed rules, or free")
        .run(|options| Ok(Yahtzee::new(options.choice("joker", &[("forced", Joker::Forced), ("free", Joker::Free)])?)))
}
