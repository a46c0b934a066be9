//! Retrograde analysis with unmoves, one layer at a time.
//!
//! A parent with a move that wins is won at once. A parent with a move that loses becomes a
//! *suspect*, and its moves are then tried forwards. That needs no counter for each state, so
//! neither symmetry nor a repeated unmove can upset one.
//!
//! Until wave `d`, a distance of more than `d` is only what the moves to lower layers give. A wave
//! may find a quicker win. A loss cannot come sooner, so its state is no suspect until the wave before.

use std::collections::{BTreeMap, VecDeque};
use std::io;

use super::kernels::{Board, Due, OPEN, SUSPECT, begin, spread, try_suspects};
use super::{BLOCK, Selection, TASK, Touched, count, select};
use crate::disk::{Keep, Reader, Writer};
use crate::engine::stock::Stock;
use crate::engine::{Attempt, Halt, Job};
use crate::error::Error;
use crate::game::Game;
use crate::runtime::chunks;
use crate::table::mark::{self, decided};
use crate::table::{Entries, Packed, SharedCells, Slab};

/// Each layer costs some microseconds, so a game of very many is better served by a stored graph.
const MOST_LAYERS: usize = 1 << 16;

pub fn solve<G: Game>(job: &Job<G>) -> Attempt<G> {
    if !job.is_indexed() || job.layers() > MOST_LAYERS {
        return Err(Halt::Unfit);
    }
    let (rules, needed) = (job.rules(), job.keeps());
    let kept = |layer| needed(layer..layer + 1);
    let (mut cells, mut live, mut peak) = (0_u64, 0_u64, 0);
    for layer in 0..job.layers() {
        let size = rules.size(layer) as u64;
        (cells, live) = (cells.saturating_add(size), live.saturating_add(size));
        // A wave's selections take up to a seventh of a byte a cell.
        peak = peak.max(live.saturating_add(size / 7));
        let dropped = layer.checked_sub(rules.reach()).filter(|&lower| !kept(lower));
        live = live.saturating_sub(dropped.map_or(0, |lower| rules.size(lower) as u64));
    }
    job.monitor.admit(cells, peak)?;
    // Each state is handled twice: when it is first looked at, and when it is decided.
    job.monitor.begin_afresh("solving", Some(cells.saturating_mul(2)));

    let (mut below, mut deepest) = (VecDeque::new(), 0);
    let mut stock = Stock::resume(job, "waves", |slab| {
        slab.entries.marks.tally(|mark, cells| {
            if cells > 0 && mark >= mark::FIRST_DISTANCE {
                deepest = deepest.max(mark::distance(mark));
            }
        });
        below.push_back(slab);
        below.drain(..below.len().saturating_sub(rules.reach()));
    })?;
    let mut unfinished = job.restore(UNFINISHED, Unfinished::read)?;
    for layer in stock.next_layer()..job.layers() {
        let lower: Vec<_> =
            below.iter_mut().map(|slab| SharedCells::new(&mut slab.entries.marks)).collect();
        let work = match unfinished.take_if(|work| work.layer == layer) {
            Some(work) => {
                job.monitor.restored(work.states);
                work
            }
            None => survey(job, layer, &lower, deepest)?,
        };
        let marks = solve_layer(job, work, &mut deepest)?;
        let slab = Slab {
            layers: layer..layer + 1,
            stride: marks.len(),
            entries: Entries::of_marks(marks),
        };
        stock.record(&slab)?;
        below.push_back(slab);
        let in_reach = if layer + 1 == job.layers() { 0 } else { rules.reach() };
        let done_with = below.drain(..below.len().saturating_sub(in_reach));
        stock.kept.0.extend(done_with.filter(|slab| kept(slab.layers.start)));
    }
    job.checkpoint.iter().for_each(|checkpoint| checkpoint.remove(UNFINISHED));
    Ok(stock.into_table())
}

const UNFINISHED: &str = "waves-unfinished";

/// A layer between two waves.
struct Unfinished {
    layer: usize,
    states: u64,
    deepest: u64,
    /// Whether no undecided state has a move within the layer that keeps the turn.
    turns_alternate: bool,
    /// The blocks of each wave to come.
    schedule: BTreeMap<u64, Vec<usize>>,
    marks: Packed,
}

impl Unfinished {
    fn plan(&mut self, due: Vec<Due>) {
        for (distance, block) in due.into_iter().flatten() {
            self.schedule.entry(distance).or_default().push(block);
        }
    }
}

impl Keep for Unfinished {
    fn write(&self, out: &mut Writer) -> io::Result<()> {
        [self.layer as u64, self.states, self.deepest, self.turns_alternate.into()]
            .iter()
            .try_for_each(|number| out.put(number))?;
        out.put(&self.marks)?;
        let due = self.schedule.iter().flat_map(|(&distance, blocks)| {
            blocks.iter().flat_map(move |&block| [distance, block as u64])
        });
        out.put(&Vec::from_iter(due))
    }

