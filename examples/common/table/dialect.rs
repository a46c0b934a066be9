//! The separators and marks that a file may use, and the choice among them.

use perfect_play::cli::{InputError, Options};

use super::number::{Mark, Notation};
use super::records::{Blanks, NO_SEPARATOR, declared_separator};
use super::{Problem, Table};

const SEPARATORS: &[(&str, u8)] = &[
    ("semicolon", b';'),
    ("tab", b'\t'),
    ("pipe", b'|'),
    ("comma", b','),
    ("space", b' '),
    ("line", NO_SEPARATOR),
    (";", b';'),
    ("|", b'|'),
    (",", b','),
];
const THOUSANDS: &[(&str, Option<Mark>)] = &[
    ("comma", Some(Mark::Comma)),
    ("point", Some(Mark::Point)),
    (",", Some(Mark::Comma)),
    (".", Some(Mark::Point)),
    ("space", Some(Mark::Space)),
    ("none", None),
];

#[derive(Clone, Copy, PartialEq)]
pub struct Dialect {
    pub separator: u8,
    pub blanks: Blanks,
    pub notation: Notation,
    /// Whether each digit is a cell.
    pub digits: bool,
    /// Whether this is the documented reading, which stands even where another fits too.
    pub is_default: bool,
    /// Whether the options have said how numbers are written.
    pub is_given: bool,
}

/// What the options say of the dialect.
#[derive(Clone, Copy, Default)]
pub struct Given {
    pub separator: Option<u8>,
    pub decimal: Option<Mark>,
    pub thousands: Option<Option<Mark>>,
    pub digits: bool,
}

/// A file, as one dialect reads it.
#[derive(Default)]
pub struct Reading {
    pub table: Table,
    pub first_line: usize,
    /// Whether a header names several columns, which leaves no doubt about the separator.
    pub has_columns: bool,
    pub warnings: Vec<Problem>,
}

impl Reading {
    /// Prints the warnings.
    pub fn accept(self, options: &Options) -> Table {
        self.warnings.iter().for_each(|warning| options.warn(warning));
        self.table
    }
}

impl Given {
    pub fn new(options: &Options) -> Result<Self, InputError> {
        fn choice<T: Clone>(
            options: &Options,
            name: &str,
            choices: &[(&str, T)],
        ) -> Result<Option<T>, InputError> {
            options.has(name)?.then(|| options.choice(name, choices)).transpose()
        }
        let given = Self {
            separator: choice(options, "separator", SEPARATORS)?,
            decimal: choice(options, "decimal", &THOUSANDS[..4])?.flatten(),
            thousands: choice(options, "thousands", THOUSANDS)?,
            digits: false,
        };
        if given.decimal.is_some() && given.thousands == Some(given.decimal) {
            return Err("--decimal and --thousands must differ".into());
        }
        Ok(given)
    }

    /// The separators to try, the likeliest first.
    pub fn separators(self, text: &str) -> Vec<u8> {
        if let Some(separator) = self.separator.or(declared_separator(text)) {
            return vec![separator];
        }
        let is_used = |&separator: &u8| match separator {
            // A tab that only indents separates nothing.
            b'\t' => text.contains('\t') && text.lines().any(|line| line.trim().contains('\t')),
            b' ' => true,
            _ => text.contains(char::from(separator)),
        };
        SEPARATORS[..5].iter().map(|&(_, separator)| separator).filter(is_used).collect()
    }

    /// The dialects to try, the likeliest first.
    pub fn candidates(self, text: &str) -> Vec<Dialect> {
        let separators = self.separators(text);
        let plain = |separator| Dialect {
            separator,
            blanks: if separator == b' ' { Blanks::Ascii } else { Blanks::None },
            notation: Notation { decimal: self.decimal, thousands: None },
            digits: false,
            is_default: true,
            is_given: self.separator.is_some()
                || self.decimal.is_some()
                || self.thousands.is_some(),
        };
        let digits = Dialect { digits: true, is_default: false, ..plain(b' ') };
        if self.digits {
            return vec![Dialect { is_given: true, ..digits }];
        }
        let marks = self.thousands.map_or_else(|| thousands_marks(text), |mark| vec![mark]);
        let is_open = self.separator.is_none();
        let by_line = (is_open && marks.contains(&Some(Mark::Space))).then_some(NO_SEPARATOR);
        let mut dialects = Vec::new();
        for separator in separators.iter().copied().chain(by_line) {
            for &thousands in marks.iter().filter(|&&mark| mark.is_none() || mark != self.decimal) {
                let mut dialect = plain(separator);
                dialect.notation.thousands = thousands;
                dialect.is_default = thousands.is_none()
                    && !(separator == b' ' && is_open && separators.contains(&b','));
                // A mark can stand within a cell that it also ends only if the cell is quoted.
                let is_possible = match (thousands, separator) {
                    (Some(Mark::Comma), b',') => text.contains('"'),
                    (Some(Mark::Space), b' ') => {
                        !text.is_ascii() || text.contains(['\'', '_', '"'])
                    }
                    (_, NO_SEPARATOR) if is_open => thousands == Some(Mark::Space),
                    _ => true,
                };
                dialects.extend(
                    (is_possible || self.thousands.is_some() && !is_open).then_some(dialect),
                );
            }
        }
        // A mark that an option has put within numbers is the last to be tried between them.
        let within = [self.decimal, self.thousands.flatten()];
        dialects.sort_by_key(|dialect| {
            Mark::of(dialect.separator.into()).is_some_and(|mark| within.contains(&Some(mark)))
        });
        if is_open && self.thousands.flatten().is_none() {
            // In the plain reading, blanks separate numbers alongside any other separator.
            let mixed = plain(
                separators.iter().copied().find(|&separator| separator != b' ').unwrap_or(b','),
            );
            let is_comma =
                |dialect: &Dialect| dialect.separator == b',' && self.decimal != Some(Mark::Comma);
            if let Some(place) = dialects.iter().position(is_comma) {
                dialects.insert(place + 1, Dialect { blanks: Blanks::Ascii, ..plain(b',') });
            }
            dialects.push(Dialect { blanks: Blanks::All, ..mixed });
        }
        dialects.extend((!digits.is_given).then_some(digits));
        if dialects.is_empty() {
            let notation = Notation { decimal: self.decimal, thousands: self.thousands.flatten() };
            dialects.push(Dialect { notation, ..plain(separators[0]) });
        }
        dialects
    }
}

