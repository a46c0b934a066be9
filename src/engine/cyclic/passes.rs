//! Retrograde analysis by forward passes, which needs neither unmoves nor a list of predecessors.
//!
//! Source: Ströhlein (1970), whose passes also go forwards; Beamer, Asanović and Patterson,
//! "Direction-optimizing breadth-first search" (2012), for the choice between moves and unmoves.
//! Cost: each pass reads the unresolved moves of the undecided states, on all cores. Memory is about a byte
//! a state beside its entry, and the [cache](crate::engine::moves::cache) of moves.
//!
//! A pass first decides the pending states of the lowest [`Level`]. Every open state then looks at its
//! children. It is closed if a move now wins, or if none is left unresolved, and it drops the moves that lose.
//! A state that is still open when no level is left can stay on a cycle.

use super::layer::{Culprit, Culprits, Layer, expand, tasks};
use super::reversible;
use super::status::{Candidates, LOST, OUTSIDE, Status, UNDECIDED, WON};
use crate::checkpoint::Snapshot;
use crate::engine::discover::ranking::{Task, Wanted};
use crate::engine::moves::bits::{BLOCK, Bits};
use crate::engine::moves::block::Block;
use crate::engine::moves::rows::Rows;
use crate::error::Error;
use crate::runtime::cpu::tuned;
use crate::runtime::{Monitor, memory};
use crate::table::zigzag;
use crate::value::{Level, Objective, Valuation};

/// A stored graph costs about as much as this many passes over cached moves.
const PASSES_PER_GRAPH: usize = 32;
/// If this many passes do not halve the open states, their graph is stored even though it does not fit the cache.
/// Draws stay open, so this is also the longest win that a game of mostly draws may have within the cache's memory.
const MAX_PASSES: usize = 1024;
/// The same, where the passes have to make most moves again.
const MAX_SLOW_PASSES: usize = 64;

/// The sums over all processes, and the lowest level that is due.
struct Tally {
    level: Level,
    open: u64,
    uncached: u64,
    /// How many processes could not store their graph within their cache.
    too_large: u64,
}

/// Every inner move earns `reward`. Tells whether it decided all; if not, the game is too deep for passes.
pub fn solve(
    layer: &mut Layer<'_>,
    reward: i64,
    snapshot: Option<(&Snapshot, usize)>,
) -> Result<bool, Error> {
    let has_unmoves = layer.job.rules().info.facts.unmoves;
    let (mut may_be_reversible, mut halved_to, mut passes) = (layer.objective.is_path, u64::MAX, 0);
    loop {
        let Tally { level, open, uncached, too_large } = tally(layer)?;
        if open == 0 || level == Level::NEVER {
            return call_draws(layer).map(|()| true);
        }
        // That search follows moves, which ends do not have, so it starts from the states one move from them.
        if level.valuation().distance > 0
            && std::mem::take(&mut may_be_reversible)
            && reversible::solve(layer, level, reward)?
        {
            return Ok(true);
        }
        (halved_to, passes) =
            if open <= halved_to / 2 { (open, 0) } else { (halved_to, passes + 1) };
        let limit = match too_large {
            0 => PASSES_PER_GRAPH,
            _ if uncached > open / 2 && !has_unmoves => MAX_SLOW_PASSES,
            _ => MAX_PASSES,
        };
        if passes > limit {
            return Ok(false);
        }

        let decided = decide(layer, level)?;
        let count: usize = decided.iter().map(|task| task.cells.count()).sum();
        let count: u64 = layer.ranking.exchange().all_gather(count as u64)?.iter().sum();
        if count > 0 {
            let by_unmoves = has_unmoves && 4 * count < uncached;
            let candidates = by_unmoves.then(|| predecessors(layer, &decided)).transpose()?;
            drop(decided);
            resolve(layer, level.valuation(), reward, candidates, uncached > 0)?;
        }
        if let Some((snapshot, number)) = snapshot.filter(|(snapshot, _)| snapshot.is_due()) {
            let status = layer.status.to_words();
            snapshot.save(&[&number, &zigzag(reward), &status, &&layer.blocks[..]])?;
        }
    }
}

