//! Building games and positions from lists of heaps.

use super::rules::{Octal, Position};

pub const MAX_HEAP: u64 = 1_000_000_000_000_000_000;

/// The digits of an octal code, starting with the one before the point.
pub struct Code(pub Vec<u8>);

impl Octal {
    pub fn new(Code(digits): Code, heaps: impl IntoIterator<Item = u64>) -> Self {
        Self { digits, start: position(heaps) }
    }

    #[inline]
    pub fn counters(&self) -> u64 {
        counters(&self.start)
    }

    /// The game that starts at `heaps`, if they have too many counters for this game's encoding.
    pub fn extended_to(&self, heaps: &Position) -> Option<Self> {
        (counters(heaps) > self.counters())
            .then(|| Self { digits: self.digits.clone(), start: heaps.clone() })
    }
}

/// Drops empty heaps and sorts the others, so that equal positions compare equal.
#[inline]
pub fn position(heaps: impl IntoIterator<Item = u64>) -> Position {
    let mut heaps: Position = heaps.into_iter().filter(|&heap| heap > 0).collect();
    heaps.sort_unstable_by(|a, b| b.cmp(a));
    heaps
}

#[inline]
pub fn counters(heaps: &Position) -> u64 {
    heaps.iter().fold(0, |sum, &heap| heap.saturating_add(sum))
}
