//! Decimal numbers, read exactly and brought to a common unit.

use super::{Format, Problem, Result, quoted, refuse};

pub const MINUS_SIGNS: [char; 3] = ['-', '\u{2212}', '\u{2013}'];
/// These group thousands, and are never a decimal mark.
const SPACES: [char; 7] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '\u{2019}', '_'];
/// A float has this many true digits. The rest are noise.
const FLOAT_DIGITS: i32 = 15;
/// Rounding a float always leaves this many of its digits, and this many of its decimal places.
const KEPT: i32 = 6;

fn other(mark: char) -> char {
    if mark == '.' { ',' } else { '.' }
}

fn length(digits: i128) -> i32 {
    digits.unsigned_abs().checked_ilog10().map_or(0, |log| log as i32 + 1)
}

/// `digits * 10^power`, with a half rounded away from zero.
fn shifted(digits: i128, power: i32) -> i128 {
    let factor = 10_i128.pow(power.unsigned_abs().min(36));
    let half = digits.signum() * factor / 2;
    if power < 0 { (digits + half) / factor } else { digits.saturating_mul(factor) }
}

/// The digits and the decimal places of a number.
fn parse(text: &str, decimal: char, thousands: Option<char>) -> Option<(i128, i32)> {
    let unsigned = text.strip_prefix(MINUS_SIGNS).or(text.strip_prefix('+')).unwrap_or(text);
    let (mantissa, power) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let mut places = -i32::from(power.parse::<i16>().ok()?);
    let (whole, fraction) = mantissa.split_once(decimal).unwrap_or((mantissa, ""));
    let groups = whole.split(|letter| {
        let mark = if SPACES.contains(&letter) { ' ' } else { letter };
        thousands.map_or(mark == ' ' || mark == other(decimal), |given| given == mark)
    });
    let first = groups.clone().next()?;
    let is_grouped = (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && mantissa == unsigned
        && groups.clone().skip(1).all(|group| group.len() == 3);
    if first != whole && !is_grouped || whole.len() + fraction.len() == 0 {
        return None;
    }
    let mut digits = 0;
    for letter in groups.chain([fraction]).flat_map(str::chars) {
        match letter.to_digit(10)? {
            digit if digits < 10_i128.pow(30) => digits = 10 * digits + i128::from(digit),
            _ => places -= 1,
        }
    }
    let sign = if text.starts_with(MINUS_SIGNS) { -1 } else { 1 };
    Some((sign * digits, places + fraction.len() as i32))
}

/// The cell's number in the first notation that fits, as a float.
pub fn approximate(text: &str) -> Option<f64> {
    let read = |mark| parse(text.trim(), mark, None);
    read('.').or_else(|| read(',')).map(|(digits, places)| digits as f64 / 10_f64.powi(places))
}

pub fn is_number(text: &str) -> bool {
    approximate(text).is_some()
}

/// A number that is more than plain digits.
struct Decimal {
    at: usize,
    line: usize,
    places: i32,
    /// The mark of `1.500`, which is read as a decimal mark until the whole file is known.
    doubt: Option<char>,
}

/// The numbers of a file, each with its own decimal places.
#[derive(Default)]
pub struct Numbers {
    digits: Vec<i64>,
    decimals: Vec<Decimal>,
    /// The decimal marks of the numbers that leave no doubt.
    marks: Vec<char>,
    /// The first number that does leave a doubt, with its line and its mark.
    doubtful: Option<(String, usize, char)>,
    has_floats: bool,
}

impl Numbers {
    #[inline]
    pub fn push(&mut self, text: &str, line: usize, format: &Format) -> Result<()> {
        let digits = text.parse().or_else(|_| self.decimal(text.trim(), line, format))?;
        self.digits.push(digits);
        Ok(())
    }

    fn decimal(&mut self, text: &str, line: usize, format: &Format) -> Result<i64> {
        let read = |mark| {
            let is_allowed = format.decimal != Some(other(mark)) && format.thousands != Some(mark);
            parse(text, mark, format.thousands).filter(|_| is_allowed)
        };
        let ((mut digits, mut places), sure, doubt) = match (read('.'), read(',')) {
            (Some(point), Some(comma)) if point == comma => (point, None, None),
            (Some(point), Some(_)) if text.contains('.') => (point, None, Some('.')),
            (Some(_), Some(comma)) => (comma, None, Some(',')),
            (Some(point), None) => (point, Some('.'), None),
            (None, Some(comma)) => (comma, Some(','), None),
            _ if text.is_empty() => refuse!(line, "a cell is empty"),
            (None, None) => refuse!(line, "{} is not a number", quoted(text)),
        };
        self.marks.extend(sure.filter(|mark| !self.marks.contains(mark)));
        self.doubtful = self.doubtful.take().or_else(|| Some((text.into(), line, doubt?)));
        self.has_floats |= length(digits) >= FLOAT_DIGITS && places > KEPT;
        let noise = (length(digits) - FLOAT_DIGITS).min(places - KEPT).max(0).min(places);
        (digits, places) = (shifted(digits, -noise), places - noise);
        while places > 0 && digits % 10 == 0 {
            (digits, places) = (digits / 10, places - 1);
        }
        self.decimals.push(Decimal { at: self.digits.len(), line, places, doubt });
        match digits.try_into() {
            Ok(digits) if places <= 200 => Ok(digits),
            _ => refuse!(line, "{} has too many digits for 64 bits", quoted(text)),
        }
    }

    /// Decides whether numbers such as `1.500` have thousands.
    fn settle_marks(&mut self, separator: char) -> Result<()> {
        let Some((text, line, mark)) = &self.doubtful else { return Ok(()) };
        // Programs give every number the same decimal places, or end none with a zero.
        let is_printed = self.decimals.len() == self.digits.len()
            || separator == ' ' && self.decimals.iter().all(|d| d.doubt.is_none() || d.places == 3);
        let has_commas = self.decimals.iter().any(|decimal| decimal.doubt == Some(','));
        let decimal_mark = match self.marks[..] {
            [mark] => mark,
            [] if separator == ',' || separator != ';' && is_printed && !has_commas => '.',
            _ => {
                let name = if *mark == '.' { "point" } else { "comma" };
                let options = format!("(--decimal {name}), or thousands (--thousands {name})");
                refuse!(*line, "the mark in '{text}' may set off decimals {options}");
            }
        };
        for decimal in self.decimals.iter_mut().filter(|d| d.doubt == Some(other(decimal_mark))) {
            self.digits[decimal.at] *= 10_i64.pow((3 - std::mem::take(&mut decimal.places)) as u32);
        }
        Ok(())
    }

    /// The numbers in a common unit, and its decimal places. Only floats give up their last digits, and only so
    /// that a sum of `terms` numbers fits 64 bits.
    pub fn finish(mut self, separator: char, terms: usize) -> Result<(Vec<i64>, u32)> {
        self.settle_marks(separator)?;
        let needed = |&Decimal { at, places, .. }: &Decimal| match length(self.digits[at].into()) {
            len @ 12.. if self.has_floats => places.min(KEPT.max(places - len + KEPT)),
            _ => places,
        };
        let Some((least, line)) = self.decimals.iter().map(|d| (needed(d), d.line)).max() else {
            return Ok((self.digits, 0));
        };
        let mut places = vec![0; self.digits.len()];
        self.decimals.iter().for_each(|decimal| places[decimal.at] = decimal.places);
        let sizes =
            self.digits.iter().zip(&places).map(|(&d, &p)| (d as f64).abs() / 10_f64.powi(p));
        let room = (9e18 / sizes.fold(0.0, f64::max) / terms as f64).log10() as i32;
        let common = places.iter().copied().max().unwrap_or(0).min(room).max(least);
        for (digits, places) in self.digits.iter_mut().zip(places) {
            let Ok(scaled) = shifted((*digits).into(), common - places).try_into() else {
                let large = shifted((*digits).into(), -places);
                refuse!(
                    line,
                    "{least} decimal places beside {large} are too many digits for 64 bits"
                );
            };
            *digits = scaled;
        }
        Ok((self.digits, common as u32))
    }
}
