//! Breadth-first search outwards from the goals, for a puzzle whose moves can be taken back.
//!
//! Source: Moore (1959). The check is Bellman's equation.
//! Cost: each move is made once, on all cores, and none is stored.
//!
//! In most puzzles a state's children are also its predecessors, so forward moves can stand in for unmoves.
//! No game states that, so the search checks its own result: each state must have a move to one that is
//! exactly a step nearer, and none to any that is nearer still. Only the true distances pass. At the first
//! state that fails, the search is undone and the general passes take over.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::layer::{Layer, expand, tasks};
use super::status::{Candidates, Status};
use crate::engine::moves::bits::{BLOCK, Bits};
use crate::engine::moves::rows::{Moves, Rows};
use crate::error::Error;
use crate::runtime::cpu::tuned;
use crate::value::{Level, Valuation};

const UNSEEN: u8 = 0;
/// At least two steps nearer than the frontier.
const NEARER: u8 = 1;
/// One step nearer. The frontier itself has both bits.
const PREVIOUS: u8 = 2;

/// Each step scans a few bits for every state, so a deeper game is better stored as a graph.
const MAX_DEPTH: usize = 1024;

/// The search starts from the pending states, which must all have this level. Tells whether it succeeded.
pub fn solve(layer: &mut Layer<'_>, level: Level, reward: i64) -> Result<bool, Error> {
    let Layer { job, objective, cache, .. } = *layer;
    let has_other_level = layer.blocks.iter().any(|block| {
        let level_of = |cell| objective.level(block.entries.valuation(objective.kind, cell));
        block.pending.cells().any(|cell| level_of(cell) != level)
    });
    if layer.ranking.exchange().any(has_other_level)? {
        return Ok(false);
    }
    let mut unseen =
        Vec::from_iter(layer.blocks.iter().map(|block| block.open.without(&block.pending)));
    let is_solved = search(layer, &mut unseen, level.valuation(), reward)?;
    for (block, unseen) in layer.blocks.iter_mut().zip(unseen) {
        if is_solved {
            cache.clear(&mut block.cached);
            continue;
        }
        for cell in block.open.without(&block.pending).without(&unseen).cells() {
            block.entries.set_valuation(objective, cell, Valuation::NONE, &job.monitor)?;
        }
    }
    Ok(is_solved)
}

fn search(
    layer: &mut Layer<'_>,
    unseen: &mut [Bits],
    mut valuation: Valuation,
    reward: i64,
) -> Result<bool, Error> {
    let Layer { job, objective, first, .. } = *layer;
    let (monitor, has_failed) = (&*job.monitor, AtomicBool::new(false));
    let mut depths = Status::new(&layer.first_blocks, monitor)?;
    for block in 0..layer.first_blocks[layer.first_blocks.len() - 1] {
        depths.set(block, &Bits::first(BLOCK).without(&layer.status.undecided(block)), &Bits::NONE);
    }
    let mut candidates = Candidates::new(&layer.first_blocks, monitor)?;
    let mut frontier = tasks(&layer.blocks, &mut |_, block| block.pending);
    for depth in 0..MAX_DEPTH {
        let is_last = !layer.ranking.exchange().any(!frontier.is_empty())?;
        // The frontier becomes `PREVIOUS`, and that becomes `NEARER`.
        depths.update(|[low, high]| [low ^ high, low & high]);
        let news =
            frontier.iter().map(|task| depths.set(first + task.block, &task.cells, &task.cells));
        depths.share(news.collect(), layer.ranking.exchange())?;
        // The states that were never seen have no path only if none of their children has one.
        if is_last {
            frontier = tasks(&layer.blocks, &mut |number, _| unseen[number]);
        }
        expand(layer.ranking, &mut layer.blocks, &frontier, &|_, block, Rows { cells, moves }| {
            let (children, fit) = check(&depths, &moves);
            let holds =
                if is_last { children.len() == moves.children.len() } else { fit || depth == 0 };
            if !holds {
                has_failed.store(true, Relaxed);
            } else if !is_last {
                candidates.add_all(&children);
                for cell in cells.cells() {
                    block.entries.set_valuation(objective, cell, valuation, monitor)?;
                }
            }
            monitor.worked(cells.count() as u64)
        })?;
        let next = objective.of_move(valuation, reward, true);
        let has_failed = layer.ranking.exchange().any(has_failed.load(Relaxed))?;
        let Some(next) = next.filter(|_| !has_failed && !is_last) else {
            return Ok(is_last && !has_failed);
        };
        valuation = next;
        candidates.deliver(&layer.first_blocks, layer.ranking.exchange())?;
        frontier = tasks(&layer.blocks, &mut |number, _| {
            let cells = candidates.take(first + number).and(&unseen[number]);
            unseen[number] = unseen[number].without(&cells);
            cells
        });
    }
    Ok(false)
}

tuned! {
    /// The children that are unseen, and whether every row has a child one step nearer and none nearer still.
    fn check(depths: &Status, moves: &Moves) -> (Vec<u64>, bool) {
        let (mut children, mut seen) = (Vec::new(), Vec::new());
        moves.children.read_into(&mut children);
        depths.get_all(&children, &mut seen);
        let (mut previous, mut total, mut len) = (vec![0_u32; seen.len() + 1], 0, 0);
        for (at, &depth) in seen.iter().enumerate() {
            total += u32::from(depth == PREVIOUS);
            (previous[at + 1], children[len]) = (total, children[at]);
            len += usize::from(depth == UNSEEN);
        }
        children.truncate(len);
        let (mut fit, mut start) = (!seen.contains(&NEARER), 0);
        for row in 0..moves.degrees.len() {
            let end = start + moves.degrees.get(row) as usize;
            (fit, start) = (fit & (previous[end] > previous[start]), end);
        }
        (children, fit)
    }
}
