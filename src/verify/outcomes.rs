//! A quick first look at an indexed table of outcomes, which it reads in order into one array.
//!
//! It can only accept an entry. Any that it doubts goes to `entries.rs`, which decides and names the fault.
//!
//! It runs where two bytes for each index fit in half of the spare memory.

use std::ops::Range;

use super::listed;
use crate::checkpoint::Kind;
use crate::error::Error;
use crate::game::{AnyState, Cells, Located};
use crate::runtime::chunks;
use crate::solution::AnySolution;
use crate::table::{Entries, Segment, SegmentKeys, mark};
use crate::value::AnyEntry;

/// Each layer takes a word, so a game of very many is left to the general check.
const MAX_LAYERS: usize = 1 << 16;
/// Cells for one thread at a time, and those whose moves are listed together.
const TASK: usize = 1 << 15;
const BATCH: usize = 256;

/// An entry as one number, of which more is better: a win in `d` is `FAR - d`, a draw 0, and a loss the negative
/// of a win.
type Merit = i16;
const FAR: Merit = 1 << 14;
/// No entry, or one that a `Merit` cannot hold.
const ABSENT: Merit = Merit::MIN;

/// `examine` checks a state in full. Gives the number of states and whether all roots are known to be among them,
/// or `None` if the table is of another kind or does not fit in memory.
pub fn verify(
    solution: &AnySolution,
    examine: &(dyn Fn(&AnyState, AnyEntry) -> Result<(), Error> + Sync),
) -> Result<Option<(u64, bool)>, Error> {
    let rules = solution.rules();
    let is_dense = solution.table.file_order() == Some(Kind::Dense);
    if !is_dense || !rules.has_outcomes() || rules.layers() > MAX_LAYERS {
        return Ok(None);
    }
    let cells = Cells::new((0..rules.layers()).map(|layer| rules.size(layer)), rules.symmetry);
    let Some(merits) = read(solution, &cells)? else { return Ok(None) };

    let layers = (0..rules.layers())
        .flat_map(|layer| chunks(0..rules.size(layer), TASK).map(move |part| Some((layer, part))));
    // The roots come in sequence, so one thread takes them while the others go on.
    let results = solution.workers.map([None].into_iter().chain(layers), &|task| {
        let Some((layer, indices)) = task else {
            let mut is_listed = |cell: usize| merits[cell] != ABSENT;
            return Ok((0, rules.all_roots(&cells, &mut is_listed, &|| solution.monitor.poll())?));
        };
        let (states, doubted) = screen(solution, &cells, &merits, layer, indices)?;
        for index in doubted {
            let state = rules.stored_state(layer, index).ok_or(Error::NotKept)?;
            examine(&state, listed(solution, &state)?)?;
        }
        solution.monitor.worked(states).map(|()| (states, true))
    });
    match results {
        // An entry belongs to no state.
        Err(Error::NotKept) => Ok(None),
        results => Ok(Some(
            results?.into_iter().fold((0, true), |all, part| (all.0 + part.0, all.1 && part.1)),
        )),
    }
}

fn merit(entry: AnyEntry) -> Merit {
    let moves = entry.distance.moves().and_then(|moves| Merit::try_from(moves).ok());
    match (entry.value.map(|value| value.points() as Merit), moves) {
        (Some(0), None) => 0,
        (Some(sign @ (-1 | 1)), Some(moves)) if moves < FAR - 2 => sign * (FAR - moves),
        _ => ABSENT,
    }
}

/// `None` unless every entry has a merit, and the segments lie in order within the index.
fn read(solution: &AnySolution, cells: &Cells) -> Result<Option<Vec<Merit>>, Error> {
    let (rules, monitor) = (solution.rules(), &solution.monitor);
    // Half of what is spare is left for the table's own blocks.
    if (cells.len() as u64).saturating_mul(size_of::<Merit>() as u64) > monitor.spare_memory() / 2 {
        return Ok(None);
    }
    let mut merits = monitor.zeros::<Merit>(cells.len())?;
    merits.fill(ABSENT);
    let of_mark = Vec::from_iter(
        (0..2 * FAR as u64).map(|mark| merit(Entries::decode_one(rules.info.kind, mark, 0))),
    );
    let (mut next, mut is_sound) = (0, true);
    solution.table.for_each_segment(&mut |Segment { keys, entries }| {
        let SegmentKeys::Indices { layer, index, stride: stride @ 1.. } = keys else {
            is_sound = false;
            return Ok(());
        };
        let mut at = 0;
        while at < entries.len() && is_sound {
            let place = index.saturating_add(at);
            let (layer, first) = (layer.saturating_add(place / stride), place % stride);
            let (row, len) = (cells.of_layer(layer), (stride - first).min(entries.len() - at));
            let marks = (first..).zip((at..at + len).map(|at| entries.marks.get(at)));
            let mut present: Option<[usize; 2]> = None;
            for (index, mark) in marks.filter(|&(_, mark)| mark != mark::ABSENT) {
                let merit = of_mark.get(mark as usize).copied().unwrap_or(ABSENT);
                is_sound &= merit != ABSENT && index < row.len() && row.start + index >= next;
                if !is_sound {
                    return Ok(());
                }
                (merits[row.start + index], next) = (merit, row.start + index + 1);
                present = Some([present.map_or(index, |[first, _]| first), index]);
            }
            // A look-up finds its segment by other means, so it must agree at both ends.
            for index in present.into_iter().flatten() {
                let found =
                    rules.stored_state(layer, index).map(|state| solution.table.get(rules, &state));
                is_sound &=
                    found.transpose()?.flatten().map(merit) == Some(merits[row.start + index]);
            }
            at += len;
        }
        monitor.poll()
    })?;
    Ok(is_sound.then_some(merits))
}

/// Counts the entries at these indices, and lists those that do not plainly follow from their moves.
fn screen(
    solution: &AnySolution,
    cells: &Cells,
    merits: &[Merit],
    layer: usize,
    indices: Range<usize>,
) -> Result<(u64, Vec<usize>), Error> {
    let row = &merits[cells.of_layer(layer)];
    let present = Vec::from_iter(indices.filter(|&index| row[index] != ABSENT));
    let (mut located, mut children, mut doubted) = (Vec::new(), Vec::new(), Vec::new());
    for batch in present.chunks(BATCH) {
        solution.rules().locate_children(cells, layer, batch, &mut located, &mut children);
        let mut rest = &children[..];
        for (&index, &state) in batch.iter().zip(&located) {
            let follows = match state {
                Located::Unknown => ABSENT,
                Located::End(payoff) => payoff as Merit * FAR,
                Located::Moves(count) => {
                    follows(merits, rest.split_off(..count).unwrap_or_default())
                }
            };
            doubted.extend((follows != row[index]).then_some(index));
        }
        solution.monitor.poll()?;
    }
    Ok((present.len() as u64, doubted))
}

/// The merit of a state with these moves. Each is twice its child's cell, plus one if it keeps the turn.
fn follows(merits: &[Merit], moves: &[usize]) -> Merit {
    let (mut best, mut worst) = (-FAR, 0);
    for &mv in moves {
        let child = merits[mv / 2];
        let ours = if mv % 2 == 1 { child } else { child.wrapping_neg() };
        (best, worst) = (best.max(ours), worst.min(child));
    }
    match moves {
        [] => -FAR,
        _ if worst == ABSENT => ABSENT,
        // The end is one move further away.
        _ => best - best.signum(),
    }
}
