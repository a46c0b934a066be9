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

use super::blocks::{BLOCK, DirtyBlocks, Selection, blocks_of, count, set_all};
use super::first_pass::{Lower, first_pass};
use super::kernels::{CANDIDATE, Kernels, OPEN, Schedule};
use super::marks::{CELLS_PER_SELECTED_BYTE, Marks};
use crate::checkpoint::{Decode, Encode, Layers, Piece, Reader, Snapshot, Writer};
use crate::engine::layer_store::{self, LayerStore};
use crate::engine::{AnyJob, Attempt, Built};
use crate::error::Error;
use crate::table::mark::{self, decided};
use crate::table::{DenseLayers, Entries};

pub fn solve(job: &AnyJob, kernels: &dyn Kernels) -> Attempt {
    let (rules, layers, reach) = (job.rules(), job.layers(), job.rules().reach());
    if rules.info.facts.neighbours && rules.info.is_single_player {
        let problem = "the game has a single player";
        return Err(rules.broken("Neighbours", &rules.start(), problem).into());
    }
    // Each state is handled twice: in the first pass, and when it is decided.
    job.monitor.restart("solving", Some(admit(job)?.saturating_mul(2)));

    let (mut store, needed) = (LayerStore::resume(job, Layers::InPlace)?, job.needed_layers());
    let (mut below, mut max_distance) = (VecDeque::new(), max_distance(job, &store)?);
    let snapshot = job.snapshot(Piece::InPlaceUnfinished);
    let mut saved: Option<Unfinished> = snapshot.load()?;
    for layer in store.next_layer()..layers {
        job.monitor.enter_layer(layer);
        let mut work = if let Some(mut work) = saved.take_if(|work| work.layer == layer) {
            job.monitor.restored(work.states);
            work.marks.detach(job).map(|()| work)?
        } else {
            let max = decided(true, max_distance + 1);
            let (marks, tasks) = first_pass(job, kernels, layer, max, &mut below, &mut store)?;
            let states = tasks.iter().map(|task| task.states).sum();
            let turns_alternate = tasks.iter().all(|task| task.turns_alternate);
            let schedule = BTreeMap::new();
            let mut work =
                Unfinished { layer, states, max_distance, turns_alternate, schedule, marks };
            tasks.into_iter().for_each(|task| work.add_to_schedule(task.schedule));
            work
        };
        // The lowest layer is not needed again, so its memory can serve the passes.
        let leave = |below: &mut VecDeque<Lower>, store: &mut LayerStore<'_>, kept: usize| {
            for Lower { layer, marks, .. } in below.drain(..below.len().saturating_sub(kept)) {
                if !job.monitor.streams() && needed.any_of(layer..layer + 1) {
                    store.hold(layer_store::single(layer, Entries::of_marks(marks)));
                }
            }
        };
        leave(&mut below, &mut store, reach.saturating_sub(1));
        // The saved work on a higher layer is still to be read from its file, which must not be replaced.
        let awaits_saved = saved.as_ref().is_some_and(|work| work.layer > layer);
        let unsaved = Snapshot::default();
        later_passes(job, kernels, &mut work, if awaits_saved { &unsaved } else { &snapshot })?;
        max_distance = work.max_distance;
        if job.monitor.streams() {
            let entries = work.marks.write_entries(job, &Entries::of_marks)?;
            store.add(DenseLayers { layers: layer..layer + 1, stride: entries.len(), entries })?;
        }
        match work.marks {
            Marks::InMemory(marks) => below.push_back(Lower { layer, first: 0, marks }),
            Marks::OnDisk(..) => below.clear(),
        }
        leave(&mut below, &mut store, if layer + 1 == layers { 0 } else { reach });
    }
    snapshot.remove();
    Ok(Built::new(store.into_table()?))
}

/// The greatest distance in the layers that a checkpoint holds.
fn max_distance(job: &AnyJob, store: &LayerStore<'_>) -> Result<u64, Error> {
    let mut greatest = mark::FIRST_DISTANCE;
    for run in store.runs() {
        run.entries.for_each(&job.monitor, &job.workers, &mut |_, entries| {
            entries
                .marks
                .tally(|mark, cells| greatest = greatest.max(if cells > 0 { mark } else { 0 }));
            Ok(())
        })?;
    }
    Ok(mark::distance(greatest))
}

