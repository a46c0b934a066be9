//! An array of numbers in the fewest bytes that hold them.

use std::ops::Range;

use crate::error::Error;
use crate::runtime::{Monitor, cpu, memory};

/// In cells.
const TRIM_EVERY: usize = 1 << 25;

/// Unsigned numbers in cells of 0, 1, 2, 4 or 8 bytes. Cells widen when a number does not fit.
#[derive(Clone, Debug)]
pub enum Packed {
    /// Every cell holds the same number.
    Same {
        number: u64,
        len: usize,
    },
    U8(Vec<u8>),
    U16(Vec<u16>),
    U32(Vec<u32>),
    U64(Vec<u64>),
}

/// Matches a `Packed`, with one arm for `Same` and one for cells of any width.
macro_rules! each_width {
    ($packed:expr, $same:pat => $if_same:expr, $cells:ident => $if_cells:expr $(,)?) => {
        match $packed {
            $same => $if_same,
            Packed::U8($cells) => $if_cells,
            Packed::U16($cells) => $if_cells,
            Packed::U32($cells) => $if_cells,
            Packed::U64($cells) => $if_cells,
        }
    };
}

pub(super) use each_width;

/// All of a [`Packed`] but its cells.
#[derive(Clone, Copy)]
pub struct Shape {
    len: usize,
    room: u64,
    is_same: bool,
}

fn cell_bytes<T>(_: &[T]) -> usize {
    size_of::<T>()
}

impl Default for Packed {
    fn default() -> Self {
        Self::zeros(0)
    }
}

// The widest arm of `each_width` converts a `u64` to itself.
#[allow(clippy::useless_conversion, clippy::unnecessary_cast, irrefutable_let_patterns)]
impl Packed {
    pub fn zeros(len: usize) -> Self {
        Self::Same { number: 0, len }
    }

    /// Zeros, in cells that can hold `max`.
    pub fn with_room(len: usize, max: u64, monitor: &Monitor) -> Result<Self, Error> {
        Ok(match max {
            0..=0xff => Self::U8(monitor.zeros(len)?),
            0x100..=0xffff => Self::U16(monitor.zeros(len)?),
            0x1_0000..=0xffff_ffff => Self::U32(monitor.zeros(len)?),
            _ => Self::U64(monitor.zeros(len)?),
        })
    }

    #[inline(always)]
    pub fn from_fn<T>(
        items: &[T],
        number: impl Fn(&T) -> u64,
        monitor: &Monitor,
    ) -> Result<Self, Error> {
        let (mut any, mut all) = (0, !0);
        for item in items {
            (any, all) = (any | number(item), all & number(item));
        }
        if any == all {
            return Ok(Self::Same { number: any, len: items.len() });
        }
        let mut packed = Self::with_room(items.len(), any, monitor)?;
        each_width!(&mut packed, Self::Same { .. } => {}, cells => {
            for (cell, item) in cells.iter_mut().zip(items) {
                *cell = number(item) as _;
            }
        });
        Ok(packed)
    }

    pub fn of(numbers: &[u64], monitor: &Monitor) -> Result<Self, Error> {
        Self::from_fn(numbers, |&number| number, monitor)
    }

    pub fn shape(&self) -> Shape {
        Shape { len: self.len(), room: self.room(), is_same: self.only_number().is_some() }
    }

    /// Any cells that it has are 0.
    pub fn of_shape(Shape { len, room, is_same }: Shape, monitor: &Monitor) -> Result<Self, Error> {
        if is_same {
            Ok(Self::Same { number: room, len })
        } else {
            Self::with_room(len, room, monitor)
        }
    }

    /// The cells as they lie in memory.
    pub fn raw(&self) -> &[u8] {
        each_width!(self, Self::Same { .. } => &[], cells => bytemuck::cast_slice(cells))
    }

    pub fn raw_mut(&mut self) -> &mut [u8] {
        each_width!(self, Self::Same { .. } => &mut [], cells => bytemuck::cast_slice_mut(cells))
    }

    pub fn to_vec(&self) -> Vec<u64> {
        let mut numbers = Vec::new();
        self.read_into(&mut numbers);
        numbers
    }

    /// Replaces `numbers` with those of the cells.
    #[inline(always)]
    pub fn read_into(&self, numbers: &mut Vec<u64>) {
        numbers.clear();
        each_width!(self, Self::Same { number, len } => numbers.resize(*len, *number), cells => {
            numbers.extend(cells.iter().map(|&cell| u64::from(cell)));
        });
    }