fn tally(layer: &mut Layer<'_>) -> Result<Tally, Error> {
    let (mut level, mut open, mut uncached, mut moves) = (Level::NEVER, 0, 0, 0);
    for block in &layer.blocks {
        let count = block.open.count() as u64;
        (level, open) = (level.min(block.due), open + count);
        uncached += if block.is_cached() { 0 } else { count };
        moves += if count > 0 { block.moves as u64 } else { 0 };
    }
    let is_too_large = 8 * moves + 24 * open > layer.cache.size();
    let own = vec![level.0[0], level.0[1], open, uncached, is_too_large.into()];
    let all = layer.ranking.exchange().all_gather_words(own)?;
    let mut sum = Tally { level, open: 0, uncached: 0, too_large: 0 };
    for &[stake, distance, open, uncached, too_large] in all.as_chunks().0 {
        sum.level = sum.level.min(Level([stake, distance]));
        sum.open += open;
        sum.uncached += uncached;
        sum.too_large += too_large;
    }
    Ok(sum)
}

/// Makes the pending states of this level known as won or lost, and lists them.
fn decide(layer: &mut Layer<'_>, level: Level) -> Result<Vec<Task>, Error> {
    let (objective, first, status, monitor) =
        (layer.objective, layer.first, &layer.status, &layer.job.monitor);
    let due = layer.blocks.iter_mut().enumerate().filter(|(_, block)| block.due == level);
    let decided = layer.job.workers.map(due, &|(number, block)| {
        let (mut cells, mut won) = (Bits::NONE, Bits::NONE);
        block.due = Level::NEVER;
        for cell in block.pending.cells() {
            let valuation = block.entries.valuation(objective.kind, cell);
            if objective.level(valuation) == level {
                cells.set(cell, true);
                won.set(cell, objective.is_win(valuation));
            } else {
                block.due = block.due.min(objective.level(valuation));
            }
        }
        monitor.worked(block.open.and(&cells).count() as u64)?;
        (block.pending, block.open) = (block.pending.without(&cells), block.open.without(&cells));
        let news = status.set(first + number, &cells.without(&won), &won);
        Ok((Task { block: number, cells }, news))
    })?;
    let (decided, news) = decided.into_iter().unzip();
    status.share(news, layer.ranking.exchange())?;
    Ok(decided)
}

/// The states that have a move to one of `decided`.
fn predecessors(layer: &mut Layer<'_>, decided: &[Task]) -> Result<Candidates, Error> {
    let mut candidates = Candidates::new(&layer.first_blocks, &layer.job.monitor)?;
    layer.ranking.expand(decided, &|| Wanted::Predecessors, &|_, expansion| {
        candidates.add_all(&expansion.moves.children.to_vec());
        Ok(())
    })?;
    candidates.deliver(&layer.first_blocks, layer.ranking.exchange())?;
    Ok(candidates)
}

/// Has each open state look at its children. Those that this pass has decided have the valuation `won`, or its
/// opposite. If there are `candidates`, any other state whose moves are not cached is skipped.
fn resolve(
    layer: &mut Layer<'_>,
    won: Valuation,
    reward: i64,
    mut candidates: Option<Candidates>,
    any_uncached: bool,
) -> Result<(), Error> {
    let Layer { job, objective, cache, first, ref status, .. } = *layer;
    // Where there is room, all of a block's moves are made, so that they can be cached.
    let mut room = cache.room();
    let uncached = tasks(&layer.blocks, &mut |number, block| match &mut candidates {
        _ if block.is_cached() => Bits::NONE,
        Some(candidates) if room < 5 * block.moves as u64 => {
            candidates.take(first + number).and(&block.open)
        }
        _ => {
            room = room.saturating_sub(5 * block.moves as u64);
            block.open
        }
    });
    let by_move = [false, true].map(|wins| objective.of_move(won, reward, wins));
    let pass =
        Pass { objective, by_move, status, monitor: &job.monitor, culprits: Culprits::default() };
    let update = |number, block: &mut Block, mut rows: Box<Rows>, scratch: &mut Scratch| {
        resolve_rows(&pass, number, block, &mut rows, scratch)?;
        if rows.cells == block.open {
            block.moves = rows.moves.children.len();
            if any_uncached || cache.has_spilled() {
                rows.moves.shrink();
            }
            block.cache(rows, cache);
        }
        Ok(())
    };
    let size = (layer.blocks.len() / (16 * job.workers.count())).clamp(1, 64);
    let parts = (0..).step_by(size).zip(layer.blocks.chunks_mut(size));
    job.workers.map(parts, &|(first, blocks)| {
        let mut scratch = Scratch::default();
        for (number, block) in (first..).zip(blocks) {
            if let Some(rows) = cache.take(&mut block.cached)? {
                update(number, block, rows, &mut scratch)?;
            }
        }
        job.monitor.poll()
    })?;
    if any_uncached {
        // What the cached moves have just freed lies in pieces that may be too small for those to come.
        if layer.blocks.len() > 1024 {
            memory::trim();
        }
        expand(layer.ranking, &mut layer.blocks, &uncached, &|number, block, rows| {
            update(number, block, Box::new(rows), &mut Scratch::default())
        })?;
    }
    pass.culprits.check(layer)
}

