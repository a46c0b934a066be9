//! Moves, taken back.

use super::{Game, Rules, Step};
use crate::value::Payoff;

/// A game that can list the states from which a move leads to a given one.
///
/// With an [index](super::Indexed), engines then solve games with cycles in place: a byte or two a
/// state, and no stored moves. That holds for games of outcomes, and for puzzles in which every move
/// costs the same and every end pays the same.
///
/// # Contract
///
/// * Every move into the state, from its own [layer](super::Layered), is listed. Repeats are allowed.
/// * Nothing else is listed, except states that engines pass over: finished ones, those of other
///   layers, and those whose index is a hole.
pub trait Unmoves: Game {
    /// Each as `Step::to(previous)`, with the reward and the turn of the move that it takes back.
    /// States are on the real board: symmetry plays no part.
    fn unmoves(&self, state: &Self::State) -> impl IntoIterator<Item = Step<Self>>;
}

/// A move into a state from its own layer, by the index under which its origin is stored.
pub(crate) struct Arrival<G: Game> {
    pub index: usize,
    pub keeps_turn: bool,
    pub reward: <G::Payoff as Payoff>::Reward,
}

pub(crate) type ArrivalsFn<G> = fn(Rules<'_, G>, &<G as Game>::State, usize, &mut Vec<Arrival<G>>);

#[inline(always)]
pub(super) fn push_arrivals<G: Unmoves>(
    rules: Rules<'_, G>,
    state: &G::State,
    layer: usize,
    arrivals: &mut Vec<Arrival<G>>,
) {
    for Step { state, reward, keeps_turn } in rules.game.unmoves(state) {
        if rules.layer(&state) == layer {
            let index = rules.index(&rules.canonical(state));
            arrivals.push(Arrival { index, keeps_turn: keeps_turn || rules.is_lone(), reward });
        }
    }
}

impl<G: Game> Rules<'_, G> {
    pub const REVERSIBLE: bool = G::FACTS.arrivals.is_some();

    /// Appends the moves into `state`, which is in `layer`.
    #[inline(always)]
    pub fn push_arrivals(self, state: &G::State, layer: usize, arrivals: &mut Vec<Arrival<G>>) {
        if let Some(push) = G::FACTS.arrivals {
            push(self, state, layer, arrivals);
        }
    }
}
