//! The layers that the sweep is working on.

use std::ops::Range;
use std::time::{Duration, Instant};

use super::kernels::{self, Below, Cell, Layout, Tally};
use super::{NARROW, Plan};
use crate::engine::{Halt, Job, fitting};
use crate::error::Error;
use crate::game::Game;
use crate::runtime::Monitor;
use crate::runtime::cpu::tuned;
use crate::table::{Entries, Slab, mark};
use crate::value::Cell as _;

/// A row of worths for each of the latest layers. Old rows are overwritten by new ones.
pub(super) struct Ring<'a, G: Game> {
    job: &'a Job<G>,
    layout: Layout,
    cells: Vec<Cell<G>>,
    /// Whether the last layer was [tame](Tally::tame).
    tame: bool,
    any_holes: bool,
    /// The time that one thread takes over a cell, to judge whether threads would pay.
    cell_seconds: f64,
    /// Whether a layer has had moves within itself, so that it must be swept in order.
    in_order: bool,
}

/// Waking threads costs tens of microseconds, so a quicker layer is not shared.
const WORTH_SHARING: Duration = Duration::from_micros(300);
/// Limits are checked after so many cells of a layer.
const PIECE: usize = 1 << 17;

impl<'a, G: Game> Ring<'a, G> {
    fn rows(plan: Plan) -> usize {
        (plan.reach + 1).max(plan.batch).next_power_of_two()
    }

    pub fn bytes(plan: Plan) -> u64 {
        let cells = Self::rows(plan).min(plan.layers).saturating_mul(plan.stride);
        (cells as u64).saturating_mul(size_of::<Cell<G>>() as u64)
    }

    pub fn new(job: &'a Job<G>, plan: Plan) -> Result<Self, Error> {
        let rows = Self::rows(plan);
        Ok(Self {
            job,
            layout: Layout { mask: rows - 1, stride: plan.stride, reach: plan.reach },
            cells: job.monitor.zeros(rows.min(plan.layers).saturating_mul(plan.stride))?,
            tame: false,
            any_holes: false,
            cell_seconds: 1e-9,
            in_order: false,
        })
    }

    /// Solves the layers, given those below them, and counts their states.
    pub fn sweep(&mut self, layers: Range<usize>) -> Result<u64, Halt> {
        let rules = self.job.rules();
        let tally = match self.layout.stride < NARROW {
            true => {
                kernels::narrow(rules.game, rules.symmetry, layers, self.layout, &mut self.cells)?
            }
            false => self.sweep_wide(layers.start)?,
        };
        self.tame = tally.tame;
        self.any_holes |= tally.holes > 0;
        Ok(tally.cells - tally.holes)
    }

    fn sweep_wide(&mut self, layer: usize) -> Result<Tally, Halt> {
        let (job, layout) = (self.job, self.layout);
        let size = job.rules().size(layer);
        let (before, rest) = self.cells.split_at_mut(layout.row(layer));
        let (row, after) = rest.split_at_mut(layout.stride);
        let (row, below) =
            (&mut row[..size], Below { layout, layer, before, after, tame: self.tame });
        let started = Instant::now();

        let expected = self.cell_seconds * size as f64;
        if !self.in_order && expected > WORTH_SHARING.as_secs_f64() && job.workers.count() > 1 {
            let piece = size.div_ceil(4 * job.workers.count()).min(PIECE);
            let parts = job.workers.map(row.chunks_mut(piece).enumerate(), &|(number, part)| {
                job.monitor.poll()?;
                fitting(kernels::wide(job.rules(), &below, number * piece, part, 0))
            })?;
            if let Some(tally) =
                parts.into_iter().try_fold(Tally::EMPTY, |sum, part| Some(sum.and(part?)))
            {
                self.cell_seconds =
                    started.elapsed().as_secs_f64() * job.workers.count() as f64 / size as f64;
                return Ok(tally);
            }
            self.in_order = true;
        }

        let mut tally = Tally::EMPTY;
        for from in (0..size).step_by(PIECE) {
            if from > 0 {
                job.monitor.poll()?;
            }
            let below = Below { tame: below.tame && tally.tame, ..below };
            tally = tally.and(kernels::wide(
                job.rules(),
                &below,
                0,
                &mut row[..size.min(from + PIECE)],
                from,
            )?);
        }
        self.cell_seconds = started.elapsed().as_secs_f64() / size.max(1) as f64;
        Ok(tally)
    }

    /// Copies out the layers that were swept last.
    pub fn pack(&self, layers: Range<usize>) -> Result<Slab, Error> {
        let (rules, monitor) = (self.job.rules(), &self.job.monitor);
        let stride = layers.clone().map(|layer| rules.size(layer)).max().unwrap_or(0);
        let entries = if layers.len() == 1 && !self.any_holes {
            let row = &self.cells[self.layout.row(layers.start)..][..stride];
            pack_row::<G>(row, monitor)?
        } else {
            let mut worths = Vec::with_capacity(layers.len() * stride);
            for layer in layers.clone() {
                let row = &self.cells[self.layout.row(layer)..][..rules.size(layer)];
                worths.extend(row.iter().enumerate().map(|(index, &cell)| {
                    let hole = cell == Cell::<G>::MIN && rules.state(layer, index).is_none();
                    (!hole).then_some(cell)
                }));
                worths.resize(worths.len() + stride - row.len(), None);
            }
            Entries::from_worths::<G::Payoff, _>(
                &worths,
                |cell| cell.map(kernels::load::<G>),
                monitor,
            )?
        };
        Ok(Slab { layers, stride, entries })
    }

    /// Puts packed layers back.
    pub fn unpack(&mut self, slab: &Slab) {
        for layer in slab.layers.clone() {
            let row = &mut self.cells[self.layout.row(layer)..][..slab.stride];
            for (index, cell) in row.iter_mut().enumerate() {
                let at = slab.cell(layer, index);
                *cell = match slab.entries.marks.get(at) {
                    mark::ABSENT => Cell::<G>::MIN,
                    mark => kernels::store::<G>(slab.entries.decode_worth::<G::Payoff>(mark, at)),
                };
            }
        }
        self.tame = false;
    }
}

tuned! {
    fn pack_row<G: Game>(row: &[Cell<G>], monitor: &Monitor) -> Result<Entries, Error> {
        Entries::from_worths::<G::Payoff, _>(row, |&cell| Some(kernels::load::<G>(cell)), monitor)
    }
}
