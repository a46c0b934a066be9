//! The options that say how a file is written.

use perfect_play::cli::{App, InputError, Options};

use super::Shape;

/// `None` leaves a choice to the file.
#[derive(Clone, Default)]
pub struct Format {
    pub shape: Shape,
    /// A space stands for any run of blanks, and a line feed for one cell a line.
    pub separator: Option<char>,
    pub decimal: Option<char>,
    /// NUL stands for none.
    pub thousands: Option<char>,
    pub header: Option<bool>,
    pub row_labels: Option<bool>,
    pub totals: Option<bool>,
    pub digits: bool,
    /// Whether a list begins with its count.
    pub count: Option<bool>,
    /// The name or number of the one column to read.
    pub column: Option<String>,
}

/// The likeliest comes first.
pub const SEPARATORS: [(&str, char); 6] = [
    ("semicolon", ';'),
    ("tab", '\t'),
    ("pipe", '|'),
    ("comma", ','),
    ("space", ' '),
    ("line", '\n'),
];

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
        .flag("totals", "A last row or column of totals is skipped")
        .flag("no-totals", "The last row and column are data")
        .flag("digits", "Each digit is a number of its own")
}

/// Which of two opposite flags was given, if either.
pub fn either(options: &Options, yes: &str, no: &str) -> Result<Option<bool>, InputError> {
    match (options.flag(yes)?, options.flag(no)?) {
        (true, true) => Err(format!("--{yes} cannot be used with --{no}").into()),
        (yes, no) => Ok((yes || no).then_some(yes)),
    }
}

impl Format {
    /// From the options of [`with_options`].
    pub fn common(options: &Options) -> Result<Self, InputError> {
        let choice = |name, choices: &[&[(&str, char)]]| {
            options.has(name)?.then(|| options.choice(name, &choices.concat())).transpose()
        };
        let marks = [("comma", ','), ("point", '.'), (",", ','), (".", '.')];
        let decimal = choice("decimal", &[&marks])?;
        let thousands = choice("thousands", &[&marks, &[("space", ' '), ("none", '\0')]])?;
        if decimal.is_some() && thousands == decimal {
            return Err("--decimal and --thousands must differ".into());
        }
        let separator = choice("separator", &[&SEPARATORS, &[(";", ';'), ("|", '|'), (",", ',')]])?;
        let header = either(options, "header", "no-header")?;
        Ok(Self { separator, decimal, thousands, header, ..Self::default() })
    }

    /// From the options of [`with_number_options`].
    pub fn new(shape: Shape, options: &Options) -> Result<Self, InputError> {
        let row_labels = either(options, "row-labels", "no-row-labels")?;
        let (totals, digits) = (either(options, "totals", "no-totals")?, options.flag("digits")?);
        Ok(Self { shape, row_labels, totals, digits, ..Self::common(options)? })
    }
}
