//! Some thousands of entries, compressed together.
//!
//! A block is columns of numbers. Each is written one byte of every number at a time, so that the
//! high bytes, which are mostly 0, lie together.

use std::io;

use super::record::{Record, Start};
use crate::error::Error;
use crate::runtime::Monitor;
use crate::table::{Entries, Packed, Scrambler, encode, mark, unzigzag};
use crate::value::{Entry, Payoff};

/// The usual size of a block, and the greatest that a reader accepts.
pub(super) const CELLS: usize = 1 << 15;
pub(super) const MOST_CELLS: usize = 1 << 20;
const LEVEL: i32 = 1;
/// Past any real distance, and within what a worth can hold.
const MOST_MARK: u64 = 1 << 60;

/// What the columns of a table are.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    /// The greatest score, in a scored game.
    pub scores: Option<i64>,
    pub keys: Option<Scrambler>,
}

impl Shape {
    pub fn new<P: Payoff>(keys: Option<Scrambler>) -> Self {
        Self { scores: (!P::IS_OUTCOME).then_some(P::MAX_POINTS), keys }
    }

    pub fn words(self) -> usize {
        self.keys.map_or(0, |scrambler| scrambler.words)
    }

    /// The most that a block takes before it is compressed.
    pub fn most_bytes(self, cells: usize) -> usize {
        (2 + self.words()) * (1 + 8 * cells)
    }
}

/// A block on its way to the file.
#[derive(Default)]
pub(super) struct Draft {
    pub start: Start,
    pub stride: u64,
    pub keys: Vec<u64>,
    pub marks: Vec<u64>,
    pub scores: Vec<u64>,
}

pub(super) struct Compressed {
    pub record: Record,
    pub bytes: Vec<u8>,
    pub states: u64,
}

impl Draft {
    #[inline]
    pub fn push<P: Payoff>(&mut self, entry: Option<Entry<P>>) {
        let (mark, score) = entry.map_or((mark::ABSENT, 0), encode);
        self.marks.push(mark);
        self.scores.push(score);
    }

    pub fn compress(self, shape: Shape) -> io::Result<Compressed> {
        if self.marks.len() > MOST_CELLS {
            return Err(io::Error::other("too many states have keys that begin alike"));
        }
        let mut plain = Vec::new();
        put_column(&self.marks, &mut plain);
        if shape.scores.is_some() {
            put_column(&self.scores, &mut plain);
        }
        for word in 0..shape.words() {
            let mut column: Vec<_> =
                self.keys[word..].iter().step_by(shape.words()).copied().collect();
            if let (0, Some(Scrambler { spare, .. })) = (word, shape.keys) {
                column.iter_mut().fold(self.start.1, |before, head| {
                    std::mem::replace(head, (*head - before) >> spare)
                });
            }
            put_column(&column, &mut plain);
        }
        let bytes = zstd::bulk::compress(&plain, LEVEL)?;
        let record = Record {
            start: self.start,
            stride: self.stride,
            offset: 0,
            bytes: bytes.len().try_into().map_err(io::Error::other)?,
            cells: self.marks.len() as u32,
            checksum: crc32fast::hash(&bytes),
        };
        Ok(Compressed {
            record,
            bytes,
            states: self.marks.iter().filter(|&&mark| mark != mark::ABSENT).count() as u64,
        })
    }
}

fn put_column(numbers: &[u64], plain: &mut Vec<u8>) {
    let width = 8 - numbers.iter().fold(0, |any, number| any | number).leading_zeros() / 8;
    plain.push(width as u8);
    for byte in 0..width {
        plain.extend(numbers.iter().map(|number| (number >> (8 * byte)) as u8));
    }
}

fn take_column(plain: &mut &[u8], cells: usize) -> Option<Vec<u64>> {
    let width = Some(*plain.split_off_first()?).filter(|&width| width <= 8)?;
    let mut numbers = vec![0; cells];
    for byte in 0..width {
        let plane = plain.split_off(..cells)?;
        numbers
            .iter_mut()
            .zip(plane)
            .for_each(|(number, &part)| *number |= u64::from(part) << (8 * byte));
    }
    Some(numbers)
}

