//! Rows of cells: CSV, with the blanks, comments and code fences that people add to it.

use std::borrow::Cow;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder, Terminator};

use super::Problem;

#[derive(Clone, Default)]
pub struct Cell<'a> {
    /// Trimmed, unless it was in quotes.
    pub text: Cow<'a, str>,
    pub is_quoted: bool,
}

/// A row that is not blank. It does not end with an empty cell, unless that is all it has.
#[derive(Clone, Default)]
pub struct Row<'a> {
    pub line: usize,
    pub cells: Vec<Cell<'a>>,
}

/// Which white space ends a cell, besides the separator.
#[derive(Clone, Copy, PartialEq)]
pub enum Blanks {
    None,
    /// Spaces and tabs, but not the no-break spaces that group thousands.
    Ascii,
    All,
}

/// The separator of a file with one cell on each line. No text holds this byte.
pub const NO_SEPARATOR: u8 = 0;

pub struct Records<'a> {
    rest: &'a str,
    line: usize,
    separator: u8,
    blanks: Blanks,
    /// Whether every `#` begins a comment. Otherwise one begins only a line, and a blank follows it.
    free_comments: bool,
    csv: Reader,
    unquoted: Vec<u8>,
}

/// Whether `text` begins with a comment, rather than a spreadsheet's error such as `#N/A` or `#DIV/0!`.
pub fn is_comment(text: &str) -> bool {
    const ERRORS: [&str; 8] =
        ["N/A", "DIV/0!", "VALUE!", "REF!", "NAME?", "NUM!", "NULL!", "SPILL!"];
    text.strip_prefix('#').is_some_and(|rest| !ERRORS.iter().any(|error| rest.starts_with(error)))
}

/// Whether the first line only draws a rule, such as `-----` or Markdown's `|---|--:|`.
fn is_rule(text: &str) -> bool {
    let (rule, rest) =
        text.split_at(text.find(|letter| !"-=+|: ".contains(letter)).unwrap_or(text.len()));
    (rest.is_empty() || rest.starts_with('\n')) && (rule.contains("--") || rule.contains("=="))
}

/// Whether the first line is what pandas prints under a series or a data frame.
fn is_pandas_footer(text: &str) -> bool {
    let line = || text.lines().next().unwrap_or_default().trim_end();
    (["dtype: ", "Name: ", "Length: "].iter().any(|start| text.starts_with(start))
        && line().contains("dtype: "))
        || (text.starts_with('[') && line().ends_with(" columns]"))
}

/// The separator that Excel's first line `sep=;` names.
pub fn declared_separator(text: &str) -> Option<u8> {
    let (start, rest) = text.split_at_checked(4)?;
    rest.bytes()
        .next()
        .filter(|byte| start.eq_ignore_ascii_case("sep=") && b",;\t| ".contains(byte))
}

impl<'a> Records<'a> {
    pub fn new(text: &'a str, separator: u8, blanks: Blanks, free_comments: bool) -> Self {
        let csv =
            ReaderBuilder::new().delimiter(separator).terminator(Terminator::Any(b'\n')).build();
        let mut records = Self {
            rest: text,
            line: 1,
            separator,
            blanks,
            free_comments,
            csv,
            unquoted: vec![0; 256],
        };
        if declared_separator(text).is_some() {
            records.skip_to_line_end();
        }
        records
    }

    /// Reads the next row into `row`, and tells whether there was one.
    pub fn read(&mut self, row: &mut Row<'a>) -> Result<bool, Problem> {
        loop {
            self.skip_blanks();
            if self.rest.is_empty() {
                return Ok(false);
            } else if let Some(rest) = self.rest.strip_prefix('\n') {
                (self.rest, self.line) = (rest, self.line + 1);
                continue;
            } else if self.is_at_comment() {
                self.skip_to_line_end();
                continue;
            }
            row.line = self.line;
            row.cells.clear();
            while !self.read_cell(&mut row.cells)? {
                self.skip_blanks();
            }
            // This is how pandas writes a missing value in a single column.
            let is_one_empty_cell = matches!(&row.cells[..], [cell] if cell.is_quoted);
            while row.cells.pop_if(|cell| cell.text.is_empty() && !is_one_empty_cell).is_some() {}
            if !row.cells.is_empty() {
                return Ok(true);
            }
        }
    }

