//! A dense numbering of the states.

use crate::game::{Game, Rules};

/// A game that numbers the states of each [layer](crate::Layered) from 0. Without layers,
/// everything is in layer 0.
///
/// Engines then keep values in flat arrays and store no states. A layered game is swept in order,
/// lowest layer and lowest index first, provided that moves within a layer lower the index.
/// [`Facts::ranged`](crate::Facts::ranged) writes this for a product of ranges.
///
/// # Contract
///
/// * `state` and `index` are inverses, and every index is below its layer's `size`.
/// * The index holds exactly the states of the whole game, with or without symmetry, and may have
///   holes between them. The simplest way is to return [`states`](Self::states) from
///   [`Game::roots`].
pub trait Indexed: Game {
    /// How many indices the layer has, holes included.
    fn size(&self, layer: usize) -> usize;

    /// The state's index within its layer.
    fn index(&self, state: &Self::State) -> usize;

    /// The state at an index, or `None` for a hole.
    fn state(&self, layer: usize, index: usize) -> Option<Self::State>;

    /// An index below which all of the layer's [canonical](crate::Symmetric) states lie.
    /// Tables that use symmetry stop there. By default, the layer's size.
    fn canonical_size(&self, layer: usize) -> usize {
        self.size(layer)
    }

    /// Every state of the index, in order.
    fn states(&self) -> impl Iterator<Item = Self::State> {
        (0..Rules::new(self, false).layers()).flat_map(move |layer| {
            (0..self.size(layer)).filter_map(move |index| self.state(layer, index))
        })
    }
}

pub(crate) struct IndexFns<G: Game> {
    pub(in crate::game) size: fn(&G, usize) -> usize,
    pub(in crate::game) canonical_size: fn(&G, usize) -> usize,
    pub(in crate::game) index: fn(&G, &G::State) -> usize,
    pub(in crate::game) state: fn(&G, usize, usize) -> Option<G::State>,
}

impl<G: Indexed> IndexFns<G> {
    pub(in crate::game) const STATED: Self =
        Self { size: G::size, canonical_size: G::canonical_size, index: G::index, state: G::state };
}

/// A game that states no index has an empty one.
impl<G: Game> Rules<'_, G> {
    pub const INDEXED: bool = G::FACTS.index.is_some();

    /// How many cells a table needs for the layer.
    #[inline(always)]
    pub fn size(self, layer: usize) -> usize {
        match G::FACTS.index {
            Some(fns) if self.uses_symmetry() => (fns.canonical_size)(self.game, layer),
            Some(fns) => (fns.size)(self.game, layer),
            None => 0,
        }
    }

    #[inline(always)]
    pub fn index(self, state: &G::State) -> usize {
        match G::FACTS.index {
            Some(fns) => (fns.index)(self.game, state),
            None => 0,
        }
    }

    /// The state that a table stores at this index, if any.
    #[inline(always)]
    pub fn state(self, layer: usize, index: usize) -> Option<G::State> {
        let state = self.stored_state(layer, index)?;
        self.is_canonical(&state).then_some(state)
    }

    /// The state at an index, with no check that it is canonical. For an index that has an entry.
    #[inline(always)]
    pub fn stored_state(self, layer: usize, index: usize) -> Option<G::State> {
        (G::FACTS.index?.state)(self.game, layer, index)
    }

    /// The layer and index of a canonical state, which may come from outside the game.
    #[inline]
    pub fn locate(self, state: &G::State) -> Option<(usize, usize)> {
        let layer = Some(self.layer(state)).filter(|&layer| layer < self.layers())?;
        let index = Some(self.index(state)).filter(|&index| index < self.size(layer))?;
        (self.stored_state(layer, index).as_ref() == Some(state)).then_some((layer, index))
    }
}