/// Refuses a game whose peak memory would pass the limit. Gives the number of its cells.
fn admit(job: &AnyJob) -> Result<u64, Error> {
    let (rules, needed) = (job.rules(), job.needed_layers());
    let (mut cells, mut live, mut peak, mut largest) = (0_u64, 0_u64, 0, 0);
    for layer in 0..job.layers() {
        let size = rules.size(layer) as u64;
        (cells, live) = (cells.saturating_add(size), live.saturating_add(size));
        largest = largest.max(size);
        // The bitmaps of the cells that a pass selects take up to a seventh of a byte a cell.
        peak = peak.max(live.saturating_add(size / 7));
        let dropped =
            layer.checked_sub(rules.reach()).filter(|&lower| !needed.any_of(lower..lower + 1));
        live = live.saturating_sub(dropped.map_or(0, |lower| rules.size(lower) as u64));
    }
    // Entries compress to about a third, and an unfinished layer is on disk twice while it is rewritten.
    job.monitor.expect_disk((cells / 3).saturating_add(largest.saturating_mul(2)));
    let peak = if job.monitor.streams() { largest / CELLS_PER_SELECTED_BYTE as u64 } else { peak };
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
    marks: Marks,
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
        work.marks.widen(decided(true, distance + 1), job)?;
        let (mut changed, mut all_open) = (Vec::new(), None);
        for won in [false, true] {
            let frontier = work.marks.select(&blocks, decided(won, distance), job)?;
            // Where turns alternate, a win's predecessors only become candidates. If few states are still
            // undecided, verifying them all is quicker than generating those predecessors.
            if won && work.turns_alternate && total(&frontier) > size as u64 / 64 {
                let open =
                    work.marks.select(&Vec::from_iter(0..size.div_ceil(BLOCK)), OPEN, job)?;
                all_open = (total(&open) < 3 * total(&frontier)).then_some(open);
            }
            if all_open.is_none() && !frontier.is_empty() {
                work.marks.change(job, &mut |mut window| {
                    let (cells, mark) = (window.cells(), decided(won, distance));
                    changed.extend(workers.map(&frontier, &|task| {
                        monitor.poll()?;
                        kernels.update_predecessors(layer, cells, task, mark, &dirty)
                    })?);
                    Ok(())
                })?;
            }
            monitor.worked(total(&frontier))?;
        }
        let [with_wins, with_candidates] = [0, 1]
            .map(|list| Vec::from_iter(changed.iter().flat_map(|lists| &lists[list]).copied()));
        dirty[0].clear(&with_wins);
        dirty[1].clear(&with_candidates);

        let mut candidates =
            all_open.map_or_else(|| work.marks.select(&with_candidates, CANDIDATE, job), Ok)?;
        candidates.extend(work.marks.select(&blocks, decided(false, distance + 1), job)?);
        verify_losses(job, kernels, work, &mut candidates, distance)?;
        let mut next = with_wins;
        next.extend(candidates.iter().flat_map(|task| blocks_of(task)));
        if !next.is_empty() {
            work.schedule.entry(distance + 1).or_default().extend(next);
        }
        if snapshot.is_due() {
            snapshot.save(&[work])?;
        }
    }
    Ok(())
}

/// Marks as lost the candidates whose every move loses, and leaves only those selected. The others become open.
fn verify_losses(
    job: &AnyJob,
    kernels: &dyn Kernels,
    Unfinished { layer, marks, .. }: &mut Unfinished,
    candidates: &mut [Vec<Selection>],
    distance: u64,
) -> Result<(), Error> {
    if candidates.is_empty() {
        return Ok(());
    }
    let (lost, all) = (
        decided(false, distance + 1),
        matches!(marks, Marks::OnDisk(..)).then(|| candidates.to_vec()),
    );
    marks.read(job, &mut |mut window| {
        let cells = window.cells();
        let verify = |task: &mut Vec<Selection>| {
            set_all(cells, task, OPEN);
            kernels.verify_losses(*layer, cells, task, distance)?;
            set_all(cells, task, lost);
            job.monitor.poll()
        };
        job.workers.map(candidates.iter_mut(), &verify).map(drop)
    })?;
    // On disk a loss is certain only after the last window.
    let Some(all) = all else { return Ok(()) };
    marks.change(job, &mut |mut window| {
        let cells = window.cells();
        let set = |(all, losses): (&Vec<Selection>, &Vec<Selection>)| {
            set_all(cells, all, OPEN);
            set_all(cells, losses, lost);
            job.monitor.poll()
        };
        job.workers.map(all.iter().zip(&*candidates), &set).map(drop)
    })
}
