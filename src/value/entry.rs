//! What a solution knows about one state.

use std::fmt::{self, Display};

use super::payoff::{AnyPayoff, Outcome, Payoff};

/// How many moves remain under perfect play.
///
/// With outcomes the winner hurries and the loser delays. With scores it is the length of the
/// best line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Distance {
    /// The game ends after this many moves.
    Moves(u64),
    /// There is none: the state is a draw, or a single player can reach no end from it.
    None,
    /// It was not computed: the request skipped it, only the line would tell, or the game has chance.
    Unknown,
}

impl Distance {
    /// The number of moves, if there is one.
    pub fn moves(self) -> Option<u64> {
        match self {
            Self::Moves(moves) => Some(moves),
            Self::None | Self::Unknown => None,
        }
    }
}

/// The value of a state for the player to move, and its distance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Entry<P> {
    /// `None` only where a single player can reach no end.
    pub value: Option<P>,
    /// The moves left under perfect play.
    pub distance: Distance,
}

impl<P> Entry<P> {
    /// The entry of a state from which a single player can reach no end.
    pub const NO_PATH: Self = Self { value: None, distance: Distance::None };
}

impl<P: Payoff> Entry<P> {
    /// An entry with a value. A draw has no distance, so there `distance` is ignored.
    #[inline]
    pub fn new(value: P, distance: Distance) -> Self {
        Entry::of(value.into(), distance).typed()
    }

    #[inline]
    pub(crate) fn erased(self) -> AnyEntry {
        Entry { value: self.value.map(P::into), distance: self.distance }
    }
}

/// An entry of any game.
pub(crate) type AnyEntry = Entry<AnyPayoff>;

impl AnyEntry {
    /// [`Entry::new`] for any payoff.
    #[inline]
    pub(crate) fn of(value: AnyPayoff, distance: Distance) -> Self {
        let is_draw = value == AnyPayoff::Outcome(Outcome::Draw);
        Self { value: Some(value), distance: if is_draw { Distance::None } else { distance } }
    }

    /// The entry of a finished game.
    pub(crate) fn terminal(payoff: AnyPayoff) -> Self {
        Self::of(payoff, Distance::Moves(0))
    }

    /// Whether the player to move needs the game to end, and no distance shows which move leads there.
    pub(crate) fn is_gain_of_unknown_distance(self) -> bool {
        self.distance == Distance::Unknown && self.value.is_some_and(|value| value.points() > 0)
    }

    #[inline]
    pub(crate) fn typed<P: Payoff>(self) -> Entry<P> {
        Entry { value: self.value.map(P::from_any), distance: self.distance }
    }
}

/// Prints `win in 3`, `draw`, `12` or `no path`.
impl<P: Copy + Into<AnyPayoff>> Display for Entry<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.value.map(P::into), self.distance) {
            (None, _) => f.pad("no path"),
            (
                Some(AnyPayoff::Outcome(end @ (Outcome::Win | Outcome::Loss))),
                Distance::Moves(n),
            ) => f.pad(&format!("{end} in {n}")),
            (Some(value), _) => Display::fmt(&value, f),
        }
    }
}