/// A block that has been read.
pub(super) struct Block {
    pub record: Record,
    /// The first word of each key, and then its others.
    heads: Vec<u64>,
    tails: Vec<Vec<u64>>,
    pub entries: Entries,
}

impl Block {
    /// `None` if the bytes are no such block.
    pub fn decompress(
        record: Record,
        bytes: &[u8],
        shape: Shape,
        monitor: &Monitor,
    ) -> Result<Option<Self>, Error> {
        let Some((marks, scores, mut keys)) = columns(record, bytes, shape) else {
            return Ok(None);
        };
        let pack = |numbers: &[u64]| Packed::from_fn(numbers, |&number| number, monitor);
        let heads = if keys.is_empty() { Vec::new() } else { keys.remove(0) };
        Ok(Some(Self {
            record,
            heads,
            tails: keys,
            entries: Entries::of_columns(pack(&marks)?, pack(&scores)?),
        }))
    }

    pub fn draft<P: Payoff>(&self) -> Draft {
        let keys = (0..self.heads.len()).flat_map(|cell| self.key(cell)).collect();
        let mut draft = Draft {
            start: self.record.start,
            stride: self.record.stride,
            keys,
            ..Draft::default()
        };
        (0..self.entries.len()).for_each(|cell| draft.push::<P>(self.entries.get(cell)));
        draft
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + self.entries.bytes() + 8 * self.heads.len() * (1 + self.tails.len())
    }

    pub fn key(&self, cell: usize) -> impl Iterator<Item = u64> {
        [&self.heads].into_iter().chain(&self.tails).map(move |words| words[cell])
    }

    pub fn cell_of_key(&self, layer: u64, key: &[u64]) -> Option<usize> {
        let first = self.heads.partition_point(|&head| head < key[0]);
        let mut alike = (first..self.heads.len()).take_while(|&cell| self.heads[cell] == key[0]);
        alike.find(|&cell| layer == self.record.start.0 && self.key(cell).eq(key.iter().copied()))
    }

    pub fn cell_of_index(&self, (layer, index): Start) -> Option<usize> {
        let Record { start, stride, cells, .. } = self.record;
        let cell = layer
            .checked_sub(start.0)?
            .checked_mul(stride)?
            .checked_add(index)?
            .checked_sub(start.1)?;
        (index < stride && cell < cells.into()).then_some(cell as usize)
    }

    /// The layer and index of a cell of a dense block.
    pub fn place(&self, cell: usize) -> Option<(usize, usize)> {
        let Record { start, stride, .. } = self.record;
        let at = start.1.checked_add(cell as u64)?;
        Some((
            start.0.checked_add(at.checked_div(stride)?)?.try_into().ok()?,
            (at % stride).try_into().ok()?,
        ))
    }
}

type Columns = (Vec<u64>, Vec<u64>, Vec<Vec<u64>>);

/// The marks, the scores and each word of the keys, if all are within their ranges.
fn columns(record: Record, bytes: &[u8], shape: Shape) -> Option<Columns> {
    let cells = record.cells as usize;
    let plain = zstd::bulk::decompress(bytes, shape.most_bytes(cells)).ok()?;
    let mut rest = &plain[..];
    let marks = take_column(&mut rest, cells)?;
    let scores =
        if shape.scores.is_some() { take_column(&mut rest, cells)? } else { vec![0; cells] };
    let mut keys: Vec<_> =
        (0..shape.words()).map(|_| take_column(&mut rest, cells)).collect::<Option<_>>()?;
    if let Some(Scrambler { spare, .. }) = shape.keys {
        let mut head = record.start.1;
        for gap in &mut keys[0] {
            head = head.checked_add(gap.checked_mul(1 << spare)?)?;
            *gap = head;
        }
    }
    let fits =
        |&score: &u64| shape.scores.is_none_or(|most| (-most..=most).contains(&unzigzag(score)));
    (rest.is_empty() && marks.iter().all(|&mark| mark < MOST_MARK) && scores.iter().all(fits))
        .then_some((marks, scores, keys))
}
