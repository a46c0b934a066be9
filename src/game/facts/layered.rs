//! Layers, which play passes through in one direction.

use crate::game::{Game, Rules};

/// A game whose states fall into numbered layers that play can only descend: coins left, empty
/// squares, men on the board.
///
/// Engines then solve one layer at a time, from 0 upwards, and drop those that the question no
/// longer needs. This pays off together with an [index](crate::Indexed) or an
/// [encoding](crate::Encoded).
///
/// # Contract
///
/// * No move raises the layer. A move may stay within it.
/// * No move lowers it by more than [`reach`](Self::reach), unless it ends the game.
/// * Every state of the game lies below [`layers`](Self::layers).
pub trait Layered: Game {
    /// The state's layer.
    fn layer(&self, state: &Self::State) -> usize;

    /// The most layers that one move descends: 1, unless overridden. `usize::MAX` is any number.
    fn reach(&self) -> usize {
        1
    }

    /// How many layers there are. By default the start is in the highest.
    fn layers(&self) -> usize {
        self.layer(&self.start()).saturating_add(1)
    }
}

pub(crate) struct LayerFns<G: Game> {
    pub(in crate::game) layer: fn(&G, &G::State) -> usize,
    pub(in crate::game) reach: fn(&G) -> usize,
    pub(in crate::game) layers: fn(&G) -> usize,
}

impl<G: Layered> LayerFns<G> {
    pub(in crate::game) const STATED: Self =
        Self { layer: G::layer, reach: G::reach, layers: G::layers };
}

/// A game that states no layers has just one.
impl<G: Game> Rules<'_, G> {
    pub const LAYERED: bool = G::FACTS.layers.is_some();

    #[inline(always)]
    pub fn layer(self, state: &G::State) -> usize {
        match G::FACTS.layers {
            Some(fns) => (fns.layer)(self.game, state),
            None => 0,
        }
    }

    pub fn reach(self) -> usize {
        G::FACTS.layers.map_or(0, |fns| (fns.reach)(self.game))
    }

    pub fn layers(self) -> usize {
        G::FACTS.layers.map_or(1, |fns| (fns.layers)(self.game))
    }
}
