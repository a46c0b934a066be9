//! Games played on heaps of counters.

use crate::game::{Game, Rules};
use crate::value::Outcome;

/// A game in which a move takes counters from one heap, and may break the rest in two: a
/// subtraction game, or an octal game.
///
/// [`Grundy`](crate::Grundy) then works on heaps rather than states, and proves periods. With one
/// proven, a request for the [outcome only](crate::Request::outcome_only) answers at once for heaps of any
/// size. To find a move there it tries moves in order, so list the splits with a small part first.
///
/// # Contract
///
/// Two players have just the moves that the removals allow on the state's heaps, and take turns.
/// Whoever cannot move loses, and the game ends in no other way.
pub trait Heaps: Game<Payoff = Outcome> {
    /// What a move may do to a heap.
    fn removals(&self) -> impl IntoIterator<Item = Removal>;

    /// The sizes of the state's heaps, in any order. Empty heaps may be left out.
    fn heaps(&self, state: &Self::State) -> impl IntoIterator<Item = u64>;
}

/// One kind of move in a game of [`Heaps`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Removal {
    pub(crate) take: u64,
    digit: u8,
}

impl Removal {
    /// Takes `count` counters from a heap that has at least that many.
    pub const fn subtract(count: u64) -> Self {
        Self::octal(count, 3)
    }

    /// Takes `count` counters, as a digit of an octal code allows. That is the sum of 1 if they may
    /// be the whole heap, 2 if one heap may remain, and 4 if the rest may be broken into two heaps.
    /// With a `count` of 0, only breaking is a move.
    pub const fn octal(count: u64, digit: u8) -> Self {
        Self { take: count, digit: digit & if count == 0 { 4 } else { 7 } }
    }

    /// Whether this many heaps may remain: 0, 1 or 2.
    #[inline(always)]
    pub(crate) fn leaves(self, heaps: u8) -> bool {
        self.digit >> heaps & 1 == 1
    }
}

pub(crate) struct HeapFns<G: Game> {
    pub(in crate::game) removals: fn(&G) -> Vec<Removal>,
    pub(in crate::game) heaps: fn(&G, &G::State) -> Vec<u64>,
}

impl<G: Heaps> HeapFns<G> {
    pub(in crate::game) const STATED: Self = Self {
        removals: |game| game.removals().into_iter().filter(|removal| removal.digit != 0).collect(),
        heaps: |game, state| game.heaps(state).into_iter().filter(|&heap| heap > 0).collect(),
    };
}

impl<G: Game> Rules<'_, G> {
    pub const HEAPS: bool = G::FACTS.heaps.is_some();

    pub fn removals(self) -> Vec<Removal> {
        G::FACTS.heaps.map_or(Vec::new(), |fns| (fns.removals)(self.game))
    }

    /// None is empty.
    pub fn heaps(self, state: &G::State) -> Vec<u64> {
        G::FACTS.heaps.map_or(Vec::new(), |fns| (fns.heaps)(self.game, state))
    }
}
