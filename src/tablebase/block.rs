//! Some thousands of entries, compressed together.
//!
//! A block is columns of numbers. Each column is written in byte planes, so that the
//! high bytes, which are mostly 0, lie together.

use std::io;
use std::ops::Range;

use super::record::{Record, Start};
use crate::checkpoint::Kind;
use crate::collections::{Packed, Scrambler, find_key};
use crate::error::Error;
use crate::game::AnyRules;
use crate::runtime::Monitor;
use crate::table::{Entries, Segment, SegmentKeys, mark, unzigzag};
use crate::value::{Distance, Expected, INFINITE, PayoffKind};

/// The greatest block that a reader accepts.
pub(super) const MAX_CELLS: usize = 1 << 20;
const LEVEL: i32 = 1;
/// Past any real distance, and within what a score can hold.
const MAX_MARK: u64 = 1 << 60;

/// Which columns a table has.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub kind: PayoffKind,
    pub keys: Option<Scrambler>,
}

impl Shape {
    pub fn new(rules: AnyRules<'_>, order: Kind) -> Self {
        let keys = (order == Kind::Keyed).then(|| Scrambler::new(rules.bits()));
        Self { kind: rules.info.kind, keys }
    }

    pub fn words(self) -> usize {
        self.keys.map_or(0, |scrambler| scrambler.words)
    }

    /// The most that a block takes before it is compressed.
    pub fn max_bytes(self, cells: usize) -> usize {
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
    pub fn with_entries(
        mut self,
        kind: PayoffKind,
        entries: &Entries,
        cells: Range<usize>,
    ) -> Self {
        (self.marks, self.scores) = cells.map(|cell| entries.encoded(kind, cell)).unzip();
        self
    }

    pub fn compress(self, shape: Shape) -> io::Result<Compressed> {
        if self.marks.len() > MAX_CELLS {
            return Err(io::Error::other("too many states have keys that begin alike"));
        }
        let mut plain = Vec::new();
        write_column(&self.marks, &mut plain);
        if !shape.kind.is_outcome() {
            write_column(&self.scores, &mut plain);
        }
        for word in 0..shape.words() {
            let mut column: Vec<_> =
                self.keys[word..].iter().step_by(shape.words()).copied().collect();
            if let (0, Some(Scrambler { spare, .. })) = (word, shape.keys) {
                column.iter_mut().fold(self.start.1, |before, head| {
                    std::mem::replace(head, (*head - before) >> spare)
                });
            }
            write_column(&column, &mut plain);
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
        let states = self.marks.iter().filter(|&&mark| mark != mark::ABSENT).count() as u64;
        Ok(Compressed { record, bytes, states })
    }
}

fn write_column(numbers: &[u64], plain: &mut Vec<u8>) {
    let width = 8 - numbers.iter().fold(0, |any, number| any | number).leading_zeros() / 8;
    plain.push(width as u8);
    for byte in 0..width {
        plain.extend(numbers.iter().map(|number| (number >> (8 * byte)) as u8));
    }
}

fn read_column(plain: &mut &[u8], cells: usize) -> Option<Vec<u64>> {
    let width = Some(*plain.split_off_first()?).filter(|&width| width <= 8)?;
    let mut numbers = vec![0; cells];
    for byte in 0..width {
        let plane = plain.split_off(..cells)?;
        for (number, &part) in numbers.iter_mut().zip(plane) {
            *number |= u64::from(part) << (8 * byte);
        }
    }
    Some(numbers)
}

/// A block that has been read.
pub(super) struct Block {
    record: Record,
    /// Empty in a dense table.
    keys: Vec<u64>,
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
        let Some((marks, scores, mut words)) = columns(record, bytes, shape) else {
            return Ok(None);
        };
        let keys = match words.len() {
            1 => words.remove(0),
            _ => (0..marks.len())
                .flat_map(|cell| words.iter().map(move |column| column[cell]))
                .collect(),
        };
        let (marks, scores) = (Packed::of(&marks, monitor)?, Packed::of(&scores, monitor)?);
        Ok(Some(Self { record, keys, entries: Entries::of_columns(marks, scores) }))
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + self.entries.bytes() + 8 * self.keys.len()
    }

    pub fn segment(&self, shape: Shape) -> Segment<'_> {
        let Record { start, stride, .. } = self.record;
        let [layer, index, stride] =
            [start.0, start.1, stride].map(|number| number.try_into().unwrap_or(usize::MAX));
        let keys = if shape.keys.is_some() {
            SegmentKeys::List { layer, keys: &self.keys }
        } else {
            SegmentKeys::Indices { layer, index, stride }
        };
        Segment { keys, entries: &self.entries }
    }

    pub fn cell_of_key(&self, layer: u64, key: &[u64]) -> Option<usize> {
        find_key(&self.keys, key).filter(|_| layer == self.record.start.0)
    }

    pub fn cell_of_index(&self, (layer, index): Start) -> Option<usize> {
        let Record { start, stride, cells, .. } = self.record;
        let row = layer.checked_sub(start.0)?.checked_mul(stride)?;
        let cell = row.checked_add(index)?.checked_sub(start.1)?;
        (index < stride && cell < cells.into()).then_some(cell as usize)
    }
}

type Columns = (Vec<u64>, Vec<u64>, Vec<Vec<u64>>);

/// The marks, the scores and each word of the keys, if all are within their ranges.
fn columns(record: Record, bytes: &[u8], shape: Shape) -> Option<Columns> {
    let cells = record.cells as usize;
    let plain = zstd::bulk::decompress(bytes, shape.max_bytes(cells)).ok()?;
    let mut rest = &plain[..];
    let marks = read_column(&mut rest, cells)?;
    let scores =
        if !shape.kind.is_outcome() { read_column(&mut rest, cells)? } else { vec![0; cells] };
    let mut keys: Vec<_> =
        (0..shape.words()).map(|_| read_column(&mut rest, cells)).collect::<Option<_>>()?;
    if let Some(Scrambler { spare, .. }) = shape.keys {
        let mut head = record.start.1;
        for gap in &mut keys[0] {
            head = head.checked_add(gap.checked_mul(1 << spare)?)?;
            *gap = head;
        }
    }
    let fits = |(&mark, &score): (&u64, &u64)| match shape.kind {
        PayoffKind::Expected => match mark.checked_sub(mark::FIRST_DISTANCE) {
            Some(steps) => Expected::from_words(unzigzag(score), steps).is_some(),
            None => mark <= mark::OPEN,
        },
        kind => {
            let may_not_end = mark >= mark::FIRST_DISTANCE + Distance::ENDLESS;
            let is_infinite = may_not_end && unzigzag(score).checked_abs() == Some(INFINITE);
            mark < MAX_MARK && (is_infinite || kind.in_range(unzigzag(score)).is_some())
        }
    };
    (rest.is_empty() && marks.iter().zip(&scores).all(fits)).then_some((marks, scores, keys))
}
