//! Saving a table. States need codes only for that, so the table is handed to a second game that has them.

use std::path::Path;
use std::sync::Arc;

use perfect_play::{Engine, Entry, Error, Game, Job, Need, Request, Solution, Table, Visitor};

use crate::codes::Codes;
use crate::game::Payoffs;
use crate::question::{Posed, Problem};
use crate::source::Source;

pub fn save<G: Posed>(
    Problem { mut game, variant, .. }: Problem<G>,
    solution: &Arc<Solution<G>>,
    path: &Path,
    fingerprint: String,
    is_listed: bool,
) -> Result<(), Error> {
    let (codes, mut longest) = (Codes::new(fingerprint, is_listed), 1);
    solution.for_each_state(|position| {
        longest = codes.code(&game.source, G::split(position.state()).0).len().max(longest);
        Ok(())
    })?;
    (game.format.code_bytes, game.codes) = (longest.next_multiple_of(8), Some(Arc::new(codes)));
    let context = Arc::clone(game.source.context());
    let request = G::Payoff::with_tolerance(Request::new(Need::Table), 1.0)
        .at(solution.position().state().clone())
        .trust_facts(true)
        .cancelled_by(&context.watch.cancel)
        .on_progress(move |progress| context.watch.observe(Some(progress)));
    let request = variant.apply(request);
    request.solve_with(&Solved(Arc::clone(solution)), G::of(game, variant)?)?.save(path)
}

/// An engine whose work is done.
struct Solved<G: Game>(Arc<Solution<G>>);

impl<G: Game> Engine<G> for Solved<G> {
    fn name(&self) -> &str {
        self.0.engine()
    }

    fn solve(&self, _: &Job<G>) -> Result<Box<dyn Table<G>>, Error> {
        Ok(Box::new(Self(Arc::clone(&self.0))))
    }

    fn solves_chance(&self) -> bool {
        true
    }
}

impl<G: Game> Table<G> for Solved<G> {
    fn get(&self, state: &G::State) -> Result<Option<Entry<G::Payoff>>, Error> {
        self.0.at(state).map(|position| Some(position.entry()))
    }

    fn scan(&self, visit: &mut Visitor<'_, G>) -> Result<(), Error> {
        self.0.for_each_state(|position| visit(position.state(), position.entry()))
    }
}
