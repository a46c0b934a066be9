//! Every board of a sliding puzzle, by the `pathfinding` crate.

use perfect_play::SmallVec;

/// A board is four bits for each square, with 0 for the blank.
pub fn count<const ROWS: u32, const COLUMNS: u32>() -> u64 {
    let goal: u64 = (1..ROWS * COLUMNS).map(|tile| u64::from(tile) << (4 * (tile - 1))).sum();
    let slides = |&board: &u64| {
        let blank = (board.wrapping_sub(0x1111_1111_1111_1111) & !board & 0x8888_8888_8888_8888)
            .trailing_zeros()
            / 4;
        let (row, column) = (blank / COLUMNS, blank % COLUMNS);
        let sides = [
            (row > 0, blank.wrapping_sub(COLUMNS)),
            (row + 1 < ROWS, blank + COLUMNS),
            (column > 0, blank.wrapping_sub(1)),
            (column + 1 < COLUMNS, blank + 1),
        ];
        let slide = |square: u32| {
            board & !(15 << (4 * square)) | (board >> (4 * square) & 15) << (4 * blank)
        };
        sides
            .into_iter()
            .filter(|side| side.0)
            .map(|side| slide(side.1))
            .collect::<SmallVec<[u64; 4]>>()
    };
    pathfinding::directed::bfs::bfs_reach(goal, slides).count() as u64
}
