//! The best line of a large game, in memory for about the square root of its layers.
//!
//! The layers are cut into segments. Only the top of each is kept, which is enough to sweep the
//! next one again when a question enters it. A line descends, so it sweeps each once more.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::{Plan, Ring};
use crate::engine::{Halt, Job};
use crate::error::Error;
use crate::game::Game;
use crate::table::{Slabs, Table};
use crate::value::Entry;

/// A smaller table is simply kept.
const MIN_CELLS: u64 = 1 << 22;

pub(super) struct Replay {
    plan: Plan,
    /// In layers, a whole number of batches.
    segment: usize,
}

impl Replay {
    /// `None` where replaying would save little.
    pub fn new(plan: Plan) -> Option<Self> {
        let top = plan.reach.div_ceil(plan.batch);
        let batches = (plan.layers / plan.batch).checked_mul(top)?.isqrt();
        (plan.cells >= MIN_CELLS && batches >= 4 * top)
            .then_some(Self { plan, segment: batches * plan.batch })
    }

    /// Whether the batch is within reach of the next segment, or of the top of the game.
    pub fn keeps(&self, batch: &Range<usize>) -> bool {
        let end = batch.end.next_multiple_of(self.segment).min(self.plan.layers);
        batch.end + self.plan.reach >= end
    }

    pub fn into_table<G: Game>(self, job: &Job<G>, tops: Slabs) -> Box<dyn Table<G>> {
        Box::new(ReplayTable { job: job.clone(), replay: self, tops, segment: Mutex::default() })
    }
}

struct ReplayTable<G: Game> {
    job: Job<G>,
    replay: Replay,
    tops: Slabs,
    /// The rest of the segment that was entered last.
    segment: Mutex<Slabs>,
}

impl<G: Game> ReplayTable<G> {
    fn sweep_segment(&self, layer: usize) -> Result<Slabs, Halt> {
        let Replay { plan, segment } = self.replay;
        let first = layer - layer % segment;
        let mut ring = Ring::new(&self.job, plan)?;
        let reached = first.saturating_sub(plan.reach)..first;
        for slab in &self.tops.0 {
            if slab.layers.end > reached.start && slab.layers.start < reached.end {
                ring.unpack(slab);
            }
        }
        let mut slabs = Slabs::default();
        for batch in
            plan.batches(first..first + segment).take_while(|batch| !self.replay.keeps(batch))
        {
            self.job.monitor.worked(ring.sweep(batch.clone())?)?;
            slabs.0.push(ring.pack(batch)?);
        }
        Ok(slabs)
    }
}

impl<G: Game> Table<G> for ReplayTable<G> {
    fn get(&self, state: &G::State) -> Result<Option<Entry<G::Payoff>>, Error> {
        let (rules, layer) = (self.job.rules(), self.job.rules().layer(state));
        if layer >= self.replay.plan.layers || self.tops.holding(layer).is_some() {
            return Ok(self.tops.get(rules, state));
        }
        let mut segment = self.segment.lock().unwrap_or_else(PoisonError::into_inner);
        if segment.holding(layer).is_none() {
            if segment.0.is_empty() {
                self.job.monitor.begin("following the line", Some(self.replay.plan.cells));
            }
            *segment = Slabs::default();
            *segment = self.sweep_segment(layer).map_err(|halt| match halt {
                Halt::Failed(error) => error,
                Halt::Unfit => rules.broken("Game", state, "its moves have changed".into()),
            })?;
        }
        Ok(segment.get(rules, state))
    }
}
