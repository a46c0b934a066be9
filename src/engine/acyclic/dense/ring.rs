//! The ring buffer of the layers that the sweep is working on.

use std::ops::Range;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use bytemuck::cast_slice;

use super::dimensions::{Dimensions, NARROW};
use super::kernels::{self, Below, Cell, Layout, Tally, load, store};
use super::tiles;
use crate::engine::{AnyJob, Halt};
use crate::error::Error;
use crate::game::{Game, Rules};
use crate::runtime::cpu::tuned;
use crate::runtime::{Monitor, lock};
use crate::table::{DenseLayers, Entries, mark};
use crate::value::{Cell as _, PayoffKind};

/// A [`Ring`] of any game.
pub(super) trait AnyRing {
    /// Solves the layers, given those below them, and counts their states.
    fn sweep(&mut self, layers: Range<usize>) -> Result<u64, Halt>;
    /// Tries to solve the first few layers by [`tiles`], which leaves only the last of them in the ring. Gives that
    /// layer, and counts their states.
    fn sweep_tiles(&mut self, layers: Range<usize>) -> Result<Option<(usize, u64)>, Error>;
    /// Copies out the layers that were swept last.
    fn pack(&self, layers: Range<usize>) -> Result<DenseLayers, Error>;
    /// Puts packed layers back.
    fn unpack(&mut self, run: &DenseLayers);
}

pub(super) type NewRing =
    for<'a> fn(&'a AnyJob, Dimensions) -> Result<Box<dyn AnyRing + 'a>, Error>;

/// A row of scores for each of the latest layers. Old rows are overwritten by new ones.
pub(super) struct Ring<'a, G: Game> {
    job: &'a AnyJob,
    rules: Rules<'a, G>,
    layout: Layout,
    cells: Vec<Cell<G>>,
    /// Whether the last layer was in the [safe range](Tally::is_safe).
    is_safe: bool,
    any_holes: bool,
    /// The time that one thread takes over a cell, to judge whether threads would pay.
    cell_seconds: f64,
    /// Whether a layer has had moves within itself, so that it must be swept in order.
    in_order: bool,
    /// The layer before which tiles are not tried again, and how often they have failed.
    tiles_from: usize,
    tile_failures: u32,
}

/// Waking threads costs tens of microseconds, so a quicker layer stays on one thread.
const MIN_PARALLEL_TIME: Duration = Duration::from_micros(300);
/// Limits are checked after this many cells of a layer.
const MAX_CHUNK: usize = 1 << 17;

impl<G: Game> Ring<'_, G> {
    pub fn boxed(job: &AnyJob, dimensions: Dimensions) -> Result<Box<dyn AnyRing + '_>, Error> {
        let Dimensions { stride, reach, .. } = dimensions;
        Ok(Box::new(Ring::<G> {
            job,
            rules: job.typed(),
            layout: Layout { mask: dimensions.rows() - 1, stride, reach },
            cells: job.monitor.zeros(dimensions.ring_cells())?,
            is_safe: false,
            any_holes: false,
            cell_seconds: 1e-9,
            in_order: false,
            tiles_from: 1,
            tile_failures: 0,
        }))
    }

    fn sweep_wide(&mut self, layer: usize) -> Result<Tally, Halt> {
        let Self { job, rules, layout, is_safe, .. } = *self;
        let size = rules.size(layer);
        let (before, rest) = self.cells.split_at_mut(layout.row(layer));
        let (row, after) = rest.split_at_mut(layout.stride);
        let (row, below) = (&mut row[..size], Below { layout, layer, before, after, is_safe });
        let started = Instant::now();

        if !self.in_order
            && self.cell_seconds * size as f64 > MIN_PARALLEL_TIME.as_secs_f64()
            && job.workers.count() > 1
        {
            let chunk = size.div_ceil(4 * job.workers.count()).min(MAX_CHUNK);
            let chunks = Mutex::new(row.chunks_mut(chunk).map(Some).collect::<Vec<_>>());
            let sweep_chunk = |number: usize| {
                let cells = lock(&chunks)[number].take();
                kernels::wide(rules, &below, number * chunk, cells.unwrap_or_default(), 0)
            };
            if let Some(tally) = in_parallel(job, size.div_ceil(chunk), &sweep_chunk)? {
                self.cell_seconds =
                    started.elapsed().as_secs_f64() * job.workers.count() as f64 / size as f64;
                return Ok(tally);
            }
            self.in_order = true;
        }

        let (mut tally, mut from) = (Tally::EMPTY, 0);
        while from < size {
            if from > 0 {
                job.monitor.poll()?;
            }
            let below = Below { is_safe: is_safe && tally.is_safe, ..below };
            let part = &mut row[..size.min(from + MAX_CHUNK)];
            tally = tally.and(kernels::wide(rules, &below, 0, part, from)?);
            from += MAX_CHUNK;
        }
        self.cell_seconds = started.elapsed().as_secs_f64() / size.max(1) as f64;
        Ok(tally)
    }
}

