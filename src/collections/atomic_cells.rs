//! Packed cells that several threads change at once.

use std::ops::Range;
use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU32, AtomicU64, Ordering::Relaxed};

use super::Packed;
use super::packed::each_width;
use crate::runtime::cpu::{equal_bytes, prefetch};

/// A view of a [`Packed`] whose cells are already wide enough for all that will be stored.
///
/// Cells are nearly always bytes. `bytes` is empty for wider ones, so its bounds check doubles as the
/// check of the width.
///
/// It may be a window of a longer array. A cell that lies elsewhere in that reads as 0, and is never changed.
#[derive(Clone, Copy)]
pub struct AtomicCells<'a> {
    bytes: &'a [AtomicU8],
    wide: Wide<'a>,
    /// The window's first cell and its length, and the length of the whole array.
    first: usize,
    len: usize,
    whole: usize,
}

#[derive(Clone, Copy)]
enum Wide<'a> {
    U16(&'a [AtomicU16]),
    U32(&'a [AtomicU32]),
    U64(&'a [AtomicU64]),
}

/// Evaluates `$body` with the cell at `$index`, if there is one.
macro_rules! with_cell {
    ($view:expr, $index:expr, $cell:ident => $body:expr) => {{
        let index = $index.wrapping_sub($view.first);
        match $view.bytes.get(index) {
            Some($cell) => Some($body),
            None => {
                std::hint::cold_path();
                match $view.wide {
                    Wide::U16(cells) => cells.get(index).map(|$cell| $body),
                    Wide::U32(cells) => cells.get(index).map(|$cell| $body),
                    Wide::U64(cells) => cells.get(index).map(|$cell| $body),
                }
            }
        }
    }};
}

// The widest arms convert a `u64` to itself.
#[allow(clippy::useless_conversion, clippy::unnecessary_cast)]
impl<'a> AtomicCells<'a> {
    /// An empty window of an array of this length.
    pub const fn elsewhere(whole: usize) -> Self {
        Self { bytes: &[], wide: Wide::U16(&[]), first: 0, len: 0, whole }
    }

    /// The cells from `first` on, of an array of length `whole`.
    pub fn new(packed: &'a mut Packed, first: usize, whole: usize) -> Self {
        let len = packed.len();
        macro_rules! atomic {
            ($cells:expr) => {{
                // SAFETY: an atomic integer has the size and the values of the plain one, the borrow
                // is exclusive for as long as the view lives, and `align_to_mut` checks alignment.
                let (unaligned, cells, _) = unsafe { $cells.align_to_mut() };
                assert!(unaligned.is_empty(), "allocations are aligned for atomics");
                cells
            }};
        }
        let (bytes, wide): (&[_], _) = match packed {
            Packed::Same { .. } => (&[], Wide::U16(&[])),
            Packed::U8(cells) => (atomic!(cells), Wide::U16(&[])),
            Packed::U16(cells) => (&[], Wide::U16(atomic!(cells))),
            Packed::U32(cells) => (&[], Wide::U32(atomic!(cells))),
            Packed::U64(cells) => (&[], Wide::U64(atomic!(cells))),
        };
        Self { bytes, wide, first, len, whole }
    }

    pub fn window(&self) -> Range<usize> {
        self.first..self.first + self.len
    }

    #[inline(always)]
    pub fn is_elsewhere(&self, index: usize) -> bool {
        index.wrapping_sub(self.first) >= self.len && index < self.whole
    }

    /// `None` past the end.
    #[inline(always)]
    pub fn get(&self, index: usize) -> Option<u64> {
        with_cell!(self, index, cell => cell.load(Relaxed).into())
            .or((index < self.whole).then_some(0))
    }

    #[inline(always)]
    pub fn set(&self, index: usize, number: u64) {
        with_cell!(self, index, cell => cell.store(number as _, Relaxed));
    }

    /// Sets the cell only if it still holds `old`.
    #[inline(always)]
    pub fn replace(&self, index: usize, old: u64, new: u64) {
        with_cell!(self, index, cell => cell.compare_exchange(old as _, new as _, Relaxed, Relaxed).is_ok());
    }

    #[inline(always)]
    pub fn prefetch(&self, index: usize) {
        with_cell!(self, index, cell => prefetch(std::slice::from_ref(cell), 0));
    }

    /// Keeps the indices whose numbers are `wanted`, with no branch on those. Tells whether all were in range.
    #[inline(always)]
    pub fn retain(&self, indices: &mut Vec<usize>, wanted: impl Fn(u64) -> bool) -> bool {
        let (list, mut len) = (&mut indices[..], 0);
        for at in 0..list.len() {
            let index = list[at];
            let Some(number) = self.get(index) else { return false };
            list[len] = index;
            len += usize::from(wanted(number));
        }
        indices.truncate(len);
        true
    }
}

impl Packed {
    /// A bit for each of up to 64 cells, set if the cell holds `number`, which must fit a cell.
    #[inline(always)]
    #[allow(clippy::unnecessary_cast, reason = "the widest cells are `u64`")]
    pub fn select(&self, indices: Range<usize>, number: u64) -> u64 {
        if let Self::U8(cells) = self
            && let Some(cells) = cells[indices.clone()].first_chunk()
        {
            return equal_bytes(cells, number as u8);
        }
        let mut hits = [0_u8; 64];
        each_width!(self, Packed::Same { .. } => {}, cells => equal_cells(&cells[indices], number as _, &mut hits));
        // The product gathers the low bit of each byte into the top byte.
        let gather =
            |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        hits.as_chunks().0.iter().rfold(0, |bits, eight| bits << 8 | gather(eight))
    }
}

fn equal_cells<T: Eq>(cells: &[T], wanted: T, hits: &mut [u8]) {
    hits.iter_mut().zip(cells).for_each(|(hit, cell)| *hit = u8::from(*cell == wanted));
}
