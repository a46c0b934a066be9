//! The payoff of a game with chance.

use std::cmp::Ordering;
use std::fmt::{self, Debug, Display};
use std::hash::{Hash, Hasher};
use std::ops::{Neg, RangeInclusive};

/// The payoff of a game with [chance](crate::Game::is_chance): a real number.
///
/// The rules give exact numbers, of at most 10<sup>100</sup> in size. A solution gives expected values, each
/// with [bounds](Self::bounds) that hold the true one. Values are ordered by their lower bounds.
///
/// ```
/// use perfect_play::Expected;
///
/// let half = Expected::new(0.5);
/// assert_eq!((half.get(), half.bounds()), (0.5, 0.5..=0.5));
/// assert_eq!(Expected::from(3).to_string(), "3");
/// ```
#[derive(Clone, Copy, Default)]
pub struct Expected {
    lower: f64,
    upper: f64,
}

impl Expected {
    /// No payoff, reward or sum of odds is greater in size, so that no value can overflow.
    pub(crate) const MAX: f64 = 1e100;

    /// Exactly this number.
    #[inline]
    pub const fn new(value: f64) -> Self {
        Self { lower: value, upper: value }
    }

    /// The value: the middle of the bounds.
    #[inline]
    pub fn get(self) -> f64 {
        if self.lower == self.upper { self.lower } else { self.lower.midpoint(self.upper) }
    }

    /// The true value lies in this range, rounding included.
    pub fn bounds(self) -> RangeInclusive<f64> {
        self.lower..=self.upper
    }

    pub(crate) fn between(lower: f64, upper: f64) -> Self {
        // Adding 0 turns a negative zero into the plain one.
        Self { lower: lower + 0.0, upper: upper + 0.0 }
    }

    /// The ordinal of the lower bound, and how many floats the upper one lies above it.
    pub(crate) fn to_words(self) -> (i64, u64) {
        (ordinal(self.lower), ordinal(self.upper).abs_diff(ordinal(self.lower)))
    }

    pub(crate) fn from_words(lower: i64, steps: u64) -> Option<Self> {
        let [lower, upper] = [lower, lower.checked_add_unsigned(steps)?].map(of_ordinal);
        (lower.is_finite() && upper.is_finite()).then_some(Self { lower, upper })
    }

    /// The number with the fewest digits within the bounds. More would claim what is not known.
    pub(crate) fn shortest(self) -> f64 {
        let (middle, width) = (self.get(), self.upper - self.lower);
        if self.bounds().contains(&0.0) {
            return 0.0;
        }
        let known = ((middle.abs() / width).log10() - 1.0).clamp(0.0, 17.0) as usize;
        let rounded = (known..17).filter_map(|digits| format!("{middle:.digits$e}").parse().ok());
        rounded.into_iter().find(|number| self.bounds().contains(number)).unwrap_or(middle)
    }

    /// Bounds that still hold when they are printed, although a float's shortest digits may lie to either side of it.
    pub(crate) fn printable_bounds(self) -> [Self; 2] {
        let has_few_digits = |bound: f64| bound.abs() < 1e6 && (bound * 256.0).fract() == 0.0;
        [(self.lower, self.lower.next_down()), (self.upper, self.upper.next_up())]
            .map(|(bound, wider)| Self::new(if has_few_digits(bound) { bound } else { wider }))
    }

    pub(crate) fn minus(self, other: Self) -> Self {
        Self::between((self.lower - other.upper).next_down(), (self.upper - other.lower).next_up())
    }

    pub(crate) fn halved(self) -> Self {
        Self::between(self.lower / 2.0, self.upper / 2.0)
    }

    /// The chance to win, where a win is worth 1 and a loss -1.
    pub(crate) fn win_chance(self) -> Self {
        let Self { lower, upper } = self.minus(Self::new(-1.0)).halved();
        Self::between(lower.max(0.0), upper.min(1.0))
    }

    /// Divided by a power of ten.
    pub(crate) fn with_decimals(self, places: u32) -> Self {
        (0..places).fold(self, |Self { lower, upper }, _| {
            let tenth = |bound: f64, outwards: fn(f64) -> f64| match bound / 10.0 {
                tenth if tenth.mul_add(10.0, -bound) == 0.0 => tenth,
                tenth => outwards(tenth),
            };
            Self { lower: tenth(lower, f64::next_down), upper: tenth(upper, f64::next_up) }
        })
    }

    fn key(self) -> [i64; 2] {
        [self.lower, self.upper].map(ordinal)
    }
}

/// Numbers the floats in order, with 0 for either zero.
#[inline(always)]
pub(super) fn ordinal(number: f64) -> i64 {
    let size = number.abs().to_bits() as i64;
    if number.is_sign_negative() { -size } else { size }
}

#[inline(always)]
pub(super) fn of_ordinal(ordinal: i64) -> f64 {
    let size = f64::from_bits(ordinal.unsigned_abs());
    if ordinal < 0 { -size } else { size }
}

impl From<Expected> for f64 {
    fn from(value: Expected) -> Self {
        value.get()
    }
}

macro_rules! from_exact {
    ($($number:ty),*) => {$(
        impl From<$number> for Expected {
            #[inline]
            fn from(number: $number) -> Self {
                Self::new(number.into())
            }
        }
    )*};
}

from_exact!(f64, i8, i16, i32, u8, u16, u32);

/// The same value, seen by the other player.
impl Neg for Expected {
    type Output = Self;

    fn neg(self) -> Self {
        Self::between(-self.upper, -self.lower)
    }
}

impl PartialEq for Expected {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Expected {}

impl PartialOrd for Expected {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Expected {
    fn cmp(&self, other: &Self) -> Ordering {
        self.key().cmp(&other.key())
    }
}

impl Hash for Expected {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.key().hash(hasher);
    }
}

/// Prints the number with the fewest digits within the bounds, unless a precision is given.
impl Display for Expected {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.shortest() {
            _ if f.precision().is_some() => Display::fmt(&self.get(), f),
            plain if plain == 0.0 || (1e-5..1e16).contains(&plain.abs()) => Display::fmt(&plain, f),
            extreme => fmt::LowerExp::fmt(&extreme, f),
        }
    }
}

impl Debug for Expected {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.lower == self.upper {
            true => Debug::fmt(&self.lower, f),
            false => Debug::fmt(&self.bounds(), f),
        }
    }
}
