//! Chess endings without pawns. The game is in `rules.rs`.
//!
//!     cargo run --release --example chess_endgame -- --ending KRvK --line

mod board;
mod display;
mod facts;
mod moves;
mod rules;

use perfect_play::cli::{App, Program};
use rules::Ending;

fn main() -> std::process::ExitCode {
    App::new("Chess endings without pawns, of up to five men. A position is a FEN; distance is plies to mate.")
        .optional("ending", "White's men, v, and Black's men [default: KQvKR, or the men of the position]")
        .run(|options| {
            let is_given = options.has("ending")?;
            let ending: Ending = if is_given { options.get("ending")? } else { "KQvKR".parse()? };
            let ending = match options.position() {
                Some(fen) => ending.matching_fen(fen, !is_given)?,
                None => ending,
            };
            Ok(Program::new(ending).distances(|plies| {
                format!("mate in {} ({plies} {})", plies.div_ceil(2), if plies == 1 { "ply" } else { "plies" })
            }))
        })
}
