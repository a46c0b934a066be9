//! Sets of the cells of one block.

use std::array::from_fn;

/// Cells that one thread works on together.
pub const BLOCK: usize = 4096;
pub const WORDS: usize = BLOCK / 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Bits(pub [u64; WORDS]);

impl Bits {
    pub const NONE: Self = Self([0; WORDS]);

    /// The cells below `len`.
    pub fn first(len: usize) -> Self {
        Self(from_fn(|word| !u64::MAX.unbounded_shl(len.saturating_sub(64 * word).min(64) as u32)))
    }

    /// The cells whose item passes the test.
    #[inline(always)]
    pub fn of<T>(items: &[T], test: impl Fn(&T) -> bool) -> Self {
        let mut bits = Self::NONE;
        for (word, items) in bits.0.iter_mut().zip(items.chunks(64)) {
            *word = items.iter().rfold(0, |word, item| word << 1 | u64::from(test(item)));
        }
        bits
    }

    pub fn count(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::NONE
    }

    #[inline(always)]
    pub fn has(&self, cell: usize) -> bool {
        self.0[cell / 64] >> (cell % 64) & 1 == 1
    }

    #[inline(always)]
    pub fn set(&mut self, cell: usize, is_in: bool) {
        let word = &mut self.0[cell / 64];
        *word = *word & !(1 << (cell % 64)) | u64::from(is_in) << (cell % 64);
    }

    pub fn and(&self, other: &Self) -> Self {
        Self(from_fn(|word| self.0[word] & other.0[word]))
    }

    pub fn without(&self, other: &Self) -> Self {
        Self(from_fn(|word| self.0[word] & !other.0[word]))
    }

    /// In rising order.
    #[inline(always)]
    pub fn cells(self) -> impl Iterator<Item = usize> {
        let (mut word, mut bits) = (0, self.0[0]);
        std::iter::from_fn(move || {
            while bits == 0 {
                word += 1;
                bits = *self.0.get(word)?;
            }
            let cell = word * 64 + bits.trailing_zeros() as usize;
            bits &= bits - 1;
            Some(cell)
        })
    }
}
