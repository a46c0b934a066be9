//! Tables of numbers, as people, spreadsheets and programs write them.
//!
//! A file is read in each [dialect](dialect) that could fit it. If two give different numbers, the
//! user is told which option chooses between them. `docs/examples.md` lists what is read.

#![allow(dead_code, reason = "each example uses a part")]

mod body;
pub mod dialect;
mod headings;
mod layout;
mod lists;
pub mod number;
pub mod records;

use std::fmt;

use perfect_play::cli::{App, InputError, Options};

use self::dialect::{Dialect, Given, Reading};

/// Whole numbers, in units of `10^-places`.
#[derive(Debug, Default, PartialEq)]
pub struct Table {
    /// Row by row.
    pub values: Vec<i64>,
    pub places: u32,
    /// The length of a grid's rows.
    pub columns: usize,
}

/// What the game needs.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Shape {
    /// Numbers on any number of lines, perhaps after their count.
    #[default]
    List,
    /// A rectangle, perhaps after its size. If paths only go `forward`, they add up fewer numbers.
    Grid { forward: bool },
}

/// What the game and the options say about the file. `None` leaves it to the file.
#[derive(Clone, Default)]
pub struct Format {
    pub shape: Shape,
    pub dialect: Given,
    pub header: Option<bool>,
    pub row_labels: Option<bool>,
    /// Whether a list begins with its count.
    pub count: Option<bool>,
    /// The name of the one column to read.
    pub column: Option<String>,
}

/// Why a file cannot be read, or a warning about it.
#[derive(Debug)]
pub struct Problem {
    pub line: usize,
    pub text: String,
    /// How many numbers had been read. The dialect that got furthest is the likeliest to be the file's
    /// own, so its problem is the one to report.
    pub reached: usize,
    /// Whether another dialect could only hide it.
    pub is_final: bool,
}

impl Problem {
    pub fn new(line: usize, text: impl Into<String>) -> Self {
        Self { line, text: text.into(), reached: 0, is_final: false }
    }

    pub fn made_final(self) -> Self {
        Self { is_final: true, ..self }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.text)
    }
}

impl std::error::Error for Problem {}

/// A cell in quotes, cut short if it is long, for a message.
pub fn quoted(cell: &str) -> String {
    let start: String = cell.chars().take(40).collect();
    format!("'{}{}'", start.replace('\n', "\\n"), if start.len() < cell.len() { "..." } else { "" })
}

/// Adds the options that every table has.
pub fn with_options(app: App) -> App {
    app.flag("header", "The first row holds column names or a size, and is skipped")
        .flag("no-header", "The first row is data")
        .optional("separator", "Between cells: comma, semicolon, tab, pipe, space or line")
        .optional("decimal", "The decimal mark: point or comma")
        .optional("thousands", "The thousands separator: comma, point, space or none")
}

/// Adds those of a list or a grid as well.
pub fn with_number_options(app: App) -> App {
    with_options(app)
        .flag("row-labels", "The first column holds labels or an index, and is skipped")
        .flag("no-row-labels", "The first column is data")
        .flag("digits", "Each digit is a number of its own")
}

/// The value of a pair of flags such as `--header` and `--no-header`.
pub fn either(options: &Options, name: &str) -> Result<Option<bool>, InputError> {
    match (options.flag(name)?, options.flag(&format!("no-{name}"))?) {
        (true, true) => Err(format!("--{name} cannot be used with --no-{name}").into()),
        (yes, no) => Ok((yes || no).then_some(yes)),
    }
}

impl Format {
    /// From the options of [`with_number_options`].
    pub fn new(shape: Shape, options: &Options) -> Result<Self, InputError> {
        Ok(Self {
            shape,
            dialect: Given { digits: options.flag("digits")?, ..Given::new(options)? },
            header: either(options, "header")?,
            row_labels: either(options, "row-labels")?,
            ..Self::default()
        })
    }

    /// Reads the program's input, and prints any warnings.
    pub fn load(&self, options: &Options) -> Result<Table, InputError> {
        Ok(self.read(&options.input()?)?.accept(options))
    }

    pub fn read(&self, text: &str) -> Result<Reading, Problem> {
        if let Some(list) = lists::find(text) {
            return lists::read(list, self.shape);
        } else if let Some(reading) = layout::read_long_line(text, self) {
            return Ok(reading);
        }
        let read = |dialect: Dialect| layout::read(text, dialect, self);
        dialect::choose(&self.dialect.candidates(text), &read)
    }
}
