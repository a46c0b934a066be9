//! Grundy values: what each position of an impartial game is worth as a heap of Nim.

mod parts;
mod period;
mod sequence;

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use self::parts::Parts;
pub use self::period::Period;
use self::sequence::Sequence;
use super::{Attempt, Halt, Job, Need, Request, choice};
use crate::error::Error;
use crate::game::{Game, Rules, SharedRules};
use crate::runtime::Monitor;
use crate::table::Table;
use crate::value::{Distance, Entry, Outcome, Points};

pub(crate) const NAME: &str = "grundy";

/// The Grundy values of an impartial game, each found when it is first asked for.
///
/// A state's value is the least whole number that none of its moves leads to. It is 0 just where the
/// player to move loses, and the value of games played side by side is the exclusive or of theirs.
///
/// Any game for two will do if it has no cycle, turns alternate, and every end is a loss. A
/// [`Sum`](crate::Sum) is solved part by part, and a game of [`Heaps`](crate::Heaps) heap by heap.
///
/// Every method fails with [`Error::Unsupported`] or [`Error::Cycle`] if it finds the game to be of
/// another kind, and with [`Error::Stopped`] or [`Error::NoPeriod`] at a [limit](Request::grundy).
pub struct Grundy<G: Game> {
    rules: SharedRules<G>,
    monitor: Arc<Monitor>,
    parts: Parts<G>,
    sequence: Sequence,
}

impl<G: Game<Payoff = Outcome>> Request<G> {
    /// The game's Grundy values, within this request's limits.
    pub fn grundy(self, game: G) -> Grundy<G> {
        let rules = SharedRules { game: Arc::new(game), symmetry: self.settings.symmetry };
        Grundy::within(rules, Arc::new(Monitor::new(self.settings.limits)))
    }
}

impl<G: Game<Payoff = Outcome>> Grundy<G> {
    /// With no limit but the machine's memory.
    pub fn new(game: G) -> Self {
        Request::new(Need::Value).grundy(game)
    }
}

impl<G: Game> Grundy<G> {
    pub(crate) fn within(rules: SharedRules<G>, monitor: Arc<Monitor>) -> Self {
        monitor
            .begin_afresh(if Rules::<G>::HEAPS { "seeking a period" } else { "searching" }, None);
        Self {
            sequence: Sequence::new(rules.get().removals()),
            parts: Parts::new(),
            rules,
            monitor,
        }
    }

    /// The game.
    pub fn game(&self) -> &G {
        &self.rules.game
    }

    /// How many states, parts or heaps have been given a value.
    pub fn states_visited(&self) -> u64 {
        self.monitor.states()
    }

    /// The value of the start.
    pub fn start(&mut self) -> Result<u64, Error> {
        self.value(&self.game().start())
    }

    /// The value of a state.
    pub fn value(&mut self, state: &G::State) -> Result<u64, Error> {
        let rules = self.rules.get();
        choice::require(
            Rules::<G>::OUTCOMES && !rules.is_lone(),
            NAME,
            "needs a game of outcomes for two players",
        )?;
        if const { Rules::<G>::HEAPS } {
            rules
                .heaps(state)
                .into_iter()
                .try_fold(0, |sum, heap| Ok(sum ^ self.sequence.value(heap, &self.monitor)?))
        } else {
            self.parts.value(rules, state, &self.monitor)
        }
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
        Ok(self.find_move(state, value)?.map(|(_, mv)| mv))
    }

    /// [`move_to`](Self::move_to), with the move's place among the legal moves.
    pub(crate) fn find_move(
        &mut self,
        state: &G::State,
        value: u64,
    ) -> Result<Option<(usize, G::Move)>, Error> {
        let rules = self.rules.clone();
        if self.value(state)? == value {
            return Ok(None);
        }
        for (place, mv) in rules.get().legal_moves(state).enumerate() {
            self.monitor.poll_at(place)?;
            if self.value(&rules.game.play(state, &mv).state)? == value {
                return Ok(Some((place, mv)));
            }
        }
        Ok(None)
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
        Self::require_heaps()?;
        self.sequence.value(size, &self.monitor)
    }

    /// The least period of a game of [`Heaps`](crate::Heaps), if it is proven by the values that
    /// are known or by those of the first `heaps` heaps.
    pub fn period(&mut self, heaps: u64) -> Result<Option<Period>, Error> {
        Self::require_heaps()?;
        self.sequence.period(heaps, &self.monitor)
    }

    fn require_heaps() -> Result<(), Error> {
        Rules::<G>::HEAPS.then_some(()).ok_or(Error::MissingFact {
            work: "a sequence of heaps",
            facts: "`heaps` in its `FACTS`",
        })
    }

    /// The states or parts whose values have been found, in the order in which they were met. A game
    /// of [`Heaps`](crate::Heaps) has none.
    pub fn known(&self) -> impl Iterator<Item = (&G::State, u64)> {
        self.parts.known()
    }
}

impl<G: Game> fmt::Debug for Grundy<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Grundy")
            .field("states_visited", &self.states_visited())
            .finish_non_exhaustive()
    }
}

/// A sweep reaches so many layers in a minute, in constant memory.
const SWEPT_LAYERS: usize = u32::MAX as usize;
const HEAPS_BEFORE_SWEEPING: u64 = 1 << 22;

/// Outcomes without distances, from Grundy values.
pub(super) fn solve<G: Game>(job: &Job<G>) -> Attempt<G> {
    let mut grundy = Grundy::within(job.shared.clone(), Arc::clone(&job.monitor));
    let can_sweep = Rules::<G>::LAYERED && Rules::<G>::INDEXED && job.layers() <= SWEPT_LAYERS;
    if can_sweep
        && job.layers() as u64 > HEAPS_BEFORE_SWEEPING
        && grundy.period(HEAPS_BEFORE_SWEEPING)?.is_none()
    {
        return Err(Halt::Unfit);
    }
    // A cycle should show now, while the choice of engine is open.
    grundy.value(&job.positions[0])?;
    Ok(Box::new(Outcomes(Mutex::new(grundy))))
}

struct Outcomes<G: Game>(Mutex<Grundy<G>>);

impl<G: Game> Table<G> for Outcomes<G> {
    fn get(&self, state: &G::State) -> Result<Option<Entry<G::Payoff>>, Error> {
        let value = self.0.lock().unwrap_or_else(PoisonError::into_inner).value(state)?;
        let outcome = G::Payoff::from_points(if value == 0 { -1 } else { 1 });
        Ok(Some(Entry::new(outcome, Distance::Unknown)))
    }
}
