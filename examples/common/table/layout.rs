//! Reading a list or a grid in one dialect.

use super::body::Body;
use super::dialect::{Dialect, Given, Reading};
use super::headings::{self, Headings, is_label, is_total};
use super::records::{Blanks, Records, Row};
use super::{Format, Problem, Shape, Table, quoted};

/// Titles and headers are sought among this many rows.
const HEAD_ROWS: usize = 32;
/// In bytes.
const LONG_LINE: usize = 1 << 12;

pub fn read(text: &str, dialect: Dialect, format: &Format) -> Result<Reading, Problem> {
    let mut records = Records::new(text, dialect.separator, dialect.blanks, true);
    let head = records.take(HEAD_ROWS)?;
    if head.is_empty() {
        return Err(Problem::new(1, "the input is empty"));
    }
    let has_text =
        || head.iter().filter_map(|row| row.cells.first()).any(|cell| is_label(&cell.text));
    if (dialect.separator, dialect.blanks) == (b',', Blanks::Ascii) && has_text() {
        // No program that writes headers or labels mixes its separators.
        return Err(Problem::new(head[0].line, "the separators are mixed"));
    }
    let mut headings = headings::find(&head, format)?;
    let mut reader = Reader { dialect, body: Body::new(format.shape), digits: None };
    reader.body.warnings = std::mem::take(&mut headings.warnings);
    let rows = &head[headings.rows_above..];
    if let Some(above) = head[..headings.rows_above]
        .last()
        .filter(|_| !headings.has_header && format.header.is_none())
        && dialect.blanks == Blanks::None
        && above.cells.len() > 1
        && above.line + 1 == rows[0].line
    {
        let text = format!(
            "the row has {} cells and the next has {}, so it is skipped as a title. If it is a header, a column is missing",
            above.cells.len(),
            rows[0].cells.len()
        );
        reader.body.warnings.push(Problem::new(above.line, text));
    }
    if dialect.digits {
        reader.digits = Some(digit_rows(rows, dialect, format)?);
    }
    let mut read_all = || {
        rows.iter().try_for_each(|row| reader.row(row, &headings))?;
        let mut row = Row::default();
        while records.read(&mut row)? {
            reader.row(&row, &headings)?;
        }
        Ok(())
    };
    read_all().map_err(|problem: Problem| Problem {
        reached: reader.body.numbers.len().max(problem.reached),
        ..problem
    })?;

    let mut body = reader.body;
    if !dialect.is_default && !dialect.is_given && !dialect.digits && body.is_one_column() {
        // A table with rows of different lengths could be read this way too.
        if format.shape != Shape::List && dialect.notation.thousands.is_none() {
            return Err(Problem::new(0, "a grid of one column needs --decimal comma"));
        } else if dialect.notation.thousands.is_none() || format.shape != Shape::List {
            body.warnings.push(Problem::new(
                body.first_line(),
                format!("each line is read as one number, with {}", dialect.describe()),
            ));
        }
    }
    let last_line = body.last_line;
    let mut reading = match format.shape {
        Shape::List => finish_list(body, &headings, format)?,
        Shape::Grid { .. } => finish_grid(body, &headings, format)?,
    };
    let is_spreadsheet = headings.has_header || headings.has_labels;
    if let Some(what) = totals(&reading.table, is_spreadsheet) {
        let text = format!(
            "the last {what} is read as data, though it is the sum of the others. If it holds totals, delete it or name it 'Total'"
        );
        reading.warnings.push(Problem::new(last_line, text));
    }
    // Where blanks separate cells, the words of a title may look like a header.
    let has_columns =
        headings.has_header && rows[0].cells.len() > 1 && dialect.blanks == Blanks::None;
    Ok(Reading { has_columns, ..reading })
}

