//! The best path across a grid of numbers. The game is in `rules.rs`.
//!
//!     cargo run --release --example grid_path -- examples/grid_path/sample.txt

mod board;
mod display;
mod facts;
mod rules;
mod summary;
#[path = "../common/table/mod.rs"]
mod table;

use board::{Direction, End, Grid, Start};
use perfect_play::Need;
use perfect_play::cli::{AnyProgram, App, InputError, Options, Program};
use rules::GridPath;
use table::{Format, Shape, Table};

const STARTS: &[(&str, Start)] = &[
    ("first-row", Start::FirstRow),
    ("anywhere", Start::Anywhere),
    ("top-left", Start::TopLeft),
    ("first-column", Start::FirstColumn),
];
const ENDS: &[(&str, End)] = &[
    ("off-board", End::OffBoard),
    ("bottom-right", End::BottomRight),
    ("last-column", End::LastColumn),
];
const DIRECTIONS: &[(&str, Direction)] = &[
    ("right", Direction::Right),
    ("down", Direction::Down),
    ("left", Direction::Left),
    ("up", Direction::Up),
];

fn main() -> std::process::ExitCode {
    let app =
        App::new("Moves a token across a grid of numbers. Prints the best total, and the path.")
            .input("The grid, a row on each line")
            .option("start", "first-row", "first-row, anywhere, top-left or first-column")
            .option("end", "off-board", "off-board, bottom-right or last-column")
            .option("directions", "right,down", "Any of right, down, left and up")
            .flag("minimize", "Seek the least total");
    table::format::with_number_options(app).run(|options| {
        let directions = options.choices("directions", DIRECTIONS)?;
        let allowed = Direction::ALL.map(|direction| directions.contains(&direction));
        match directions.contains(&Direction::Left) || directions.contains(&Direction::Up) {
            true => program::<false>(options, allowed),
            false => program::<true>(options, allowed),
        }
    })
}

fn program<const FORWARD: bool>(
    options: &Options,
    directions: [bool; 4],
) -> Result<AnyProgram, InputError> {
    let (start, end) = (options.choice("start", STARTS)?, options.choice("end", ENDS)?);
    let format = Format::new(Shape::Grid { forward: FORWARD }, options)?;
    let Table { values, places, columns } = table::read(&options.input()?, &format)?;
    let (grid, minimize) = (
        Grid { rows: values.len() / columns, columns, squares: values },
        options.flag("minimize")?,
    );
    let grid = if minimize { grid.negated()? } else { grid };
    let need = if summary::fits(&grid) { Need::Line } else { Need::Value };
    let program = Program::new(GridPath::<FORWARD> { grid, start, end, directions })
        .decimals(places)
        .costs(minimize)
        .need(need)
        .score(|answer| answer.total)
        .summary(summary::summary);
    Ok(program.into())
}