/// `None` if some chunk depends on another.
fn in_parallel(
    job: &AnyJob,
    chunks: usize,
    sweep: &(dyn Fn(usize) -> Result<Tally, Halt> + Sync),
) -> Result<Option<Tally>, Error> {
    let tallies = job.workers.map(0..chunks, &|number| {
        job.monitor.poll()?;
        match sweep(number) {
            Err(Halt::Failed(error)) => Err(error),
            swept => Ok(swept.ok()),
        }
    })?;
    Ok(tallies.into_iter().try_fold(Tally::EMPTY, |sum, tally| Some(sum.and(tally?))))
}

impl<G: Game> AnyRing for Ring<'_, G> {
    fn sweep(&mut self, layers: Range<usize>) -> Result<u64, Halt> {
        let Self { rules, layout, .. } = *self;
        let tally = match layout.stride < NARROW {
            true => kernels::narrow(rules.game, rules.symmetry, layers, layout, &mut self.cells)?,
            false => self.sweep_wide(layers.start)?,
        };
        self.is_safe = tally.is_safe;
        self.any_holes |= tally.holes > 0;
        Ok(tally.cells - tally.holes)
    }

    fn sweep_tiles(&mut self, layers: Range<usize>) -> Result<Option<(usize, u64)>, Error> {
        let Self { job, rules, layout, .. } = *self;
        let first = layers.start;
        if !self.is_safe || first < self.tiles_from {
            return Ok(None);
        }
        let below = &self.cells[layout.row(first - 1)..][..rules.size(first - 1)];
        let Some((top, parts)) = tiles::sweep(job, rules, layers, below)? else {
            self.tile_failures += 1;
            self.tiles_from = first.saturating_add(tiles::MAX_HEIGHT << self.tile_failures.min(32));
            return Ok(None);
        };
        let row = &mut self.cells[layout.row(top)..];
        row.iter_mut().zip(parts.iter().flatten()).for_each(|(cell, &score)| *cell = score);
        Ok(Some((top, (first..=top).map(|layer| rules.size(layer) as u64).sum())))
    }

    fn pack(&self, layers: Range<usize>) -> Result<DenseLayers, Error> {
        let (rules, monitor, mut stride) = (self.rules, &self.job.monitor, 0);
        for layer in layers.clone() {
            stride = stride.max(rules.size(layer));
        }
        let row = |layer| &self.cells[self.layout.row(layer)..][..rules.size(layer)];
        if layers.len() == 1 && !self.any_holes {
            let bytes = cast_slice(row(layers.start));
            let entries = pack_row(Rules::<G>::KIND, bytes, size_of::<Cell<G>>(), monitor)?;
            return Ok(DenseLayers { layers, stride, entries });
        }
        monitor.reserve((layers.len() * stride * size_of::<Option<i64>>()) as u64)?;
        let mut scores = vec![None; layers.len() * stride];
        for layer in layers.clone() {
            for (index, &cell) in row(layer).iter().enumerate() {
                if cell != Cell::<G>::MIN || rules.state(layer, index).is_some() {
                    scores[(layer - layers.start) * stride + index] = Some(load(cell));
                }
            }
        }
        let entries = pack_with_holes(Rules::<G>::KIND, &scores, monitor)?;
        Ok(DenseLayers { layers, stride, entries })
    }

    fn unpack(&mut self, run: &DenseLayers) {
        for layer in run.layers.clone() {
            let row = &mut self.cells[self.layout.row(layer)..][..run.stride];
            for (index, cell) in row.iter_mut().enumerate() {
                let at = run.cell(layer, index);
                *cell = match run.entries.marks.get(at) {
                    mark::ABSENT => Cell::<G>::MIN,
                    mark => store(run.entries.score(Rules::<G>::KIND, mark, at)),
                };
            }
        }
        self.is_safe = false;
    }
}

tuned! {
    /// Takes the row as bytes, so that its vectorised loops are compiled once and not for every game.
    fn pack_row(kind: PayoffKind, row: &[u8], cell_bytes: usize, monitor: &Monitor) -> Result<Entries, Error> {
        match (kind, cell_bytes) {
            (PayoffKind::Outcome, _) => Entries::from_scores(kind, cast_slice(row), |&cell: &i64| Some(cell), monitor),
            (_, 4) => Entries::from_scores(kind, cast_slice(row), |&cell: &i32| Some(load(cell)), monitor),
            (_, _) => Entries::from_scores(kind, cast_slice(row), |&cell: &i64| Some(cell), monitor),
        }
    }
}

fn pack_with_holes(
    kind: PayoffKind,
    scores: &[Option<i64>],
    monitor: &Monitor,
) -> Result<Entries, Error> {
    kind.specialise(
        #[inline(always)]
        |kind| Entries::from_scores(kind, scores, |&score| score, monitor),
    )
}
