//! The states of an indexed game as cells of one array, for a pass that does not trust the index.

use std::ops::Range;

use super::{Game, Rules};
use crate::error::Error;
use crate::runtime::cpu::tuned;
use crate::value::Points;

/// The layers lie one after another.
pub struct Cells {
    symmetry: bool,
    /// The first cell of each layer, and then the number of cells.
    starts: Vec<usize>,
}

/// What the rules say of the state in a cell.
#[derive(Clone, Copy)]
pub enum Located {
    /// It is finished, with this payoff.
    End(i64),
    /// It has this many moves, and the index holds every child.
    Moves(usize),
    /// The index does not hold it, or some child of it.
    Unknown,
}

/// A state with more moves than this is `Unknown`, which bounds the memory of a batch.
const MAX_MOVES: usize = 1 << 12;

impl Cells {
    pub fn new(sizes: impl Iterator<Item = usize>, symmetry: bool) -> Self {
        let ends = sizes.scan(0_usize, |end, size| {
            *end = end.saturating_add(size);
            Some(*end)
        });
        Self { symmetry, starts: [0].into_iter().chain(ends).collect() }
    }

    pub fn len(&self) -> usize {
        self.starts[self.starts.len() - 1]
    }

    /// Empty past the last layer.
    #[inline(always)]
    pub fn of_layer(&self, layer: usize) -> Range<usize> {
        match self.starts.get(layer..) {
            Some(&[start, end, ..]) => start..end,
            _ => 0..0,
        }
    }

    /// The cell of a canonical state, if that cell stands for this very state.
    #[inline(always)]
    fn find<G: Game>(&self, rules: Rules<'_, G>, state: &G::State) -> Option<usize> {
        let layer = rules.layer(state);
        let row = Some(self.of_layer(layer)).filter(|row| !row.is_empty())?;
        let index = Some(rules.index(state)).filter(|&index| index < row.len())?;
        (rules.stored_state(layer, index).as_ref() == Some(state)).then_some(row.start + index)
    }
}

tuned! {
    /// Replaces `located` with an item for each index, and `moves` with the moves of all that have some. A move is twice
    /// its child's cell, plus one if it keeps the turn.
    pub(super) fn locate_children<G: Game>(
        game: &G,
        cells: &Cells,
        layer: usize,
        indices: &[usize],
        located: &mut Vec<Located>,
        moves: &mut Vec<usize>,
    ) {
        let rules = Rules::new(game, cells.symmetry);
        located.clear();
        moves.clear();
        'states: for &index in indices {
            let is_in_place = |state: &G::State| rules.layer(state) == layer && rules.index(state) == index;
            let Some(state) = rules.state(layer, index).filter(is_in_place) else {
                located.push(Located::Unknown);
                continue;
            };
            if let Some(payoff) = game.payoff(&state) {
                located.push(Located::End(payoff.points()));
                continue;
            }
            let first = moves.len();
            for mv in game.moves(&state) {
                let step = rules.step(&state, &mv);
                match cells.find(rules, &step.state) {
                    Some(cell) if moves.len() < first + MAX_MOVES => moves.push(2 * cell + usize::from(step.keeps_turn)),
                    _ => {
                        moves.truncate(first);
                        located.push(Located::Unknown);
                        continue 'states;
                    }
                }
            }
            located.push(Located::Moves(moves.len() - first));
        }
    }
}

/// Whether every unfinished root has a cell that `is_listed`.
pub(super) fn all_roots<G: Game>(
    game: &G,
    cells: &Cells,
    is_listed: &mut dyn FnMut(usize) -> bool,
    poll: &dyn Fn() -> Result<(), Error>,
) -> Result<bool, Error> {
    let rules = Rules::new(game, cells.symmetry);
    for (count, root) in std::iter::once(game.start()).chain(rules.other_roots()).enumerate() {
        if count % (1 << 14) == 0 {
            poll()?;
        }
        if game.payoff(&root).is_none()
            && !cells.find(rules, &rules.canonical(root)).is_some_and(&mut *is_listed)
        {
            return Ok(false);
        }
    }
    Ok(true)
}
