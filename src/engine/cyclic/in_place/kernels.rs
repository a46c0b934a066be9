//! The inner loops of in-place retrograde analysis.

use std::ops::{ControlFlow, Range};

use super::blocks::{
    BATCH, BLOCK, DirtyBlocks, Selection, for_each_predecessor, unmove_out_of_index,
};
use crate::collections::AtomicCells;
use crate::error::Error;
use crate::game::{AnyState, Game, Rules};
use crate::runtime::cpu::tuned;
use crate::table::mark::{self, decided};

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

    /// Drops each candidate that has a move into these cells which is not known to lose, after the pass `distance`.
    fn verify_losses(
        &self,
        layer: usize,
        cells: AtomicCells<'_>,
        candidates: &mut [Selection],
        distance: u64,
    ) -> Result<(), Error>;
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
        candidates: &mut [Selection],
        distance: u64,
    ) -> Result<(), Error> {
        verify_losses(self.game, self.symmetry, layer, cells, candidates, distance)
    }
}

/// The layer that is being solved, and the solved ones within reach, highest last.
#[derive(Clone, Copy)]
pub struct LayerView<'a> {
    pub layer: usize,
    pub cells: AtomicCells<'a>,
    pub below: &'a [AtomicCells<'a>],
    /// The last of those, to which most exits lead.
    pub next: AtomicCells<'a>,
}

impl LayerView<'_> {
    /// The mark of a child in a lower layer.
    #[inline(always)]
    fn lower_mark<G: Game>(
        &self,
        rules: Rules<'_, G>,
        state: &G::State,
        child: G::State,
        keeps_turn: bool,
    ) -> Result<u64, Box<Error>> {
        let (layer, child) = (rules.layer(&child), rules.canonical(child));
        let lower = || self.below.get((layer + self.below.len()).wrapping_sub(self.layer));
        let mark = if layer + 1 == self.layer {
            self.next.get(rules.index(&child))
        } else {
            lower().and_then(|marks| marks.get(rules.index(&child)))
        };
        match mark {
            // Until its window comes, the move counts as the worst that there can be.
            Some(mark::ABSENT)
                if lower().is_some_and(|marks| marks.is_elsewhere(rules.index(&child))) =>
            {
                Ok(decided(!keeps_turn, 0))
            }
            None | Some(mark::ABSENT) => outside(rules, state.clone(), child),
            Some(mark) => Ok(mark),
        }
    }
}

/// The best of some moves, from the marks of their children.
///
/// A mark less `FIRST_DISTANCE` is twice the distance, plus one for a win, and a draw wraps round to a very large number. With
/// its lowest bit rotated to the top, every loss comes before every draw and win.
#[derive(Clone, Copy)]
struct BestExit {
    least_rotated: u64,
    greatest: u64,
}

impl BestExit {
    const NONE: Self = Self { least_rotated: u64::MAX, greatest: 0 };
    const MAX_DISTANCE: u64 = 1 << 62;

    #[inline(always)]
    fn add(&mut self, mark: u64, keeps_turn: bool) {
        let for_opponent = mark.wrapping_sub(mark::FIRST_DISTANCE) ^ u64::from(keeps_turn);
        self.least_rotated = self.least_rotated.min(for_opponent.rotate_right(1));
        self.greatest = self.greatest.max(for_opponent);
    }

    #[inline(always)]
    fn wins_at_once(self) -> bool {
        self.least_rotated == 0
    }

