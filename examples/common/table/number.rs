//! Decimal numbers, read exactly and brought to a common unit.

use super::{Problem, quoted};

/// A decimal mark or a thousands separator.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mark {
    Comma,
    Point,
    /// Any space, an apostrophe or an underscore. None of them is ever a decimal mark.
    Space,
}

impl Mark {
    pub fn of(letter: char) -> Option<Self> {
        match letter {
            ',' => Some(Self::Comma),
            '.' => Some(Self::Point),
            ' ' | '\u{a0}' | '\u{202f}' | '\u{2009}' | '\'' | '\u{2019}' | '_' => Some(Self::Space),
            _ => None,
        }
    }
}

/// How numbers are written.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Notation {
    /// `None` accepts a point or a comma.
    pub decimal: Option<Mark>,
    pub thousands: Option<Mark>,
}

/// The number `digits / 10^places`, in its shortest form.
#[derive(Clone, Copy)]
struct Decimal {
    digits: i64,
    places: u8,
    is_rounded: bool,
}

const NOT_A_NUMBER: &str = "is not a number";
const TOO_LARGE: &str = "is too large for 64 bits";
/// Smaller numbers count as 0.
const MAX_PLACES: i64 = 200;
pub const MINUS_SIGNS: [char; 3] = ['-', '\u{2212}', '\u{2013}'];

impl Notation {
    fn parse(self, text: &str) -> Result<Decimal, &'static str> {
        let (is_negative, unsigned) = match text.strip_prefix(MINUS_SIGNS) {
            Some(rest) => (true, rest),
            None => (false, text.strip_prefix('+').unwrap_or(text)),
        };
        // The value is `digits * 10^power`. Digits past the 19th are dropped.
        let (mut digits, mut power, mut first_dropped, mut is_rounded) =
            (0_u64, 0_i64, None, false);
        let (mut run, mut has_digit, mut has_groups, mut in_fraction) = (0, false, false, false);
        for (at, letter) in unsigned.char_indices() {
            if let Some(digit) = letter.to_digit(10) {
                if digits < 10_u64.pow(18) {
                    (digits, power) =
                        (10 * digits + u64::from(digit), power - i64::from(in_fraction));
                } else {
                    first_dropped.get_or_insert(digit);
                    (power, is_rounded) =
                        (power + i64::from(!in_fraction), is_rounded || digit > 0);
                }
                (run, has_digit) = (run + usize::from(!in_fraction), true);
                continue;
            } else if matches!(letter, 'e' | 'E') {
                let exponent = unsigned[at + 1..].replace(MINUS_SIGNS, "-").parse::<i32>();
                power += i64::from(exponent.or(Err(NOT_A_NUMBER))?);
                break;
            }
            let mark = Mark::of(letter).filter(|_| !in_fraction).ok_or(NOT_A_NUMBER)?;
            if Some(mark) == self.thousands {
                let is_group = if has_groups {
                    run == 3
                } else {
                    (1..=3).contains(&run) && !unsigned.starts_with('0')
                };
                (run, has_groups) = is_group.then_some((0, true)).ok_or(NOT_A_NUMBER)?;
            } else if mark != Mark::Space && self.decimal.is_none_or(|decimal| decimal == mark) {
                in_fraction = true;
            } else {
                return Err(NOT_A_NUMBER);
            }
        }
        if !has_digit || (has_groups && run != 3) {
            return Err(NOT_A_NUMBER);
        }

        digits += u64::from(first_dropped >= Some(5));
        let limit = i64::MAX as u64 + u64::from(is_negative);
        while power < 0 && digits > 0 && (digits % 10 == 0 || digits > limit || power < -MAX_PLACES)
        {
            (is_rounded, digits, power) =
                (is_rounded || digits % 10 > 0, (digits + 5) / 10, power + 1);
        }
        if digits == 0 {
            power = 0;
        } else if power > 0 {
            digits = 10_u64
                .checked_pow(power.min(99) as u32)
                .and_then(|factor| factor.checked_mul(digits))
                .ok_or(TOO_LARGE)?;
        }
        let signed = if is_negative { -i128::from(digits) } else { digits.into() };
        Ok(Decimal {
            digits: signed.try_into().or(Err(TOO_LARGE))?,
            places: (-power).max(0) as u8,
            is_rounded,
        })
    }
}

