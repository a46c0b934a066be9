//! Positions in which either player might be to move, and positions that split into independent parts.

use crate::game::{Game, Rules};
use crate::value::Outcome;

/// A game for two in which the last move wins, and in which any position makes sense with either player to move.
///
/// Its positions then have [canonical forms](crate::CanonicalForms). Left is the first of the
/// [sides](crate::Described::side_to_move), or else whoever is to move.
///
/// # Contract
///
/// * Turns alternate, and the game ends just where the player to move has no move, as a loss.
/// * Passing changes the side to move, and passing twice gives the state back.
/// * States that are [symmetric](crate::Symmetric) are so after a pass too.
pub trait Partizan: Game<Payoff = Outcome> {
    /// The same position with the other player to move. It is not a legal move.
    fn pass(&self, state: &Self::State) -> Self::State;
}

/// A game whose positions are sums: they fall into parts, and a move changes only one.
///
/// [Canonical forms](crate::CanonicalForms) and [Grundy values](crate::Grundy) are then found part by part, and a request for the
/// [outcome only](crate::Request::outcome_only) uses them. Unless the game is [`Partizan`], both players must have the same moves.
///
/// # Contract
///
/// * Turns alternate, and the game ends just where the player to move has no move, as a loss.
/// * The parts after a move are those after some move in one part, together with the other parts. Every move in a part is so matched.
/// * The parts after a pass are the parts, each after a pass.
pub trait Decomposable: Game<Payoff = Outcome> {
    /// Each part as a state of its own, with the same player to move. A part in which nobody can move may be left out.
    ///
    /// Equal states are solved once, so move each part to a standard place, such as a corner of the board.
    fn parts(&self, state: &Self::State) -> impl IntoIterator<Item = Self::State>;
}

pub(crate) type PassFn<G> = fn(&G, &<G as Game>::State) -> <G as Game>::State;
pub(crate) type PartsFn<G> = fn(&G, &<G as Game>::State, &mut Vec<<G as Game>::State>);

impl<G: Game> Rules<'_, G> {
    pub const PARTIZAN: bool = G::FACTS.pass.is_some();
    pub const DECOMPOSABLE: bool = G::FACTS.parts.is_some();

    /// In an impartial game it is the state itself.
    #[inline(always)]
    pub fn pass(self, state: &G::State) -> G::State {
        match G::FACTS.pass {
            Some(pass) if self.facts().partizan => pass(self.game, state),
            _ => state.clone(),
        }
    }

    /// Appends the independent parts of a state, each as a canonical state. Most games have just one.
    #[inline(always)]
    pub fn push_parts(self, state: G::State, parts: &mut Vec<G::State>) {
        let first = parts.len();
        match G::FACTS.parts {
            Some(push) if self.facts().parts => push(self.game, &state, parts),
            _ => parts.push(state),
        }
        if self.uses_symmetry() {
            parts[first..].iter_mut().for_each(|part| *part = self.canonical(part.clone()));
        }
    }
}
