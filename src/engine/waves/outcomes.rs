//! Retrograde analysis with unmoves, one layer at a time.
//!
//! A parent with a move that wins is won at once. A parent with a move that loses becomes a
//! *suspect*, and its moves are then tried forwards. That needs no counter for each state, so
//! neither symmetry nor a repeated unmove can upset one.
//!
//! A move to a lower layer can promise a win that a later wave betters. So until wave `d`, a cell
//! that says "win in more than `d`" is only a bound.

use std::collections::{BTreeMap, VecDeque};
use std::io;
use std::ops::Range;

use super::{BLOCK, Selection, TASK, Touched, count, for_each_arrival, select};
use crate::disk::{Keep, Reader, Writer};
use crate::engine::stock::Stock;
use crate::engine::{Attempt, Halt, Job};
use crate::error::Error;
use crate::game::{Game, Rules};
use crate::runtime::chunks;
use crate::runtime::cpu::tuned;
use crate::table::mark::{self, decided};
use crate::table::{Entries, Packed, SharedCells, Slab};
use crate::value::worth;

/// Undecided. It reads as a draw, which it is if it stays so.
const OPEN: u64 = mark::OPEN;
/// Cannot be lost: it has a move that draws, or is a finished draw.
const SAFE: u64 = mark::LEVEL;
const SUSPECT: u64 = mark::BUSY;

/// Each layer costs some microseconds, so a game of very many is better served by a stored graph.
const MOST_LAYERS: usize = 1 << 16;

/// Blocks that hold states of a later wave, each with that wave's distance.
type Due = Vec<(u64, usize)>;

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
        let marks = solve_layer(job, work, &lower, &mut deepest)?;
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
    /// See [`Survey`].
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
    below: &[SharedCells<'_>],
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

        let suspected =
            all_open.map_or_else(|| select(&work.marks, &suspected, SUSPECT, workers), Ok)?;
        let board = Board { layer, below, cells: SharedCells::new(&mut work.marks) };
        let due = workers.map(suspected, &|task| {
            monitor.poll()?;
            try_suspects(game, symmetry, board, &task, distance)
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

/// The layer that is being solved, and the solved ones within reach, highest last.
#[derive(Clone, Copy)]
struct Board<'a> {
    layer: usize,
    cells: SharedCells<'a>,
    below: &'a [SharedCells<'a>],
}

impl Board<'_> {
    /// The mark of a child in a lower layer.
    #[inline(always)]
    fn lower_mark<G: Game>(
        &self,
        rules: Rules<'_, G>,
        state: &G::State,
        child: G::State,
    ) -> Result<u64, Error> {
        let place = (rules.layer(&child) + self.below.len()).wrapping_sub(self.layer);
        let child = rules.canonical(child);
        match self.below.get(place).and_then(|marks| marks.get(rules.index(&child))) {
            None | Some(mark::ABSENT) => {
                outside(rules, state.clone(), child).map_err(|error| *error)
            }
            Some(mark) => Ok(mark),
        }
    }
}

#[cold]
#[inline(never)]
fn outside<G: Game>(
    rules: Rules<'_, G>,
    state: G::State,
    child: G::State,
) -> Result<u64, Box<Error>> {
    Ok(mark::of_outcome(rules.final_worth(&child)?.ok_or_else(|| rules.misplaced(&state, &child))?))
}

#[inline(always)]
fn note(due: &mut Due, mark: u64, index: usize) {
    let entry = (mark::distance(mark), index / BLOCK);
    if !due.iter().rev().take_while(|noted| noted.1 == entry.1).any(|noted| *noted == entry) {
        due.push(entry);
    }
}

/// What the first look at some cells found.
struct Survey {
    due: Due,
    states: u64,
    /// Whether no undecided state has a move within the layer that keeps the turn.
    turns_alternate: bool,
}

