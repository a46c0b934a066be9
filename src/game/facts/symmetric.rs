//! One state for each symmetry class.

use crate::game::{Game, Rules};

/// A game in which some states are the same up to a reflection, a rotation or a renaming.
///
/// Engines then solve and store one state of each class. Moves and lines are still reported on
/// the real board.
///
/// # Contract
///
/// * All states of a class have the same canonical form, which is itself one of them.
/// * They have the same payoff and layer, and their moves lead to the same classes, with the same
///   rewards and turns.
pub trait Symmetric: Game {
    /// The representative of the state's class: usually the least of its images.
    fn canonical(&self, state: &Self::State) -> Self::State;
}

impl<G: Game> Rules<'_, G> {
    /// The state under which `state` is stored.
    #[inline(always)]
    pub fn canonical(self, state: G::State) -> G::State {
        match G::FACTS.canonical {
            Some(canonical) if self.symmetry => canonical(self.game, &state),
            _ => state,
        }
    }

    #[inline(always)]
    pub fn is_canonical(self, state: &G::State) -> bool {
        match G::FACTS.canonical {
            Some(canonical) if self.symmetry => canonical(self.game, state) == *state,
            _ => true,
        }
    }
}