/// A list of whole numbers on one long line, perhaps after its count. It has no other reading, and holding
/// all of its cells as a row would take longer than reading them. `None` for any other file.
pub fn read_long_line(text: &str, format: &Format) -> Option<Reading> {
    let Given { separator: None, decimal: None, thousands: None, digits: false } = format.dialect
    else {
        return None;
    };
    let (count, numbers) = text.trim_end().split_once('\n').unwrap_or(("", text.trim_end()));
    let has_headings =
        format.header == Some(true) || format.row_labels == Some(true) || format.column.is_some();
    if format.shape != Shape::List
        || has_headings
        || numbers.len() < LONG_LINE
        || numbers.contains('\n')
    {
        return None;
    }
    let (mut body, separator) =
        (Body::new(Shape::List), if numbers.contains(',') { b',' } else { b' ' });
    let lines = [count, numbers].into_iter().filter(|line| !line.is_empty());
    for (line, cells) in (1..).zip(lines) {
        for cell in cells.as_bytes().split(|&byte| byte == separator) {
            body.push_plain(cell.trim_ascii(), line)?;
        }
        body.end_row().ok()?;
    }
    finish_list(body, &Headings::default(), format).ok()
}

/// Which of the last row and the last column is the sum of the others, whatever its name. In a small
/// table with no headings that is more likely chance.
fn totals(Table { values, columns, .. }: &Table, is_spreadsheet: bool) -> Option<&'static str> {
    let (columns, rows) = ((*columns).max(1), values.len() / (*columns).max(1));
    let is_sum = |count: usize, lines: usize, at: &dyn Fn(usize, usize) -> i64| {
        let adds_up = |line| {
            (0..count - 1).map(|term| i128::from(at(line, term))).sum::<i128>()
                == at(line, count - 1).into()
        };
        count >= 3
            && (is_spreadsheet || lines >= 3)
            && (0..lines).all(adds_up)
            && (0..lines).any(|line| at(line, 0) != at(line, count - 1))
    };
    if is_sum(rows, columns, &|column, row| values[row * columns + column]) {
        Some("row")
    } else {
        is_sum(columns, rows, &|row, column| values[row * columns + column]).then_some("column")
    }
}

