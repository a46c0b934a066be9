//! Ranking pieces on a board: each kind is a combination of the cells that the earlier kinds left free.

use super::combinations::Combinations;
use crate::error::Error;

/// Numbers the ways to place `N` kinds of pieces on up to 64 cells, for an [index](crate::Indexed).
///
/// A placement has a bitboard for each kind, in which cell `n` is bit `n`. Pieces of a kind are alike, and
/// no two share a cell.
///
/// ```
/// // A fox and two hounds, on five cells.
/// let boards = perfect_play::Placements::new(5, [1, 2])?;
/// assert_eq!(boards.count(), 30);
/// assert_eq!(boards.unrank(boards.rank([0b00100, 0b10001])), [0b00100, 0b10001]);
/// # Ok::<(), perfect_play::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Placements<const N: usize> {
    kinds: Vec<Combinations>,
    count: usize,
}

impl<const N: usize> Placements<N> {
    /// The placements of this many `pieces` of each kind. There are none if the pieces outnumber the cells.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] for more than 64 cells, or more placements than a `usize` can count.
    pub fn new(cells: usize, pieces: [usize; N]) -> Result<Self, Error> {
        let (mut kinds, mut free) = (Vec::new(), cells);
        for count in pieces {
            kinds.push(Combinations::new(free, count)?);
            free = free.saturating_sub(count);
        }
        let count = kinds.iter().map(Combinations::count).try_fold(1, usize::checked_mul);
        let problem = || {
            format!("the placements of {pieces:?} pieces on {cells} cells are too many to number")
        };
        Ok(Self { kinds, count: count.ok_or_else(|| Error::Invalid { problem: problem() })? })
    }

    /// How many placements there are.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The number of a placement, which must have the given pieces.
    #[inline]
    pub fn rank(&self, placement: [u64; N]) -> usize {
        let (mut rank, mut taken) = (0_usize, 0_u64);
        for (kind, set) in self.kinds.iter().zip(placement) {
            let among_free =
                bits(set).fold(0, |all, bit| all | bit >> (taken & (bit - 1)).count_ones());
            (rank, taken) =
                (rank.wrapping_mul(kind.count()).wrapping_add(kind.rank(among_free)), taken | set);
        }
        rank
    }

    /// The inverse of [`rank`](Self::rank).
    #[inline]
    pub fn unrank(&self, mut rank: usize) -> [u64; N] {
        let (mut placement, mut taken) = ([0; N], 0);
        for (kind, set) in self.kinds.iter().zip(&mut placement).rev() {
            let count = kind.count().max(1);
            (*set, rank) = (kind.unrank(rank % count), rank / count);
        }
        for set in &mut placement {
            // From the lowest taken cell up, open a gap at each.
            *set = bits(taken).fold(*set, |set, bit| set & (bit - 1) | (set & !(bit - 1)) << 1);
            taken |= *set;
        }
        placement
    }
}

/// Each set bit by itself, from the lowest.
#[inline(always)]
fn bits(mut set: u64) -> impl Iterator<Item = u64> {
    std::iter::from_fn(move || {
        let bit = set & set.wrapping_neg();
        set ^= bit;
        (bit != 0).then_some(bit)
    })
}
