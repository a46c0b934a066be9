//! A game as the engines' hot loops see it.

use super::facts::FactSet;
use super::{Game, Players, Step};
use crate::value::{Discount, PayoffKind, Sealed};

/// A game, with its facts behind plain methods and with symmetry on or off.
///
/// The methods for each fact stand beside that fact's trait.
pub struct Rules<'a, G> {
    pub game: &'a G,
    pub symmetry: bool,
}

impl<G> Clone for Rules<'_, G> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<G> Copy for Rules<'_, G> {}

impl<'a, G: Game> Rules<'a, G> {
    pub const KIND: PayoffKind = G::Payoff::KIND;
    pub const OUTCOMES: bool = Self::KIND.is_outcome();
    pub const CHANCE: bool = Self::KIND.has_chance();
    pub const DISCOUNTED: bool = G::FACTS.discount.is_some();

    #[inline(always)]
    pub fn new(game: &'a G, symmetry: bool) -> Self {
        Self { game, symmetry }
    }

    /// The stated facts. They are constants, unless the game [chooses among them](super::Facts::only_where).
    #[inline(always)]
    pub fn facts(self) -> FactSet {
        match G::FACTS.narrowed {
            Some(facts) => facts(self.game),
            None => const { G::FACTS.stated() },
        }
    }

    #[inline(always)]
    pub fn uses_symmetry(self) -> bool {
        G::FACTS.canonical.is_some() && self.symmetry
    }

    #[inline(always)]
    pub fn is_single_player(self) -> bool {
        self.game.players() == Players::One
    }

    #[inline(always)]
    pub fn discount(self) -> Discount {
        G::FACTS.discount.map_or(Discount::NONE, |discount| discount(self.game))
    }

    /// Makes a move on the real board.
    #[inline(always)]
    pub fn play(self, state: &G::State, mv: &G::Move) -> Step<G> {
        let mut step = self.game.play(state, mv);
        step.keeps_turn |= self.is_single_player();
        step
    }

    /// Makes a move, and gives the canonical form of its result.
    #[inline(always)]
    pub fn step(self, state: &G::State, mv: &G::Move) -> Step<G> {
        let step = self.play(state, mv);
        Step { state: self.canonical(step.state), ..step }
    }
}
