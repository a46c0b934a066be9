//! Who wins the race to the corner of a grid. The game is in `rules.rs`.
//!
//!     cargo run --release --example number_line_2d -- --pos 3,4 --directions up,left --moves 1,2

mod board;
mod display;
mod facts;
mod rules;

use board::MAX_COORDINATE;
use display::parse_square;
use perfect_play::cli::{App, Program};
use rules::{Direction, Jump, Plane, Square};

const DIRECTIONS: &[(&str, Direction)] = &[
    ("up", Direction::Up),
    ("down", Direction::Down),
    ("left", Direction::Left),
    ("right", Direction::Right),
];

fn main() -> std::process::ExitCode {
    App::new("Players move a token on a grid. Whoever reaches 0,0 wins; whoever cannot move loses.")
        .option("pos", "1,1", "The token's row and column, from 0")
        .optional(
            "size",
            "The board, as ROWSxCOLUMNS [default: endless downwards and to the right]",
        )
        .option("directions", "up,down,left,right", "The allowed directions")
        .option("moves", "1", "The allowed lengths of a step")
        .flag("misere", "Whoever reaches 0,0 loses, and whoever cannot move wins")
        .run(|options| {
            let lengths = options.numbers("moves", 1..=MAX_COORDINATE)?;
            let directions = options.choices("directions", DIRECTIONS)?.into_iter();
            let mut jumps: Vec<_> =
                directions.flat_map(|way| lengths.iter().map(move |&n| Jump(way, n))).collect();
            jumps.sort_unstable();
            jumps.dedup();
            let last =
                options.has("size")?.then(|| options.get_with("size", last_square)).transpose()?;
            let pos = options
                .get_with("pos", |text| parse_square(text, last.unwrap_or([MAX_COORDINATE; 2])))?;
            let plane = match last {
                Some(last) => Plane::bounded(pos, jumps, last),
                None => Plane::endless(pos, jumps, pos),
            };
            Ok(Program::new(plane).extend(Plane::reaching).misere(options.flag("misere")?))
        })
}

/// The bottom-right square of a board of `ROWSxCOLUMNS`.
fn last_square(size: &str) -> Result<Square, String> {
    let side = |text: &str| {
        text.trim().parse::<u32>().ok().filter(|&n| n <= MAX_COORDINATE)?.checked_sub(1)
    };
    let last = size
        .split_once(['x', 'X', '×'])
        .and_then(|(rows, columns)| Some([side(rows)?, side(columns)?]));
    last.ok_or_else(|| format!("write ROWSxCOLUMNS, each from 1 to {MAX_COORDINATE}"))
}
