//! Telling titles, column names and row labels from data, by a table's first rows.

use std::ops::Range;

use super::number::MINUS_SIGNS;
use super::records::Row;
use super::{Format, Problem, Shape, quoted};

/// What pandas, R and spreadsheets write for a missing number. These are bad data, not labels.
const MISSING: [&str; 8] = ["nan", "na", "n/a", "null", "none", "inf", "infinity", "-"];
const INDEX_NAMES: [&str; 11] = [
    "index",
    "idx",
    "id",
    "row",
    "position",
    "no.",
    "level_0",
    "unnamed: 0",
    "year",
    "month",
    "day",
];

/// Where a table's data is.
#[derive(Default)]
pub struct Headings {
    /// How many of the first rows are titles and column names.
    pub rows_above: usize,
    pub has_header: bool,
    /// The empty cells that begin every row.
    pub margin: usize,
    pub has_labels: bool,
    /// The cells of each row that are data.
    pub columns: Range<usize>,
    /// Those among them that hold only text, and are skipped.
    pub text_columns: Vec<usize>,
    pub warnings: Vec<Problem>,
}

/// Whether the cell is meant as a number, in any notation.
fn is_numeric(cell: &str) -> bool {
    let unsigned = cell
        .trim()
        .trim_start_matches(MINUS_SIGNS)
        .trim_start_matches(['+', '.', '(', '$', '€', '£']);
    if !unsigned.starts_with(char::is_numeric) {
        return MISSING
            .iter()
            .any(|word| word.eq_ignore_ascii_case(cell) || word.eq_ignore_ascii_case(unsigned))
            || cell.starts_with('#');
    }
    let is_date = unsigned.contains(['/', ':']) || unsigned.matches('-').count() > 1;
    !is_date
        && !unsigned.contains(|letter: char| letter.is_alphabetic() && !matches!(letter, 'e' | 'E'))
}

pub fn is_total(label: &str) -> bool {
    ["total", "totals", "grand total", "sum", "all"]
        .iter()
        .any(|word| word.eq_ignore_ascii_case(label.trim_end_matches(':')))
}

pub fn is_label(cell: &str) -> bool {
    !cell.is_empty() && !is_numeric(cell)
}

impl Row<'_> {
    fn margin(&self) -> usize {
        self.cells.iter().take_while(|cell| cell.text.is_empty()).count()
    }

    fn texts(&self) -> impl Iterator<Item = &str> + Clone {
        self.cells.iter().map(|cell| &*cell.text).filter(|text| !text.is_empty())
    }

    fn text(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| &cell.text)
    }

    fn is_labelled(&self) -> bool {
        self.texts().next().is_some_and(is_label)
    }

    /// A row with a mistyped number is still data, so that the mistake is reported.
    fn is_mostly_numeric(&self) -> bool {
        let some = self.texts().take(64);
        2 * some.clone().filter(|text| is_numeric(text)).count() >= some.count().max(1)
    }

    /// Whether any word is a number. pandas calls a column with no name `Unnamed: 0`.
    fn holds_number(&self) -> bool {
        let names = self.texts().filter(|text| !text.starts_with("Unnamed: "));
        names.flat_map(str::split_whitespace).any(is_numeric)
    }
}

/// The first of `cells`, if there are at least `min_len` and each is one more than the last.
fn counts_from<'a>(cells: impl Iterator<Item = &'a str>, min_len: usize) -> Option<i64> {
    let mut numbers =
        cells.map(|cell| cell.trim_end_matches('.').parse::<i32>().ok().map(i64::from));
    let first = numbers.next()??;
    let len = numbers.try_fold(1, |len, number| (number? == first + len).then_some(len + 1))?;
    (len >= min_len as i64).then_some(first)
}

/// Whether the rows' first cells are `0, 1, 2…` or `1, 2, 3…`.
fn is_indexed(rows: &[Row<'_>], min_len: usize) -> bool {
    let firsts = rows
        .iter()
        .map(|row| row.texts().next().unwrap_or_default())
        .filter(|first| !is_total(first));
    rows.iter().all(|row| row.texts().nth(1).is_some())
        && matches!(counts_from(firsts, min_len), Some(0 | 1))
}

/// Whether a row of numbers names the columns of the rows `below`, as pandas's `,0,1,2` does.
fn is_numeric_header(row: &Row<'_>, below: &[Row<'_>]) -> bool {
    let Some(next) = below.first() else { return false };
    let names = counts_from(row.texts(), 1);
    if row.margin() == next.margin() + 1 && row.cells.len() == next.cells.len() {
        next.is_labelled()
            || is_indexed(below, 2)
            || names == Some(0)
            || counts_from(row.texts(), 2) == Some(1)
    } else {
        row.cells.len() + 1 == next.cells.len()
            && matches!(names, Some(0 | 1))
            && (next.is_labelled() || is_indexed(below, 2))
    }
}

