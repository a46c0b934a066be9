//! Who wins a sum, by alpha-beta over its [`Simplified`] game.

use std::sync::Arc;

use super::simplified::Simplified;
use super::values::Values;
use crate::engine::search::alpha_beta::{self, Repetition};
use crate::engine::{AnyJob, Attempt, Built, Halt};
use crate::error::Error;
use crate::game::{AnyRules, AnyState, Game, SharedGame};
use crate::runtime::Workers;
use crate::table::AnyTable;
use crate::value::{AnyEntry, Distance, Entry};

/// The sum that stands for a state.
type Simplify = Box<dyn Fn(&AnyState) -> Result<AnyState, Error> + Send + Sync>;
type Failure = Box<dyn Fn() -> Option<Error> + Send + Sync>;

pub fn solve<G: Game>(job: &AnyJob, table_bytes: u64) -> Attempt {
    let game =
        Arc::new(Simplified::new(Values::<G>::new(job.game.clone(), Arc::clone(&job.monitor))));
    let (first, second) = (Arc::clone(&game), Arc::clone(&game));
    let simplify = Box::new(move |state: &AnyState| first.of(state.get()).map(AnyState::new));
    let search =
        |job: &AnyJob| alpha_beta::solve::<Simplified<G>>(job, table_bytes, Repetition::Refused);
    lazy_table(
        job,
        SharedGame::new(game, false),
        simplify,
        Box::new(move || second.failure()),
        &search,
    )
}

fn lazy_table(
    job: &AnyJob,
    sums: SharedGame,
    simplify: Simplify,
    failure: Failure,
    search: &dyn Fn(&AnyJob) -> Attempt,
) -> Attempt {
    job.monitor.restart("simplifying", None);
    // Threads would only wait for one another's forms.
    let mut inner = job.clone();
    (inner.game, inner.workers) = (sums.clone(), Arc::new(Workers::new(Some(1))));
    inner.positions = [simplify(&job.positions[0])?].into();
    let built = search(&inner);
    let table = failure().map_or(built, |error| Err(Halt::Failed(error)))?.table;
    Ok(Built::new(Arc::new(Winners { game: job.game.clone(), sums, simplify, failure, table })))
}

struct Winners {
    game: SharedGame,
    sums: SharedGame,
    simplify: Simplify,
    failure: Failure,
    table: Arc<dyn AnyTable>,
}

impl Winners {
    fn unless_failed<T>(&self, answer: Result<T, Error>) -> Result<T, Error> {
        (self.failure)().map_or(answer, Err)
    }
}

impl AnyTable for Winners {
    fn get(&self, _: AnyRules<'_>, state: &AnyState) -> Result<Option<AnyEntry>, Error> {
        let (sums, sum) = (self.sums.rules(), (self.simplify)(state)?);
        let found = match sums.payoff(&sum) {
            Some(payoff) => Ok(Some(payoff)),
            None => self.table.get(sums, &sum).map(|entry| entry?.value),
        };
        Ok(self.unless_failed(found)?.map(|value| Entry::of(value, Distance::Unknown)))
    }

    fn is_lazy(&self) -> bool {
        true
    }

    /// A move in a form may match no move on the board. All moves are then tried in turn.
    fn proven_move(&self, state: &AnyState, entry: AnyEntry) -> Result<Option<usize>, Error> {
        let (rules, sums, sum) = (self.game.rules(), self.sums.rules(), (self.simplify)(state)?);
        if sums.payoff(&sum).is_some() || entry.value.is_none_or(|value| value.points() < 0) {
            return Ok(None);
        }
        let place = self.unless_failed(self.table.proven_move(&sum, entry))?;
        let Some(mv) = place.and_then(|place| sums.moves(&sum).nth(place)) else { return Ok(None) };
        let wanted = self.unless_failed(Ok(sums.play(&sum, &mv).state))?;
        for (place, mv) in rules.legal_moves(state).enumerate() {
            if (self.simplify)(&rules.play(state, &mv).state)? == wanted {
                return Ok(Some(place));
            }
        }
        Ok(None)
    }
}
