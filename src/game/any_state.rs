//! States and moves without their types. Those of up to 32 bytes need no allocation.

use std::any::Any;
use std::fmt::{self, Debug};
use std::hash::{Hash, Hasher};

use smallbox::space::S4;
use smallbox::{SmallBox, smallbox};

use super::{Game, Step};
use crate::value::Points;

const OWN_GAME: &str = "a state or a move goes back only to the game that made it";

/// A [`Game::State`]. It compares, hashes and prints as that does.
pub struct AnyState(SmallBox<dyn State, S4>);

trait State: Any + Debug + Send + Sync {
    fn copy(&self) -> AnyState;
    fn equals(&self, other: &AnyState) -> bool;
    fn hash_into(&self, hasher: &mut dyn Hasher);
}

impl<S: Clone + Eq + Hash + Debug + Send + Sync + 'static> State for S {
    fn copy(&self) -> AnyState {
        AnyState::new(self.clone())
    }

    fn equals(&self, other: &AnyState) -> bool {
        self == other.get::<S>()
    }

    fn hash_into(&self, mut hasher: &mut dyn Hasher) {
        self.hash(&mut hasher);
    }
}

impl AnyState {
    pub fn new<S: Clone + Eq + Hash + Debug + Send + Sync + 'static>(state: S) -> Self {
        Self(smallbox!(state))
    }

    #[inline]
    pub fn get<S: 'static>(&self) -> &S {
        (&*self.0 as &dyn Any).downcast_ref().expect(OWN_GAME)
    }
}

impl Clone for AnyState {
    fn clone(&self) -> Self {
        State::copy(&*self.0)
    }
}

impl PartialEq for AnyState {
    fn eq(&self, other: &Self) -> bool {
        State::equals(&*self.0, other)
    }
}

impl Eq for AnyState {}

impl Hash for AnyState {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        State::hash_into(&*self.0, hasher);
    }
}

impl Debug for AnyState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Debug::fmt(&*self.0, f)
    }
}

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
        Step {
            state: self.state.get::<G::State>().clone(),
            reward: Points::from_points(self.reward),
            keeps_turn: self.keeps_turn,
        }
    }
}
