//! Ranking subsets in the combinatorial number system.

use crate::error::Error;

/// Numbers the ways to choose some of up to 64 cells, for an [index](crate::Indexed).
///
/// A set is a bitboard, in which cell `n` is bit `n`. Sets are numbered in the order of those integers.
///
/// ```
/// let pairs = perfect_play::Combinations::new(4, 2)?;
/// assert_eq!((pairs.count(), pairs.rank(0b1001), pairs.unrank(3)), (6, 3, 0b1001));
/// # Ok::<(), perfect_play::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Combinations {
    /// For each `k` from 1 to the number chosen, and each `n`: the ways to choose `k` of `n`.
    binomials: Vec<[u64; 65]>,
    cells: usize,
    count: usize,
}

impl Combinations {
    /// The sets of `chosen` of the `cells`. There are none if `chosen` is the greater.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] for more than 64 cells, or more sets than a `usize` can count.
    pub fn new(cells: usize, chosen: usize) -> Result<Self, Error> {
        let invalid = |problem| Error::Invalid { problem };
        if cells > 64 {
            return Err(invalid(format!("a bitboard has at most 64 cells, not {cells}")));
        }
        let (mut binomials, mut row) = (Vec::new(), [1; 65]);
        for _ in 0..chosen.min(cells + 1) {
            let mut sum = 0;
            row = row.map(|ways| {
                sum += ways;
                sum - ways
            });
            binomials.push(row);
        }
        let too_many =
            |_| invalid(format!("the sets of {chosen} of {cells} cells are too many to number"));
        Ok(Self { binomials, cells, count: row[cells].try_into().map_err(too_many)? })
    }

    /// How many sets there are.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The number of a set, which must have as many cells as are chosen.
    #[inline]
    pub fn rank(&self, mut set: u64) -> usize {
        let mut rank = 0_u64;
        for row in &self.binomials {
            rank = rank.wrapping_add(row[set.trailing_zeros() as usize]);
            set &= set.wrapping_sub(1);
        }
        rank as usize
    }

    /// The inverse of [`rank`](Self::rank).
    #[inline]
    pub fn unrank(&self, rank: usize) -> u64 {
        let (mut rank, mut set) = (rank as u64, 0);
        for row in self.binomials.iter().rev() {
            let cell = row[..self.cells].partition_point(|&ways| ways <= rank).saturating_sub(1);
            (rank, set) = (rank - row[cell], set | 1 << cell);
        }
        set
    }
}