    /// Up to `count` rows.
    pub fn take(&mut self, count: usize) -> Result<Vec<Row<'a>>, Problem> {
        let (mut rows, mut row) = (Vec::new(), Row::default());
        while rows.len() < count && self.read(&mut row)? {
            rows.push(std::mem::take(&mut row));
        }
        Ok(rows)
    }

    fn is_at_comment(&self) -> bool {
        match self.rest.as_bytes() {
            [b'`', b'`', b'`', ..] | [b'#'] | [b'#', b' ' | b'\t' | b'\n', ..] => true,
            [b'-' | b'=' | b'+' | b'|' | b':', ..] => is_rule(self.rest),
            [b'd' | b'N' | b'L' | b'[', ..] => is_pandas_footer(self.rest),
            [b'%', ..] | [b'/', b'/', ..] => self.free_comments,
            _ => self.free_comments && is_comment(self.rest),
        }
    }

    fn skip_to_line_end(&mut self) {
        self.rest = &self.rest[self.rest.find('\n').unwrap_or(self.rest.len())..];
    }

    /// To a CSV parser, a quote after a blank would be part of the text.
    #[inline]
    fn skip_blanks(&mut self) {
        if !self.rest.as_bytes().first().is_some_and(u8::is_ascii_graphic) {
            let ends_cell = |letter| letter == '\n' || (letter == '\t' && self.separator == b'\t');
            self.rest = self
                .rest
                .trim_start_matches(|letter: char| letter.is_whitespace() && !ends_cell(letter));
        }
    }

    /// Takes one field from the CSV parser: its text in the file, its length in `unquoted`, and whether
    /// it ends the row.
    #[inline]
    fn read_field(&mut self) -> (&'a str, usize, bool) {
        let (start, mut consumed, mut written) = (self.rest, 0, 0);
        loop {
            let (result, read, wrote) =
                self.csv.read_field(&start.as_bytes()[consumed..], &mut self.unquoted[written..]);
            (consumed, written) = (consumed + read, written + wrote);
            let ends_row = match result {
                ReadFieldResult::InputEmpty => continue,
                ReadFieldResult::OutputFull => {
                    self.unquoted.resize(2 * written, 0);
                    continue;
                }
                ReadFieldResult::Field { record_end } => record_end,
                ReadFieldResult::End => true,
            };
            self.rest = &start[consumed..];
            // Unless the file ended, the last byte that was read is the separator or the line's end.
            return (&start[..consumed - read.min(1)], written, ends_row);
        }
    }

    /// Tells whether the row has ended.
    #[inline]
    fn read_cell(&mut self, cells: &mut Vec<Cell<'a>>) -> Result<bool, Problem> {
        let (field, written, ends_row) = self.read_field();
        if field.starts_with('"') {
            cells.push(self.quoted_cell(field, written)?);
            self.line += field.matches('\n').count();
        } else if field.bytes().all(|byte| byte > b'#' && byte.is_ascii()) {
            cells.push(Cell { text: field.into(), is_quoted: false });
        } else {
            let starts_comment = |&at: &usize| {
                is_comment(&field[at..]) && (at == 0 || field[..at].ends_with(char::is_whitespace))
            };
            let comment = field
                .match_indices('#')
                .map(|(at, _)| at)
                .find(starts_comment)
                .filter(|_| self.free_comments);
            if comment.is_some() && !ends_row {
                self.skip_to_line_end();
            }
            let text = field[..comment.unwrap_or(field.len())].trim();
            let is_blank = |letter: char| match self.blanks {
                Blanks::None => false,
                Blanks::Ascii => letter.is_ascii_whitespace(),
                Blanks::All => letter.is_whitespace(),
            };
            let parts = text.split(is_blank).filter(|part| !part.is_empty() || text.is_empty());
            cells.extend(parts.map(|part| Cell { text: part.into(), is_quoted: false }));
        }
        self.line += usize::from(ends_row);
        Ok(ends_row)
    }

    /// The CSV parser accepts any quotes. Those that do not pair up are more likely a mistake.
    fn quoted_cell(&self, field: &'a str, written: usize) -> Result<Cell<'a>, Problem> {
        let trimmed = field.trim_end();
        let text = match trimmed[1..].strip_suffix('"') {
            Some(inner) if !inner.contains('"') => inner.into(),
            Some(inner) if inner.split("\"\"").all(|part| !part.contains('"')) => {
                String::from_utf8_lossy(&self.unquoted[..written - (field.len() - trimmed.len())])
                    .into_owned()
                    .into()
            }
            _ if field.matches('"').count() % 2 == 1 => {
                return Err(Problem {
                    reached: usize::MAX,
                    ..Problem::new(self.line, "a quote is never closed")
                });
            }
            _ => {
                return Err(Problem::new(
                    self.line,
                    "text follows a closing quote. Write a quote within quotes as \"\"",
                ));
            }
        };
        Ok(Cell { text, is_quoted: true })
    }
}
