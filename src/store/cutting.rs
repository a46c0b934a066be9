//! Each kind of table, cut into blocks.

use std::any::Any;
use std::cmp::Ordering;
use std::ops::ControlFlow::{Break, Continue};
use std::path::Path;

use super::block::{CELLS, Draft, Shape};
use super::reading::FileTable;
use super::writing::TableWriter;
use crate::disk::{Header, Kind};
use crate::error::Error;
use crate::game::{Game, Rules};
use crate::solution::Solution;
use crate::table::{Scrambler, SlabTable, SortedTable, encode, mark, until_break};
use crate::value::{Distance, Entry};

pub(super) fn save<G: Game>(solution: &Solution<G>, path: &Path) -> Result<(), Error> {
    let (rules, table) = (solution.rules(), solution.whole_table()?);
    let begin = |kind| {
        let shape =
            Shape::new::<G::Payoff>((kind == Kind::Keyed).then(|| Scrambler::new(rules.bits())));
        solution.monitor().begin("saving", Some(solution.states_visited()));
        TableWriter::new(
            path,
            Header::new(rules, kind),
            shape,
            solution.monitor(),
            solution.workers(),
        )
    };
    let known: &dyn Any = table;
    let mut out;
    if const { Rules::<G>::INDEXED }
        && let Some(table) = known.downcast_ref::<SlabTable<G>>()
    {
        out = begin(Kind::Dense)?;
        slabs(table, &mut out)?;
    } else if const { Rules::<G>::ENCODED }
        && let Some(table) = known.downcast_ref::<SortedTable<G>>()
    {
        out = begin(Kind::Keyed)?;
        strata(table, &mut out)?;
    } else if let Some(table) = known.downcast_ref::<FileTable<G>>() {
        out = begin(table.kind())?;
        table.for_each_block(|block| out.add(1, &|_| block.draft::<G::Payoff>()))?;
    } else {
        // Most tables are scanned in order, and can then be written without being held.
        let by_rows = |kind, in_order| {
            let mut out = begin(kind)?;
            let mut rows = Rows::new(rules, kind == Kind::Dense);
            Ok::<_, Error>((rows.write_all(solution, in_order, &mut out)?, out))
        };
        let any_order = |kind| match by_rows(kind, true)? {
            (true, out) => Ok(out),
            (false, _) => by_rows(kind, false).map(|(_, out)| out),
        };
        out = match any_order(if Rules::<G>::INDEXED { Kind::Dense } else { Kind::Keyed }) {
            Err(Error::Unreachable { .. }) if Rules::<G>::ENCODED => any_order(Kind::Keyed)?,
            written => written?,
        };
    }
    out.finish()
}

fn slabs<G: Game>(table: &SlabTable<G>, out: &mut TableWriter<'_>) -> Result<(), Error> {
    table.for_each_slab(|slab| {
        out.add(slab.entries.len().div_ceil(CELLS), &|number| {
            let (first, stride) = (number * CELLS, slab.stride);
            let start = ((slab.layers.start + first / stride) as u64, (first % stride) as u64);
            let mut draft = Draft { start, stride: stride as u64, ..Draft::default() };
            (first..slab.entries.len().min(first + CELLS))
                .for_each(|cell| draft.push::<G::Payoff>(slab.entries.get(cell)));
            draft
        })
    })
}

fn strata<G: Game>(table: &SortedTable<G>, out: &mut TableWriter<'_>) -> Result<(), Error> {
    for (number, &layer) in table.layers.iter().enumerate() {
        let (keys, entries) = (table.keys.fetch(number)?, table.entries.fetch(number)?);
        let parts: Vec<_> =
            keys.parts(CELLS).filter(|buckets| !keys.ranks(buckets.clone()).is_empty()).collect();
        out.add(parts.len(), &|part| {
            let mut draft = Draft::default();
            keys.read(parts[part].clone(), &mut draft.keys);
            keys.ranks(parts[part].clone())
                .for_each(|rank| draft.push::<G::Payoff>(entries.get(rank)));
            Draft { start: (layer as u64, draft.keys[0]), ..draft }
        })?;
    }
    Ok(())
}

/// Any table, as rows: the layer, the index or the key, the mark and the score.
struct Rows {
    is_dense: bool,
    width: usize,
    words: Vec<u64>,
}

/// Rows in order are written once there are so many.
const HELD_ROWS: usize = 8 * CELLS;

