//! Solves any game that is given as a table of moves, so that the engines need no Rust.
//!
//!     cargo run --release --example game_graph -- examples/game_graph/sample.csv
//!
//! The rules are the file, read into a petgraph graph for the library's `GraphGame`.
//!
//! * Recurrence: a state's value is the best, over its moves, of `reward - value(next)`, or of
//!   `reward + value(next)` where the turn is kept.
//! * Base case: a state with a payoff. In a game of outcomes, a state with no move is lost.
//! * Order: depth first if there is no cycle, and otherwise backwards from the ends.
//! * Cost: linear in the file. A lone player with cycles pays a logarithm more, and up to states
//!   times moves if some moves gain.

mod input;
#[path = "../common/numbers.rs"]
mod numbers;
#[path = "../common/sheet.rs"]
mod sheet;

use input::File;
use perfect_play::cli::{AnyProgram, App, InputError, Program};
use perfect_play::{GraphGame, Need, Payoff, Players};

fn main() -> std::process::ExitCode {
    App::new("Solves a game that is given as a CSV file of moves.")
        .input("CSV with the columns from and to, and any of reward, keeps_turn and payoff")
        .option("players", "2", "1 or 2")
        .run(|options| {
            let players = options.choice("players", &[("1", Players::One), ("2", Players::Two)])?;
            match input::read(&options.input()?, players)? {
                File::Outcomes(graph) => program(graph, players),
                File::Scores(graph) => program(graph, players),
            }
        })
}

fn program<P: Payoff>(graph: input::Graph<P>, players: Players) -> Result<AnyProgram, InputError> {
    let game = GraphGame::new(graph, 0.into(), players)
        .map_err(|_| "line 1: no row follows the header")?;
    Ok(Program::new(game).need(Need::Table).into())
}
