//! Takes titles, column names, row labels, remarks and totals off a table, and leaves its numbers.

use super::cell::{counts_from, is_label, is_numeric, is_total};
use super::number::approximate;
use super::records::Row;
use super::{Format, Problem, Result, Shape, quoted, refuse};

/// Numbers under one of these names may only label their rows.
const INDEX_NAMES: [&str; 9] = ["1", "index", "idx", "id", "row", "no.", "year", "month", "day"];

pub struct Sheet<'a> {
    /// At least one.
    pub rows: Vec<Row<'a>>,
    /// Empty if there is no header.
    pub names: Vec<&'a str>,
    /// Empty if the rows have none.
    pub labels: Vec<&'a str>,
}

/// The place of the first row below the titles. A row with a mistyped number is data, so that it is reported.
fn first_data_row(rows: &[Row<'_>], format: &Format) -> Result<usize> {
    let Some(last) = rows.last() else { refuse!(1, "the input is empty") };
    let numbers = |at: usize| rows[at].texts().filter(|text| is_numeric(text)).count();
    let (len, line) = (|at: usize| rows[at].cells.len(), |at: usize| rows[at].line);
    let is_title = |at: usize| {
        let is_prose = || 2 * numbers(at) < len(at) || line(at + 1) > line(at) + 1;
        numbers(at) == 0 || len(at) != last.cells.len() && is_label(rows[at].text(0)) && is_prose()
    };
    let Some(start) = (0..rows.len()).find(|&at| !is_title(at)) else {
        refuse!(line(0), "{} is not a number, and no numbers follow", quoted(rows[0].text(0)));
    };
    // Below the column names, a row without numbers has lost them, unless it names several columns again.
    let is_names = |&at: &usize| len(at) == len(start) && line(at) + start - at == line(start);
    let names = (0..start).find(is_names).filter(|_| format.header != Some(true)).unwrap_or(start);
    let is_single = numbers(start) == 1 && !rows[names].text(0).is_empty();
    Ok((names + 1..start).find(|&at| len(at) < len(start) || is_single).unwrap_or(start))
}

/// Whether the last of the cells is the sum of the others.
fn adds_up<'a>(cells: impl Iterator<Item = &'a str>) -> bool {
    let mut numbers = Vec::from_iter(cells.map(|cell| approximate(cell).unwrap_or(f64::NAN)));
    let total = numbers.pop().unwrap_or(f64::NAN);
    (numbers.iter().sum::<f64>() - total).abs() <= 1e-12 * total.abs()
}

impl<'a> Sheet<'a> {
    pub fn new(mut rows: Vec<Row<'a>>, separator: char, format: &Format) -> Result<Self> {
        let start = first_data_row(&rows, format)?;
        let (first, width) = (&rows[start], rows[start].cells.len());
        // In a single column, only a blank line tells a title from a name. R and pandas leave an index unnamed.
        let column = rows[start..].iter().map(|row| row.text(0));
        let index = counts_from(column.clone()).filter(|from| matches!(from, 0 | 1));
        let is_quoted = first.cells[0].starts_with('"') && !first.cells[width - 1].starts_with('"');
        let has_labels = is_quoted || index == Some(0) || column.clone().all(is_label);
        let header = rows[..start].iter().rfind(|row| match row.cells.len() {
            _ if width == 1 => row.line + 1 == first.line,
            len if len > width => row.line + 1 == first.line && separator != ' ',
            len => len == width || len + 1 == width && (has_labels || index.is_some()),
        });
        let header = header.filter(|_| format.header != Some(false));
        let names = Vec::from_iter(header.into_iter().flat_map(Row::texts));
        rows.drain(..start);
        let mut sheet = Self { rows, names, labels: Vec::new() };
        // People type small numbers that count up by chance. Programs that add an index mostly write CSV.
        let least = if separator == ' ' { 4 } else { 2 };
        let is_named = !sheet.names.is_empty();
        if !is_named && format.header.map_or_else(|| sheet.has_header(least), Ok)? {
            sheet.names = sheet.rows.remove(0).texts().collect();
        }
        let Some(first) = sheet.rows.first() else { refuse!(1, "no row follows the header") };
        let (line, width) = (first.line, first.cells.len());
        if sheet.names.len() + 1 == width && width > 1 {
            sheet.names.insert(0, if has_labels || !is_named { "" } else { "1" });
        }
        if let Some(wanted) = &format.column {
            let named = sheet.names.iter().position(|name| name.eq_ignore_ascii_case(wanted));
            let Some(at) = named.or((0..width).find(|at| (at + 1).to_string() == *wanted)) else {
                refuse!(line, "there is no column {}", quoted(wanted));
            };
            (sheet.names, sheet.labels) = (vec![""], sheet.column(0).collect());
            sheet.rows.iter_mut().for_each(|row| row.cells = vec![row.text(at)]);
        } else {
            sheet.drop_text_columns(least, format)?;
        }
        sheet.drop_totals(format)?;
        Ok(sheet)
    }

