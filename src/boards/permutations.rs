//! Ranking permutations by their Lehmer code, a number in the factorial base.

use crate::error::Error;

/// Each item takes four bits of a word.
const MAX_ITEMS: usize = 16;

/// Numbers the orders of the items `0..n` lexicographically, for an [index](crate::Indexed).
///
/// ```
/// let orders = perfect_play::Permutations::new(3)?;
/// assert_eq!((orders.count(), orders.rank([1, 2, 0])), (6, 3));
/// assert!(orders.unrank(3).eq([1, 2, 0]));
/// # Ok::<(), perfect_play::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Permutations {
    items: usize,
}

impl Permutations {
    /// The orders of this many items.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] for more than 16 items, or more orders than a `usize` can count.
    pub fn new(items: usize) -> Result<Self, Error> {
        if items > MAX_ITEMS || (1..=items).try_fold(1, usize::checked_mul).is_none() {
            return Err(Error::Invalid {
                problem: format!("the orders of {items} items are too many to number"),
            });
        }
        Ok(Self { items })
    }

    /// How many orders there are.
    pub fn count(&self) -> usize {
        (1..=self.items).product()
    }

    /// The number of an order, which must have each item once.
    #[inline(always)]
    pub fn rank(&self, order: impl IntoIterator<Item = u8>) -> usize {
        let (mut rank, mut seen) = (0, 0_u32);
        for (left, item) in (2..self.items + 1).rev().zip(order) {
            let bit = 1 << (item % 16);
            rank = rank * left + usize::from(item % 16) - (seen & (bit - 1)).count_ones() as usize;
            seen |= bit;
        }
        rank
    }

    /// The inverse of [`rank`](Self::rank).
    #[inline(always)]
    pub fn unrank(&self, rank: usize) -> impl Iterator<Item = u8> + use<> {
        self.order(rank / 2, |_| rank % 2 == 1)
    }

    /// The even or the odd one of the two orders whose rank, halved, is `half`. That numbers the states of
    /// a puzzle in which only one parity can be solved.
    #[inline(always)]
    pub fn unrank_with_parity(
        &self,
        half: usize,
        is_odd: bool,
    ) -> impl Iterator<Item = u8> + use<> {
        self.order(half, |is_odd_so_far| is_odd_so_far != is_odd)
    }

    /// `swaps_last` is given the parity of the order whose last two items rise.
    #[inline(always)]
    fn order<F: FnOnce(bool) -> bool>(&self, mut half: usize, swaps_last: F) -> Order {
        let (mut digits, mut is_odd) = (0, false);
        // Constant bounds let the compiler unroll the loop and divide by constants, which is faster.
        for left in 3..MAX_ITEMS + 1 {
            if left <= self.items {
                (digits, is_odd) =
                    (digits << 4 | (half % left) as u64, is_odd ^ (half % left % 2 == 1));
                half /= left;
            }
        }
        let last =
            u64::from(swaps_last(is_odd) && self.items >= 2) << (4 * self.items.saturating_sub(2));
        Order { digits: digits | last, unused: 0xfedc_ba98_7654_3210, left: self.items }
    }
}

struct Order {
    /// Each is the next item's place among those that are unused.
    digits: u64,
    unused: u64,
    left: usize,
}

impl Iterator for Order {
    type Item = u8;

    #[inline(always)]
    fn next(&mut self) -> Option<u8> {
        self.left = self.left.checked_sub(1)?;
        let shift = 4 * (self.digits & 15);
        let (item, before) = (self.unused >> shift & 15, (1 << shift) - 1);
        (self.digits, self.unused) =
            (self.digits >> 4, self.unused & before | self.unused >> 4 & !before);
        Some(item as u8)
    }
}
