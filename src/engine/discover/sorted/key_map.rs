//! The words that stand for a state.

use crate::collections::Scrambler;
use crate::game::{AnyRules, AnyState, Game, Rules};

/// The layer of the roots, where layers go by depth.
pub const TOP: usize = 1 << 10;

/// A state's *key* is its scrambled code, or else its index within its layer.
#[derive(Clone, Copy)]
pub struct KeyMap {
    pub scrambler: Scrambler,
    pub uses_index: bool,
    /// Whether a game without layers is given some: each move descends one, whatever state it leads to.
    pub by_depth: bool,
}

impl KeyMap {
    /// The length of a key.
    #[inline(always)]
    pub fn words(self) -> usize {
        if self.uses_index { 1 } else { self.scrambler.words }
    }

    /// The same map. Most games have only one kind of key, and then the optimiser knows which.
    #[inline(always)]
    pub fn of<G: Game>(self) -> Self {
        Self {
            uses_index: Rules::<G>::INDEXED && (self.uses_index || !Rules::<G>::ENCODED),
            by_depth: self.by_depth && !Rules::<G>::LAYERED && Rules::<G>::OUTCOMES,
            ..self
        }
    }

    /// The layer of a child, whose parent is in `layer`.
    #[inline(always)]
    pub fn layer<G: Game>(self, rules: Rules<'_, G>, layer: usize, child: &G::State) -> usize {
        if self.by_depth { layer - 1 } else { rules.layer(child) }
    }

    /// Whether every move stays within its layer.
    #[inline(always)]
    pub fn has_one_layer<G: Game>(self) -> bool {
        !Rules::<G>::LAYERED && !self.by_depth
    }

    /// Given the game's own.
    #[inline(always)]
    pub fn reach(self, stated: usize) -> usize {
        if self.by_depth { 1 } else { stated }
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
        if !self.uses_index {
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
        if !self.uses_index {
            return Some(self.scrambler.state(rules, key));
        }
        rules.state(layer, Some(key[0] as usize).filter(|&index| index < rules.size(layer))?)
    }

    /// The state of a key that has an entry.
    pub fn any_state(self, rules: AnyRules<'_>, layer: usize, key: &[u64]) -> Option<AnyState> {
        if self.uses_index {
            rules.stored_state(layer, key[0] as usize)
        } else {
            Some(self.scrambler.state(rules, key))
        }
    }
}
