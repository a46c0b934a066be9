//! States that split into independent parts. Only [`Sum`](crate::Sum) states this fact.

use crate::game::{Game, Rules};

pub(crate) type PartsFn<G> = fn(&<G as Game>::State, &mut Vec<<G as Game>::State>);

impl<G: Game> Rules<'_, G> {
    pub const SUM: bool = G::FACTS.parts.is_some();

    /// Appends the independent parts of a state, each as a state. Most games have just one.
    #[inline(always)]
    pub fn push_parts(self, state: G::State, parts: &mut Vec<G::State>) {
        match G::FACTS.parts {
            Some(push) => push(&state, parts),
            None => parts.push(self.canonical(state)),
        }
    }
}
