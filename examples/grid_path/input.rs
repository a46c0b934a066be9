//! A grid of decimal numbers.

use crate::numbers::{Decimal, Numbers};
use crate::rules::Grid;

/// The grid in whole units of `10^-places`, and `places`.
pub fn grid(text: &str) -> Result<(Grid, u32), String> {
    let file = Numbers::new(text);
    let mut squares = Squares::default();
    // The line and the length of each row.
    let mut shape: Vec<(usize, usize)> = Vec::new();
    let mut margin = None;
    for row in file.rows() {
        let row = row?;
        // Every row may begin with the same empty cells.
        let indent = row.fields.iter().take_while(|field| field.is_empty()).count();
        let margin = *margin.get_or_insert(indent);
        if indent < margin {
            return Err(format!(
                "line {}: the rows above begin with an empty cell, and this does not",
                row.line
            ));
        }
        for column in margin..row.fields.len() {
            if row.fields[column].is_empty() {
                return Err(format!("line {}: cell {} is empty", row.line, column + 1));
            }
            let too_long = || {
                format!("line {}: with a common decimal point, the numbers pass 64 bits", row.line)
            };
            squares.push(file.decimal(&row, column)?).ok_or_else(too_long)?;
        }
        shape.push((row.line, row.fields.len() - indent));
    }

    let [(first_line, first_len), body @ ..] = &shape[..] else {
        return Err("line 1: the input is empty. Give a row of numbers on each line".into());
    };
    let mut rows = &shape[..];
    if let Err(ragged) = width(rows) {
        let header: Option<Vec<_>> = (0..*first_len).map(|at| squares.count_at(at)).collect();
        let (wanted_rows, wanted_columns) = match header.as_deref() {
            Some(&[rows]) => (rows, None),
            Some(&[rows, columns]) if width(&shape[..2]).is_err() => (rows, Some(columns)),
            _ => return Err(ragged),
        };
        let columns = width(body)?;
        if (wanted_rows, wanted_columns.unwrap_or(columns)) != (body.len(), columns) {
            let found = format!("{}x{columns}", body.len());
            return Err(format!(
                "{ragged}. Nor is line {first_line} a header for the {found} grid below it"
            ));
        }
        squares.values.drain(..*first_len);
        rows = body;
    }
    Ok((Grid { rows: rows.len(), columns: rows[0].1, squares: squares.values }, squares.places))
}

/// The length that all the rows share.
fn width(rows: &[(usize, usize)]) -> Result<usize, String> {
    let (first_line, width) = rows[0];
    match rows.iter().find(|&&(_, len)| len != width) {
        Some((line, len)) => Err(format!(
            "line {line}: the row has length {len}, but that on line {first_line} has {width}"
        )),
        None => Ok(width),
    }
}

/// Numbers with a common decimal point.
#[derive(Default)]
struct Squares {
    values: Vec<i64>,
    places: u32,
}

impl Squares {
    fn push(&mut self, Decimal { digits, places }: Decimal) -> Option<()> {
        if places > self.places {
            let factor = 10_i64.pow(places - self.places);
            for value in &mut self.values {
                *value = value.checked_mul(factor)?;
            }
            self.places = places;
        }
        self.values.push(digits.checked_mul(10_i64.pow(self.places - places))?);
        Some(())
    }

    /// The number at `at`, if it could be a count.
    fn count_at(&self, at: usize) -> Option<usize> {
        let (value, unit) = (self.values[at], 10_i64.pow(self.places));
        (value > 0 && value % unit == 0).then(|| (value / unit).try_into().ok())?
    }
}
