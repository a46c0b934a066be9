//! Canonical forms, with the game's types.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use super::Request;
use crate::check::spot;
use crate::engine::Need;
use crate::engine::partizan::{self, AnyValues};
use crate::error::Error;
use crate::form::CanonicalForm;
use crate::game::{AnyState, Game, SharedGame};
use crate::runtime::Monitor;
use crate::value::Outcome;

/// The canonical forms of a [`Partizan`](crate::Partizan) game, each found when it is first asked for.
///
/// A [`Decomposable`](crate::Decomposable) game is solved part by part.
pub struct CanonicalForms<G: Game> {
    game: SharedGame,
    values: Box<dyn AnyValues>,
    /// Whether the first question, which begins with a spot check of the facts, is still to come.
    is_unchecked: bool,
    typed: PhantomData<Box<G>>,
}

impl<G: Game<Payoff = Outcome>> Request<G> {
    /// The game's canonical forms, within this request's limits.
    pub fn canonical_forms(self, game: G) -> CanonicalForms<G> {
        let (settings, monitor) = (&self.settings, Monitor::new(self.settings.limits.clone()));
        let game = SharedGame::new(Arc::new(game), settings.symmetry);
        let values = partizan::new_values::<G>(game.clone(), Arc::new(monitor));
        CanonicalForms { game, values, is_unchecked: !settings.trusts_facts, typed: PhantomData }
    }
}

impl<G: Game<Payoff = Outcome>> CanonicalForms<G> {
    /// With no limit but the machine's memory.
    pub fn new(game: G) -> Self {
        Request::new(Need::Value).canonical_forms(game)
    }

    /// The game.
    pub fn game(&self) -> &G {
        self.game.typed().game
    }

    /// How many states or parts have been given a form.
    pub fn states_visited(&self) -> u64 {
        self.values.monitor().states()
    }

    /// The form of the start.
    ///
    /// # Errors
    ///
    /// As for [`value`](Self::value).
    pub fn start(&mut self) -> Result<CanonicalForm, Error> {
        self.value(&self.game().start())
    }

    /// The form of a position. It is the same whichever of two named sides is to move.
    ///
    /// # Errors
    ///
    /// [`Error::MissingFact`] unless the game is `Partizan`. [`Error::Cycle`] if play can go on for ever, even by one player's
    /// moves alone. [`Error::Unsupported`] at a draw, a win or an extra turn, and [`Error::Stopped`] at a limit.
    pub fn value(&mut self, state: &G::State) -> Result<CanonicalForm, Error> {
        let (rules, state) = (self.game.rules(), AnyState::new(state.clone()));
        partizan::require_partizan(rules)?;
        if self.is_unchecked {
            spot::before_values(rules, self.values.monitor(), std::slice::from_ref(&state))?;
            self.is_unchecked = false;
        }
        self.values.value(&state)
    }
}

impl<G: Game> fmt::Debug for CanonicalForms<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CanonicalForms").finish_non_exhaustive()
    }
}
