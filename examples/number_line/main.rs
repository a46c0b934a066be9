//! Who wins on the number line. The game is in `rules.rs`.
//!
//!     cargo run --release --example number_line -- --pos 4 --moves 1,3

mod display;
mod facts;
mod rules;
mod two_way;

use perfect_play::cli::{App, Program};
use rules::{MAX_POSITION, NumberLine};
use two_way::TwoWay;

fn main() -> std::process::ExitCode {
    App::new("Players move a token along the number line. Whoever lands on 0 wins; whoever cannot move loses.")
        .option("pos", "4", "Where the token stands")
        .option("moves", "1,3", "The allowed steps")
        .flag("bidirectional", "Steps may also go right")
        .flag("misere", "Whoever lands on 0 loses, and whoever cannot move wins")
        .optional("max", "The right end of the line [default: none]")
        .run(|options| {
            let endless = !options.has("max")?;
            let max = if endless { MAX_POSITION } else { options.number("max", 0..=MAX_POSITION)? };
            let pos = options.number("pos", 0..=max)?;
            let mut steps = options.numbers("moves", 1..=MAX_POSITION)?;
            steps.sort_unstable();
            steps.dedup();
            let line = NumberLine { pos, last: if endless { pos } else { max }, endless, steps };
            let misere = options.flag("misere")?;
            Ok(match options.flag("bidirectional")? {
                true => Program::new(TwoWay::new(line)).extend(TwoWay::reaching).misere(misere),
                false => Program::new(line).extend(NumberLine::reaching).misere(misere),
            })
        })
}