    /// `None` if there was no move.
    #[inline(always)]
    fn mark(self) -> Option<u64> {
        match (self.least_rotated, self.greatest / 2) {
            (distance @ ..Self::MAX_DISTANCE, _) => Some(decided(true, distance + 1)),
            (_, Self::MAX_DISTANCE..) => Some(NOT_LOST),
            (u64::MAX, _) => None,
            (_, distance) => Some(decided(false, distance + 1)),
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

/// Builds a [`Schedule`] from rising indices, with few repeats.
#[derive(Default)]
struct Scheduler {
    schedule: Schedule,
    block: usize,
    /// A bit for each small distance that the block has in the schedule.
    noted: u128,
}

impl Scheduler {
    #[inline(always)]
    fn add(&mut self, distance: u64, index: usize) {
        let (block, bit) = (index / BLOCK, 1_u128.unbounded_shl(distance.min(128) as u32));
        if block != self.block {
            (self.block, self.noted) = (block, 0);
        }
        if self.noted & bit == 0 {
            self.noted |= bit;
            push_new(&mut self.schedule, (distance, block));
        }
    }
}

#[inline(never)]
fn push_new(schedule: &mut Schedule, entry: (u64, usize)) {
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
        let lists_exits = Rules::<G>::LISTS_NEIGHBOURS;
        let (mut scheduler, mut states, mut turns_alternate) = (Scheduler::default(), 0, lists_exits || view.layer > 0);
        for index in indices {
            let Some(state) = rules.state(view.layer, index) else { continue };
            states += 1;
            let mark = if let Some(score) = rules.terminal_score(&state)? {
                mark::of_outcome(score)
            } else {
                let (mut best, mut stays, mut failure) = (BestExit::NONE, false, None);
                let _ = rules.for_each_exit(&state, #[inline(always)] |mv| {
                    let step = rules.play(&state, &mv);
                    let layer = rules.layer(&step.state);
                    let is_done = if layer + 1 != view.layer && layer == view.layer {
                        (stays, turns_alternate) = (true, turns_alternate && !step.keeps_turn);
                        // The lowest layer has no lower one, so the other moves stay in it too.
                        view.layer == 0
                    } else {
                        match view.lower_mark(rules, &state, step.state, step.keeps_turn) {
                            Ok(child) => best.add(child, step.keeps_turn),
                            Err(error) => {
                                failure = Some(error);
                                return ControlFlow::Break(());
                            }
                        }
                        best.wins_at_once()
                    };
                    if is_done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
                });
                match (failure, best.mark()) {
                    (Some(error), _) => return Err(*error),
                    (_, None) if stays || (lists_exits && game.moves(&state).into_iter().next().is_some()) => OPEN,
                    (_, None) => decided(false, 0),
                    (_, Some(mark)) if (stays || lists_exits) && mark != NOT_LOST && !mark::is_win(mark) => {
                        // It is lost only if its moves within the layer lose too. The pass before this loss verifies that.
                        view.cells.set(index, mark);
                        scheduler.add(mark::distance(mark) - 1, index);
                        continue;
                    }
                    (_, Some(mark)) => mark,
                }
            };
            view.cells.set(index, mark);
            if mark >= mark::FIRST_DISTANCE {
                scheduler.add(mark::distance(mark), index);
            }
        }
        Ok(FirstPass { schedule: scheduler.schedule, states, turns_alternate })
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
        let may_win = |mark| (OPEN..=CANDIDATE).contains(&mark) | ((mark >= lost) & (mark != won));
        let [wins, candidates] = &mut lists;
        let mut win = |index, mark| {
            if may_win(mark) && (mark != NOT_LOST || !is_over(index)) {
                cells.set(index, won);
                dirty[0].note(index, wins);
            }
        };
        if const { !Rules::<G>::LISTS_NEIGHBOURS } {
            for_each_predecessor(rules, layer, cells, frontier, #[inline(always)] |parent, parent_mark| {
                if mark::is_win(frontier_mark) == parent.keeps_turn {
                    win(parent.index, parent_mark);
                } else if parent_mark == OPEN {
                    // Another thread may have just found that it wins.
                    cells.replace(parent.index, OPEN, CANDIDATE);
                    dirty[1].note(parent.index, candidates);
                }
            })?;
            return Ok(lists);
        }

        let (mut children, mut parents) = (frontier.iter().flat_map(Selection::indices).peekable(), Vec::with_capacity(2 * BATCH));
        while children.peek().is_some() {
            parents.clear();
            while parents.len() < BATCH && let Some(index) = children.next() {
                let Some(state) = rules.stored_state(layer, index) else { continue };
                let _ = rules.for_each_parent_index(&state, [layer, index], #[inline(always)] |parent| {
                    parents.push(parent);
                    ControlFlow::Continue(())
                });
            }
            let is_in_range = match mark::is_win(frontier_mark) {
                true => cells.retain(&mut parents, |mark| mark == OPEN),
                false => cells.retain(&mut parents, may_win),
            };
            if !is_in_range {
                return Err(unmove_out_of_index(rules.erased(), layer, frontier));
            }
            for &parent in &parents {
                if mark::is_win(frontier_mark) {
                    cells.set(parent, CANDIDATE);
                    dirty[1].note(parent, candidates);
                } else {
                    win(parent, cells.get(parent).unwrap_or(mark::ABSENT));
                }
            }
        }
        Ok(lists)
    }
}

