//! Retrograde analysis in place, with unmoves and forward verification, one layer at a time.
//!
//! Source: Thompson, "Retrograde analysis of certain endgames" (1986); Wu and Beal, "Fast, memory-efficient
//! retrograde algorithms" (2001).
//! Cost: a few visits to each move, on all cores. Memory is a byte a state, or two once a distance exceeds 125.
//!
//! A predecessor whose move wins is won at once. One whose move loses becomes a *loss candidate*, and
//! is verified by making all of its moves. That needs no counter for each state, so symmetry and repeated
//! unmoves cannot cause a miscount.
//!
//! The first pass gives each state the value of its moves to lower layers. A later pass may find a
//! quicker win. A loss in `d` through a lower layer is first verified in pass `d - 1`, since the state
//! cannot be lost any sooner.

use std::collections::{BTreeMap, VecDeque};
use std::io;

use super::blocks::{BLOCK, DirtyBlocks, Selection, TASK, count, select};
use super::kernels::{CANDIDATE, Kernels, LayerView, OPEN, Schedule};
use crate::checkpoint::{Decode, Encode, Piece, Reader, Snapshot, Writer};
use crate::collections::{AtomicCells, Packed};
use crate::engine::layer_store::{self, LayerStore};
use crate::engine::{AnyJob, Attempt, Built};
use crate::error::Error;
use crate::runtime::chunks;
use crate::table::Entries;
use crate::table::mark::{self, decided};

pub fn solve(job: &AnyJob, kernels: &dyn Kernels) -> Attempt {
    let (rules, layers, reach) = (job.rules(), job.layers(), job.rules().reach());
    if rules.info.facts.neighbours && rules.info.is_single_player {
        let problem = "the game has a single player";
        return Err(rules.broken("Neighbours", &rules.start(), problem).into());
    }
    // Each state is handled twice: in the first pass, and when it is decided.
    job.monitor.restart("solving", Some(admit(job)?.saturating_mul(2)));

    let (mut below, mut max_distance) = (VecDeque::new(), 0);
    let mut store = LayerStore::resume(job, Piece::InPlace, &mut |solved| {
        solved.entries.marks.tally(|mark, cells| {
            if cells > 0 && mark >= mark::FIRST_DISTANCE {
                max_distance = max_distance.max(mark::distance(mark));
            }
        });
        below.push_back(solved);
        below.drain(..below.len().saturating_sub(reach));
    })?;
    let snapshot = job.snapshot(Piece::InPlaceUnfinished);
    let mut saved: Option<Unfinished> = snapshot.load()?;
    for layer in store.next_layer()..layers {
        let lower: Vec<_> =
            below.iter_mut().map(|solved| AtomicCells::new(&mut solved.entries.marks)).collect();
        let resumed = saved
            .take_if(|work| work.layer == layer)
            .inspect(|work| job.monitor.restored(work.states));
        let mut work =
            resumed.map_or_else(|| first_pass(job, kernels, layer, &lower, max_distance), Ok)?;
        later_passes(job, kernels, &mut work, &snapshot)?;
        max_distance = work.max_distance;
        let solved = layer_store::single(layer, Entries::of_marks(work.marks));
        store.save(&solved)?;
        below.push_back(solved);
        let in_reach = if layer + 1 == layers { 0 } else { reach };
        let out_of_reach = below.drain(..below.len().saturating_sub(in_reach));
        let needed = out_of_reach.filter(|solved| store.needed.any_of(solved.layers.clone()));
        store.kept.0.extend(needed);
    }
    snapshot.remove();
    Ok(Built::new(store.into_table()))
}

/// Refuses a game whose peak memory would pass the limit. Gives the number of its cells.
fn admit(job: &AnyJob) -> Result<u64, Error> {
    let (rules, needed) = (job.rules(), job.needed_layers());
    let (mut cells, mut live, mut peak) = (0_u64, 0_u64, 0);
    for layer in 0..job.layers() {
        let size = rules.size(layer) as u64;
        (cells, live) = (cells.saturating_add(size), live.saturating_add(size));
        // The bitmaps of the cells that a pass selects take up to a seventh of a byte a cell.
        peak = peak.max(live.saturating_add(size / 7));
        let dropped =
            layer.checked_sub(rules.reach()).filter(|&lower| !needed.any_of(lower..lower + 1));
        live = live.saturating_sub(dropped.map_or(0, |lower| rules.size(lower) as u64));
    }
    job.monitor.admit(cells, peak).map(|()| cells)
}

/// A layer between two passes.
struct Unfinished {
    layer: usize,
    states: u64,
    /// The greatest distance in any layer so far.
    max_distance: u64,
    /// Whether no undecided state has a move within the layer that keeps the turn.
    turns_alternate: bool,
    /// The blocks that each pass to come must scan.
    schedule: BTreeMap<u64, Vec<usize>>,
    marks: Packed,
}

impl Unfinished {
    fn add_to_schedule(&mut self, more: Schedule) {
        more.into_iter()
            .for_each(|(distance, block)| self.schedule.entry(distance).or_default().push(block));
    }
}

