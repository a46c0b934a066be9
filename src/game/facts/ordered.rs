//! Which moves to try, and which first.

use crate::game::{Game, Rules};

/// A game that can tell which moves are likely to be best, and which cannot be.
///
/// [Alpha-beta](crate::AlphaBeta) then tries moves in that order, and uses the one that it learns only to break ties.
/// The learnt order is often the better, so measure both. The automatic choice takes alpha-beta for one position.
///
/// # Contract
///
/// Each candidate is a legal move. A legal move may be left out only if some candidate is at least
/// as good, in value and in distance. Priorities are free: poor ones cost only time.
pub trait Ordered: Game {
    /// The moves worth trying, each with a priority. The highest is tried first, and equal ones mostly in
    /// the order given. Never asked of a state that has a payoff.
    fn candidates(&self, state: &Self::State) -> impl IntoIterator<Item = (Self::Move, i32)>;
}

pub(crate) type CandidatesFn<G> = fn(&G, &<G as Game>::State, &mut Vec<(<G as Game>::Move, i32)>);

#[inline(always)]
pub(in crate::game) fn push_candidates<G: Ordered>(
    game: &G,
    state: &G::State,
    candidates: &mut Vec<(G::Move, i32)>,
) {
    for candidate in game.candidates(state) {
        candidates.push(candidate);
    }
}

impl<G: Game> Rules<'_, G> {
    /// Appends the moves worth trying: all, with the priority 0, unless the game says otherwise.
    #[inline(always)]
    pub fn push_candidates(self, state: &G::State, candidates: &mut Vec<(G::Move, i32)>) {
        match G::FACTS.candidates {
            Some(push) if self.facts().ordered => push(self.game, state, candidates),
            _ => candidates.extend(self.game.moves(state).into_iter().map(|mv| (mv, 0))),
        }
    }
}
