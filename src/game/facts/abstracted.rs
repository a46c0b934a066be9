//! Smaller games whose values bound this one's.

use std::any::Any;

use crate::game::{Bounded, Game, Rules};

/// A single-player game that names smaller games, in which some of its detail is ignored: all tiles but a few, say.
///
/// Once a position has proved hard, [A*](crate::AStar) has the engines solve each of them in full, and looks their values
/// up as bounds. Those tables are *pattern databases*. They are built and read fastest where the abstraction is
/// [`Indexed`](crate::Indexed), has [`Unmoves`](crate::Unmoves), and is not [`Layered`](crate::Layered).
///
/// # Contract
///
/// For each list, add up the values of a state's projections. With outcomes, add up the moves to a win, as a cost.
///
/// * At an end, the sum is at least the payoff.
/// * Before a move, the sum is at least the move's reward plus the sum after it.
///
/// That holds if every move is also a move of each abstraction, or changes nothing there, and the abstractions of a list
/// together charge no more for it than the game does.
pub trait Abstracted: Bounded {
    /// A game for a single player. It may be this one, on a smaller board.
    type Abstraction: Game<Payoff = Self::Payoff>;

    /// Lists of abstractions. Those of one list add up, and the tightest sum counts. One that adds up with no other is a
    /// list by itself. Lists are built in this order.
    fn abstractions(&self) -> Vec<Vec<Self::Abstraction>>;

    /// What one of the abstractions sees of a state.
    fn project(
        &self,
        abstraction: &Self::Abstraction,
        state: &Self::State,
    ) -> <Self::Abstraction as Game>::State;
}

/// The databases belong to the engines, so here they have no type.
pub(crate) struct AbstractionFns<G: Game> {
    pub databases: fn(&G) -> Box<dyn Any>,
    pub locate: fn(&G, &dyn Any, &G::State, &mut [usize]),
}

impl<G: Game> Rules<'_, G> {
    pub const ABSTRACTED: bool = G::FACTS.abstractions.is_some();

    pub fn databases(self) -> Option<Box<dyn Any>> {
        Some((G::FACTS.abstractions?.databases)(self.game))
    }

    /// Writes the state's cell in each of the databases.
    #[inline(always)]
    pub fn locate_in(self, databases: &dyn Any, state: &G::State, cells: &mut [usize]) {
        if let Some(fns) = G::FACTS.abstractions {
            (fns.locate)(self.game, databases, state, cells);
        }
    }
}
