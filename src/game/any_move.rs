//! Moves and steps without their types. Those of up to 32 bytes need no allocation.

use std::any::Any;
use std::fmt::{self, Debug};

use smallbox::space::S4;
use smallbox::{SmallBox, smallbox};

use super::{Game, Step};
use crate::state::{AnyState, OWN_GAME};
use crate::value::Points;

/// A [`Game::Move`].
pub struct AnyMove(SmallBox<dyn Move, S4>);

trait Move: Any + Debug + Send + Sync {}

impl<M: Debug + Send + Sync + 'static> Move for M {}

impl AnyMove {
    pub fn new<M: Debug + Send + Sync + 'static>(mv: M) -> Self {
        Self(smallbox!(mv))
    }

    #[inline]
    pub fn get<M: 'static>(&self) -> &M {
        (&*self.0 as &dyn Any).downcast_ref().expect(OWN_GAME)
    }
}

impl Debug for AnyMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Debug::fmt(&*self.0, f)
    }
}

/// A [`Step`]. The reward of a game of outcomes is 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AnyStep {
    pub state: AnyState,
    pub reward: i64,
    pub keeps_turn: bool,
}

impl AnyStep {
    pub fn new<G: Game>(Step { state, reward, keeps_turn }: Step<G>) -> Self {
        Self { state: AnyState::new(state), reward: reward.points(), keeps_turn }
    }

    pub fn typed<G: Game>(&self) -> Step<G> {
        let state = self.state.get::<G::State>().clone();
        Step { state, reward: Points::from_points(self.reward), keeps_turn: self.keeps_turn }
    }
}
