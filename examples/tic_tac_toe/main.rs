//! Tic-tac-toe. The game is in `rules.rs`.
//!
//!     cargo run --release --example tic_tac_toe -- analyze --after 5

mod display;
mod facts;
mod rules;

fn main() -> std::process::ExitCode {
    perfect_play::cli::run(rules::TicTacToe)
}
