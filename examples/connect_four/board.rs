//! Bitboards: move generation, line detection and mirroring.
//!
//! A set of cells is a `u64`, column by column from the bottom. Each column has a spare bit on top,
//! which stays 0, so that no line wraps from one column into the next:
//!
//! ```text
//!   3  7 11    spare
//!   2  6 10
//!   1  5  9
//!   0  4  8
//! ```

use std::array::from_fn;

use super::rules::{Board, ConnectFour};

/// The first cell of each line of four in one direction.
#[inline(always)]
pub fn line_starts(stones: u64, stride: u64) -> u64 {
    let pairs = stones & stones >> (stride % 64);
    pairs & pairs >> (2 * stride % 64)
}

impl ConnectFour {
    pub fn new(width: u32, height: u32) -> Result<Self, String> {
        if width == 0 || height == 0 || u64::from(width) * (u64::from(height) + 1) > 64 {
            return Err(format!(
                "a {width}x{height} board does not fit: width x (height + 1) must be from 2 to 64"
            ));
        }
        let bottom = (0..width).map(|column| 1 << (column * (height + 1))).sum::<u64>();
        let first = u64::MAX >> (64 - height);
        let mut order: Vec<_> = (0..width).collect();
        order.sort_by_key(|column| (2 * column).abs_diff(width - 1));
        let columns = order.iter().map(|column| first << (column * (height + 1))).collect();
        // On a narrow board only columns can hold a line.
        let strides =
            if width < 4 { [1; 4] } else { [1, height + 1, height, height + 2] }.map(u64::from);
        let upper_rows = bottom * (0xaaaa_aaaa_aaaa_aaaa >> (64 - height));
        let column_of_cell = from_fn(|cell| first << (cell as u32 / (height + 1) * (height + 1)));
        let cells = bottom * first;
        let lines_through = from_fn(|cell| {
            let lines = |stride: u64| {
                (0..4)
                    .filter_map(move |back| (cell as u64).checked_sub(back * stride))
                    .filter(move |start| line_starts(cells, stride) >> start & 1 == 1)
            };
            strides.into_iter().flat_map(lines).count() as u8
        });
        Ok(Self {
            column_of_cell,
            lines_through,
            width,
            height,
            columns,
            bottom,
            cells,
            upper_rows,
            strides,
        })
    }

    /// The cells where a stone would land.
    #[inline(always)]
    pub fn playable(&self, board: &Board) -> u64 {
        (board.both + self.bottom) & self.cells
    }

    #[inline(always)]
    pub fn has_line(&self, stones: u64) -> bool {
        let mut lines = 0;
        for stride in self.strides {
            lines |= line_starts(stones, stride);
        }
        lines != 0
    }

    /// Yields `cells` one at a time, from the centre column outwards. No two may share a column.
    #[inline(always)]
    pub fn centre_first(&self, cells: u64) -> impl Iterator<Item = u64> {
        // Collecting the columns in a bit set first avoids an unpredictable branch for each.
        let mut left = 0_u32;
        for column in self.columns.iter().rev() {
            left = 2 * left + u32::from(cells & column != 0);
        }
        std::iter::from_fn(move || {
            let column = self.columns.get(left.trailing_zeros() as usize)?;
            left &= left - 1;
            Some(cells & column)
        })
    }

    #[inline(always)]
    pub fn mirror(&self, stones: u64) -> u64 {
        let (stride, column) = (self.height + 1, u64::MAX >> (64 - self.height));
        let shifts = (0..self.width).map(|at| (at * stride, (self.width - 1 - at) * stride));
        shifts.fold(0, |image, (from, to)| image | (stones >> from & column) << to)
    }
}
