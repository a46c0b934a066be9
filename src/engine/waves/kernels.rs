//! The inner loops of the waves for outcomes.

use std::ops::Range;

use super::{BLOCK, Selection, Touched, for_each_arrival};
use crate::error::Error;
use crate::game::{Game, Rules};
use crate::runtime::cpu::tuned;
use crate::table::SharedCells;
use crate::table::mark::{self, decided};
use crate::value::worth;

/// Undecided. It reads as a draw, which it is if it stays so.
pub(super) const OPEN: u64 = mark::OPEN;
/// Cannot be lost: it has a move that draws, or is a finished draw.
const SAFE: u64 = mark::LEVEL;
pub(super) const SUSPECT: u64 = mark::BUSY;

/// Blocks that hold states of a later wave, each with that wave's distance.
pub(super) type Due = Vec<(u64, usize)>;

/// The layer that is being solved, and the solved ones within reach, highest last.
#[derive(Clone, Copy)]
pub(super) struct Board<'a> {
    pub layer: usize,
    pub cells: SharedCells<'a>,
    pub below: &'a [SharedCells<'a>],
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
fn note(due: &mut Due, distance: u64, index: usize) {
    let entry = (distance, index / BLOCK);
    if !due.iter().rev().take_while(|noted| noted.1 == entry.1).any(|noted| *noted == entry) {
        due.push(entry);
    }
}

/// What the first look at some cells found.
pub(super) struct Survey {
    pub due: Due,
    pub states: u64,
    /// Whether no undecided state has a move within the layer that keeps the turn.
    pub turns_alternate: bool,
}

tuned! {
    /// Marks each state by its payoff, or by its moves to lower layers.
    pub(super) fn begin<G: Game>(game: &G, symmetry: bool, board: Board<'_>, indices: Range<usize>) -> Result<Survey, Error> {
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
                let mark = mark::of_outcome(worth::conclude::<G::Payoff>(best));
                if stays && best == worth::NO_PATH {
                    OPEN
                } else if stays && best < 0 {
                    // The wave before this loss makes it a suspect.
                    board.cells.set(index, mark);
                    note(&mut due, mark::distance(mark) - 1, index);
                    continue;
                } else {
                    mark
                }
            };
            board.cells.set(index, mark);
            if mark >= mark::FIRST_DISTANCE {
                note(&mut due, mark::distance(mark), index);
            }
        }
        Ok(Survey { due, states, turns_alternate })
    }
}

tuned! {
    /// Updates the parents of a wave. Lists the blocks with new wins, and those with suspects.
    pub(super) fn spread<G: Game>(
        game: &G,
        symmetry: bool,
        layer: usize,
        cells: SharedCells<'_>,
        wave: &[Selection],
        wave_mark: u64,
        touched: [&Touched; 2],
    ) -> Result<[Vec<usize>; 2], Error> {
        let [lost, won] = [false, true].map(|win| decided(win, mark::distance(wave_mark) + 1));
        let mut lists = [Vec::new(), Vec::new()];
        let rules = Rules::new(game, symmetry);
        let is_over = |index| rules.stored_state(layer, index).is_some_and(|state| game.payoff(&state).is_some());
        for_each_arrival(rules, layer, cells, wave, #[inline(always)] |parent, parent_mark| {
            if mark::is_win(wave_mark) == parent.keeps_turn {
                let undecided = matches!(parent_mark, OPEN | SUSPECT) || (parent_mark == SAFE && !is_over(parent.index));
                if undecided || (parent_mark >= lost && parent_mark != won) {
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
    pub(super) fn try_suspects<G: Game>(game: &G, symmetry: bool, layer: usize, cells: SharedCells<'_>, suspects: &[Selection], distance: u64) -> Result<Due, Error> {
        let rules = Rules::new(game, symmetry);
        let settled = mark::FIRST_DISTANCE..=decided(true, distance);
        let mut due = Due::new();
        'suspects: for index in suspects.iter().flat_map(Selection::indices) {
            let Some(state) = rules.stored_state(layer, index) else { continue };
            for mv in game.moves(&state) {
                let step = rules.play(&state, &mv);
                // Until the moves to lower layers were all known to lose, it was no suspect.
                if rules.layer(&step.state) != layer {
                    continue;
                }
                let child = rules.canonical(step.state);
                let mark = cells.get(rules.index(&child)).unwrap_or(mark::ABSENT);
                if mark == mark::ABSENT {
                    return Err(rules.misplaced(&state.clone(), &child.clone()));
                } else if !settled.contains(&mark) || mark::is_win(mark) == step.keeps_turn {
                    cells.set(index, OPEN);
                    continue 'suspects;
                }
            }
            cells.set(index, decided(false, distance + 1));
            note(&mut due, distance + 1, index);
        }
        Ok(due)
    }
}

const _: () = assert!(mark::of_outcome(0) == SAFE);
