//! What a piece of text is meant as: a comment, a number, a label or an index.

use super::number::{MINUS_SIGNS, is_number};

/// A comment has words. A `#` among numbers is a cell, as is a spreadsheet's error such as `#DIV/0!`.
pub fn comment(line: &str) -> Option<usize> {
    if line.starts_with('%') || line.starts_with("//") {
        return Some(0);
    }
    let (mut at, mut hash) = (line.find('#')?, 0);
    for word in line[at..].split([' ', '\t', ',', ';', '|', '"']) {
        let rest = word.trim_start_matches('#');
        let is_error = rest == "N/A" || rest.ends_with(['!', '?']) && rest == rest.to_uppercase();
        hash = if rest == word { hash } else { at };
        if !rest.is_empty() && !is_number(rest) && !is_error {
            return (hash == 0 || line[..hash].ends_with([' ', '\t'])).then_some(hash);
        }
        at += word.len() + 1;
    }
    None
}

/// Whether the cell is meant as a number, even a missing or mistyped one. A date or a time is not.
pub fn is_numeric(cell: &str) -> bool {
    const MISSING: [&str; 8] = ["nan", "na", "n/a", "null", "none", "inf", "infinity", ""];
    let rest = cell.trim_start_matches(|c| MINUS_SIGNS.contains(&c) || " +.($€£".contains(c));
    if rest.starts_with(char::is_numeric) {
        let is_date = rest.matches(['-', '/', '.']).count() > 1 || rest.find('-') == Some(4);
        return !is_date && !rest.contains(':') || is_number(cell);
    }
    cell.starts_with('#') || !cell.is_empty() && MISSING.contains(&&*rest.to_lowercase())
}

pub fn is_label(cell: &str) -> bool {
    !cell.is_empty() && !is_numeric(cell)
}

pub fn is_total(label: &str) -> bool {
    let words = ["total", "totals", "grand total", "subtotal", "sum", "all"];
    words.contains(&&*label.trim_end_matches(':').to_lowercase())
}

/// The first of two or more cells, if each is one more than the last.
pub fn counts_from<'a>(cells: impl Iterator<Item = &'a str>) -> Option<i32> {
    let numbers = cells.filter(|cell| !is_total(cell)).map(|cell| cell.parse().ok());
    let numbers: Vec<i32> = numbers.collect::<Option<_>>()?;
    let counts = numbers.is_sorted_by(|a, b| a.checked_add(1) == Some(*b));
    (counts && numbers.len() > 1).then(|| numbers[0])
}