impl Encode for Unfinished {
    fn encode(&self, out: &mut Writer) -> io::Result<()> {
        let pairs = self.schedule.iter().flat_map(|(&distance, blocks)| {
            blocks.iter().flat_map(move |&block| [distance, block as u64])
        });
        let (turns_alternate, schedule) = (u64::from(self.turns_alternate), Vec::from_iter(pairs));
        let Self { layer, states, max_distance, marks, .. } = self;
        out.write_all(&[layer, states, max_distance, &turns_alternate, marks, &schedule])
    }
}

impl Decode for Unfinished {
    fn decode(from: &mut Reader<'_>) -> Result<Self, Error> {
        let mut work = Self {
            layer: from.read()?,
            states: from.read()?,
            max_distance: from.read()?,
            turns_alternate: from.read::<u64>()? == 1,
            marks: from.read()?,
            schedule: BTreeMap::new(),
        };
        for &[distance, block] in from.read::<Vec<u64>>()?.as_chunks().0 {
            work.schedule.entry(distance).or_default().push(block as usize);
        }
        Ok(work)
    }
}

fn first_pass(
    job: &AnyJob,
    kernels: &dyn Kernels,
    layer: usize,
    below: &[AtomicCells<'_>],
    max_distance: u64,
) -> Result<Unfinished, Error> {
    let (size, monitor) = (job.rules().size(layer), &*job.monitor);
    let mut marks = Packed::with_room(size, decided(true, max_distance + 1), monitor)?;
    let next = below.last().copied().unwrap_or(AtomicCells::EMPTY);
    let view = LayerView { layer, below, next, cells: AtomicCells::new(&mut marks) };
    let tasks = job.workers.map(chunks(0..size, TASK * BLOCK), &|indices| {
        let task = kernels.first_pass(view, indices.clone())?;
        monitor.found(task.states)?;
        monitor.worked(2 * (indices.len() as u64 - task.states))?;
        Ok(task)
    })?;
    let states = tasks.iter().map(|task| task.states).sum();
    let turns_alternate = tasks.iter().all(|task| task.turns_alternate);
    let schedule = BTreeMap::new();
    let mut work = Unfinished { layer, states, max_distance, turns_alternate, schedule, marks };
    tasks.into_iter().for_each(|task| work.add_to_schedule(task.schedule));
    Ok(work)
}

fn later_passes(
    job: &AnyJob,
    kernels: &dyn Kernels,
    work: &mut Unfinished,
    snapshot: &Snapshot,
) -> Result<(), Error> {
    let (monitor, workers, layer, size) =
        (&*job.monitor, &*job.workers, work.layer, work.marks.len());
    let total = |tasks: &[Vec<Selection>]| tasks.iter().map(|task| count(task)).sum::<u64>();
    let dirty = [DirtyBlocks::new(size), DirtyBlocks::new(size)];
    while let Some((distance, blocks)) = work.schedule.pop_first() {
        work.max_distance = distance.max(work.max_distance);
        work.marks.widen(decided(true, distance + 1), monitor)?;
        let (mut changed, mut all_open) = (Vec::new(), None);
        for won in [false, true] {
            let frontier = select(&work.marks, &blocks, decided(won, distance), workers)?;
            // Where turns alternate, a win's predecessors only become candidates. If few states are still
            // undecided, verifying them all is quicker than generating those predecessors.
            if won && work.turns_alternate && total(&frontier) > size as u64 / 64 {
                let open =
                    select(&work.marks, &Vec::from_iter(0..size.div_ceil(BLOCK)), OPEN, workers)?;
                if total(&open) < 3 * total(&frontier) {
                    monitor.worked(total(&frontier))?;
                    all_open = Some(open);
                    break;
                }
            }
            let cells = AtomicCells::new(&mut work.marks);
            changed.extend(workers.map(frontier, &|task| {
                monitor.worked(count(&task))?;
                kernels.update_predecessors(layer, cells, &task, decided(won, distance), &dirty)
            })?);
        }
        let [with_wins, with_candidates] = [0, 1]
            .map(|list| Vec::from_iter(changed.iter().flat_map(|lists| &lists[list]).copied()));
        dirty[0].clear(&with_wins);
        dirty[1].clear(&with_candidates);
        if !with_wins.is_empty() {
            work.schedule.entry(distance + 1).or_default().extend(with_wins);
        }

        let mut candidates = all_open
            .map_or_else(|| select(&work.marks, &with_candidates, CANDIDATE, workers), Ok)?;
        candidates.extend(select(&work.marks, &blocks, decided(false, distance + 1), workers)?);
        let cells = AtomicCells::new(&mut work.marks);
        let losses = workers.map(candidates, &|task| {
            monitor.poll()?;
            kernels.verify_losses(layer, cells, &task, distance)
        })?;
        losses.into_iter().for_each(|schedule| work.add_to_schedule(schedule));
        if snapshot.is_due() {
            snapshot.save(&[work])?;
        }
    }
    Ok(())
}
