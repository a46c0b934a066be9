//! The dense sweep: a layered, indexed game without cycles, through flat arrays.
//!
//! Only the layers within a move's reach stay in the working [`Ring`]. What the question needs is
//! copied out and packed.

mod kernels;
mod replay;
mod ring;

use std::ops::Range;

use self::replay::Replay;
use self::ring::Ring;
use super::stock::Stock;
use super::{Attempt, Halt, Job, Need};
use crate::error::{Error, Stop};
use crate::game::Game;
use crate::runtime::chunks;

/// At a few nanoseconds a layer, this many take about an hour.
const MAX_LAYERS: u64 = 1 << 40;
/// Layers narrower than this are swept many at a time, about `BATCH_CELLS` cells in all.
const NARROW: usize = 32;
const BATCH_CELLS: usize = 4096;

/// The size of the work.
#[derive(Clone, Copy)]
struct Plan {
    layers: usize,
    reach: usize,
    /// The size of the widest layer.
    stride: usize,
    cells: u64,
    /// How many layers are swept, and kept, together.
    batch: usize,
}

impl Plan {
    fn new<G: Game>(job: &Job<G>) -> Result<Self, Error> {
        let (rules, layers) = (job.rules(), job.layers());
        if layers as u64 > MAX_LAYERS {
            return Err(Error::TooLarge {
                reason: Stop::States(MAX_LAYERS),
                needed: layers as u64,
            });
        }
        let (mut stride, mut cells) = (1, 0_u128);
        for some in chunks(0..layers, 1 << 22) {
            for size in some.map(|layer| rules.size(layer)) {
                (stride, cells) = (stride.max(size), cells + size as u128);
            }
            job.monitor.poll()?;
        }
        Ok(Self {
            layers,
            reach: rules.reach().clamp(1, layers),
            stride,
            cells: cells.try_into().unwrap_or(u64::MAX),
            batch: if stride < NARROW { BATCH_CELLS / stride } else { 1 },
        })
    }

    fn batches(&self, layers: Range<usize>) -> impl Iterator<Item = Range<usize>> + use<> {
        chunks(layers.start..layers.end.min(self.layers), self.batch)
    }
}

pub(super) fn solve<G: Game>(job: &Job<G>) -> Attempt<G> {
    if !job.is_indexed() {
        return Err(Halt::Unfit);
    }
    let plan = Plan::new(job)?;
    let replay = (job.need == Need::Line).then(|| Replay::new(plan)).flatten();
    let keeps_all = job.need >= Need::Line && replay.is_none() && job.checkpoint.is_none();
    let bytes = Ring::<G>::bytes(plan).saturating_add(if keeps_all { plan.cells } else { 0 });
    job.monitor.admit(plan.cells, bytes)?;
    job.monitor.begin_afresh("sweeping", Some(plan.cells));

    let needed = job.keeps();
    let mut ring = Ring::new(job, plan)?;
    let mut stock = Stock::resume(job, "sweep", |slab| ring.unpack(&slab))?;
    for batch in plan.batches(stock.next_layer()..plan.layers) {
        job.monitor.found(ring.sweep(batch.clone())?)?;
        if job.checkpoint.is_some() {
            stock.record(&ring.pack(batch)?)?;
        } else if replay
            .as_ref()
            .map_or_else(|| needed(batch.clone()), |replay| replay.keeps(&batch))
        {
            stock.kept.0.push(ring.pack(batch)?);
        }
    }
    Ok(match replay {
        Some(replay) => replay.into_table(job, stock.kept),
        None => stock.into_table(),
    })
}
