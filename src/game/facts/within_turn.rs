//! States that a table need not hold, since they follow quickly from those that it does.

use crate::game::{Game, Rules};

pub(crate) type WithinTurnFn<G> = fn(&G, &<G as Game>::State) -> bool;

/// The most states within a turn that may follow one another. They are evaluated by recursion.
pub(crate) const LONGEST_TURN: usize = 256;

impl<G: Game> Rules<'_, G> {
    #[inline(always)]
    pub fn is_within_turn(self, state: &G::State) -> bool {
        match G::FACTS.within_turn {
            Some(is_within_turn) => is_within_turn(self.game, state),
            None => false,
        }
    }
}
