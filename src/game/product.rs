//! An index over a product of ranges.

/// Numbers every list of `N` digits, each below its own size, in the order of an odometer. It makes each
/// method of [`Indexed`](super::Indexed) one line.
///
/// ```
/// let towers = perfect_play::Product([3; 4]);
/// assert_eq!((towers.size(), towers.index([0, 1, 0, 2]), towers.digits(11)), (81, 11, [0, 1, 0, 2]));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Product<const N: usize>(pub [usize; N]);

impl<const N: usize> Product<N> {
    /// How many lists there are, or `usize::MAX` if that is more.
    #[inline]
    pub fn size(&self) -> usize {
        self.0.iter().fold(1, |product, &size| size.saturating_mul(product))
    }

    /// The number of a list. One with a digit out of range gets `usize::MAX`, which no engine accepts.
    #[inline]
    pub fn index(&self, digits: [usize; N]) -> usize {
        let append = |index: usize, (&size, digit)| {
            (digit < size).then(|| index.wrapping_mul(size).wrapping_add(digit))
        };
        self.0.iter().zip(digits).try_fold(0, append).unwrap_or(usize::MAX)
    }

    /// The list with a number, which must be below the size.
    #[inline]
    pub fn digits(&self, mut index: usize) -> [usize; N] {
        let mut digits = [0; N];
        for (digit, &size) in digits.iter_mut().zip(&self.0).rev() {
            (*digit, index) = (index % size, index / size);
        }
        digits
    }
}