tuned! {
    fn verify_losses<G: Game>(
        game: &G,
        symmetry: bool,
        layer: usize,
        cells: AtomicCells<'_>,
        candidates: &mut [Selection],
        distance: u64,
    ) -> Result<(), Error> {
        let rules = Rules::new(game, symmetry);
        let final_marks = mark::FIRST_DISTANCE..=decided(true, distance);
        let loses = |mark, keeps_turn| final_marks.contains(&mark) & (mark::is_win(mark) != keeps_turn);
        for selection in candidates {
            for index in { *selection }.indices() {
                let is_lost = match rules.stored_state(layer, index) {
                    Some(state) if Rules::<G>::LISTS_NEIGHBOURS => every_child_loses(rules, [layer, index], cells, &state, loses)?,
                    Some(state) => every_move_loses(rules, layer, cells, &state, loses)?,
                    None => false,
                };
                if !is_lost {
                    selection.remove(index);
                }
            }
        }
        Ok(())
    }
}

/// For a game that lists its neighbours, and may list holes among them.
#[inline(always)]
fn every_child_loses<G: Game>(
    rules: Rules<'_, G>,
    place: [usize; 2],
    cells: AtomicCells<'_>,
    state: &G::State,
    loses: impl Fn(u64, bool) -> bool,
) -> Result<bool, Error> {
    let mut last = Some(mark::ABSENT);
    let flow = rules.for_each_child_index(
        state,
        place,
        #[inline(always)]
        |child| {
            last = cells.get(child);
            match last.is_some_and(|mark| (mark == mark::ABSENT) | loses(mark, false)) {
                true => ControlFlow::Continue(()),
                false => ControlFlow::Break(()),
            }
        },
    );
    if last.is_none() {
        std::hint::cold_path();
        let state = AnyState::new(state.clone());
        return Err(rules.erased().broken("Neighbours", &state, "a child lies outside the index"));
    }
    Ok(flow.is_continue())
}

#[inline(always)]
fn every_move_loses<G: Game>(
    rules: Rules<'_, G>,
    layer: usize,
    cells: AtomicCells<'_>,
    state: &G::State,
    loses: impl Fn(u64, bool) -> bool,
) -> Result<bool, Error> {
    for mv in rules.game.moves(state) {
        let step = rules.play(state, &mv);
        // It became a candidate only once its moves to lower layers were all known to lose.
        if rules.layer(&step.state) != layer {
            continue;
        }
        let child = rules.canonical(step.state);
        let index = rules.index(&child);
        match cells.get(index).unwrap_or(mark::ABSENT) {
            mark::ABSENT if cells.is_elsewhere(index) => {}
            mark::ABSENT => return Err(rules.misplaced(state.clone(), child)),
            mark if !loses(mark, step.keeps_turn) => return Ok(false),
            _ => {}
        }
    }
    Ok(true)
}

const _: () = assert!(mark::of_outcome(0) == NOT_LOST);