    fn column(&self, at: usize) -> impl Iterator<Item = &'a str> {
        self.rows.iter().map(move |row| row.text(at))
    }

    fn drop_column(&mut self, at: usize) {
        let lists = self.rows.iter_mut().map(|row| &mut row.cells).chain([&mut self.names]);
        lists.filter(|cells| at < cells.len()).for_each(|cells| _ = cells.remove(at));
    }

    /// Whether the first row, though it has numbers, names the columns, as pandas's `,0,1,2` does.
    fn has_header(&self, least: usize) -> Result<bool> {
        let [first, second, ..] = &self.rows[..] else { return Ok(false) };
        let has_labels = is_label(second.text(0));
        let has_index = has_labels || matches!(counts_from(self.column(0).skip(1)), Some(0 | 1));
        let is_short = first.cells.len() + 1 == second.cells.len() && first.text(0) == "0";
        if first.text(0).is_empty() && !second.text(0).is_empty() || is_short {
            return Ok(has_index || first.text(1) == "0");
        }
        let [names, next] = [first, second].map(|row| row.texts().skip(has_labels.into()));
        let is_year = |text: &str| text.parse().is_ok_and(|year: u32| (1900..2100).contains(&year));
        let is_years = names.clone().all(is_year) && !next.clone().any(is_year);
        let len = names.clone().count();
        let counts = len >= least && counts_from(names).is_some_and(|from| from == 0 || has_labels);
        if is_years && len > 1 || counts && counts_from(next).is_none() {
            refuse!(
                first.line,
                "the row may name the columns (--header), or be data (--no-header)"
            );
        }
        Ok(false)
    }

    fn drop_text_columns(&mut self, least: usize, format: &Format) -> Result<()> {
        while self.column(0).all(str::is_empty) && self.rows[0].cells.len() > 1 {
            self.drop_column(0);
        }
        if format.row_labels.map_or_else(|| self.has_labels(least, format), Ok)? {
            self.labels = self.column(0).collect();
            self.drop_column(0);
        }
        for at in (0..self.names.len()).rev() {
            let is_text = !self.column(at).any(is_numeric) && self.rows.len() > 1;
            if is_text && self.column(at).any(is_label) {
                self.drop_column(at);
            } else if is_text && format.shape != Shape::List && format.header.is_none() {
                let (line, name) = (self.rows[0].line, quoted(self.names[at]));
                refuse!(line, "the column {name} is empty. If that is a title, pass --no-header");
            }
        }
        Ok(())
    }

    fn has_labels(&self, least: usize, format: &Format) -> Result<bool> {
        let (first, name) = (&self.rows[0], self.names.first().map(|name| name.to_lowercase()));
        let is_index = matches!(counts_from(self.column(0)), Some(0 | 1));
        let is_long = is_index && self.rows.len() > least;
        // A word among numbers, or before a single row, may be a mistyped number.
        let words = self.column(0).filter(|text| is_label(text)).count();
        let is_clear = words > 1 || name.is_some() || first.text(0).ends_with([':', ']']);
        let is_doubtful = match name.as_deref() {
            _ if first.cells.len() < 2 => false,
            _ if is_clear && 2 * words > self.rows.len() => return Ok(true),
            Some("" | "unnamed: 0") => return Ok(true),
            Some("index") if is_index => return Ok(true),
            Some(_) if is_long && format.shape == Shape::List => return Ok(true),
            Some(name) => is_long || INDEX_NAMES.contains(&name),
            None => is_long && counts_from(self.column(1)).is_none(),
        };
        if is_doubtful {
            let name = name.map_or("1".into(), |name| quoted(&name));
            refuse!(
                first.line,
                "column {name} may be labels (--row-labels), or data (--no-row-labels)"
            );
        }
        Ok(false)
    }

    /// Totals are both named as such and the sums of the rest. One without the other leaves a doubt.
    fn drop_totals(&mut self, format: &Format) -> Result<()> {
        let (height, width) = (self.rows.len(), self.rows[0].cells.len());
        let line = self.rows[height - 1].line;
        let is_zero = self.rows[height - 1].texts().all(|text| text == "0");
        let has_text = self.names.len() + self.labels.len() > 0 && !is_zero;
        let are_totals = |what, name: Option<&&str>, terms: usize, sums: usize, adds_up: bool| {
            let is_named = terms > 1 && name.is_some_and(|name| is_total(name));
            // A few small numbers may add up by chance.
            let is_likely = is_named || adds_up && terms > 2 && (terms - 1) * sums > 3;
            if format.totals.is_none() && is_likely && !(is_named && adds_up) {
                refuse!(line, "the last {what} may hold totals (--totals), or data (--no-totals)");
            }
            Ok(is_likely && format.totals != Some(false))
        };
        let subtotal = self.labels.iter().take(height - 1).position(|label| is_total(label));
        if let Some(at) = subtotal.filter(|_| format.totals != Some(false)) {
            refuse!(self.rows[at].line, "totals must come last. If this is data, pass --no-totals");
        }
        let down = has_text && (0..width).all(|at| adds_up(self.column(at)));
        let across = has_text && self.rows.iter().all(|row| adds_up(row.texts()));
        if are_totals("row", self.labels.last(), height, width, down)? {
            self.rows.pop();
        }
        if are_totals("column", self.names.last(), width, height, across)? {
            self.drop_column(width - 1);
        }
        Ok(())
    }
}
