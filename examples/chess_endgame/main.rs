//! Chess endings without pawns. The game is in `rules.rs`.
//!
//!     cargo run --release --example chess_endgame -- --ending KRvK --line

mod board;
mod clock;
mod conversion;
mod display;
mod facts;
mod moves;
mod rules;

use clock::FiftyMoveRule;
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
            let rule = FiftyMoveRule::default();
            Ok(Program::new(ending)
                .distances(mate_in)
                .positions(clock::fen)
                .draw_rule("the fifty-move rule", move |ending, history, to_mate| {
                    rule.outcome(ending, history, to_mate)
                }))
        })
}

fn mate_in(plies: u64) -> String {
    format!("mate in {} ({plies} {})", plies.div_ceil(2), if plies == 1 { "ply" } else { "plies" })
}
