//! Chess endings without pawns. The game is in `rules.rs`.
//!
//!     cargo run --release --example chess_endgame -- --ending KRvK --line

mod rules;

use perfect_play::cli::App;

fn main() -> std::process::ExitCode {
    App::new("Chess endings without pawns, of up to five men. A position is a FEN; distance is plies to mate.")
        .option("ending", "KQvKR", "White's men, v, and Black's men")
        .run(|options| options.get::<rules::Ending>("ending"))
}
