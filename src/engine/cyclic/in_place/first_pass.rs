//! The first pass of retrograde analysis in place, which gives each state the value of its moves to lower layers.
//!
//! Where those layers do not fit in memory, it is repeated for each window of them, and a state keeps its best value.

use std::collections::VecDeque;
use std::ops::Range;

use super::blocks::{BLOCK, TASK};
use super::kernels::{FirstPass, Kernels, LayerView};
use super::marks::{MAX_WINDOWS, Marks, window_len};
use crate::collections::{AtomicCells, Packed};
use crate::engine::AnyJob;
use crate::engine::layer_store::LayerStore;
use crate::error::Error;
use crate::runtime::{chunks, memory};
use crate::table::mark;

/// The marks of a solved layer, from the cell `first` on.
pub struct Lower {
    pub layer: usize,
    pub first: usize,
    pub marks: Packed,
}

/// Some cells of each of some layers.
type LowerWindow = Vec<(usize, Range<usize>)>;

/// `below` holds the layers within reach, unless they are only in the `store`. It is left with all of them or with none.
/// No mark will exceed `max`.
pub fn first_pass(
    job: &AnyJob,
    kernels: &dyn Kernels,
    layer: usize,
    max: u64,
    below: &mut VecDeque<Lower>,
    store: &mut LayerStore<'_>,
) -> Result<(Marks, Vec<FirstPass>), Error> {
    let (size, in_reach) =
        (job.rules().size(layer), layer.saturating_sub(job.rules().reach())..layer);
    let (mut len, mut windows) = (window_len(size, max, job), Vec::new());
    if below.len() < in_reach.len() || len < size {
        below.clear();
        memory::trim();
        store.save()?;
        len = window_len(size, max, job);
        windows = divide(job, in_reach.clone(), len.min(size), max);
    }
    let (passes, mut results) = (windows.len().max(1), Vec::new());
    let marks = Marks::new(size, len, max, job, &mut |mut own| {
        for pass in 0..passes {
            if let Some(window) = windows.get(pass).filter(|_| passes > 1 || below.is_empty()) {
                below.clear();
                memory::trim();
                for (layer, cells) in window.iter().cloned() {
                    let mut marks = store.read(layer, cells.clone())?.marks;
                    marks.widen(0, &job.monitor)?;
                    below.push_back(Lower { layer, first: cells.start, marks });
                }
            }
            let size_of = |layer| job.rules().size(layer);
            let mut lower = Vec::from_iter(
                in_reach.clone().map(|layer| AtomicCells::elsewhere(size_of(layer))),
            );
            for Lower { layer, first, marks } in below.iter_mut() {
                lower[*layer - in_reach.start] = AtomicCells::new(marks, *first, size_of(*layer));
            }
            let next = lower.last().copied().unwrap_or(AtomicCells::elsewhere(0));
            results.extend(pass_over(
                job,
                kernels,
                LayerView { layer, below: &lower, next, cells: own.cells() },
                pass > 0,
            )?);
        }
        Ok(())
    })?;
    if passes > 1 || len < size {
        below.clear();
    }
    Ok((marks, results))
}

/// Windows of the lower layers that fit beside `own` cells.
fn divide(job: &AnyJob, layers: Range<usize>, own: usize, max: u64) -> Vec<LowerWindow> {
    let all: usize = layers.clone().map(|layer| job.rules().size(layer)).sum();
    let room = (job.buffer() as usize / Packed::width_for(max)).saturating_sub(own + own / 16);
    let len = all.div_ceil(all.div_ceil(room.max(BLOCK)).clamp(1, MAX_WINDOWS));
    let (mut windows, mut left) = (vec![LowerWindow::new()], len);
    for layer in layers {
        let mut cells = 0..job.rules().size(layer);
        loop {
            let (some, last) = (cells.start..cells.end.min(cells.start + left), windows.len() - 1);
            (cells.start, left) = (some.end, left - some.len());
            windows[last].push((layer, some));
            if cells.is_empty() {
                break;
            }
            windows.push(LowerWindow::new());
            left = len;
        }
    }
    windows
}

/// If the pass `is_repeated`, its states have been counted, and have marks that may be better.
fn pass_over(
    job: &AnyJob,
    kernels: &dyn Kernels,
    view: LayerView<'_>,
    is_repeated: bool,
) -> Result<Vec<FirstPass>, Error> {
    job.workers.map(chunks(view.cells.window(), TASK * BLOCK), &|indices| {
        let mark_at = |index| view.cells.get(index).unwrap_or(mark::ABSENT);
        let earlier =
            if is_repeated { Vec::from_iter(indices.clone().map(mark_at)) } else { Vec::new() };
        let task = kernels.first_pass(view, indices.clone())?;
        if is_repeated {
            for (index, earlier) in indices.zip(earlier) {
                let best = std::cmp::max_by_key(earlier, mark_at(index), |&mark| {
                    mark::outcome_score(mark)
                });
                view.cells.set(index, best);
            }
            return job.monitor.poll().map(|()| FirstPass { states: 0, ..task });
        }
        job.monitor.found(task.states)?;
        job.monitor.worked(2 * (indices.len() as u64 - task.states)).map(|()| task)
    })
}
