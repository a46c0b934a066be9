//! Bitboards and lookup tables for move generation and line detection.

use std::ops::BitOr;

use perfect_play::Symmetries;

use super::ranking::Ranking;
use super::rules::{Board, Quixo};

/// The number of sets of tiles in half of the largest board. Tables of this fixed size need no bounds
/// checks.
pub const HALF_SETS: usize = 1 << 13;

/// The tile `from` goes to `to`, and those between slide over.
#[derive(Clone, Copy)]
pub struct Push {
    pub from: u32,
    pub to: u32,
    /// All the tiles that change.
    span: u32,
    /// The slide, as a left rotation of the bitboard.
    slide: u32,
}

impl Push {
    fn new(from: u32, to: u32, side: u32) -> Self {
        let gap = if from.abs_diff(to) < side { 1 } else { side };
        let span = (from.min(to)..=from.max(to)).step_by(gap as usize).map(|tile| 1 << tile).sum();
        Self { from, to, span, slide: if from > to { gap } else { 32 - gap } }
    }

    /// The set of tiles after the push, with `to` left empty.
    #[inline(always)]
    pub fn apply(self, tiles: u32) -> u32 {
        tiles & !self.span | (tiles & self.span & !(1 << self.from)).rotate_left(self.slide)
    }

    #[inline(always)]
    pub fn reversed(self) -> Self {
        Self { from: self.to, to: self.from, slide: 32 - self.slide, ..self }
    }
}

impl Quixo {
    /// `side` is 3, 4 or 5.
    pub fn new(side: u32) -> Self {
        let (count, last) = (side * side, side - 1);
        let mut pushes = Vec::new();
        for (row, column) in (0..count).map(|tile| (tile / side, tile % side)) {
            let ends = [(row, 0), (row, last), (0, column), (last, column)];
            if ends.contains(&(row, column)) {
                let others = ends.into_iter().filter(|&end| end != (row, column));
                pushes.extend(
                    others.map(|(r, c)| Push::new(row * side + column, r * side + c, side)),
                );
            }
        }
        let with = |is: &dyn Fn(&Push) -> bool| {
            (0..).zip(&pushes).map(|(n, push)| u64::from(is(push)) << n).sum()
        };
        let lines = |tile: u32| {
            let (row, column) = (tile / side, tile % side);
            1 << row
                | 1 << (side + column)
                | (u16::from(row == column) | u16::from(row + column == last) << 1) << (2 * side)
        };
        Self {
            side,
            tiles: (1 << count) - 1,
            pushes_from: UnionTable::new(count, |tile| with(&|push| push.from == tile)),
            pushes_to: UnionTable::new(count, |tile| with(&|push| push.to == tile)),
            lines_through: UnionTable::new(count, lines),
            symmetries: Symmetries::rectangle(side as usize, side as usize),
            ranking: Ranking::new(count),
            pushes,
        }
    }

    /// A line is complete if none of the other tiles lies on it.
    #[inline(always)]
    pub fn has_line(&self, tiles: u32) -> bool {
        self.lines_through.of(self.tiles ^ tiles) != (4 << (2 * self.side)) - 1
    }

    /// The pushes that take a blank tile or one of the mover's, as indices into `pushes`.
    #[inline(always)]
    pub fn legal_pushes(&self, board: &Board) -> impl Iterator<Item = usize> {
        // The mover's tiles first, then the blanks: grouping the two kinds helps branch prediction.
        let [mut now, mut later] = [board.mine, self.tiles ^ board.mine ^ board.theirs]
            .map(|tiles| self.pushes_from.of(tiles));
        std::iter::from_fn(move || {
            if now == 0 {
                now = std::mem::take(&mut later);
            }
            take_lowest(&mut now)
        })
    }
}

/// Removes the lowest set bit, and returns its position.
#[inline(always)]
pub fn take_lowest(set: &mut u64) -> Option<usize> {
    let lowest = (*set != 0).then(|| set.trailing_zeros() as usize);
    *set &= set.wrapping_sub(1);
    lowest
}

/// Maps a set of tiles to the bitwise OR of a value for each, in one lookup for each half of the set.
pub struct UnionTable<T> {
    half: u32,
    tables: [Box<[T; HALF_SETS]>; 2],
}

impl<T: Copy + Default + BitOr<Output = T>> UnionTable<T> {
    fn new(count: u32, of_tile: impl Fn(u32) -> T) -> Self {
        let half = count.div_ceil(2);
        let tables = [0..half, half..count].map(|tiles| {
            let mut table = Box::new([T::default(); HALF_SETS]);
            for set in 1..1_usize << tiles.len() {
                table[set] = table[set & (set - 1)] | of_tile(tiles.start + set.trailing_zeros());
            }
            table
        });
        Self { half, tables }
    }

    #[inline(always)]
    pub fn of(&self, tiles: u32) -> T {
        let (low, high) = (tiles & ((1 << self.half) - 1), tiles >> self.half);
        self.tables[0][low as usize % HALF_SETS] | self.tables[1][high as usize % HALF_SETS]
    }
}