    /// Appends the numbers at these indices, with 0 for one that is out of range.
    #[inline(always)]
    pub fn gather(&self, indices: &[u64], numbers: &mut Vec<u64>) {
        let indices = indices.iter().map(|&index| index as usize);
        each_width!(self, Self::Same { number, len } => numbers.extend(indices.map(|at| if at < *len { *number } else { 0 })), cells => {
            numbers.extend(indices.map(|at| cells.get(at).map_or(0, |&cell| u64::from(cell))));
        });
    }

    /// The number that all cells hold, if the array is known to have just one.
    pub fn only_number(&self) -> Option<u64> {
        if let Self::Same { number, .. } = self { Some(*number) } else { None }
    }

    /// Drops the cells whose `kept` is false.
    pub fn retain(&mut self, kept: &[bool]) {
        each_width!(self, Self::Same { len, .. } => *len = kept.iter().filter(|&&kept| kept).count(), cells => {
            // `Vec::retain` would branch on each cell, and often guess wrong.
            let mut len = 0;
            for (at, &kept) in kept.iter().enumerate() {
                cells[len] = cells[at];
                len += usize::from(kept);
            }
            cells.truncate(len);
        });
    }

    /// Frees the room that `retain` has left, unless that is only a sliver, of no use to the allocator.
    pub fn shrink(&mut self) {
        each_width!(self, Self::Same { .. } => {}, cells => if cells.len() < cells.capacity() / 4 * 3 {
            *cells = cells.to_vec();
        });
    }

    pub fn concat(mut parts: Vec<Self>, monitor: &Monitor) -> Result<Self, Error> {
        parts.retain(|part| part.len() > 0);
        if parts.len() < 2 {
            return Ok(parts.pop().unwrap_or_default());
        }
        let (len, max) =
            (parts.iter().map(Self::len).sum(), parts.iter().map(Self::room).max().unwrap_or(0));
        if parts.iter().all(|part| matches!(part, Self::Same { number, .. } if *number == max)) {
            return Ok(Self::Same { number: max, len });
        }
        let (mut whole, mut at) = (Self::with_room(len, max, monitor)?, 0);
        for part in parts {
            whole.copy_in(at, &part);
            // The whole takes memory only as it is written, so it can have that of the parts.
            if at / TRIM_EVERY < (at + part.len()) / TRIM_EVERY {
                memory::trim();
            }
            at += part.len();
        }
        Ok(whole)
    }

    pub fn slice(&self, range: Range<usize>) -> Self {
        match self {
            Self::Same { number, .. } => Self::Same { number: *number, len: range.len() },
            Self::U8(cells) => Self::U8(cells[range].to_vec()),
            Self::U16(cells) => Self::U16(cells[range].to_vec()),
            Self::U32(cells) => Self::U32(cells[range].to_vec()),
            Self::U64(cells) => Self::U64(cells[range].to_vec()),
        }
    }

    /// Overwrites the cells from `at` on.
    pub fn paste(&mut self, at: usize, source: &Self, monitor: &Monitor) -> Result<(), Error> {
        if source.only_number().is_none() || source.only_number() != self.only_number() {
            self.widen(source.room(), monitor)?;
            self.copy_in(at, source);
        }
        Ok(())
    }

    /// `self` must have allocated cells that are wide enough.
    fn copy_in(&mut self, at: usize, source: &Self) {
        each_width!(self, Self::Same { .. } => {}, cells => {
            each_width!(source, Self::Same { number, len } => cells[at..][..*len].fill(*number as _), from => {
                cells[at..].iter_mut().zip(from).for_each(|(cell, &number)| *cell = number as _);
            })
        });
    }

    /// The greatest number that a cell can hold without a change of width.
    fn room(&self) -> u64 {
        match self {
            Self::Same { number, .. } => *number,
            Self::U8(_) => u8::MAX.into(),
            Self::U16(_) => u16::MAX.into(),
            Self::U32(_) => u32::MAX.into(),
            Self::U64(_) => u64::MAX,
        }
    }

    /// The bytes of a cell that can hold `max`.
    pub fn width_for(max: u64) -> usize {
        (max.max(1).ilog2() as usize / 8 + 1).next_power_of_two()
    }

    /// The bytes that a cell takes, or would take beside other numbers. Zeros take none.
    pub fn width(&self) -> usize {
        if self.room() == 0 { 0 } else { Self::width_for(self.room()) }
    }

    #[inline]
    pub fn len(&self) -> usize {
        each_width!(self, Self::Same { len, .. } => *len, cells => cells.len())
    }

