//! The shape of the board, and lists of tiles packed into a `u64` at four bits a tile.

use std::array::from_fn;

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

impl Board {
    #[inline(always)]
    pub fn new(tiles: u64, blank: u32, tile_count: u32) -> Self {
        let square = |at: u32| u64::from(at + u32::from(at >= blank)) << (4 * remove(tiles, at).1);
        Self { tiles, squares: (0..tile_count).map(square).sum(), blank }
    }
}

impl Puzzle {
    pub fn new(rows: u32, columns: u32) -> Result<Self, String> {
        if rows < 2 || columns < 2 || rows.saturating_mul(columns) > MAX_SQUARES {
            return Err(format!(
                "a board has at least 2 rows and 2 columns, and at most {MAX_SQUARES} squares"
            ));
        }
        let count = rows * columns - 1;
        let orders = Permutations::new(count as usize).map_err(|error| error.to_string())?;
        let goal = Board::new(IN_ORDER & ((1 << (4 * count)) - 1), count, count);
        let blanks = vec![Default::default(); count as usize + 1];
        Ok(Self { columns, goal, blanks, distances: [[0; 256]; 8], orders }.with_goal(goal))
    }

    pub fn with_goal(&self, goal: Board) -> Self {
        let (columns, count) = (self.columns, self.tile_count());
        let apart = |a: u32, b: u32| {
            (a / columns).abs_diff(b / columns) + (a % columns).abs_diff(b % columns)
        };
        let tile = |at: u32| remove(goal.tiles, at).1;
        let inversions =
            (0..count).flat_map(|b| (0..b).filter(move |&a| tile(a) > tile(b))).count() as u32;
        let blanks = (0..=count).map(|blank| {
            // A slide up or down takes a tile past `columns - 1` others.
            let passed = (columns - 1) * (blank / columns).abs_diff(goal.blank / columns);
            (
                (0..=count).filter(|&other| apart(blank, other) == 1).collect(),
                (inversions + passed) % 2 == 1,
            )
        });
        let distance = |tile: usize, square: usize| {
            let home = remove(goal.squares, tile as u32).1 as u32;
            if tile < count as usize { apart(square as u32, home) as u8 } else { 0 }
        };
        let distances = from_fn(|pair| {
            from_fn(|squares| {
                distance(2 * pair, squares % 16) + distance(2 * pair + 1, squares / 16)
            })
        });
        Self { goal, blanks: blanks.collect(), distances, ..*self }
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
