//! The first player's total in the coin line. The game is in `rules.rs`.
//!
//!     cargo run --release --example coin_line -- examples/coin_line/sample.txt

mod input;
#[path = "../common/numbers.rs"]
mod numbers;
mod rules;
#[path = "../common/sheet.rs"]
mod sheet;

use perfect_play::cli::{AnyProgram, App, Program};
use rules::{Coin, CoinLine};

fn main() -> std::process::ExitCode {
    App::new("Two players take coins from either end of a row. Prints the first player's total.")
        .input("The number of coins, then their values")
        .flag("no-count", "Every number is a coin, even one alone on the first line")
        .run(|options| {
            let coins = input::coins(&options.input()?, !options.flag("no-count")?)?;
            let widest_margin: i128 = coins.iter().map(|&coin| i128::from(coin).abs()).sum();
            Ok(match i32::try_from(widest_margin) {
                Ok(_) => program(coins.into_iter().map(|coin| coin as i32).collect()),
                Err(_) => program(coins),
            })
        })
}

fn program<P: Coin>(coins: Vec<P>) -> AnyProgram {
    Program::new(CoinLine { coins })
        .score(|answer| Some(answer.game.total(answer.states[0], answer.total?)))
        .summary(|answer| Ok(answer.score.clone().unwrap_or_default()))
        .into()
}