    pub fn bytes(&self) -> usize {
        each_width!(self, Self::Same { .. } => 0, cells => cells.capacity() * cell_bytes(cells))
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> u64 {
        each_width!(self, Self::Same { number, .. } => *number, cells => cells[index].into())
    }

    /// Like [`prefetch`](Self::prefetch), but quicker, and only if the cells are bytes.
    #[inline(always)]
    pub fn prefetch_byte(&self, index: usize) {
        if let Self::U8(cells) = self {
            cpu::prefetch(cells, index);
        }
    }

    /// `None` past the end. It is quickest for bytes.
    #[inline(always)]
    pub fn try_get(&self, index: usize) -> Option<u64> {
        if let Self::U8(cells) = self {
            return cells.get(index).map(|&cell| cell.into());
        }
        std::hint::cold_path();
        (index < self.len()).then(|| self.get(index))
    }

    #[inline(always)]
    pub fn prefetch(&self, index: usize) {
        each_width!(self, Self::Same { .. } => {}, cells => cpu::prefetch(cells, index));
    }

    #[inline(always)]
    pub fn set(&mut self, index: usize, number: u64, monitor: &Monitor) -> Result<(), Error> {
        if !self.try_set(index, number) {
            self.widen(number, monitor)?;
            self.try_set(index, number);
        }
        Ok(())
    }

    #[inline(always)]
    fn try_set(&mut self, index: usize, new: u64) -> bool {
        each_width!(self, Self::Same { number, .. } => *number == new, cells => {
            new.try_into().map(|new| cells[index] = new).is_ok()
        })
    }

    #[inline]
    pub fn push(&mut self, number: u64, monitor: &Monitor) -> Result<(), Error> {
        let index = self.len();
        if index == 0 {
            *self = Self::Same { number, len: 0 };
        }
        self.grow(index + 1, monitor)?;
        self.set(index, number, monitor)
    }

    /// Lengthens the array with zeros, or with the number that all its cells share.
    #[inline]
    pub fn grow(&mut self, new_len: usize, monitor: &Monitor) -> Result<(), Error> {
        each_width!(self, Self::Same { len, .. } => *len = new_len, cells => {
            monitor.make_room(cells, new_len - cells.len())?;
            cells.resize(new_len, 0);
        });
        Ok(())
    }

    /// Allocates cells if there are none, and widens them to hold `max`.
    #[cold]
    pub fn widen(&mut self, max: u64, monitor: &Monitor) -> Result<(), Error> {
        if max <= self.room() && !matches!(self, Self::Same { .. }) {
            return Ok(());
        }
        let mut wider = Self::with_room(self.len(), max.max(self.room()), monitor)?;
        if self.room() != 0 {
            wider.copy_in(0, self);
        }
        *self = wider;
        Ok(())
    }

    /// How many of the `cells` hold each number.
    pub fn count_bytes(cells: &[u8]) -> [u64; 256] {
        // Four counters for each number break the dependency chain in a run of equal cells.
        let mut counts = [[0; 4]; 256];
        let (fours, rest) = cells.as_chunks::<4>();
        for four in fours {
            (0..4).for_each(|lane| counts[usize::from(four[lane])][lane] += 1);
        }
        rest.iter().for_each(|&cell| counts[usize::from(cell)][0] += 1);
        counts.map(|lanes| lanes.iter().sum())
    }

    /// Reports numbers with how many cells hold them. A number may come many times.
    pub fn tally(&self, mut count: impl FnMut(u64, u64)) {
        match self {
            Self::Same { number, len } => count(*number, *len as u64),
            Self::U8(cells) => {
                for (number, cells) in (0..).zip(Self::count_bytes(cells)) {
                    count(number, cells);
                }
            }
            Self::U16(cells) if cells.len() > 1 << 18 => {
                let mut counts = vec![0; 1 << 16];
                cells.iter().for_each(|&cell| counts[usize::from(cell)] += 1);
                (0..).zip(counts).for_each(|(number, cells)| count(number, cells));
            }
            _ => (0..self.len()).for_each(|index| count(self.get(index), 1)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::Limits;

    #[test]
    fn cells_widen_and_lose_nothing() {
        let monitor = Monitor::new(Limits::default());
        let numbers = [7, 7, 0, 255, 256, 65_535, 65_536, 1 << 32, u64::MAX];
        let mut packed = Packed::default();
        for (count, &number) in (1..).zip(&numbers) {
            packed.push(number, &monitor).unwrap();
            let at_once = Packed::from_fn(&numbers[..count], |&number| number, &monitor).unwrap();
            for packed in [&packed, &at_once] {
                assert!(
                    (0..packed.len()).map(|i| packed.get(i)).eq(numbers[..count].iter().copied())
                );
            }
        }
    }
}
