//! Cutting a table into the blocks of a file.

use std::cmp::Ordering;
use std::ops::ControlFlow::{Break, Continue};
use std::path::Path;

use super::block::Draft;
use super::writer::TableWriter;
use crate::checkpoint::{Header, Kind};
use crate::collections::Scrambler;
use crate::error::Error;
use crate::game::Game;
use crate::solution::{AnySolution, Solution};
use crate::table::{BLOCK_CELLS, Segment, SegmentKeys, encode, mark};
use crate::value::{Distance, PayoffKind};

impl<G: Game> Solution<G> {
    /// Saves the whole table. A file that is there already stays whole until the new one is.
    ///
    /// # Errors
    ///
    /// [`Error::NotKept`] unless the whole game was solved, [`Error::MissingFact`] unless it is
    /// [identified](crate::Facts::identified) and either indexed or encoded, and [`Error::File`].
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        save(&self.erased, path.as_ref())
    }
}

pub(crate) fn save(solution: &AnySolution, path: &Path) -> Result<(), Error> {
    let rules = solution.rules();
    Header::require_facts(rules, "saving a table")?;
    let (table, kind) = (solution.whole_table()?, rules.info.kind);
    let begin = |order| TableWriter::new(path, solution, order);
    if let Some(order) = table.file_order() {
        let mut out = begin(order)?;
        table.for_each_segment(&mut |segment| write_segment(&segment, kind, &mut out))?;
        return out.finish();
    }
    // Most other tables are scanned in the file's order too, and can then be written without being held.
    let by_rows = |order| {
        let mut out = begin(order)?;
        if !Rows::new(solution, order).write_all(true, &mut out)? {
            out = begin(order)?;
            Rows::new(solution, order).write_all(false, &mut out)?;
        }
        out.finish()
    };
    match by_rows(if rules.info.facts.indexed { Kind::Dense } else { Kind::Keyed }) {
        // The table holds a position that was asked about, and is outside the index.
        Err(Error::Unreachable { .. }) if rules.info.facts.encoded => by_rows(Kind::Keyed),
        saved => saved,
    }
}

fn write_segment(
    &Segment { ref keys, entries }: &Segment<'_>,
    kind: PayoffKind,
    out: &mut TableWriter<'_>,
) -> Result<(), Error> {
    let keyed = |layer: usize, keys: Vec<u64>| Draft {
        start: (layer as u64, keys[0]),
        keys,
        ..Draft::default()
    };
    match *keys {
        SegmentKeys::Indices { layer, index, stride } => {
            out.add(entries.len().div_ceil(BLOCK_CELLS), &|number| {
                let (first, width) = (number * BLOCK_CELLS, stride.max(1));
                let at = index.saturating_add(first);
                let draft = Draft {
                    start: (layer.saturating_add(at / width) as u64, (at % width) as u64),
                    stride: stride as u64,
                    ..Draft::default()
                };
                Ok(draft.with_entries(kind, entries, first..entries.len().min(first + BLOCK_CELLS)))
            })
        }
        SegmentKeys::Ranks { layer, keys, blocks } => out.add(blocks.len(), &|number| {
            let (ranks, first, mut list) = (blocks[number].clone(), blocks[0].start, Vec::new());
            keys.read_range(ranks.clone(), &mut list)?;
            Ok(keyed(layer, list).with_entries(
                kind,
                entries,
                ranks.start - first..ranks.end - first,
            ))
        }),
        SegmentKeys::List { layer, keys } => out.add(keys.len().min(1), &|_| {
            Ok(keyed(layer, keys.into()).with_entries(kind, entries, 0..entries.len()))
        }),
        SegmentKeys::States(_) => unreachable!("a table of such segments has no file order"),
    }
}

/// Any table, as rows: the layer, the index or the key, the mark and the score.
struct Rows<'a> {
    solution: &'a AnySolution,
    is_dense: bool,
    width: usize,
    words: Vec<u64>,
}

/// Rows that come in order are written once there are this many.
const HELD_ROWS: usize = 8 * BLOCK_CELLS;

impl<'a> Rows<'a> {
    fn new(solution: &'a AnySolution, order: Kind) -> Self {
        let is_dense = order == Kind::Dense;
        let width = 3 + if is_dense { 1 } else { solution.rules().words() };
        Self { solution, is_dense, width, words: Vec::new() }
    }

    /// Tells whether it wrote all. If it assumes that rows come `in_order`, it gives up when one does not.
    fn write_all(mut self, in_order: bool, out: &mut TableWriter<'_>) -> Result<bool, Error> {
        let (solution, rules) = (self.solution, self.solution.rules());
        let scrambler = Scrambler::new(rules.bits());
        let flow = solution.whole_table()?.scan_until(rules, None, |state, entry| {
            if rules.has_outcomes() && entry.distance == Distance::Unknown {
                let reason = "gave no distances, which a saved table of outcomes must have".into();
                return Err(Error::Unsupported { engine: solution.report.engine.clone(), reason });
            }
            let (at, words) = (self.words.len(), &mut self.words);
            solution.monitor.make_room(words, self.width)?;
            words.push(rules.layer(&state) as u64);
            if self.is_dense {
                words.push(rules.locate(&state).ok_or_else(|| rules.unreachable(&state))?.1 as u64);
            } else if !scrambler.push_key(rules, &state, words) {
                return Err(rules.too_wide(&state));
            }
            words.extend(<[u64; 2]>::from(encode(rules.info.kind, entry)));
            let last = at.checked_sub(self.width).filter(|_| in_order);
            match last.map(|last| words[last..][..2].cmp(&words[at..][..2])) {
                Some(Ordering::Greater) => return Ok(Break(())),
                Some(Ordering::Less) if at / self.width >= HELD_ROWS => {
                    let newest = words.split_off(at);
                    self.write(out)?;
                    self.words = newest;
                }
                _ => {}
            }
            solution.monitor.poll_at(at / self.width).map(Continue)
        })?;
        if flow.is_continue() {
            self.write(out)?;
        }
        Ok(flow.is_continue())
    }

    fn write(&self, out: &mut TableWriter<'_>) -> Result<(), Error> {
        let (rules, monitor) = (self.solution.rules(), &self.solution.monitor);
        monitor.reserve((self.words.len() / self.width * size_of::<&[u64]>()) as u64)?;
        let mut rows: Vec<_> = self.words.chunks(self.width).collect();
        rows.sort_unstable();
        let (mut blocks, mut rest) = (Vec::new(), &rows[..]);
        while let [first, ..] = *rest {
            let stride = if self.is_dense { rules.size(first[0] as usize) as u64 } else { 0 };
            let fits = |at: usize| match self.is_dense {
                true => rest[at][1] < stride && cell(first, rest[at], stride) < BLOCK_CELLS as u64,
                // Keys with one head stay together, so that a look-up needs just one block.
                false => {
                    rest[at][0] == first[0] && (at < BLOCK_CELLS || rest[at][1] == rest[at - 1][1])
                }
            };
            let (block, after) =
                rest.split_at((1..rest.len()).find(|&at| !fits(at)).unwrap_or(rest.len()));
            blocks.push((block, stride));
            rest = after;
        }
        out.add(blocks.len(), &|number| Ok(self.draft(blocks[number].0, blocks[number].1)))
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
