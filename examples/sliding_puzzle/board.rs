//! The shape of the board, and lists of tiles packed into a `u64` at four bits a tile.

use perfect_play::Permutations;

use super::rules::{Board, Puzzle};

/// Each tile takes four bits.
const MAX_SQUARES: u32 = 16;

/// The list 0, 1, ..., 15.
pub const IN_ORDER: u64 = 0xfedc_ba98_7654_3210;

/// The list without its item at `at`, and that item.
#[inline(always)]
pub fn remove(list: u64, at: u32) -> (u64, u64) {
    let before = (1 << (4 * at)) - 1;
    (list & before | list >> 4 & !before, list >> (4 * at) & 15)
}

#[inline(always)]
pub fn insert(list: u64, at: u32, item: u64) -> u64 {
    let before = (1 << (4 * at)) - 1;
    list & before | item << (4 * at) | (list & !before) << 4
}

impl Puzzle {
    pub fn new(rows: u32, columns: u32) -> Result<Self, String> {
        if rows < 2 || columns < 2 || rows.saturating_mul(columns) > MAX_SQUARES {
            return Err(format!(
                "a board has at least 2 rows and 2 columns, and at most {MAX_SQUARES} squares"
            ));
        }
        let squares = 0..rows * columns;
        let blanks = squares.clone().map(|blank| {
            let apart = |other: u32| {
                (blank / columns).abs_diff(other / columns)
                    + (blank % columns).abs_diff(other % columns)
            };
            // A slide up or down takes a tile past `columns - 1` others.
            let odd = (columns - 1) * (rows - 1 - blank / columns) % 2 == 1;
            (squares.clone().filter(|&other| apart(other) == 1).collect(), odd)
        });
        let orders = Permutations::new(squares.len() - 1).map_err(|error| error.to_string())?;
        Ok(Self { columns, blanks: blanks.collect(), orders })
    }

    #[inline(always)]
    pub fn tile_count(&self) -> u32 {
        self.blanks.len() as u32 - 1
    }

    /// The number on the square, or 0 for the blank.
    pub fn tile_at(&self, board: &Board, square: u32) -> u64 {
        if square == board.blank {
            0
        } else {
            1 + remove(board.tiles, square - u32::from(square > board.blank)).1
        }
    }
}
