//! The words that stand for a state.

use crate::game::{Game, Rules};
use crate::table::Scrambler;

/// A state's *key* is its scrambled code, or else its index within its layer.
#[derive(Clone, Copy)]
pub(crate) struct Keys {
    pub scrambler: Scrambler,
    /// Whether to use the game's index, if it has one.
    pub prefers_index: bool,
}

impl Keys {
    #[inline(always)]
    pub fn are_indices<G: Game>(self) -> bool {
        // Most games have only one of the two, and then this is a constant.
        Rules::<G>::INDEXED && (self.prefers_index || !Rules::<G>::ENCODED)
    }

    #[inline(always)]
    pub fn words<G: Game>(self) -> usize {
        if self.are_indices::<G>() { 1 } else { self.scrambler.words }
    }

    /// Appends a word or more, and tells whether they are the key of this canonical state.
    #[inline(always)]
    pub fn push<G: Game>(
        self,
        rules: Rules<'_, G>,
        layer: usize,
        state: &G::State,
        keys: &mut Vec<u64>,
    ) -> bool {
        if !self.are_indices::<G>() {
            return self.scrambler.push_key(rules, state, keys);
        }
        let index = rules.index(state);
        keys.push(index as u64);
        index < rules.size(layer)
    }

    /// `None` where an index holds no canonical state.
    #[inline(always)]
    pub fn state<G: Game>(
        self,
        rules: Rules<'_, G>,
        layer: usize,
        key: &[u64],
    ) -> Option<G::State> {
        if !self.are_indices::<G>() {
            return Some(self.scrambler.state(rules, key));
        }
        rules.state(layer, Some(key[0] as usize).filter(|&index| index < rules.size(layer))?)
    }
}
