//! Grundy values, with the game's types.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use crate::check::spot;
use crate::engine::grundy::{AnyGrundy, Period};
use crate::engine::{Need, Settings};
use crate::error::Error;
use crate::game::{AnyState, Game, SharedGame};
use crate::runtime::Monitor;
use crate::value::Outcome;

/// The Grundy values of an impartial game, each found when it is first asked for.
///
/// A state's value is the least whole number that none of its moves leads to. It is 0 just where the
/// player to move loses, and the value of games played side by side is the exclusive or of theirs.
///
/// Any game for two will do if it has no cycle, turns alternate, and every end is a loss. A
/// [`Sum`](crate::Sum) or another [`Decomposable`](crate::Decomposable) game is solved part by part, and a game of [`Heaps`](crate::Heaps) heap by heap.
///
/// Every method fails with [`Error::Unsupported`] or [`Error::Cycle`] if it finds the game to be of
/// another kind, and with [`Error::Stopped`] or [`Error::NoPeriod`] at a [limit](crate::Request::grundy).
pub struct Grundy<G: Game> {
    erased: AnyGrundy,
    /// Whether the first question, which begins with a spot check of the facts, is still to come.
    is_unchecked: bool,
    game: PhantomData<Box<G>>,
}

impl<G: Game<Payoff = Outcome>> Grundy<G> {
    /// With no limit but the machine's memory.
    pub fn new(game: G) -> Self {
        Self::with_settings(game, Settings::new(Need::Value))
    }

    pub(crate) fn with_settings(game: G, settings: Settings) -> Self {
        let game = SharedGame::new(Arc::new(game), settings.symmetry);
        Self {
            is_unchecked: !settings.trusts_facts,
            erased: AnyGrundy::new::<G>(game, Arc::new(Monitor::new(settings.limits))),
            game: PhantomData,
        }
    }
}

impl<G: Game> Grundy<G> {
    /// The game.
    pub fn game(&self) -> &G {
        self.erased.game.typed().game
    }

    /// How many states, parts or heaps have been given a value.
    pub fn states_visited(&self) -> u64 {
        self.erased.monitor.states()
    }

    /// The value of the start.
    pub fn start(&mut self) -> Result<u64, Error> {
        self.value(&self.game().start())
    }

    /// The value of a state.
    pub fn value(&mut self, state: &G::State) -> Result<u64, Error> {
        let state = AnyState::new(state.clone());
        self.checked(Some(&state))?.value(&state)
    }

    /// The value of several states played side by side, a move being made in any one.
    pub fn sum(&mut self, states: &[G::State]) -> Result<u64, Error> {
        states.iter().try_fold(0, |sum, state| Ok(sum ^ self.value(state)?))
    }

    /// The first move to a state of the given value. There is one for each value below the state's own.
    ///
    /// To win a sum of different games whose values come to `total`, take a state for which
    /// `value ^ total` is less than its `value`, and move to that.
    pub fn move_to(&mut self, state: &G::State, value: u64) -> Result<Option<G::Move>, Error> {
        let state = AnyState::new(state.clone());
        let found = self.checked(Some(&state))?.move_to(&state, value)?;
        Ok(found.map(|(_, mv)| mv.get::<G::Move>().clone()))
    }

    /// A move that wins the [`sum`](Self::sum), with the place of its state. `None` if the sum is lost.
    pub fn winning_move(&mut self, states: &[G::State]) -> Result<Option<(usize, G::Move)>, Error> {
        let total = self.sum(states)?;
        for (place, state) in states.iter().enumerate() {
            let value = self.value(state)?;
            if value ^ total < value {
                return Ok(self.move_to(state, value ^ total)?.map(|mv| (place, mv)));
            }
        }
        Ok(None)
    }

    /// The value of one heap, in a game of [`Heaps`](crate::Heaps).
    pub fn heap(&mut self, size: u64) -> Result<u64, Error> {
        self.checked(None)?.heap(size)
    }

    /// The least period of a game of [`Heaps`](crate::Heaps), if it is proven by the values that
    /// are known or by those of the first `heaps` heaps.
    pub fn period(&mut self, heaps: u64) -> Result<Option<Period>, Error> {
        self.checked(None)?.period(heaps)
    }

    /// The states or parts whose values have been found, in the order in which they were met. A game
    /// of [`Heaps`](crate::Heaps) has none.
    pub fn known(&self) -> impl Iterator<Item = (&G::State, u64)> {
        self.erased.search.known::<G>()
    }

    fn checked(&mut self, state: Option<&AnyState>) -> Result<&mut AnyGrundy, Error> {
        if self.is_unchecked {
            let (rules, positions) =
                (self.erased.game.rules(), state.map_or(&[][..], std::slice::from_ref));
            spot::before_values(rules, &self.erased.monitor, positions)?;
            self.is_unchecked = false;
        }
        Ok(&mut self.erased)
    }
}

impl<G: Game> fmt::Debug for Grundy<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Grundy")
            .field("states_visited", &self.states_visited())
            .finish_non_exhaustive()
    }
}
