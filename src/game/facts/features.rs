//! The bytes of a state from which a search learns.

use std::hash::{Hash, Hasher};

use smallvec::SmallVec;

use crate::game::{Game, Rules};

pub(crate) type FeaturesFn<G> = fn(&G, &<G as Game>::State) -> SmallVec<[u8; 64]>;

struct Features<'a, G: Game>(&'a G, &'a G::State);

impl<G: Game> Hash for Features<'_, G> {
    #[inline(always)]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        match G::FACTS.features {
            Some(features) => hasher.write(&features(self.0, self.1)),
            None => self.1.hash(hasher),
        }
    }
}

impl<'a, G: Game> Rules<'a, G> {
    /// Its `Hash` writes the state's features.
    #[inline(always)]
    pub fn features(self, state: &'a G::State) -> impl Hash {
        Features(self.game, state)
    }
}
