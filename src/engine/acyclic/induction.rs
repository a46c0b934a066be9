//! Backward induction in falling order of number, where every move leads to a greater one.
//!
//! Source: Zermelo (1913).
//! Cost: linear in the moves, on all cores where the game is wide.
//!
//! Breadth-first search gives such numbers to every game in which all lines to a state are equally long.
//! Blocks that have no move into each other are evaluated together.

use crate::engine::AnyJob;
use crate::engine::discover::hashed::kernels::States;
use crate::engine::moves::bits::BLOCK;
use crate::engine::moves::block::Block;
use crate::engine::moves::cache::MoveCache;
use crate::engine::moves::draft::Draft;
use crate::engine::moves::rows::Moves;
use crate::error::Error;
use crate::table::Entries;
use crate::value::Best;

pub fn solve(
    job: &AnyJob,
    states: &dyn States,
    mut blocks: Vec<Block>,
    lowest_children: &[u64],
    cache: &MoveCache<'_>,
) -> Result<Entries, Error> {
    job.monitor.begin("solving", Some(states.len() as u64));
    let mut end = blocks.len();
    while end > 0 {
        let waits = |&lowest: &u64| lowest < (end * BLOCK) as u64;
        let start = lowest_children[..end].iter().rposition(waits).map_or(0, |last| last + 1);
        let (unsolved, solved) = blocks.split_at_mut(end);
        job.workers.map(unsolved.iter_mut().enumerate().skip(start), &|(number, block)| {
            if !block.open.is_empty() {
                let moves = match cache.take(&mut block.cached)? {
                    Some(rows) => rows.moves,
                    None => {
                        let first = (number * BLOCK) as u32;
                        let numbers = Vec::from_iter(first..first + block.entries.len() as u32);
                        let (draft, _) = states.expand(job, &numbers, false)?;
                        draft.finish(Entries::default(), &job.monitor)?.moves
                    }
                };
                let overflow = |cell| job.rules().overflow(&states.state(number * BLOCK + cell));
                block.entries = evaluate(job, number, block, &moves, (end, solved), &overflow)?;
            }
            job.monitor.worked(block.entries.len() as u64)
        })?;
        end = start;
    }
    Entries::concat(blocks.into_iter().map(|block| block.entries).collect(), &job.monitor)
}

/// `solved` are the blocks from the number `first` on.
fn evaluate(
    job: &AnyJob,
    number: usize,
    block: &Block,
    moves: &Moves,
    (first, solved): (usize, &[Block]),
    overflow: &dyn Fn(usize) -> Error,
) -> Result<Entries, Error> {
    let (kind, children) = (job.rules().info.kind, moves.children.to_vec());
    let score = |entries: &Entries, cell| entries.score(kind, entries.marks.get(cell), cell);
    let entries_of =
        |child: u64| solved.get((child as usize / BLOCK).wrapping_sub(first)).map(|b| &b.entries);
    // This loop has no branch that depends on what it reads, so its cache misses overlap.
    let beyond = |&child: &u64| {
        entries_of(child).map_or(0, |entries| score(entries, child as usize % BLOCK))
    };
    let (scores, mut end) = (Vec::from_iter(children.iter().map(beyond)), children.len());
    let mut draft = Draft { best: vec![Best::NONE; block.entries.len()], ..Draft::default() };
    for cell in (0..block.entries.len()).rev() {
        let mut best = Best::with_score(kind, score(&block.entries, cell));
        let start = end - moves.degrees.get(cell) as usize;
        for (at, &beyond) in (start..).zip(&scores[start..end]) {
            let edge = moves.edge(at);
            let is_own = edge.other / BLOCK == number;
            let child = if is_own { draft.best[edge.other % BLOCK].score(kind) } else { beyond };
            best.add(kind, child, edge.reward, edge.keeps_turn).ok_or_else(|| overflow(cell))?;
        }
        (draft.best[cell], end) = (best, start);
    }
    draft.entries(kind, &job.monitor)
}
