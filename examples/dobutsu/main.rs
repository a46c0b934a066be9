//! Dobutsu shogi, from its forward rules. The game is in `rules.rs`.
//!
//!     cargo run --release --example dobutsu -- stats

mod board;
mod display;
mod facts;
mod rules;

fn main() -> std::process::ExitCode {
    perfect_play::cli::run(rules::Dobutsu)
}
