//! Rows of fields, as people and spreadsheets write them.
//!
//! The `csv` crate will not do here: fields may be separated by runs of spaces, and a space may
//! stand before an opening quote.

use std::borrow::Cow;

/// A row that is not blank. Its fields are trimmed, and it does not end with an empty one.
pub struct Row<'a> {
    pub line: usize,
    pub fields: Vec<Cow<'a, str>>,
}

/// Splits `text` into rows. Each `separator` ends a field. If `spaces` is true, so does a run of
/// white space.
pub fn rows(
    text: &str,
    separator: char,
    spaces: bool,
) -> impl Iterator<Item = Result<Row<'_>, String>> {
    let mut reader = Reader { rest: text, line: 0, separator, spaces };
    // Excel's way to name the separator.
    if text.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("sep=")) {
        (reader.rest, reader.line) = (text.split_once('\n').map_or("", |(_, rest)| rest), 1);
    }
    let rows = std::iter::from_fn(move || (!reader.rest.is_empty()).then(|| reader.row()));
    rows.filter(|row| !row.as_ref().is_ok_and(|row| row.fields.is_empty()))
}

/// A field in quotes, cut short if it is long, for a message.
pub fn quoted(field: &str) -> String {
    let start: String = field.chars().take(40).flat_map(char::escape_debug).collect();
    format!("'{start}{}'", if field.chars().nth(40).is_some() { "..." } else { "" })
}

struct Reader<'a> {
    rest: &'a str,
    line: usize,
    separator: char,
    spaces: bool,
}

impl<'a> Reader<'a> {
    fn row(&mut self) -> Result<Row<'a>, String> {
        self.line += 1;
        let mut row = Row { line: self.line, fields: Vec::new() };
        loop {
            self.skip_spaces();
            row.fields.push(if self.skip('"') { self.quoted_field()? } else { self.plain_field() });
            self.skip_spaces();
            if self.rest.is_empty() || self.skip('\n') {
                break;
            } else if !self.skip(self.separator) && !self.spaces {
                return Err(
                    self.fail("text follows a closing quote. Write a quote within quotes as \"\"")
                );
            }
        }
        while row.fields.pop_if(|field| field.is_empty()).is_some() {}
        Ok(row)
    }

    fn plain_field(&mut self) -> Cow<'a, str> {
        let ends = |c: char| c == self.separator || c == '\n' || (self.spaces && c.is_whitespace());
        let field;
        (field, self.rest) = self.rest.split_at(self.rest.find(ends).unwrap_or(self.rest.len()));
        field.trim_end().into()
    }

    fn quoted_field(&mut self) -> Result<Cow<'a, str>, String> {
        let mut field = String::new();
        loop {
            let Some((part, rest)) = self.rest.split_once('"') else {
                return Err(self.fail("a quote is never closed"));
            };
            field += part;
            self.rest = rest;
            if !self.skip('"') {
                self.line += field.matches('\n').count();
                return Ok(field.trim().to_owned().into());
            }
            field.push('"');
        }
    }

    fn skip(&mut self, wanted: char) -> bool {
        self.rest.strip_prefix(wanted).map(|rest| self.rest = rest).is_some()
    }

    fn skip_spaces(&mut self) {
        let separator = self.separator;
        let is_space = |c: char| c.is_whitespace() && c != '\n' && (c != separator || c == ' ');
        self.rest = self.rest.trim_start_matches(is_space);
    }

    fn fail(&mut self, problem: &str) -> String {
        self.rest = "";
        format!("line {}: {problem}", self.line)
    }
}
