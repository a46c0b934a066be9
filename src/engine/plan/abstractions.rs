//! How pattern databases get their tables: the planner solves each abstraction as a game of its own.

use super::run::Planner;
use super::situation::EngineChoice;
use crate::engine::search::heuristic;
use crate::engine::{AnyJob, Solved};
use crate::game::{Abstracted, AbstractionFns, Facts, Game};

// This stands here and not with the other facts, because it needs the engines.
impl<G: Game> Facts<G> {
    /// Adds that the game is [`Abstracted`], and so [bounded](Self::bounded).
    #[must_use]
    pub const fn abstracted(self) -> Self
    where
        G: Abstracted,
    {
        let databases = |game: &G| heuristic::new_databases(game, tabulate::<G::Abstraction>);
        let fns = AbstractionFns { databases, locate: heuristic::locate::<G> };
        Self { abstractions: Some(fns), ..self.bounded() }
    }
}

fn tabulate<A: Game>(job: &AnyJob) -> Solved {
    Ok(Planner::for_tables::<A>().table(job, EngineChoice::Tabulating)?.0)
}
