//! Backwards through an indexed game with unmoves, in place.
//!
//! Wave `d` takes the states that are `d` moves from the end, and updates their parents. Nothing is
//! stored but a cell for each state: a wave finds its states by scanning the blocks that were noted
//! as holding some.

mod kernels;
mod outcomes;
mod puzzle;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

pub(super) use outcomes::solve as outcomes;
pub(super) use puzzle::solve as puzzle;

use crate::error::Error;
use crate::game::{Arrival, Game, Rules};
use crate::runtime::Workers;
use crate::table::{Packed, SharedCells};

/// Cells that are scanned together.
const BLOCK: usize = 512;
/// Blocks for one thread at a time.
const TASK: usize = 64;
/// Parents whose cells are fetched together.
const BATCH: usize = 256;

/// Some cells of one block.
#[derive(Clone, Copy)]
struct Selection {
    block: usize,
    bits: [u64; BLOCK / 64],
}

impl Selection {
    #[inline(always)]
    fn indices(&self) -> impl Iterator<Item = usize> {
        let (mut word, mut bits) = (0, self.bits[0]);
        std::iter::from_fn(move || {
            while bits == 0 {
                word += 1;
                bits = *self.bits.get(word)?;
            }
            let index = self.block * BLOCK + word * 64 + bits.trailing_zeros() as usize;
            bits &= bits - 1;
            Some(index)
        })
    }
}

/// Finds the cells of `blocks` that hold `mark`, in tasks.
fn select(
    cells: &Packed,
    blocks: &[usize],
    mark: u64,
    workers: &Workers,
) -> Result<Vec<Vec<Selection>>, Error> {
    let mut blocks = blocks.to_vec();
    blocks.sort_unstable();
    blocks.dedup();
    let scan = |&block: &usize| {
        let word = |word: usize| {
            let start = (block * BLOCK + word * 64).min(cells.len());
            cells.select(start..cells.len().min(start + 64), mark)
        };
        Selection { block, bits: std::array::from_fn(word) }
    };
    workers.map(blocks.chunks(TASK), &|blocks| Ok(blocks.iter().map(scan).collect()))
}

/// Which blocks have been touched, so that each is listed by just one thread.
struct Touched(Vec<AtomicBool>);

impl Touched {
    fn new(cells: usize) -> Self {
        Self((0..cells.div_ceil(BLOCK)).map(|_| AtomicBool::new(false)).collect())
    }

    #[inline(always)]
    fn note(&self, index: usize, list: &mut Vec<usize>) {
        let block = index / BLOCK;
        if !self.0[block].load(Relaxed) && !self.0[block].swap(true, Relaxed) {
            list.push(block);
        }
    }

    fn forget(&self, blocks: &[usize]) {
        blocks.iter().for_each(|&block| self.0[block].store(false, Relaxed));
    }
}

/// Calls `visit` for every move within the layer into one of the selected states, with the cell of
/// the state that it comes from.
#[inline(always)]
fn for_each_arrival<G: Game>(
    rules: Rules<'_, G>,
    layer: usize,
    cells: SharedCells<'_>,
    selections: &[Selection],
    mut visit: impl FnMut(&Arrival<G::Payoff>, u64),
) -> Result<(), Error> {
    let mut children = selections.iter().flat_map(Selection::indices).peekable();
    let mut arrivals = Vec::with_capacity(2 * BATCH);
    while children.peek().is_some() {
        arrivals.clear();
        while arrivals.len() < BATCH
            && let Some(child) = children.next()
        {
            if let Some(state) = rules.stored_state(layer, child) {
                rules.push_arrivals(&state, layer, &mut arrivals);
            }
        }
        arrivals.iter().for_each(|arrival| cells.prefetch(arrival.index));
        for arrival in &arrivals {
            visit(
                arrival,
                cells.get(arrival.index).ok_or_else(|| stray(rules, layer, selections))?,
            );
        }
    }
    Ok(())
}

/// Names a selected state that has an unmove out of the index.
#[cold]
fn stray<G: Game>(rules: Rules<'_, G>, layer: usize, selections: &[Selection]) -> Error {
    let mut states = selections
        .iter()
        .flat_map(Selection::indices)
        .filter_map(|index| rules.stored_state(layer, index));
    let culprit = states.find(|state| {
        let mut arrivals = Vec::new();
        rules.push_arrivals(state, layer, &mut arrivals);
        arrivals.iter().any(|arrival| arrival.index >= rules.size(layer))
    });
    rules.broken(
        "Unmoves",
        &culprit.unwrap_or_else(|| rules.game.start()),
        "an unmove leads out of the index".into(),
    )
}

fn count(selections: &[Selection]) -> u64 {
    selections
        .iter()
        .flat_map(|selection| selection.bits)
        .map(|bits| u64::from(bits.count_ones()))
        .sum()
}
