//! An index over a product of ranges.

use std::ops::RangeInclusive;

use super::indexed::IndexFns;
use crate::game::plain::{Fields, rank_of};
use crate::game::{Game, Plain, Rules};

type Range<G> = fn(&G, usize) -> RangeInclusive<<G as Game>::State>;

pub(crate) struct RangeFns<G: Game> {
    range: Range<G>,
    /// Whether a layer's range holds the state.
    holds: fn(&G, usize, &G::State) -> bool,
}

impl<G: Game<State: Plain>> RangeFns<G> {
    pub(in crate::game) const fn new(range: Range<G>) -> Self {
        let holds = |game: &G, layer, state: &G::State| {
            with_range(game, layer, |range| rank_of(state, range) != usize::MAX)
        };
        Self { range, holds }
    }
}

#[inline(always)]
fn with_range<G: Game, R>(game: &G, layer: usize, ask: impl FnOnce([&G::State; 2]) -> R) -> R {
    let range = (G::FACTS.range.expect("only a ranged game has this index").range)(game, layer);
    ask([range.start(), range.end()])
}

impl<G: Game<State: Plain>> IndexFns<G> {
    pub(in crate::game) const RANGED: Self =
        Self { size, canonical_size: size, index: index_of, state: state_at };
}

#[inline(always)]
fn size<G: Game<State: Plain>>(game: &G, layer: usize) -> usize {
    with_range(game, layer, Fields::count)
}

#[inline(always)]
fn index_of<G: Game<State: Plain>>(game: &G, state: &G::State) -> usize {
    with_range(game, Rules::new(game, false).layer(state), |range| rank_of(state, range))
}

#[inline(always)]
fn state_at<G: Game<State: Plain>>(game: &G, layer: usize, mut index: usize) -> Option<G::State> {
    let state = with_range(game, layer, |range| Fields::unrank(range, &mut index));
    (Rules::new(game, false).layer(&state) == layer).then_some(state)
}

impl<G: Game> Rules<'_, G> {
    /// The game's roots, and every state within its ranges if it states any.
    pub fn other_roots(self) -> impl Iterator<Item = G::State> {
        let (mut roots, mut layer, mut indices) = (self.game.roots().into_iter().fuse(), 0, 0..0);
        let all = Self { symmetry: false, ..self };
        let layers = if const { G::FACTS.range.is_some() } { self.layers() } else { 0 };
        // A loop compiles far quicker than `chain` and `flat_map`, and this is compiled for every game.
        std::iter::from_fn(move || {
            let mut root = roots.next();
            while const { G::FACTS.range.is_some() } && root.is_none() {
                match indices.next() {
                    Some(index) => root = all.stored_state(layer - 1, index),
                    None if layer < layers => (indices, layer) = (0..all.size(layer), layer + 1),
                    None => break,
                }
            }
            root
        })
    }

    /// For a state that someone typed. No rule sees it, not even `layer`, until it is known to be in range.
    pub fn require_in_range(self, state: &G::State) -> Result<(), String> {
        let Some(RangeFns { range, holds }) = (const { G::FACTS.range }) else { return Ok(()) };
        let is_in = |layer| holds(self.game, layer, state) && self.layer(state) == layer;
        if (0..self.layers()).any(is_in) {
            return Ok(());
        }
        let (least, greatest) = range(self.game, self.layer(&self.game.start())).into_inner();
        let (least, greatest) = (self.state_name(&least), self.state_name(&greatest));
        let which = if Self::LAYERED { "those of the start's layer" } else { "states" };
        Err(format!("it is out of range: {which} go from {least} to {greatest}"))
    }
}