/// No mark, and then each that stands somewhere between a digit and three more.
fn thousands_marks(text: &str) -> Vec<Option<Mark>> {
    // Without branches this takes a small part of the time of reading the numbers.
    let (bytes, mut seen) = (text.as_bytes(), 0_u8);
    for window in bytes.windows(5) {
        let is_digit = |at: usize| window[at].is_ascii_digit();
        let is_space = matches!(window[1], b' ' | b'\'' | b'_' | 0x80..);
        let marks = u8::from(window[1] == b',')
            | u8::from(window[1] == b'.') << 1
            | u8::from(is_space) << 2;
        seen |= marks
            * u8::from(
                (is_digit(0) | (window[1] >= 0x80)) & is_digit(2) & is_digit(3) & is_digit(4),
            );
    }
    let marks =
        (0..).zip([Mark::Comma, Mark::Point, Mark::Space]).filter(|(bit, _)| seen >> bit & 1 == 1);
    [None].into_iter().chain(marks.map(|(_, mark)| Some(mark))).collect()
}

impl Dialect {
    /// What sets it apart, and the options that choose it.
    pub fn describe(self) -> String {
        if self.digits {
            return "each digit as a number (--digits)".into();
        }
        let separator =
            SEPARATORS.iter().find(|known| known.1 == self.separator).map_or("", |known| known.0);
        let thousands = THOUSANDS
            .iter()
            .find(|known| known.1 == self.notation.thousands)
            .map_or("", |known| known.0);
        let meaning = match self.notation.thousands {
            Some(_) => format!("{thousands}s as thousands separators"),
            None if self.separator == b',' => "commas between numbers".into(),
            None if !self.is_default => "decimal commas".into(),
            None => "no thousands separators".into(),
        };
        format!("{meaning} (--separator {separator} --thousands {thousands})")
    }

    /// Whether this could give other numbers than `chosen` for a file that both can read.
    fn may_contradict(self, chosen: Self) -> bool {
        match self.notation.thousands {
            // Where commas separate cells, a point is a decimal point.
            Some(Mark::Point) => chosen.separator != b',',
            Some(_) => true,
            None => self.digits || (!self.is_default && chosen.separator == b','),
        }
    }
}

/// Takes the first dialect that fits. If a later one gives other numbers, that is a warning beside the
/// documented reading, and an error beside any other.
pub fn choose(
    dialects: &[Dialect],
    read: &dyn Fn(Dialect) -> Result<Reading, Problem>,
) -> Result<Reading, Problem> {
    let mut furthest: Option<Problem> = None;
    for (place, &dialect) in dialects.iter().enumerate() {
        let mut reading = match read(dialect) {
            Ok(reading) => reading,
            Err(problem) if problem.is_final => return Err(problem),
            Err(problem) => {
                furthest =
                    furthest.filter(|earlier| earlier.reached >= problem.reached).or(Some(problem));
                continue;
            }
        };
        let is_rival = |other: &&Dialect| {
            other.may_contradict(dialect)
                && (other.separator == dialect.separator || !reading.has_columns)
                && read(**other).is_ok_and(|rival| {
                    rival.table != reading.table && is_plausible(&rival.table, &reading.table)
                })
        };
        let mut rivals = Vec::from_iter(
            dialects[place + 1..].iter().filter(is_rival).map(|other| other.describe()),
        );
        rivals.dedup();
        if rivals.is_empty() {
            return Ok(reading);
        }
        let (chosen, rivals) = (dialect.describe(), rivals.join(", or with "));
        if !dialect.is_default && !dialect.is_given {
            return Err(Problem::new(
                reading.first_line,
                format!("the numbers can be read with {chosen}, or with {rivals}. Choose one"),
            ));
        }
        let text =
            format!("the numbers are read with {chosen}. They could also be read with {rivals}");
        reading.warnings.push(Problem::new(reading.first_line, text));
        return Ok(reading);
    }
    Err(furthest.expect("there is always a dialect to try"))
}

/// Nobody means one huge number by `100,200,300`, nor a column of them by rows like it.
fn is_plausible(rival: &Table, chosen: &Table) -> bool {
    let has_three_digits = |value: &i64| (100..1000).contains(&value.unsigned_abs());
    let (len, chosen_len) = (rival.values.len(), chosen.values.len());
    len == chosen_len
        || (len > 1 && !(chosen_len >= 3 * len && chosen.values.iter().all(has_three_digits)))
}
