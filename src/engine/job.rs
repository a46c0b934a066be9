//! A request, as an engine sees it.

use std::fmt;
use std::sync::Arc;

use super::Need;
use crate::disk::{Checkpoint, Reader};
use crate::error::Error;
use crate::game::{Game, Rules, SharedRules};
use crate::runtime::{Monitor, Workers};
use crate::solution::{Solution, Source};
use crate::table::{Numbering, Table};
use crate::value::{Distance, Entry, worth};

/// The game, the question and the limits that an [`Engine`](super::Engine) is given.
///
/// A clone shares the limits and the count of states, so a lazy table may keep one.
pub struct Job<G: Game> {
    pub(crate) shared: SharedRules<G>,
    pub(super) positions: Vec<G::State>,
    pub(super) need: Need,
    pub(super) outcome_only: bool,
    pub(crate) monitor: Arc<Monitor>,
    pub(crate) workers: Arc<Workers>,
    pub(crate) checkpoint: Option<Arc<Checkpoint>>,
}

impl<G: Game> Job<G> {
    /// The game.
    pub fn game(&self) -> &G {
        &self.shared.game
    }

    /// How much the table must answer.
    pub fn need(&self) -> Need {
        self.need
    }

    /// Whether distances may be skipped.
    pub fn outcome_only(&self) -> bool {
        self.outcome_only
    }

    /// The positions that were asked about: at least one.
    pub fn positions(&self) -> &[G::State] {
        &self.positions
    }

    /// The canonical states to solve from: the positions and, if the whole table is needed, the
    /// game's start and roots. They may repeat.
    pub fn roots(&self) -> impl Iterator<Item = G::State> {
        let whole = (self.need == Need::Table).then(|| self.rules().roots()).into_iter().flatten();
        whole.chain(self.positions.iter().cloned()).map(|state| self.canonical(state))
    }

    /// The state's canonical form, or the state itself if symmetry is off or was never stated.
    pub fn canonical(&self, state: G::State) -> G::State {
        self.rules().canonical(state)
    }

    /// One step of the recurrence: the entry of `state`, from its payoff or from the entries that
    /// `child` gives for the canonical states to which its moves lead.
    ///
    /// This takes care of signs, turns, rewards, overflow and the distances of outcomes.
    ///
    /// # Errors
    ///
    /// That of `child`, [`Error::Overflow`] or [`Error::Stuck`].
    pub fn evaluate(
        &self,
        state: &G::State,
        mut child: impl FnMut(&G::State) -> Result<Entry<G::Payoff>, Error>,
    ) -> Result<Entry<G::Payoff>, Error> {
        let rules = self.rules();
        if let Some(worth) = rules.final_worth(state)? {
            return Ok(worth::to_entry(worth));
        }
        let (mut best, mut is_timed) = (worth::NO_PATH, true);
        for mv in self.game().moves(state) {
            let step = rules.step(state, &mv);
            let child = child(&step.state)?;
            is_timed &= child.distance != Distance::Unknown;
            best = rules
                .across(state, worth::of_entry(child), step.reward, step.keeps_turn)?
                .max(best);
        }
        let entry = worth::to_entry(rules.conclude(state, best)?);
        Ok(entry
            .value
            .filter(|_| !is_timed)
            .map_or(entry, |value| Entry::new(value, Distance::Unknown)))
    }

    /// The state in the game's [notation](crate::Notation), or else by `Debug`.
    pub fn state_name(&self, state: &G::State) -> String {
        self.rules().state_name(state)
    }

    /// The [`Error::Cycle`] for these states, each of which leads to the next, and the last to the first.
    pub fn cycle<'s>(&self, states: impl IntoIterator<Item = &'s G::State>) -> Error {
        Error::Cycle { cycle: states.into_iter().map(|state| self.state_name(state)).collect() }
    }

    /// Counts `states` as newly met, reports progress, and checks every limit. Call it at least
    /// every few milliseconds.
    ///
    /// # Errors
    ///
    /// [`Error::Stopped`], which the engine should return.
    pub fn advance(&self, states: u64) -> Result<(), Error> {
        self.monitor.found(states)
    }

    #[inline(always)]
    pub(crate) fn rules(&self) -> Rules<'_, G> {
        self.shared.get()
    }

    pub(crate) fn into_solution(
        self,
        engine: &str,
        table: Box<dyn Table<G>>,
    ) -> Result<Solution<G>, Error> {
        let Self { shared: rules, mut positions, need, monitor, workers, .. } = self;
        let source = Source {
            rules,
            table,
            engine: engine.into(),
            is_whole: need == Need::Table,
            monitor,
            workers,
        };
        Solution::new(source, positions.swap_remove(0))
    }

    /// Reads a piece of the checkpoint, if there is one.
    pub(crate) fn restore<T>(
        &self,
        name: &str,
        parse: impl FnOnce(&mut Reader<'_>) -> Result<T, Error>,
    ) -> Result<Option<T>, Error> {
        self.checkpoint
            .as_ref()
            .map_or(Ok(None), |checkpoint| checkpoint.read(name, &self.monitor, parse))
    }

    /// The checkpoint, if work in progress should now be written to it.
    pub(super) fn due_checkpoint(&self) -> Option<&Checkpoint> {
        self.checkpoint.as_deref().filter(|checkpoint| checkpoint.is_due())
    }

    /// Whether the game has an index that holds every position that was asked about.
    pub(super) fn is_indexed(&self) -> bool {
        let held = |state: &G::State| self.rules().locate(&self.canonical(state.clone())).is_some();
        Rules::<G>::INDEXED && self.positions.iter().all(held)
    }

    /// How many layers, counted from 0, the question involves.
    pub(super) fn layers(&self) -> usize {
        let rules = self.rules();
        let highest = self.positions.iter().map(|state| rules.layer(state)).max().unwrap_or(0);
        if self.need == Need::Table { rules.layers() } else { highest + 1 }
    }

    /// Whether memory must keep a layer of this range once those above it are solved.
    pub(super) fn keeps(&self) -> impl Fn(std::ops::Range<usize>) -> bool + use<G> {
        let rules = self.rules();
        let below = match self.need {
            Need::Value => 0,
            Need::Moves => rules.reach(),
            Need::Line | Need::Table => usize::MAX,
        };
        let mut asked: Vec<_> = self.positions.iter().map(|state| rules.layer(state)).collect();
        asked.sort_unstable();
        let (whole, on_disk) = (self.need == Need::Table, self.checkpoint.is_some());
        move |layers| {
            let next = asked.get(asked.partition_point(|&layer| layer < layers.start));
            !on_disk
                && (whole || next.is_some_and(|layer| layer.saturating_sub(below) < layers.end))
        }
    }

    /// Numbers states by the game's index if all of them are wanted, and otherwise as they are met.
    pub(super) fn numbering(&self) -> Result<Numbering<G>, Error> {
        let dense = match self.need == Need::Table && self.is_indexed() {
            true => Numbering::dense(self.rules(), &self.monitor)?,
            false => None,
        };
        Ok(dense.unwrap_or_else(Numbering::hashed))
    }
}

impl<G: Game> Clone for Job<G> {
    fn clone(&self) -> Self {
        Self {
            shared: self.shared.clone(),
            positions: self.positions.clone(),
            monitor: Arc::clone(&self.monitor),
            workers: Arc::clone(&self.workers),
            checkpoint: self.checkpoint.clone(),
            ..*self
        }
    }
}

impl<G: Game> fmt::Debug for Job<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Job")
            .field("need", &self.need)
            .field("positions", &self.positions)
            .finish_non_exhaustive()
    }
}
