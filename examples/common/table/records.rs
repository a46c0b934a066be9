//! Rows of cells: CSV, with the blanks, comments and ruled lines that people add to it.
//!
//! The `csv` crate would not do here: it has no runs of blanks, and accepts quotes that do not pair up.

use super::{Problem, Result, refuse};

/// A row that is not blank. Its cells are trimmed and keep their quotes, and the last is not empty.
#[derive(Clone)]
pub struct Row<'a> {
    pub line: usize,
    pub cells: Vec<&'a str>,
}

impl<'a> Row<'a> {
    /// What stands in a column, or within its quotes.
    pub fn text(&self, column: usize) -> &'a str {
        let cell = self.cells.get(column).unwrap_or(&"");
        cell.strip_prefix('"').and_then(|inner| inner.strip_suffix('"')).unwrap_or(cell)
    }

    pub fn texts(&self) -> impl Iterator<Item = &'a str> + Clone {
        (0..self.cells.len()).map(|column| self.text(column))
    }
}

/// The separator that Excel's first line `sep=;` names.
pub fn declared_separator(text: &str) -> Option<char> {
    text.strip_prefix("sep=")?.chars().next().filter(|&letter| ",;\t| ".contains(letter))
}

/// A code fence, a ruled line, Excel's `sep=`, or what pandas prints under a table.
pub fn is_decoration(line: &str) -> bool {
    let is_rule = line.chars().all(|letter| "-=+|: ".contains(letter))
        && ["---", "===", "-|", "-:"].iter().any(|part| line.contains(part));
    let is_footer = line.starts_with('[') && line.ends_with(" columns]")
        || line.starts_with(['d', 'N', 'L']) && line.contains("dtype: ");
    is_rule || is_footer || line.starts_with("```") || declared_separator(line).is_some()
}

fn first_line(text: &str) -> &str {
    text.split('\n').next().unwrap_or_default()
}

/// `comment` finds where a line's comment begins.
pub fn records(
    text: &str,
    separator: char,
    comment: fn(&str) -> Option<usize>,
) -> impl Iterator<Item = Result<Row<'_>>> {
    let ends_cell = move |letter| letter == separator || (separator, letter) == (' ', '\t');
    let is_blank = move |c: char| c.is_whitespace() && (c != separator || c == ' ');
    let len = move |line| comment(line).unwrap_or(line.len());
    let (mut at, mut line, mut width) = (0, 1, 0);
    let mut next = move || {
        let Some(first) = text.get(at..).map(first_line) else { return Ok(None) };
        let mut row = Row { line, cells: Vec::with_capacity(width) };
        let mut end = if is_decoration(first) { at } else { at + len(first) };
        while at < end {
            let start = end - text[at..end].trim_start_matches(is_blank).len();
            at = start;
            while text[at..].starts_with('"') {
                let Some(inner) = text[at + 1..].find('"') else {
                    refuse!(row.line, "a quote is never closed");
                };
                at += inner + 2;
            }
            line += text[start..at].matches('\n').count();
            end = if at > end { at + len(first_line(&text[at..])) } else { end };
            // networkx ends an edge with a dictionary, which may hold any separator.
            let rest = &text[at..end];
            let is_last = row.cells.len() > 1 && matches!(rest.get(..2), Some("{'" | "{\""));
            let bare = rest.find(ends_cell).filter(|_| !is_last).unwrap_or(rest.len());
            if at > start && !rest[..bare].trim().is_empty() {
                refuse!(line, "text follows a closing quote. Write a quote within quotes as \"\"");
            }
            row.cells.push(text[start..at + bare].trim_end());
            at += bare + 1;
        }
        (at, line) = (end + first_line(&text[end..]).len() + 1, line + 1);
        // A lone `""` is how pandas writes a missing value in a single column.
        width = row.cells.len();
        while row.cells.pop_if(|cell| cell.is_empty() || *cell == "\"\"" && width > 1).is_some() {}
        Ok(Some(row))
    };
    std::iter::from_fn(move || next().transpose())
        .filter(|row| !row.as_ref().is_ok_and(|row| row.cells.is_empty()))
}
