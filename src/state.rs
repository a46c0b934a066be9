//! States without their type.

use std::any::Any;
use std::fmt::{self, Debug};
use std::hash::{Hash, Hasher};

use smallbox::space::S4;
use smallbox::{SmallBox, smallbox};

pub(crate) const OWN_GAME: &str = "a state or a move goes back only to the game that made it";

/// A state of any type. It compares, hashes and prints as that does, and up to 32 bytes need no allocation.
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
        Some(self) == other.downcast_ref()
    }

    fn hash_into(&self, mut hasher: &mut dyn Hasher) {
        self.hash(&mut hasher);
    }
}

impl AnyState {
    /// Wraps a state.
    pub fn new<S: Clone + Eq + Hash + Debug + Send + Sync + 'static>(state: S) -> Self {
        Self(smallbox!(state))
    }

    /// The state, if it has this type.
    #[inline]
    pub fn downcast_ref<S: 'static>(&self) -> Option<&S> {
        (&*self.0 as &dyn Any).downcast_ref()
    }

    #[inline]
    pub(crate) fn get<S: 'static>(&self) -> &S {
        self.downcast_ref().expect(OWN_GAME)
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
