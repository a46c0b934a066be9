//! A board as a hexadecimal digit for each square, the lowest first. A set of squares has the digit 1 on each.
//!
//! ```text
//!    0  1  2    the mover's far rank
//!    3  4  5
//!    6  7  8
//!    9 10 11    the mover's back rank
//! ```

/// An elephant is 2, and a giraffe 3.
pub const CHICK: u64 = 1;
pub const LION: u64 = 4;
pub const HEN: u64 = 5;
/// Added to a piece of the opponent's.
pub const THEIRS: u64 = 8;

pub const SQUARES: u64 = 0x1111_1111_1111;
pub const FAR_RANK: u64 = 0x111;
pub const BACK_RANK: u64 = FAR_RANK << 36;
const LEFT_FILE: u64 = 0x10_0100_1001;

/// The squares that a chick, an elephant, a giraffe, a lion and a hen reach from square 4.
const STEPS: [u64; 5] = [0x10, 0x1_0100_0101, 0x1010_1010, 0x1_1110_1111, 0x1010_1111];

/// By square and by piece.
const REACH: [[u64; 16]; 12] = {
    let (mut reach, mut at) = ([[0; 16]; 12], 0);
    while at < 12 * 5 {
        let (square, piece) = (at / 5, at % 5);
        let off_board = [LEFT_FILE, 0, LEFT_FILE << 8][square % 3];
        reach[square][piece + 1] =
            (((STEPS[piece] & !off_board) as u128) << (4 * square) >> 16) as u64 & SQUARES;
        at += 1;
    }
    reach
};

#[inline(always)]
pub fn piece_on(board: u64, square: usize) -> u64 {
    board >> (4 * square) & 15
}

/// The squares that the mover's piece on `square` attacks. None if the mover has no piece there.
#[inline(always)]
pub fn reach(board: u64, square: usize) -> u64 {
    REACH[square][piece_on(board, square) as usize]
}

#[inline(always)]
pub fn occupied(board: u64) -> u64 {
    (board | board >> 1 | board >> 2 | board >> 3) & SQUARES
}

/// The board as the opponent sees it.
#[inline(always)]
pub fn turned(board: u64) -> u64 {
    let (bytes, low) = (board.swap_bytes() >> 16, 0x0f0f_0f0f_0f0f);
    let board = (bytes & low) << 4 | bytes >> 4 & low;
    board ^ (occupied(board) * THEIRS)
}

#[inline(always)]
pub fn mirrored(board: u64) -> u64 {
    let left = 15 * LEFT_FILE;
    (board & left) << 8 | board & left << 4 | board >> 8 & left
}

#[inline(always)]
pub fn each(mut squares: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (squares != 0).then(|| squares.trailing_zeros() as usize / 4);
        squares &= squares.wrapping_sub(1);
        lowest
    })
}
