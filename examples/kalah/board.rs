//! A row of holes is packed into a `u128`, a byte a hole, so that sowing is an addition.

use super::rules::Kalah;

pub const MAX_HOLES: usize = 15;

impl Kalah {
    pub fn new(holes: usize, seeds: u8, empty_capture: bool) -> Result<Self, String> {
        if !(1..=MAX_HOLES).contains(&holes) || 2 * holes * usize::from(seeds) > 255 {
            return Err(format!(
                "a board has 1 to {MAX_HOLES} holes a side, and at most 255 seeds in all"
            ));
        }
        Ok(Self { holes, seeds, empty_capture })
    }

    #[inline]
    pub fn all_seeds(&self) -> u32 {
        2 * self.holes as u32 * u32::from(self.seeds)
    }
}

/// A row with one seed in each of the first `count` holes.
#[inline(always)]
pub fn one_each(count: usize) -> u128 {
    (u128::MAX / 255).unbounded_shr(128 - 8 * count as u32)
}

#[inline(always)]
pub fn seeds_in(row: u128, hole: usize) -> u8 {
    (row >> (8 * hole)) as u8
}

/// The number of seeds in a row.
#[inline(always)]
pub fn total(row: u128) -> i32 {
    // No sum exceeds 255, so the product's top byte is the sum of all bytes.
    ((row as u64 + (row >> 64) as u64).wrapping_mul(u64::MAX / 255) >> 56) as i32
}