tuned! {
    /// Marks each state by its payoff, or by its moves to lower layers.
    fn begin<G: Game>(game: &G, symmetry: bool, board: Board<'_>, indices: Range<usize>) -> Result<Survey, Error> {
        let rules = Rules::new(game, symmetry);
        let (mut due, mut states, mut turns_alternate) = (Due::new(), 0, board.layer > 0);
        for index in indices {
            let Some(state) = rules.state(board.layer, index) else { continue };
            states += 1;
            let mark = if let Some(worth) = rules.final_worth(&state)? {
                mark::of_outcome(worth)
            } else {
                let (mut best, mut stays) = (worth::NO_PATH, false);
                for mv in game.moves(&state) {
                    let step = rules.play(&state, &mv);
                    if rules.layer(&step.state) == board.layer {
                        (stays, turns_alternate) = (true, turns_alternate && !step.keeps_turn);
                        // In the lowest layer there is nothing more to learn.
                        if board.layer == 0 {
                            break;
                        }
                    } else {
                        let child = mark::outcome_worth(board.lower_mark(rules, &state, step.state)?);
                        best = best.max(if step.keeps_turn { child } else { -child });
                        if best == worth::WIN {
                            break;
                        }
                    }
                }
                if stays && best < 0 { OPEN } else { mark::of_outcome(worth::conclude::<G::Payoff>(best)) }
            };
            board.cells.set(index, mark);
            if mark >= mark::FIRST_DISTANCE {
                note(&mut due, mark, index);
            }
        }
        Ok(Survey { due, states, turns_alternate })
    }
}

tuned! {
    /// Updates the parents of a wave. Lists the blocks with new wins, and those with suspects.
    fn spread<G: Game>(
        game: &G,
        symmetry: bool,
        layer: usize,
        cells: SharedCells<'_>,
        wave: &[Selection],
        wave_mark: u64,
        touched: [&Touched; 2],
    ) -> Result<[Vec<usize>; 2], Error> {
        let (won, mut lists) = (decided(true, mark::distance(wave_mark) + 1), [Vec::new(), Vec::new()]);
        let rules = Rules::new(game, symmetry);
        let is_over = |index| rules.stored_state(layer, index).is_some_and(|state| game.payoff(&state).is_some());
        for_each_arrival(rules, layer, cells, wave, #[inline(always)] |parent, parent_mark| {
            if mark::is_win(wave_mark) == parent.keeps_turn {
                let undecided = matches!(parent_mark, OPEN | SUSPECT) || (parent_mark == SAFE && !is_over(parent.index));
                if undecided || (parent_mark > won && mark::is_win(parent_mark)) {
                    cells.set(parent.index, won);
                    touched[0].note(parent.index, &mut lists[0]);
                }
            } else if parent_mark == OPEN {
                // Another thread may have just found that it wins.
                cells.replace(parent.index, OPEN, SUSPECT);
                touched[1].note(parent.index, &mut lists[1]);
            }
        })?;
        Ok(lists)
    }
}

tuned! {
    /// Marks as lost each suspect whose every move is known to lose, after the wave `distance`.
    fn try_suspects<G: Game>(game: &G, symmetry: bool, board: Board<'_>, suspects: &[Selection], distance: u64) -> Result<Due, Error> {
        let rules = Rules::new(game, symmetry);
        let settled = mark::FIRST_DISTANCE..=decided(true, distance);
        let mut due = Due::new();
        'suspects: for index in suspects.iter().flat_map(Selection::indices) {
            let Some(state) = rules.stored_state(board.layer, index) else { continue };
            let mut descends = false;
            for mv in game.moves(&state) {
                let step = rules.play(&state, &mv);
                if rules.layer(&step.state) != board.layer {
                    descends = true;
                    continue;
                }
                let child = rules.canonical(step.state);
                let mark = board.cells.get(rules.index(&child)).unwrap_or(mark::ABSENT);
                if mark == mark::ABSENT {
                    return Err(rules.misplaced(&state.clone(), &child.clone()));
                } else if !settled.contains(&mark) || mark::is_win(mark) == step.keeps_turn {
                    board.cells.set(index, OPEN);
                    continue 'suspects;
                }
            }
            // The moves to lower layers all lose, or it would not have been open. They may lose later.
            let mut longest = distance;
            if descends {
                for mv in game.moves(&state) {
                    let child = rules.play(&state, &mv).state;
                    if rules.layer(&child) != board.layer {
                        longest = longest.max(mark::distance(board.lower_mark(rules, &state, child)?));
                    }
                }
            }
            board.cells.set(index, decided(false, longest + 1));
            note(&mut due, decided(false, longest + 1), index);
        }
        Ok(due)
    }
}

const _: () = assert!(mark::of_outcome(0) == SAFE);
