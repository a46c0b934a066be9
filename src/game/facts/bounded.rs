//! Bounds that can be read off a state.

use crate::game::{Game, Rules};
use crate::value::Bounds;

/// A game that can bound the value of a state without looking ahead: by the points still in play,
/// say, or because nobody can win at once.
///
/// [Alpha-beta](crate::AlphaBeta) then skips every state whose bounds settle the question at hand,
/// and the automatic choice takes it for one position. For a single player it takes [A*](crate::AStar), whose
/// heuristic is the upper bound.
///
/// # Contract
///
/// The bounds hold the state's value, and its distance if they speak of that. An estimate will not do.
pub trait Bounded: Game {
    /// Never asked of a state that has a payoff.
    fn bounds(&self, state: &Self::State) -> Bounds<Self::Payoff>;
}

pub(crate) type BoundsFn<G> = fn(&G, &<G as Game>::State) -> Bounds<<G as Game>::Payoff>;

impl<G: Game> Rules<'_, G> {
    pub const BOUNDED: bool = G::FACTS.bounds.is_some();

    #[inline(always)]
    pub fn bounds(self, state: &G::State) -> Bounds<G::Payoff> {
        match G::FACTS.bounds {
            Some(bounds) => bounds(self.game, state),
            None => Bounds::ANY,
        }
    }
}
