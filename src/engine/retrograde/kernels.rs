//! The inner loops of in-place retrograde analysis.

use std::ops::Range;

use super::blocks::{BLOCK, DirtyBlocks, Selection, for_each_predecessor};
use crate::collections::AtomicCells;
use crate::error::Error;
use crate::game::{Game, Rules};
use crate::runtime::cpu::tuned;
use crate::table::mark::{self, decided};
use crate::value::{Best, PayoffKind};

/// Undecided. It reads as a draw, which it is if it stays so.
pub const OPEN: u64 = mark::OPEN;
/// Cannot be lost: it has a move that draws, or is a finished draw.
const NOT_LOST: u64 = mark::NO_DISTANCE;
/// May be lost, and is about to be verified.
pub const CANDIDATE: u64 = mark::BUSY;

/// Blocks that hold states of a later pass, each with that pass's distance.
pub type Schedule = Vec<(u64, usize)>;

/// The only code of this algorithm that is compiled for each game.
pub trait Kernels: Sync {
    /// Marks each state by its payoff, or by its moves to lower layers.
    fn first_pass(&self, view: LayerView<'_>, indices: Range<usize>) -> Result<FirstPass, Error>;

    /// Updates the predecessors of states that have this mark. Lists the blocks with new wins, and those
    /// with new candidates.
    fn update_predecessors(
        &self,
        layer: usize,
        cells: AtomicCells<'_>,
        frontier: &[Selection],
        mark: u64,
        dirty: &[DirtyBlocks; 2],
    ) -> Result<[Vec<usize>; 2], Error>;

    /// Marks as lost each candidate whose every move is known to lose, after the pass `distance`.
    fn verify_losses(
        &self,
        layer: usize,
        cells: AtomicCells<'_>,
        candidates: &[Selection],
        distance: u64,
    ) -> Result<Schedule, Error>;
}

impl<G: Game> Kernels for Rules<'_, G> {
    fn first_pass(&self, view: LayerView<'_>, indices: Range<usize>) -> Result<FirstPass, Error> {
        first_pass(self.game, self.symmetry, view, indices)
    }

    fn update_predecessors(
        &self,
        layer: usize,
        cells: AtomicCells<'_>,
        frontier: &[Selection],
        mark: u64,
        dirty: &[DirtyBlocks; 2],
    ) -> Result<[Vec<usize>; 2], Error> {
        update_predecessors(self.game, self.symmetry, layer, cells, frontier, mark, dirty)
    }

    fn verify_losses(
        &self,
        layer: usize,
        cells: AtomicCells<'_>,
        candidates: &[Selection],
        distance: u64,
    ) -> Result<Schedule, Error> {
        verify_losses(self.game, self.symmetry, layer, cells, candidates, distance)
    }
}

/// The layer that is being solved, and the solved ones within reach, highest last.
#[derive(Clone, Copy)]
pub struct LayerView<'a> {
    pub layer: usize,
    pub cells: AtomicCells<'a>,
    pub below: &'a [AtomicCells<'a>],
}

impl LayerView<'_> {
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
    Ok(mark::of_outcome(
        rules.terminal_score(&child)?.ok_or_else(|| rules.misplaced(state, child))?,
    ))
}

#[inline(always)]
fn add_to(schedule: &mut Schedule, distance: u64, index: usize) {
    let entry = (distance, index / BLOCK);
    if !schedule.iter().rev().take_while(|noted| noted.1 == entry.1).any(|noted| *noted == entry) {
        schedule.push(entry);
    }
}

/// What the first pass over some cells found.
pub struct FirstPass {
    pub schedule: Schedule,
    pub states: u64,
    /// Whether no undecided state has a move within the layer that keeps the turn.
    pub turns_alternate: bool,
}

