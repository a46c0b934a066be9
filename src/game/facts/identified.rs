//! Telling one game from another.

use std::fmt::{self, Formatter};

use crate::game::{Game, Rules};

pub(crate) type IdentityFn<G> = fn(&G, &mut Formatter<'_>) -> fmt::Result;

impl<G: Game> Rules<'_, G> {
    pub fn write_identity(self, out: &mut dyn fmt::Write) {
        let Some(identity) = G::FACTS.identity else { return };
        // A writer fails only to say that it has seen enough.
        let _ = write!(out, "{}", fmt::from_fn(|f| identity(self.game, f)));
    }
}