    fn read(from: &mut Reader<'_>) -> Result<Self, Error> {
        let (layer, states, deepest, turns_alternate) =
            (from.take()?, from.take()?, from.take()?, from.take::<u64>()? == 1);
        let mut work = Self {
            layer,
            states,
            deepest,
            turns_alternate,
            schedule: BTreeMap::new(),
            marks: from.take()?,
        };
        work.plan(vec![
            from.take::<Vec<u64>>()?
                .as_chunks()
                .0
                .iter()
                .map(|&[distance, block]| (distance, block as usize))
                .collect(),
        ]);
        Ok(work)
    }
}

/// Takes the first look at a layer. `deepest` is the greatest distance in any layer so far.
fn survey<G: Game>(
    job: &Job<G>,
    layer: usize,
    below: &[SharedCells<'_>],
    deepest: u64,
) -> Result<Unfinished, Error> {
    let (rules, monitor) = (job.rules(), &*job.monitor);
    let mut marks = Packed::with_room(rules.size(layer), decided(true, deepest + 1), monitor)?;
    let board = Board { layer, below, cells: SharedCells::new(&mut marks) };
    let surveys = job.workers.map(chunks(0..rules.size(layer), TASK * BLOCK), &|indices| {
        let survey = begin(rules.game, rules.symmetry, board, indices.clone())?;
        monitor.found(survey.states)?;
        monitor.worked(2 * (indices.len() as u64 - survey.states))?;
        Ok(survey)
    })?;
    let states = surveys.iter().map(|survey| survey.states).sum();
    let turns_alternate = surveys.iter().all(|survey| survey.turns_alternate);
    let mut work =
        Unfinished { layer, states, deepest, turns_alternate, schedule: BTreeMap::new(), marks };
    work.plan(surveys.into_iter().map(|survey| survey.due).collect());
    Ok(work)
}

fn solve_layer<G: Game>(
    job: &Job<G>,
    mut work: Unfinished,
    deepest: &mut u64,
) -> Result<Packed, Error> {
    let (rules, monitor, workers) = (job.rules(), &*job.monitor, &*job.workers);
    let (game, symmetry, layer, size) = (rules.game, rules.symmetry, work.layer, work.marks.len());
    let (winners, suspects) = (Touched::new(size), Touched::new(size));
    while let Some((distance, blocks)) = work.schedule.pop_first() {
        work.deepest = distance.max(work.deepest);
        work.marks.widen(decided(true, distance + 1), monitor)?;
        let (mut touched, mut all_open) = (Vec::new(), None);
        for won in [false, true] {
            let wave = select(&work.marks, &blocks, decided(won, distance), workers)?;
            // Wins only raise suspects. Where they outnumber those, suspecting all is quicker.
            if won && work.turns_alternate && total(&wave) > size as u64 / 64 {
                let open =
                    select(&work.marks, &Vec::from_iter(0..size.div_ceil(BLOCK)), OPEN, workers)?;
                if total(&open) < 3 * total(&wave) {
                    monitor.worked(total(&wave))?;
                    all_open = Some(open);
                    break;
                }
            }
            let cells = SharedCells::new(&mut work.marks);
            touched.extend(workers.map(wave, &|task| {
                monitor.worked(count(&task))?;
                spread(
                    game,
                    symmetry,
                    layer,
                    cells,
                    &task,
                    decided(won, distance),
                    [&winners, &suspects],
                )
            })?);
        }
        let [won, suspected] = [0, 1]
            .map(|list| touched.iter().flat_map(|lists| &lists[list]).copied().collect::<Vec<_>>());
        winners.forget(&won);
        suspects.forget(&suspected);
        if !won.is_empty() {
            work.schedule.entry(distance + 1).or_default().extend(won);
        }

        let mut suspected =
            all_open.map_or_else(|| select(&work.marks, &suspected, SUSPECT, workers), Ok)?;
        suspected.extend(select(&work.marks, &blocks, decided(false, distance + 1), workers)?);
        let cells = SharedCells::new(&mut work.marks);
        let due = workers.map(suspected, &|task| {
            monitor.poll()?;
            try_suspects(game, symmetry, layer, cells, &task, distance)
        })?;
        work.plan(due);
        if let Some(checkpoint) = job.due_checkpoint() {
            checkpoint.write(UNFINISHED, |out| out.put(&work))?;
        }
    }
    *deepest = work.deepest;
    Ok(work.marks)
}

fn total(tasks: &[Vec<Selection>]) -> u64 {
    tasks.iter().map(|task| count(task)).sum()
}