tuned! {
    fn first_pass<G: Game>(game: &G, symmetry: bool, view: LayerView<'_>, indices: Range<usize>) -> Result<FirstPass, Error> {
        let rules = Rules::new(game, symmetry);
        let (mut schedule, mut states, mut turns_alternate) = (Schedule::new(), 0, view.layer > 0);
        for index in indices {
            let Some(state) = rules.state(view.layer, index) else { continue };
            states += 1;
            let mark = if let Some(score) = rules.terminal_score(&state)? {
                mark::of_outcome(score)
            } else {
                let (mut best, mut stays) = (Best::NONE, false);
                for mv in game.moves(&state) {
                    let step = rules.play(&state, &mv);
                    if rules.layer(&step.state) == view.layer {
                        (stays, turns_alternate) = (true, turns_alternate && !step.keeps_turn);
                        // The lowest layer has no lower one, so the other moves stay in it too.
                        if view.layer == 0 {
                            break;
                        }
                    } else {
                        let child = mark::outcome_score(view.lower_mark(rules, &state, step.state)?);
                        let _ = best.add(PayoffKind::Outcome, child, 0, step.keeps_turn);
                        if best.wins_at_once(PayoffKind::Outcome) {
                            break;
                        }
                    }
                }
                let score = best.score(PayoffKind::Outcome);
                let mark = mark::of_outcome(score);
                if stays && best.is_none() {
                    OPEN
                } else if stays && score < 0 {
                    // It is lost only if its moves within the layer lose too. The pass before this loss verifies that.
                    view.cells.set(index, mark);
                    add_to(&mut schedule, mark::distance(mark) - 1, index);
                    continue;
                } else {
                    mark
                }
            };
            view.cells.set(index, mark);
            if mark >= mark::FIRST_DISTANCE {
                add_to(&mut schedule, mark::distance(mark), index);
            }
        }
        Ok(FirstPass { schedule, states, turns_alternate })
    }
}

tuned! {
    fn update_predecessors<G: Game>(
        game: &G,
        symmetry: bool,
        layer: usize,
        cells: AtomicCells<'_>,
        frontier: &[Selection],
        frontier_mark: u64,
        dirty: &[DirtyBlocks; 2],
    ) -> Result<[Vec<usize>; 2], Error> {
        let [lost, won] = [false, true].map(|win| decided(win, mark::distance(frontier_mark) + 1));
        let mut lists = [Vec::new(), Vec::new()];
        let rules = Rules::new(game, symmetry);
        let is_over = |index| rules.stored_state(layer, index).is_some_and(|state| game.payoff(&state).is_some());
        for_each_predecessor(rules, layer, cells, frontier, #[inline(always)] |parent, parent_mark| {
            if mark::is_win(frontier_mark) == parent.keeps_turn {
                let undecided = matches!(parent_mark, OPEN | CANDIDATE) || (parent_mark == NOT_LOST && !is_over(parent.index));
                if undecided || (parent_mark >= lost && parent_mark != won) {
                    cells.set(parent.index, won);
                    dirty[0].note(parent.index, &mut lists[0]);
                }
            } else if parent_mark == OPEN {
                // Another thread may have just found that it wins.
                cells.replace(parent.index, OPEN, CANDIDATE);
                dirty[1].note(parent.index, &mut lists[1]);
            }
        })?;
        Ok(lists)
    }
}

tuned! {
    fn verify_losses<G: Game>(
        game: &G,
        symmetry: bool,
        layer: usize,
        cells: AtomicCells<'_>,
        candidates: &[Selection],
        distance: u64,
    ) -> Result<Schedule, Error> {
        let rules = Rules::new(game, symmetry);
        let final_marks = mark::FIRST_DISTANCE..=decided(true, distance);
        let mut schedule = Schedule::new();
        'candidates: for index in candidates.iter().flat_map(Selection::indices) {
            let Some(state) = rules.stored_state(layer, index) else { continue };
            for mv in game.moves(&state) {
                let step = rules.play(&state, &mv);
                // It became a candidate only once its moves to lower layers were all known to lose.
                if rules.layer(&step.state) != layer {
                    continue;
                }
                let child = rules.canonical(step.state);
                let mark = cells.get(rules.index(&child)).unwrap_or(mark::ABSENT);
                if mark == mark::ABSENT {
                    return Err(rules.misplaced(state.clone(), child));
                } else if !final_marks.contains(&mark) || mark::is_win(mark) == step.keeps_turn {
                    cells.set(index, OPEN);
                    continue 'candidates;
                }
            }
            cells.set(index, decided(false, distance + 1));
            add_to(&mut schedule, distance + 1, index);
        }
        Ok(schedule)
    }
}

const _: () = assert!(mark::of_outcome(0) == NOT_LOST);
