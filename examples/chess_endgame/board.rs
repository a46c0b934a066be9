//! A position packed into one word, and the men of an ending.

use cozy_chess::{BitBoard, Color, Piece, Square};

use super::rules::Ending;

pub const MAX_MEN: usize = 5;

/// From the high bits down: a byte for each man's square, which is 0 once it is captured; a byte for
/// the set of men on the board; and a bit for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position(pub u64);

/// The bit offset of a man's square in a position.
#[inline]
pub const fn shift(man: usize) -> usize {
    8 * (MAX_MEN + 1 - man)
}

/// The men in a bit set, lowest first.
#[inline(always)]
pub fn members(mut set: u8) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        lowest
    })
}

impl Position {
    /// With every man on a1.
    #[inline(always)]
    pub fn new(present: u8, turn: Color) -> Self {
        Self(u64::from(present) << 8 | turn as u64)
    }

    #[inline(always)]
    pub fn turn(self) -> Color {
        Color::index(self.0 as usize % 2)
    }

    #[inline(always)]
    pub fn present(self) -> u8 {
        (self.0 >> 8) as u8 % 32
    }

    #[inline(always)]
    pub fn square(self, man: usize) -> Square {
        Square::index((self.0 >> shift(man) & 63) as usize)
    }

    /// The squares of those of `men` that are on the board.
    #[inline(always)]
    pub fn occupied(self, men: u8) -> BitBoard {
        let mut squares = 0;
        for man in 0..MAX_MEN {
            squares |= u64::from((men & self.present()) >> man & 1) << self.square(man) as u32;
        }
        BitBoard(squares)
    }

    #[inline(always)]
    pub fn with(self, man: usize, square: Square) -> Self {
        Self(self.0 & !(63 << shift(man)) | (square as u64) << shift(man))
    }

    /// Puts a man on the board, or takes it off.
    #[inline(always)]
    pub fn placing(self, man: usize, square: Option<Square>) -> Self {
        let others = Self(self.0 & !(256 << man) | u64::from(square.is_some()) << (8 + man));
        others.with(man, square.unwrap_or(Square::A1))
    }

    #[inline(always)]
    pub fn place(self, man: usize) -> Option<Square> {
        (self.present() >> man & 1 == 1).then(|| self.square(man))
    }

    #[inline(always)]
    pub fn flip_turn(self) -> Self {
        Self(self.0 ^ 1)
    }
}

impl Ending {
    pub fn new(mut others: Vec<(Color, Piece)>) -> Self {
        others.sort_by_key(|&(colour, piece)| (colour as u8, std::cmp::Reverse(piece)));
        let men = [vec![(Color::White, Piece::King), (Color::Black, Piece::King)], others].concat();
        let men_by_colour = Color::ALL.map(|colour| {
            (0..).zip(&men).map(|(man, kind)| u8::from(kind.0 == colour) << man).sum()
        });
        let identical: Vec<_> =
            (1..men.len()).filter(|&man| men[man - 1] == men[man]).map(|man| man - 1).collect();
        Self {
            men,
            men_by_colour,
            colours_swapped: false,
            swaps: identical
                .iter()
                .cycle()
                .take((2 * identical.len()).saturating_sub(1))
                .copied()
                .collect(),
        }
    }

    /// The kings on e1 and e8, White's other men from a1 and Black's from h8, and White to move.
    pub fn initial_position(&self) -> Position {
        let home = |man: usize| match (man, self.men[man].0) {
            (0, _) => Square::E1,
            (1, _) => Square::E8,
            (_, Color::White) => Square::index(man - 2),
            (_, Color::Black) => Square::index(65 - man),
        };
        let empty = Position::new(0, Color::White);
        self.sort_identical(
            (0..self.men.len()).fold(empty, |position, man| position.placing(man, Some(home(man)))),
        )
    }

    /// Sorts identical men, so that a position has one representation: those on the board come
    /// first, and higher squares before lower.
    #[inline(always)]
    pub fn sort_identical(&self, mut position: Position) -> Position {
        for &man in &self.swaps {
            let (first, second) = (position.place(man), position.place(man + 1));
            position = position.placing(man, first.max(second)).placing(man + 1, first.min(second));
        }
        position
    }
}