/// Numbers as they were written, each with its own decimal places.
#[derive(Default)]
pub struct Numbers {
    digits: Vec<i64>,
    /// Whole numbers at the end are left out, so a table of whole numbers needs no room here.
    places: Vec<u8>,
    /// The most places that a number has, and the first line with that many.
    finest: (u8, usize),
    rounded_line: Option<usize>,
}

impl Numbers {
    pub fn len(&self) -> usize {
        self.digits.len()
    }

    #[inline]
    pub fn push(&mut self, text: &str, notation: Notation, line: usize) -> Result<(), Problem> {
        if let Ok(whole) = text.parse() {
            self.digits.push(whole);
            return Ok(());
        }
        let Decimal { digits, places, is_rounded } = notation
            .parse(text.trim())
            .map_err(|why| Problem::new(line, format!("{} {why}", quoted(text))))?;
        self.places.resize(self.digits.len(), 0);
        self.places.push(places);
        self.digits.push(digits);
        if places > self.finest.0 {
            self.finest = (places, line);
        }
        self.rounded_line = self.rounded_line.or(is_rounded.then_some(line));
        Ok(())
    }

    #[inline]
    pub fn push_whole(&mut self, whole: i64) {
        self.digits.push(whole);
    }

    /// The number at `place`, if it is whole.
    pub fn whole(&self, place: usize) -> Option<i64> {
        self.digits
            .get(place)
            .copied()
            .filter(|_| self.places.get(place).is_none_or(|&places| places == 0))
    }

    pub fn drop_first(&mut self, count: usize) {
        self.digits.drain(..count);
        self.places.drain(..count.min(self.places.len()));
    }

    /// The numbers in a common unit, and its decimal places. They are rounded, with a warning, if a sum of
    /// `terms` of them might otherwise pass 64 bits. Whole numbers are never rounded.
    pub fn in_common_unit(mut self, terms: usize, warnings: &mut Vec<Problem>) -> (Vec<i64>, u32) {
        let (finest, finest_line) = self.finest;
        let mut common = finest;
        if finest > 0 {
            self.places.resize(self.digits.len(), 0);
            let units = Vec::from_iter((0..=finest).map(|places| 10_f64.powi(-i32::from(places))));
            let sizes = self
                .digits
                .iter()
                .zip(&self.places)
                .map(|(&digits, &places)| (digits as f64).abs() * units[usize::from(places)]);
            let (total, largest) = sizes
                .fold((0.0, 0.0_f64), |(total, largest), size| (total + size, largest.max(size)));
            // A little below 2^63, to allow for the error in this estimate.
            let fits = |places: &u8| {
                total.min(largest * terms as f64) / units[usize::from(*places)] < 9.22e18
            };
            common = (0..=finest).rfind(fits).unwrap_or(0);
            for (digits, &places) in self.digits.iter_mut().zip(&self.places) {
                *digits = rescaled(*digits, places, common);
            }
        }
        if let Some(line) = (common < finest).then_some(finest_line).or(self.rounded_line) {
            let text = format!(
                "exact sums cannot hold so many digits, so the numbers are rounded to {common} decimal places"
            );
            warnings.push(Problem::new(line, text));
        }
        (self.digits, common.into())
    }
}

/// Rounds a half away from zero. The result must fit.
#[inline]
fn rescaled(digits: i64, from: u8, to: u8) -> i64 {
    if from <= to {
        return digits * 10_i64.saturating_pow((to - from).into());
    }
    let divisor = 10_i128.pow((from - to).min(20).into());
    ((i128::from(digits) + i128::from(digits.signum()) * divisor / 2) / divisor) as i64
}
