//! The sliding puzzle. The game is in `rules.rs`.
//!
//!     cargo run --release --example sliding_puzzle -- --position 8,6,7/2,5,4/3,0,1 --line

mod board;
mod display;
mod facts;
mod pattern;
mod rules;

use perfect_play::cli::{App, InputError};

fn main() -> std::process::ExitCode {
    App::new("Slides tiles into order in the fewest moves. Each move scores -1.")
        .option("size", "3x3", "The board, as ROWSxCOLUMNS")
        .optional("goal", "The position to reach [default: the tiles in order, then the blank]")
        .run(|options| {
            let puzzle = options.get_with("size", puzzle)?;
            match options.has("goal")? {
                true => options
                    .get_with("goal", |goal| puzzle.read(goal).map(|goal| puzzle.with_goal(goal))),
                false => Ok(puzzle),
            }
        })
}

fn puzzle(size: &str) -> Result<rules::Puzzle, InputError> {
    let (rows, columns) =
        size.split_once(['x', 'X', '×']).ok_or("write ROWSxCOLUMNS, such as 3x4")?;
    Ok(rules::Puzzle::new(rows.trim().parse()?, columns.trim().parse()?)?)
}
