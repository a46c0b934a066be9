//! Exact numbers, as people and spreadsheets write them.

#![allow(dead_code, reason = "each example uses a part")]

use super::sheet::{self, Row, quoted};

/// The number `digits / 10^places`, in its shortest form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Decimal {
    pub digits: i64,
    pub places: u32,
}

const MAX_PLACES: u32 = 18;

/// A file that holds nothing but numbers.
pub struct Numbers<'a> {
    text: &'a str,
    separator: char,
}

impl<'a> Numbers<'a> {
    pub fn new(text: &'a str) -> Self {
        // A tab that only indents, or follows a comma, separates nothing.
        let parts = |line: &str| line.trim().replace(",\t", ",").contains('\t');
        let tabbed = || text.contains('\t') && text.lines().any(parts);
        let separator = if text.contains(';') {
            ';'
        } else if tabbed() {
            '\t'
        } else {
            ','
        };
        Self { text, separator }
    }

    pub fn rows(&self) -> impl Iterator<Item = Result<Row<'a>, String>> + use<'a> {
        sheet::rows(self.text, self.separator, true)
    }

    /// Reads one field of `row`.
    pub fn decimal(&self, row: &Row<'_>, column: usize) -> Result<Decimal, String> {
        let field = &*row.fields[column];
        // No one writes 50 as 050, so this is the tail of 1,050 or 1 050.
        let is_tail = column > 0
            && field.len() == 3
            && field.starts_with('0')
            && field.parse::<u16>().is_ok();
        let is_head = |head: &str| {
            !head.starts_with('0') && (1..=3).contains(&head.trim_start_matches('-').len())
        };
        match is_tail && is_head(&row.fields[column - 1]) {
            true => {
                Err(format!("{} looks like part of a larger number. {NO_GROUPS}", quoted(field)))
            }
            false => decimal(field, self.separator),
        }
        .map_err(|problem| format!("line {}: {problem}", row.line))
    }
}

const NO_GROUPS: &str = "Write numbers without thousands separators";

impl Decimal {
    pub fn whole(self) -> Option<i64> {
        (self.places == 0).then_some(self.digits)
    }
}

/// Reads a field of a file whose fields are parted by `separator`.
pub fn decimal(field: &str, separator: char) -> Result<Decimal, String> {
    if let Ok(digits) = field.parse() {
        return Ok(Decimal { digits, places: 0 });
    }
    let text = field.replace(['\u{2212}', '\u{2013}'], "-").to_ascii_lowercase();
    let after_comma = text.split_once(',').map(|(_, after)| after);
    if after_comma.is_some_and(|after| after.len() == 3) && !matches!(separator, ';' | '\t') {
        return Err(format!("{} could be thousands or a decimal. {NO_GROUPS}", quoted(field)));
    }
    let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    let (whole, fraction) = mantissa.split_once(['.', ',']).unwrap_or((mantissa, ""));
    let (sign, whole) = whole
        .strip_prefix('-')
        .map_or((1, whole.strip_prefix('+').unwrap_or(whole)), |rest| (-1, rest));
    let all = format!("{whole}{fraction}");
    let (Ok(exponent), true) =
        (exponent.parse::<i16>(), !all.is_empty() && all.bytes().all(|c| c.is_ascii_digit()))
    else {
        let advice =
            if fraction.contains(['.', ',']) { format!(". {NO_GROUPS}") } else { String::new() };
        return Err(format!("{} is not a number{advice}", quoted(field)));
    };
    let significant = all.trim_end_matches('0');
    if significant.is_empty() {
        return Ok(Decimal { digits: 0, places: 0 });
    }
    let power = i64::from(exponent) + whole.len() as i64 - significant.len() as i64;
    let digits = significant.parse::<i128>().ok().and_then(|digits| {
        (sign * digits)
            .checked_mul(10_i128.checked_pow(power.max(0).try_into().ok()?)?)?
            .try_into()
            .ok()
    });
    match (digits, u32::try_from(-power).unwrap_or(0)) {
        (Some(digits), places @ ..=MAX_PLACES) => Ok(Decimal { digits, places }),
        _ => Err(format!("{} has too many digits for 64 bits", quoted(field))),
    }
}