struct Pass<'a> {
    objective: Objective,
    /// The valuation of a move that is newly found to lose, and of one that wins. `None` is an overflow.
    by_move: [Option<Valuation>; 2],
    status: &'a Status,
    monitor: &'a Monitor,
    culprits: Culprits,
}

const _: () = assert!(UNDECIDED == 0 && LOST == 1 && WON == 2);

/// A number, a status and a flag for each move. Allocating these for each block would cost a tenth of a pass.
#[derive(Default)]
struct Scratch(Vec<u64>, Vec<u8>, Vec<bool>);

tuned! {
    /// Closes the states that it can. Leaves in `moves` the unresolved moves of the others.
    fn resolve_rows(pass: &Pass<'_>, number: usize, block: &mut Block, rows: &mut Rows, scratch: &mut Scratch) -> Result<(), Error> {
        let (Rows { cells, moves }, Scratch(numbers, children, kept)) = (rows, scratch);
        moves.children.read_into(numbers);
        pass.status.get_all(numbers, children);
        if children.iter().fold(0, |any, child| any | child) == UNDECIDED && *cells == block.open {
            return Ok(());
        } else if children.contains(&OUTSIDE) {
            let at = children.iter().take_while(|&&child| child != OUTSIDE).count();
            pass.culprits.add(number, Culprit::LeavesIndex(cells.cells().nth(moves.row_of(at)).unwrap_or(0)));
            return Ok(());
        }
        // A running total counts unresolved moves in its low 32 bits, and winning moves in its high 32. The
        // difference of two totals then spares a loop over each row.
        moves.keep_turns.read_into(numbers);
        let mut total = 0;
        for (number, &child) in numbers.iter_mut().zip(&*children) {
            total += u64::from(child == UNDECIDED) | u64::from(child == LOST + *number as u8) << 32;
            *number = total;
        }
        kept.clear();
        kept.extend(children.iter().map(|&child| child == UNDECIDED));
        let (mut start, mut before, mut stay, open) = (0, 0, [true; BLOCK], block.open.count());
        for (row, cell) in cells.cells().enumerate() {
            let end = start + moves.degrees.get(row) as usize;
            let after = if end == 0 { 0 } else { numbers[end - 1] };
            let (unresolved, wins) = ((after - before) as u32, (after - before) >> 32 > 0);
            if unresolved > 0 && !wins && block.open.has(cell) {
                moves.degrees.set(row, unresolved.into(), pass.monitor)?;
            } else {
                kept[start..end].fill(false);
                stay[row] = false;
                match pass.by_move[usize::from(wins)] {
                    _ if !block.open.has(cell) => {}
                    Some(by_move) => block.close(pass.objective, cell, by_move, pass.monitor)?,
                    None => pass.culprits.add(number, Culprit::Overflow(cell)),
                }
            }
            (start, before) = (end, after);
        }
        moves.degrees.retain(&stay[..moves.degrees.len()]);
        moves.retain(kept);
        *cells = cells.and(&block.open);
        pass.monitor.worked((open - block.open.count()) as u64)
    }
}

/// A state that is still open can avoid a loss by staying on a cycle. A single player has no path from it.
fn call_draws(layer: &mut Layer<'_>) -> Result<(), Error> {
    let Layer { job, objective, cache, .. } = *layer;
    job.workers.map(layer.blocks.iter_mut(), &|block| {
        cache.clear(&mut block.cached);
        job.monitor.worked(block.open.count() as u64)?;
        let stays = if objective.is_path { Valuation::NONE } else { Valuation::DRAW };
        block.open.cells().try_for_each(|cell| block.close(objective, cell, stays, &job.monitor))
    })?;
    Ok(())
}
