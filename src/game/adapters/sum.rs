//! Impartial games that fall apart into independent parts.

use std::fmt::Debug;
use std::hash::Hash;

use smallvec::{SmallVec, smallvec};

use crate::game::{Decomposable, Facts, Game, Step, Symmetric};
use crate::value::Outcome;

/// A game in which both players have the same moves, each move is made in one part of the position,
/// and whoever cannot move loses. [`Sum`] makes a [`Game`] of it.
///
/// ```
/// use perfect_play::{Grundy, Impartial, Sum};
///
/// /// Split a heap into two of different sizes.
/// struct Unequal;
///
/// impl Impartial for Unequal {
///     type Part = u32;
///
///     fn options(&self, &heap: &u32) -> impl IntoIterator<Item: IntoIterator<Item = u32>> {
///         (1..heap.div_ceil(2)).map(move |small| [small, heap - small])
///     }
/// }
///
/// let mut grundy = Grundy::new(Sum::new(Unequal, [13, 18]));
/// assert_eq!(grundy.start()?, 3 ^ 4);
/// # Ok::<(), perfect_play::Error>(())
/// ```
pub trait Impartial: Send + Sync + 'static {
    /// A piece of a position on which moves in other pieces have no effect.
    type Part: Clone + Ord + Hash + Debug + Send + Sync + 'static;

    /// For each move in `part`, the parts that it leaves in its place: any number of them.
    fn options(
        &self,
        part: &Self::Part,
    ) -> impl IntoIterator<Item: IntoIterator<Item = Self::Part>>;
}

/// The parts of an [`Impartial`] game, played side by side. A move is the place of a part, and what
/// it is turned into.
///
/// [`Grundy`](crate::Grundy) solves each part by itself, and so does a request for the
/// [outcome only](crate::Request::outcome_only). Distances need the sum solved as one game.
#[derive(Clone, Debug)]
pub struct Sum<I: Impartial> {
    rules: I,
    start: Parts<I>,
}

type Parts<I> = SmallVec<[<I as Impartial>::Part; 2]>;

impl<I: Impartial> Sum<I> {
    /// The game that begins with these parts.
    pub fn new(rules: I, parts: impl IntoIterator<Item = I::Part>) -> Self {
        Self { rules, start: parts.into_iter().collect() }
    }
}

impl<I: Impartial> Game for Sum<I> {
    type State = SmallVec<[I::Part; 2]>;
    type Move = (usize, Self::State);
    type Payoff = Outcome;

    const FACTS: Facts<Self> = Facts::new().symmetric().decomposable();

    fn start(&self) -> Parts<I> {
        self.start.clone()
    }

    fn payoff(&self, parts: &Parts<I>) -> Option<Outcome> {
        parts.is_empty().then_some(Outcome::Loss)
    }

    fn moves(&self, parts: &Parts<I>) -> impl IntoIterator<Item = Self::Move> {
        parts.iter().enumerate().flat_map(|(place, part)| {
            self.rules
                .options(part)
                .into_iter()
                .map(move |option| (place, option.into_iter().collect()))
        })
    }

    fn play(&self, parts: &Parts<I>, (place, option): &Self::Move) -> Step<Self> {
        Step::to(parts[..*place].iter().chain(option).chain(&parts[place + 1..]).cloned().collect())
    }
}

impl<I: Impartial> Symmetric for Sum<I> {
    fn canonical(&self, parts: &Parts<I>) -> Parts<I> {
        let mut sorted = parts.clone();
        sorted.sort_unstable();
        sorted
    }
}

impl<I: Impartial> Decomposable for Sum<I> {
    fn parts(&self, parts: &Parts<I>) -> impl IntoIterator<Item = Parts<I>> {
        parts.iter().map(|part| smallvec![part.clone()])
    }
}
