//! An index over a product of ranges.

use std::ops::RangeInclusive;

use super::indexed::IndexFns;
use super::plain::{Fields, Rank};
use super::{Game, Plain, Rules};

pub(crate) type RangeFn<G> = fn(&G, usize) -> RangeInclusive<<G as Game>::State>;

#[inline(always)]
fn with_range<G: Game, R>(game: &G, layer: usize, ask: impl FnOnce([&G::State; 2]) -> R) -> R {
    let range = G::FACTS.range.expect("only a ranged game has this index")(game, layer);
    ask([range.start(), range.end()])
}

impl<G: Game<State: Plain>> IndexFns<G> {
    pub(super) const RANGED: Self =
        Self { size, canonical_size: size, index: index_of, state: state_at };
}

#[inline(always)]
fn size<G: Game<State: Plain>>(game: &G, layer: usize) -> usize {
    with_range(game, layer, Fields::count)
}

#[inline(always)]
fn index_of<G: Game<State: Plain>>(game: &G, state: &G::State) -> usize {
    with_range(game, Rules::new(game, false).layer(state), |range| Rank::of(state, range))
}

#[inline(always)]
fn state_at<G: Game<State: Plain>>(game: &G, layer: usize, mut index: usize) -> Option<G::State> {
    let state = with_range(game, layer, |range| Fields::unrank(range, &mut index));
    (Rules::new(game, false).layer(&state) == layer).then_some(state)
}

impl<G: Game> Rules<'_, G> {
    pub const RANGED: bool = G::FACTS.range.is_some();

    /// The least and the greatest state of a layer.
    pub fn range(self, layer: usize) -> Option<RangeInclusive<G::State>> {
        Some(G::FACTS.range?(self.game, layer))
    }
}
