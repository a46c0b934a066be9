//! A game as the engines see it.

use std::sync::Arc;

use super::{Game, Players, Step};
use crate::error::Error;
use crate::value::{Payoff, Sealed, worth};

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
    pub const OUTCOMES: bool = G::Payoff::IS_OUTCOME;
    /// The most moves of one state that are ever listed together.
    pub const MOST_MOVES: usize = 1 << 24;

    #[inline(always)]
    pub fn new(game: &'a G, symmetry: bool) -> Self {
        Self { game, symmetry }
    }

    #[inline(always)]
    pub fn uses_symmetry(self) -> bool {
        G::FACTS.canonical.is_some() && self.symmetry
    }

    #[inline(always)]
    pub fn is_lone(self) -> bool {
        self.game.players() == Players::One
    }

    /// The start, then the other roots.
    pub fn roots(self) -> impl Iterator<Item = G::State> {
        let ranged = Self::RANGED.then(|| self.indexed_states()).into_iter().flatten();
        std::iter::once(self.game.start()).chain(self.game.roots()).chain(ranged)
    }

    /// The moves of any state: none once the game is over.
    pub fn legal_moves<'s>(
        self,
        state: &'s G::State,
    ) -> impl Iterator<Item = G::Move> + use<'a, 's, G> {
        self.game.payoff(state).is_none().then(|| self.game.moves(state)).into_iter().flatten()
    }

    /// Refuses a state whose moves are too many to list.
    pub fn require_listable(self, state: &G::State) -> Result<(), Error> {
        match self.legal_moves(state).nth(Self::MOST_MOVES) {
            Some(_) => Err(Error::TooManyMoves {
                state: self.state_name(state),
                limit: Self::MOST_MOVES as u64,
            }),
            None => Ok(()),
        }
    }

    /// Makes a move on the real board.
    #[inline(always)]
    pub fn play(self, state: &G::State, mv: &G::Move) -> Step<G> {
        let mut step = self.game.play(state, mv);
        step.keeps_turn |= self.is_lone();
        step
    }

    /// Makes a move, to the state under which its result is stored.
    #[inline(always)]
    pub fn step(self, state: &G::State, mv: &G::Move) -> Step<G> {
        let step = self.play(state, mv);
        Step { state: self.canonical(step.state), ..step }
    }

    /// The worth of the state, if the game is over there.
    #[inline(always)]
    pub fn final_worth(self, state: &G::State) -> Result<Option<i64>, Error> {
        match self.game.payoff(state) {
            Some(payoff) => worth::of_payoff(payoff).map(Some).ok_or_else(|| self.overflow(state)),
            None => Ok(None),
        }
    }

    /// [`worth::across`] a move from `state`.
    #[inline(always)]
    pub fn across(
        self,
        state: &G::State,
        child: i64,
        reward: <G::Payoff as Payoff>::Reward,
        keeps_turn: bool,
    ) -> Result<i64, Error> {
        worth::across::<G::Payoff>(child, reward, keeps_turn).ok_or_else(|| self.overflow(state))
    }

    /// [`worth::conclude`] for an unfinished state.
    #[inline(always)]
    pub fn conclude(self, state: &G::State, best: i64) -> Result<i64, Error> {
        if !Self::OUTCOMES && best == worth::NO_PATH && !self.is_lone() {
            return Err(self.stuck(state));
        }
        Ok(worth::conclude::<G::Payoff>(best))
    }

    #[cold]
    pub fn stuck(self, state: &G::State) -> Error {
        Error::Stuck { state: self.state_name(state) }
    }

    #[cold]
    pub fn overflow(self, state: &G::State) -> Error {
        let max = G::Payoff::MAX_POINTS;
        Error::Overflow { state: self.state_name(state), max }
    }

    #[cold]
    pub fn unreachable(self, state: &G::State) -> Error {
        Error::Unreachable { state: self.state_name(state) }
    }

    #[cold]
    pub fn broken(self, fact: &'static str, state: &G::State, problem: String) -> Error {
        Error::Contract { fact, state: self.state_name(state), problem }
    }

    /// Explains why a table holds nothing for `child`, which is one move from `state`.
    #[cold]
    pub fn misplaced(self, state: &G::State, child: &G::State) -> Error {
        let (from, to, name) = (self.layer(state), self.layer(child), self.state_name(child));
        let (fact, problem) = if to > from {
            ("Layered", format!("the move to {name} raises the layer from {from} to {to}"))
        } else if from - to > self.reach() {
            let (fall, reach) = (from - to, self.reach());
            (
                "Layered",
                format!("the move to {name} descends {fall} layers, and `reach` is {reach}"),
            )
        } else if !self.is_canonical(child) {
            ("Symmetric", format!("a move leads to {name}, a canonical form that is not its own"))
        } else {
            ("Indexed", format!("a move leads to {name}, which the index does not hold"))
        };
        self.broken(fact, state, problem)
    }
}

/// [`Rules`] that a table or a solution can keep.
pub struct SharedRules<G> {
    pub game: Arc<G>,
    pub symmetry: bool,
}

impl<G: Game> SharedRules<G> {
    #[inline(always)]
    pub fn get(&self) -> Rules<'_, G> {
        Rules::new(&self.game, self.symmetry)
    }
}

impl<G> Clone for SharedRules<G> {
    fn clone(&self) -> Self {
        Self { game: Arc::clone(&self.game), symmetry: self.symmetry }
    }
}