/// The first line that is a run of digits, and their number. A size may stand above that line.
fn digit_rows(
    rows: &[Row<'_>],
    dialect: Dialect,
    format: &Format,
) -> Result<(usize, usize), Problem> {
    let width = |row: &Row<'_>| row.cells.iter().map(|cell| cell.text.len()).sum();
    let has_size = rows.len() > 1
        && (rows[0].cells.len() == 2
            || (width(&rows[0]) != width(&rows[1]) && format.count != Some(false)));
    let rows = &rows[usize::from(has_size)..];
    let (line, width): (_, usize) = (rows[0].line, width(&rows[0]));
    // A few short numbers are far more likely to be just that.
    let is_likely = rows[0].cells.len() == 1
        && (width > 19
            || (format.shape != Shape::List && rows.len() > 1)
            || (has_size && rows.len() == 1));
    match dialect.is_given || is_likely {
        true => Ok((line, width)),
        false => Err(Problem::new(0, "the rows are not runs of digits")),
    }
}

struct Reader {
    dialect: Dialect,
    body: Body,
    /// See [`digit_rows`].
    digits: Option<(usize, usize)>,
}

impl Reader {
    fn row(&mut self, row: &Row<'_>, headings: &Headings) -> Result<(), Problem> {
        let (line, cells) = (row.line, &row.cells);
        if cells.iter().take(headings.margin).any(|cell| !cell.text.is_empty()) {
            let text = "the rows above begin with an empty cell, and this does not. If the first is a header, pass --header";
            return Err(Problem::new(line, text).made_final());
        }
        let label = cells.get(headings.margin).filter(|_| headings.has_labels);
        if label.is_some_and(|label| is_total(&label.text)) {
            self.body.warnings.push(Problem::new(line, "the row of totals is skipped"));
            return Ok(());
        }
        for column in headings.columns.start
            ..headings.columns.end.min(cells.len().max(headings.columns.start + 1))
        {
            if headings.text_columns.contains(&column) {
                continue;
            }
            let text = cells.get(column).map_or("", |cell| &cell.text);
            if text.is_empty() {
                let is_final =
                    !label.is_some_and(|label| is_label(&label.text) && cells.len() == 1);
                return Err(Problem {
                    is_final,
                    ..Problem::new(line, format!("cell {} is empty", column + 1))
                });
            }
            match self.digits {
                Some((first_line, width)) if line >= first_line => {
                    self.digit_cells(text, width, line)?
                }
                _ => {
                    self.refuse_split_thousands(row, column)?;
                    self.body.push(text, self.dialect.notation, line)?;
                }
            }
        }
        self.body.end_row()
    }

    fn digit_cells(&mut self, text: &str, width: usize, line: usize) -> Result<(), Problem> {
        if !text.bytes().all(|byte| byte.is_ascii_digit())
            || (text.len() != width && !self.dialect.is_given)
        {
            return Err(Problem::new(
                line,
                format!("{} is not a row of {width} digits", quoted(text)),
            ));
        }
        (0..text.len())
            .try_for_each(|at| self.body.push(&text[at..=at], self.dialect.notation, line))
    }

    /// Nobody writes 50 as `050`, and where commas separate cells nobody writes 1.5 as `"1,500"`.
    #[inline]
    fn refuse_split_thousands(&self, row: &Row<'_>, column: usize) -> Result<(), Problem> {
        let (cell, Dialect { separator, notation, is_given, .. }) =
            (&row.cells[column], self.dialect);
        let is_group =
            |text: &str| text.len() == 3 && text.bytes().all(|byte| byte.is_ascii_digit());
        let is_head = |text: &str| {
            !text.starts_with('0') && (1..=3).contains(&text.trim_start_matches('-').len())
        };
        let is_split = match cell.is_quoted {
            false => {
                cell.text.starts_with('0')
                    && is_group(&cell.text)
                    && matches!(separator, b',' | b' ')
                    && column > 0
                    && is_head(&row.cells[column - 1].text)
            }
            true => {
                separator == b','
                    && notation.thousands.is_none()
                    && cell
                        .text
                        .split_once(',')
                        .is_some_and(|(head, tail)| is_head(head) && is_group(tail))
            }
        };
        if !is_split || is_given {
            return Ok(());
        }
        let text = format!(
            "{} looks like part of a number with a thousands separator. Say how numbers are written with --thousands or --decimal",
            quoted(&cell.text)
        );
        Err(Problem::new(row.line, text))
    }
}

fn finish_list(mut body: Body, headings: &Headings, format: &Format) -> Result<Reading, Problem> {
    const CHOICE: &str = "Pass --count to skip it, or --no-count to keep it";
    let (line, is_counted) = (body.first_line(), body.begins_with_size());
    let is_named_column = headings.has_header && body.is_one_column();
    let count = body.lone_first().filter(|_| !headings.has_labels && format.column.is_none());
    match (format.count.or(format.header.map(|_| false)), count) {
        (Some(false), _) | (None, None) => body.finish_without_size(),
        (None, Some(_)) if is_named_column => {
            if is_counted {
                let text = format!(
                    "the first number is read as data, though it could count the others. {CHOICE}"
                );
                body.warnings.push(Problem::new(line, text));
            }
            body.finish_without_size()
        }
        (None, Some(_)) if !body.is_first_plain && !is_counted => body.finish_without_size(),
        (None, Some(_)) if !body.is_first_plain => {
            let text = format!("the first number is read as the count of the others. {CHOICE}");
            body.warnings.push(Problem::new(line, text));
            body.finish_after_size()
        }
        _ if is_counted => body.finish_after_size(),
        (_, None) => Err(Problem::new(line, "the first line is not a count")),
        (_, Some(count)) => {
            let text = format!(
                "the count is {count}, but the numbers that follow are {}. If that first number is data, pass --no-count; if it is a column's name, --header",
                body.numbers.len() - 1
            );
            Err(Problem { reached: usize::MAX, ..Problem::new(line, text) })
        }
    }
}

fn finish_grid(mut body: Body, headings: &Headings, format: &Format) -> Result<Reading, Problem> {
    if format.header.is_some() || headings.has_labels || !body.begins_with_size() {
        return body.finish_without_size();
    } else if !body.is_rectangle() {
        return body.finish_after_size();
    } else if body.rows() > 2 && !headings.has_header {
        let text = "the row is read as data, though it could be the size of the grid below it. Pass --header to skip it, or --no-header to keep it";
        body.warnings.push(Problem::new(body.first_line(), text));
    }
    body.finish_without_size()
}
