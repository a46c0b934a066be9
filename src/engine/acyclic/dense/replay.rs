//! The best line of a large game by recomputation, so that most layers need not be kept.
//!
//! Source: the checkpointing of Grice, Hughey and Speck, "Reduced space sequence alignment" (1997).
//! Cost: twice the sweep's time, in memory for about the square root of its layers.
//!
//! The layers are cut into spans. Only the top of each is kept, which is enough to sweep the next span
//! again when a question enters it. A line descends, so it enters each span once.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use super::dimensions::Dimensions;
use super::ring::NewRing;
use crate::engine::{AnyJob, Halt};
use crate::error::Error;
use crate::game::{AnyRules, AnyState};
use crate::runtime::lock;
use crate::table::{AnyTable, DenseLayers};
use crate::value::AnyEntry;

/// A smaller table is simply kept.
const MIN_CELLS: u64 = 1 << 22;

pub(super) struct Replay {
    dimensions: Dimensions,
    /// In layers, a whole number of batches.
    span: usize,
}

impl Replay {
    /// `None` where replaying would save little.
    pub fn new(dimensions: Dimensions) -> Option<Self> {
        let top = dimensions.reach.div_ceil(dimensions.batch);
        let batches = (dimensions.layers / dimensions.batch).checked_mul(top)?.isqrt();
        (dimensions.cells >= MIN_CELLS && batches >= 4 * top)
            .then_some(Self { dimensions, span: batches * dimensions.batch })
    }

    /// Whether the batch is within reach of the next span, or of the top of the game.
    pub fn keeps(&self, batch: &Range<usize>) -> bool {
        let end = batch.end.next_multiple_of(self.span).min(self.dimensions.layers);
        batch.end + self.dimensions.reach >= end
    }

    pub fn into_table(
        self,
        job: &AnyJob,
        new_ring: NewRing,
        tops: Vec<DenseLayers>,
    ) -> Arc<dyn AnyTable> {
        let (job, current) = (job.clone(), Mutex::default());
        Arc::new(ReplayTable { job, replay: self, new_ring, tops, current })
    }
}

struct ReplayTable {
    job: AnyJob,
    replay: Replay,
    new_ring: NewRing,
    tops: Vec<DenseLayers>,
    /// The rest of the span that was entered last.
    current: Mutex<Vec<DenseLayers>>,
}

impl ReplayTable {
    fn sweep_span(&self, layer: usize) -> Result<Vec<DenseLayers>, Halt> {
        let Replay { dimensions, span } = self.replay;
        let first = layer - layer % span;
        let mut ring = (self.new_ring)(&self.job, dimensions)?;
        for run in &self.tops {
            if run.layers.end > first.saturating_sub(dimensions.reach) && run.layers.start < first {
                ring.unpack(run);
            }
        }
        let mut runs = Vec::new();
        for batch in
            dimensions.batches(first..first + span).take_while(|batch| !self.replay.keeps(batch))
        {
            self.job.monitor.worked(ring.sweep(batch.clone())?)?;
            runs.push(ring.pack(batch)?);
        }
        Ok(runs)
    }
}

impl AnyTable for ReplayTable {
    fn get(&self, rules: AnyRules<'_>, state: &AnyState) -> Result<Option<AnyEntry>, Error> {
        let Some((layer, index)) = rules.locate(state) else { return Ok(None) };
        let get = |run: &DenseLayers| run.entries.get(rules.info.kind, run.cell(layer, index));
        let top = DenseLayers::holding(&self.tops, layer);
        if layer >= self.replay.dimensions.layers || top.is_some() {
            return Ok(top.and_then(get));
        }
        let mut current = lock(&self.current);
        if DenseLayers::holding(&current, layer).is_none() {
            if current.is_empty() {
                self.job.monitor.begin("following the line", Some(self.replay.dimensions.cells));
            }
            *current = Vec::new();
            *current = self.sweep_span(layer).map_err(|halt| match halt {
                Halt::Failed(error) => error,
                Halt::NotApplicable(_) => rules.broken("Game", state, "its moves have changed"),
            })?;
        }
        Ok(DenseLayers::holding(&current, layer).and_then(get))
    }
}
