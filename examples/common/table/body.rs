//! The numbers of a table, row by row, and the count or size that may come first.

use super::dialect::Reading;
use super::number::{Notation, Numbers};
use super::{Problem, Shape, Table};

/// This many coins are 10^13 states: about an hour of work.
const MAX_LIST: usize = 5_000_000;

/// A row's line, and how many numbers it has.
#[derive(Clone, Copy, Default)]
struct Extent {
    line: usize,
    len: usize,
}

pub struct Body {
    shape: Shape,
    pub numbers: Numbers,
    pub warnings: Vec<Problem>,
    /// Whether the first number is just digits, as a count would be.
    pub is_first_plain: bool,
    pub last_line: usize,
    rows: usize,
    /// The first row may be a size, so the others are compared with the second.
    first: Extent,
    second: Extent,
    current: Extent,
}

fn ragged(row: Extent, earlier: Extent) -> Problem {
    Problem::new(
        row.line,
        format!(
            "the row has length {}, but that on line {} has {}",
            row.len, earlier.line, earlier.len
        ),
    )
}

impl Body {
    pub fn new(shape: Shape) -> Self {
        let none = Extent::default();
        Self {
            shape,
            numbers: Numbers::default(),
            warnings: Vec::new(),
            is_first_plain: false,
            last_line: 0,
            rows: 0,
            first: none,
            second: none,
            current: none,
        }
    }

    #[inline]
    pub fn push(&mut self, text: &str, notation: Notation, line: usize) -> Result<(), Problem> {
        if self.shape == Shape::List && self.numbers.len() > MAX_LIST {
            return Err(Self::too_long(line));
        }
        if self.numbers.len() == 0 {
            self.is_first_plain = text.bytes().all(|byte| byte.is_ascii_digit());
        }
        self.current = Extent { line, len: self.current.len + 1 };
        self.numbers.push(text, notation, line)
    }

    /// Takes a whole number of up to 18 digits with no leading zero. `None` for any other cell.
    #[inline]
    pub fn push_plain(&mut self, cell: &[u8], line: usize) -> Option<()> {
        let (sign, digits) = cell.strip_prefix(b"-").map_or((1, cell), |digits| (-1, digits));
        if !(1..=18).contains(&digits.len())
            || matches!(digits, [b'0', _, ..])
            || self.numbers.len() > MAX_LIST
        {
            return None;
        }
        let size = digits.iter().try_fold(0, |size, byte| {
            byte.is_ascii_digit().then(|| 10 * size + i64::from(byte - b'0'))
        })?;
        self.is_first_plain |= self.numbers.len() == 0 && sign > 0;
        self.current = Extent { line, len: self.current.len + 1 };
        self.numbers.push_whole(sign * size);
        Some(())
    }

    fn too_long(line: usize) -> Problem {
        Problem::new(line, format!("there are more than {MAX_LIST} numbers")).made_final()
    }

    pub fn end_row(&mut self) -> Result<(), Problem> {
        let row = std::mem::take(&mut self.current);
        match self.rows {
            _ if row.len == 0 => return Ok(()),
            0 => (self.first, self.second) = (row, row),
            1 => self.second = row,
            _ => {}
        }
        (self.rows, self.last_line) = (self.rows + 1, row.line);
        match self.shape {
            Shape::Grid { .. } if row.len != self.second.len => Err(ragged(row, self.second)),
            Shape::Grid { .. } if row.len != self.first.len && self.first.len > 2 => {
                Err(ragged(row, self.first))
            }
            _ => Ok(()),
        }
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    /// Whether every row after the first has just one number.
    pub fn is_one_column(&self) -> bool {
        self.second.len == 1 && self.numbers.len() + 1 == self.first.len + self.rows
    }

    /// The first number of a list, if it has a line to itself.
    pub fn lone_first(&self) -> Option<i64> {
        self.numbers.whole(0).filter(|_| self.first.len == 1)
    }

    /// Whether the first row gives the count or the size of what follows it.
    pub fn begins_with_size(&self) -> bool {
        let is = |place, size: usize| self.numbers.whole(place) == Some(size as i64);
        match (self.shape, self.first.len) {
            (Shape::List, 1) => is(0, self.numbers.len() - 1),
            (Shape::Grid { .. }, 1 | 2) => {
                self.rows > 1
                    && is(0, self.rows - 1)
                    && (self.first.len == 1 || is(1, self.second.len))
            }
            _ => false,
        }
    }

    pub fn is_rectangle(&self) -> bool {
        self.first.len == self.second.len
    }

    pub fn first_line(&self) -> usize {
        self.first.line.max(1)
    }

    pub fn finish_after_size(mut self) -> Result<Reading, Problem> {
        self.numbers.drop_first(self.first.len);
        self.finish()
    }

    pub fn finish_without_size(self) -> Result<Reading, Problem> {
        if self.shape == Shape::List || self.is_rectangle() {
            return self.finish();
        }
        let mut problem = ragged(self.second, self.first);
        problem.text += &format!(
            ". Nor is line {} a header for the {}x{} grid below it",
            self.first.line,
            self.rows - 1,
            self.second.len
        );
        Err(Problem { reached: usize::MAX, ..problem })
    }

    fn finish(mut self) -> Result<Reading, Problem> {
        let (first_line, len) = (self.first_line(), self.numbers.len());
        let (columns, terms) = match self.shape {
            _ if self.rows == 0 => return Err(Problem::new(1, "the input is empty")),
            Shape::List if len > MAX_LIST => return Err(Self::too_long(first_line)),
            Shape::List => (0, len),
            Shape::Grid { forward } => {
                (self.second.len, if forward { self.rows + self.second.len } else { len })
            }
        };
        let (values, places) = self.numbers.in_common_unit(terms, &mut self.warnings);
        Ok(Reading {
            table: Table { values, places, columns },
            first_line,
            has_columns: false,
            warnings: self.warnings,
        })
    }
}