impl Rows {
    fn new<G: Game>(rules: Rules<'_, G>, is_dense: bool) -> Self {
        Self { is_dense, width: 3 + if is_dense { 1 } else { rules.words() }, words: Vec::new() }
    }

    /// Tells whether it wrote all. If it hopes for rows `in_order`, it gives up when one is not.
    fn write_all<G: Game>(
        &mut self,
        solution: &Solution<G>,
        in_order: bool,
        out: &mut TableWriter<'_>,
    ) -> Result<bool, Error> {
        let (rules, scrambler) = (solution.rules(), Scrambler::new(solution.rules().bits()));
        let (size, table) = (|layer| rules.size(layer as usize) as u64, solution.whole_table()?);
        let take = |state: &G::State, entry: Entry<G::Payoff>| {
            if Rules::<G>::OUTCOMES && entry.distance == Distance::Unknown {
                let reason = "gave no distances, which a saved table of outcomes must have".into();
                return Err(Error::Unsupported { engine: solution.engine().into(), reason });
            }
            let (at, words) = (self.words.len(), &mut self.words);
            solution.monitor().make_room(words, self.width)?;
            words.push(rules.layer(state) as u64);
            if self.is_dense {
                words.push(rules.locate(state).ok_or_else(|| rules.unreachable(state))?.1 as u64);
            } else if !scrambler.push_key(rules, state, words) {
                return Err(rules.too_wide(state.clone()));
            }
            words.extend(<[u64; 2]>::from(encode(entry)));
            match at
                .checked_sub(self.width)
                .filter(|_| in_order)
                .map(|last| words[last..][..2].cmp(&words[at..][..2]))
            {
                Some(Ordering::Greater) => return Ok(Break(())),
                Some(Ordering::Less) if at / self.width >= HELD_ROWS => {
                    let newest = words.split_off(at);
                    self.write(&size, solution, out)?;
                    self.words = newest;
                }
                _ => {}
            }
            if (at / self.width).is_multiple_of(4096) {
                solution.monitor().poll()?;
            }
            Ok(Continue(()))
        };
        let is_whole = until_break::<G>(|visit| table.scan(visit), take)?.is_continue();
        if is_whole {
            self.write(&size, solution, out)?;
        }
        Ok(is_whole)
    }

    fn write<G: Game>(
        &self,
        size: &dyn Fn(u64) -> u64,
        solution: &Solution<G>,
        out: &mut TableWriter<'_>,
    ) -> Result<(), Error> {
        solution.monitor().reserve((self.words.len() / self.width * size_of::<&[u64]>()) as u64)?;
        let mut rows: Vec<_> = self.words.chunks(self.width).collect();
        rows.sort_unstable();
        let (mut blocks, mut rest) = (Vec::new(), &rows[..]);
        while let [first, ..] = *rest {
            let stride = if self.is_dense { size(first[0]) } else { 0 };
            let fits = |at: usize| match self.is_dense {
                true => rest[at][1] < stride && cell(first, rest[at], stride) < CELLS as u64,
                // Keys with one head stay together, so that a look-up needs just one block.
                false => rest[at][0] == first[0] && (at < CELLS || rest[at][1] == rest[at - 1][1]),
            };
            let (block, after) =
                rest.split_at((1..rest.len()).find(|&at| !fits(at)).unwrap_or(rest.len()));
            blocks.push((block, stride));
            rest = after;
        }
        out.add(blocks.len(), &|number| self.draft(blocks[number].0, blocks[number].1))
    }

    fn draft(&self, rows: &[&[u64]], stride: u64) -> Draft {
        let mut draft = Draft { start: (rows[0][0], rows[0][1]), stride, ..Draft::default() };
        for row in rows {
            if self.is_dense {
                draft.marks.resize(cell(rows[0], row, stride) as usize, mark::ABSENT);
                draft.scores.resize(draft.marks.len(), 0);
            } else {
                draft.keys.extend(&row[1..self.width - 2]);
            }
            draft.marks.push(row[self.width - 2]);
            draft.scores.push(row[self.width - 1]);
        }
        draft
    }
}

/// Where `row` lies in a dense block that begins with `first`.
fn cell(first: &[u64], row: &[u64], stride: u64) -> u64 {
    (row[0] - first[0]).saturating_mul(stride).saturating_add(row[1]) - first[1]
}