/// Whether the row's numbers are two or more rising years.
fn is_years(row: &Row<'_>) -> bool {
    let years = row
        .texts()
        .skip(row.is_labelled().into())
        .map(|text| text.parse().ok().filter(|year| (1900..2100).contains(year)));
    years
        .collect::<Option<Vec<u32>>>()
        .is_some_and(|years| years.len() > 1 && years.is_sorted_by(|a, b| a < b))
}

/// The place of the first row that holds numbers.
fn first_numeric_row(rows: &[Row<'_>]) -> Option<usize> {
    rows.iter().position(|row| !row.is_labelled() && row.is_mostly_numeric()).or_else(|| {
        // Every row has a label. Those above the table, such as `Year,2024`, differ in length.
        let len = rows.iter().rev().nth(usize::from(rows.len() > 2))?.cells.len();
        rows.iter().position(|row| row.texts().any(is_numeric) && row.cells.len() >= len)
    })
}

pub fn find(rows: &[Row<'_>], format: &Format) -> Result<Headings, Problem> {
    let Some(mut start) = first_numeric_row(rows) else {
        let row = &rows[0];
        let text = row.texts().find(|text| is_label(text)).unwrap_or_default();
        return Err(Problem::new(
            row.line,
            format!("{} is not a number, and no row of numbers follows", quoted(text)),
        ));
    };
    let mut warnings = Vec::new();
    let len = rows[start].cells.len();
    // What comes straight after the column names is data, even if a number is missing or mistyped.
    let is_full_header =
        |row: &Row<'_>| row.cells.len() == len && row.is_labelled() && !row.holds_number();
    let header =
        rows[..start].iter().rposition(is_full_header).filter(|_| format.header != Some(true));
    if let Some(header) =
        header.filter(|&header| rows[header].line + start - header == rows[start].line)
    {
        if let Some(short) = rows[header + 1..start].iter().find(|row| row.cells.len() < len) {
            return Err(Problem::new(
                short.line,
                format!("cell {} is empty", short.cells.len() + 1),
            )
            .made_final());
        }
        start = header + 1;
    }
    let names_columns = |row: &Row<'_>| {
        format.header != Some(false) && (len.max(2) - 1..=len).contains(&row.cells.len())
    };
    for row in &rows[..start] {
        let is_numbered =
            counts_from(row.texts().skip(1), 2).is_some() && is_indexed(&rows[start..], 2);
        let is_like_data = row.cells.len() == len && row.is_mostly_numeric();
        if is_numbered || !row.holds_number() || format.header == Some(true) {
            continue;
        } else if is_like_data {
            let text = format!(
                "{} is not a number. If the row is a header, pass --header",
                quoted(row.text(row.margin()))
            );
            return Err(Problem::new(row.line, text));
        } else if row.cells.len() == len || row.is_mostly_numeric() {
            warnings.push(Problem::new(
                row.line,
                "the row holds a number, and is skipped as a title or a header",
            ));
        }
    }

    let mut headers = Vec::from_iter(rows[..start].iter().filter(|row| names_columns(row)));
    // In a single column, only a blank line tells a title from a header.
    headers.retain(|row| len > 1 || row.line + 1 == rows[start].line);
    let is_named = headers.iter().any(|row| row.cells.len() == len);
    let is_header = match format.header {
        Some(is_header) => is_header && !is_named,
        None => is_numeric_header(&rows[start], &rows[start + 1..]),
    };
    if is_header {
        headers = vec![&rows[start]];
        start += 1;
    }
    let body = &rows[start..];
    let first = body
        .first()
        .ok_or_else(|| Problem::new(rows[start - 1].line, "no row follows the header"))?;
    let margin = first.margin().min(first.cells.len() - 1);
    let has_labels = match format.row_labels {
        Some(has_labels) => has_labels,
        None => has_labels(&headers, body, format, &mut warnings)?,
    };

    let mut text_columns = Vec::new();
    let mut columns = margin + usize::from(has_labels)..usize::MAX;
    // A header that is one cell short has no name for the labels.
    let header =
        headers.iter().rfind(|row| row.cells.len() + usize::from(has_labels) >= first.cells.len());
    let offset = header.map_or(0, |header| first.cells.len().saturating_sub(header.cells.len()));
    let names =
        Vec::from_iter(header.into_iter().flat_map(|row| &row.cells).map(|cell| &*cell.text));
    if let Some(wanted) = &format.column {
        let place = names.iter().position(|name| name.eq_ignore_ascii_case(wanted));
        let place = place.ok_or_else(|| {
            Problem::new(first.line, format!("no header names a column {}", quoted(wanted)))
        })?;
        columns = place + offset..place + offset + 1;
    } else if let Some(header) = header {
        if names.last().is_some_and(|name| is_total(name)) && first.cells.len() > columns.start + 1
        {
            columns.end = first.cells.len() - 1;
            warnings.push(Problem::new(header.line, "the column of totals is skipped"));
        }
        let data = columns.start..first.cells.len().min(columns.end);
        let is_text = |&column: &usize| {
            body.iter().any(|row| is_label(row.text(column)))
                && !body.iter().any(|row| is_numeric(row.text(column)))
        };
        text_columns.extend(data.clone().filter(is_text).filter(|_| body.len() > 1));
        for &column in &text_columns {
            warnings.push(Problem::new(
                first.line,
                format!("column {} holds text, and is skipped", column + 1),
            ));
        }
        if format.shape == Shape::List && body.len() > 1 && data.len() > text_columns.len() + 1 {
            let text = "the header names several columns. Choose one with --column, or read them all with --no-header";
            return Err(Problem::new(header.line, text).made_final());
        }
    } else if format.header.is_none() && body.len() > 1 {
        let counted = counts_from(first.texts().skip(has_labels.into()), 2);
        if counted == Some(0)
            || (has_labels && counted.is_some())
            || (is_years(first) && !is_years(&body[1]))
        {
            let text = "the row is read as data, though it counts up like the names of columns. Pass --header to skip it, or --no-header to keep it";
            warnings.push(Problem::new(first.line, text));
        }
    }
    Ok(Headings {
        rows_above: start,
        has_header: header.is_some() || is_header,
        margin,
        has_labels,
        columns,
        text_columns,
        warnings,
    })
}

/// Whether the first column of `body` is labels or an index.
fn has_labels(
    headers: &[&Row<'_>],
    body: &[Row<'_>],
    format: &Format,
    warnings: &mut Vec<Problem>,
) -> Result<bool, Problem> {
    const CHOICE: &str = "Pass --row-labels to skip it, or --no-row-labels to keep it";
    let (first, margin) = (&body[0], body[0].margin());
    // One word among numbers is a mistake, not a label.
    let is_text = 2 * body.iter().filter(|row| row.is_labelled()).count() > body.len();
    if is_text || first.cells.len() < margin + 2 {
        return Ok(is_text && first.cells.len() >= margin + 2);
    }
    let whole = headers.iter().filter(|row| row.cells.len() == first.cells.len());
    let corners = Vec::from_iter(whole.map(|row| row.text(margin).to_lowercase()));
    if !corners.is_empty() {
        if corners.iter().all(String::is_empty)
            || corners.iter().any(|name| INDEX_NAMES.contains(&&**name))
        {
            return Ok(true);
        }
        return match format.shape {
            Shape::List => Ok(is_indexed(body, 2)),
            Shape::Grid { .. } if is_indexed(body, 3) => Err(Problem::new(
                first.line,
                format!("the first column counts up like an index. {CHOICE}"),
            )
            .made_final()),
            Shape::Grid { .. } => Ok(false),
        };
    }
    // R and pandas leave the index's name out of the header, but a title may be as long by chance.
    let (is_short, is_quoted) =
        (!headers.is_empty(), first.cells[margin].is_quoted && !first.cells[margin + 1].is_quoted);
    if is_short && (is_quoted || is_indexed(body, 2)) {
        if !is_quoted && first.text(margin) != "0" {
            warnings.push(Problem::new(
                first.line,
                format!("the first column is skipped as an index. {CHOICE}"),
            ));
        }
        return Ok(true);
    } else if is_indexed(body, 3) {
        warnings.push(Problem::new(
            first.line,
            format!(
                "the first column is read as data, though it counts up like an index. {CHOICE}"
            ),
        ));
    }
    Ok(false)
}
