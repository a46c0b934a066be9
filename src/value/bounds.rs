//! What is known of a value without knowing it.

use std::fmt::{self, Display};
use std::marker::PhantomData;

use super::worth::{self, WIN};
use super::{AnyPayoff, Distance, Entry, Outcome, Payoff};

/// Limits on the value of a state, for the player to move.
///
/// ```
/// use perfect_play::{Bounds, Outcome};
///
/// let margin = Bounds::between(-12, 12);
/// let quiet = Bounds::between(Outcome::Loss, Outcome::Draw).no_loss_before(4);
/// assert_eq!(quiet.to_string(), "at least a loss in 4, at most a draw");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Bounds<P> {
    /// Worths. `i64::MIN` and `i64::MAX` are no bound. Of outcomes, 1 is the slowest of all wins,
    /// and -1 the slowest of all losses.
    pub(crate) least: i64,
    pub(crate) greatest: i64,
    is_outcome: bool,
    payoff: PhantomData<P>,
}

impl<P: Payoff> Bounds<P> {
    /// No limits.
    pub const ANY: Self = match P::IS_OUTCOME {
        true => Self::of_worths(-WIN, WIN),
        false => Self::of_worths(i64::MIN, i64::MAX),
    };

    /// What holds for any unfinished state: a win takes at least one move.
    pub(crate) const UNFINISHED: Self =
        if P::IS_OUTCOME { Self::of_worths(-WIN, WIN - 1) } else { Self::ANY };

    /// A value from `least` to `greatest`, both included, at any distance.
    #[inline]
    pub fn between(least: P, greatest: P) -> Self {
        let (least, greatest) = (least.points(), greatest.points());
        match P::IS_OUTCOME {
            true => Self::of_worths(
                if least < 0 { -WIN } else { least },
                if greatest > 0 { WIN } else { greatest },
            ),
            false => Self::of_worths(least, greatest),
        }
    }

    #[inline]
    pub(crate) const fn of_worths(least: i64, greatest: i64) -> Self {
        Self { least, greatest, is_outcome: P::IS_OUTCOME, payoff: PhantomData }
    }

    #[inline]
    pub(crate) fn and(self, other: Self) -> Self {
        Self::of_worths(self.least.max(other.least), self.greatest.min(other.greatest))
    }

    /// The bounds that hold just this entry.
    pub(crate) fn of_entry(entry: Entry<P>) -> Self {
        match (entry.value, entry.distance) {
            (None, _) => Self::ANY,
            (Some(value), Distance::Unknown) => Self::between(value, value),
            _ => Self::of_worths(worth::of_entry(entry), worth::of_entry(entry)),
        }
    }

    pub(crate) fn erased(self) -> Bounds<AnyPayoff> {
        Bounds {
            least: self.least,
            greatest: self.greatest,
            is_outcome: self.is_outcome,
            payoff: PhantomData,
        }
    }
}

impl Bounds<Outcome> {
    /// A win in exactly `moves`.
    #[inline]
    pub fn win_in(moves: u32) -> Self {
        Self::of_worths(WIN - i64::from(moves), WIN - i64::from(moves))
    }

    /// A loss in exactly `moves`.
    #[inline]
    pub fn loss_in(moves: u32) -> Self {
        Self::of_worths(i64::from(moves) - WIN, i64::from(moves) - WIN)
    }

    /// Adds that the game is over within `moves`, however it is played.
    #[inline]
    pub fn over_within(self, moves: u32) -> Self {
        let slowest = Self::win_in(moves).least;
        let least = if self.least > 0 { self.least.max(slowest) } else { self.least };
        let greatest = if self.greatest < 0 { self.greatest.min(-slowest) } else { self.greatest };
        Self { least, greatest, ..self }
    }

    /// Adds that a win, if it is one, takes at least `moves`.
    #[inline]
    pub fn no_win_before(self, moves: u32) -> Self {
        Self { greatest: self.greatest.min(Self::win_in(moves).greatest), ..self }
    }

    /// Adds that a loss, if it is one, takes at least `moves`.
    #[inline]
    pub fn no_loss_before(self, moves: u32) -> Self {
        Self { least: self.least.max(Self::loss_in(moves).least), ..self }
    }
}

impl Bounds<AnyPayoff> {
    /// The worst that the value can be, if anything is known of that. A distance of
    /// [`Distance::Unknown`] is any distance.
    pub fn least(&self) -> Option<Entry<AnyPayoff>> {
        self.entry(self.least, -1)
    }

    /// The best that the value can be, if anything is known of that.
    pub fn greatest(&self) -> Option<Entry<AnyPayoff>> {
        self.entry(self.greatest, 1)
    }
}

impl<P> Bounds<P> {
    /// `side` is -1 for the lower bound, and 1 for the upper.
    fn entry(&self, bound: i64, side: i64) -> Option<Entry<AnyPayoff>> {
        match bound {
            _ if !self.is_outcome => (bound != i64::MIN && bound != i64::MAX)
                .then(|| worth::to_entry::<i64>(bound).erased()),
            _ if bound == side * WIN => None,
            -1 | 1 => Some(
                Entry { distance: Distance::Unknown, ..worth::to_entry::<Outcome>(bound) }.erased(),
            ),
            _ => Some(worth::to_entry::<Outcome>(bound).erased()),
        }
    }
}

/// Prints `at least a draw, at most a win in 9`, `at most 12`, `exactly 3` or `none`.
impl<P> Display for Bounds<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let a = if self.is_outcome { "a " } else { "" };
        match (self.entry(self.least, -1), self.entry(self.greatest, 1)) {
            (Some(least), Some(greatest)) if least == greatest => write!(f, "exactly {a}{least}"),
            (Some(least), Some(greatest)) => {
                write!(f, "at least {a}{least}, at most {a}{greatest}")
            }
            (Some(least), None) => write!(f, "at least {a}{least}"),
            (None, Some(greatest)) => write!(f, "at most {a}{greatest}"),
            (None, None) => f.write_str("none"),
        }
    }
}
