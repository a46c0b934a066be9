//! Facts about the game, none of which changes an answer. The rules use the index to list all
//! positions, and need none of the others.

use std::fmt;
use std::ops::ControlFlow;

use cozy_chess::{Color, Square};
use perfect_play::{Facts, Indexed, Layered, Neighbour, Neighbours, Step, Symmetric, Unmoves};

use super::board::{MAX_MEN, Position, members, shift};
use super::display::letter;
use super::rules::{Ending, Move};

pub const FACTS: Facts<Ending> = Facts::new()
    // Lets the command line read and print positions and moves. See `display.rs`.
    .notation()
    .described()
    // The white king needs only 10 of the 64 squares, which makes the table 6.4 times smaller.
    .symmetric()
    // Solves the endings that captures lead to first, one set of men at a time.
    .layered()
    // Keeps values in flat arrays, at a byte or two a position, with no stored states.
    .indexed()
    // Retrograde analysis runs in place, and stores no graph of moves.
    .unmoves()
    // Most moves change one digit of the index, so they need not be made.
    .neighbours()
    // Names the game and its parameters, so that its table can be saved and loaded.
    .identified(Ending::identity);

/// Without pawns or castling, the board has the eight symmetries of a square.
impl Symmetric for Ending {
    #[inline(always)]
    fn canonical(&self, position: &Position) -> Position {
        let (lanes, king) = (LANES[usize::from(position.present())], position.square(0) as u64);
        // The flips that bring the white king to the quarter a1 to d4.
        let flipped = position.0 ^ (lanes * ((king >> 2 & 0o11) * 7));
        let transposed = flipped ^ (((flipped >> 3 ^ flipped) & (7 * lanes)) * 0o11);
        self.sort_identical(Position(flipped)).min(self.sort_identical(Position(transposed)))
    }
}

/// For each set of men, a word with a 1 in each man's byte. Multiplying by it repeats a mask for
/// every man.
const LANES: [u64; 32] = {
    let (mut lanes, mut set) = ([0; 32], 1_usize);
    while set < 32 {
        lanes[set] = lanes[set & (set - 1)] | 1 << shift(set.trailing_zeros() as usize);
        set += 1;
    }
    lanes
};

/// The layer is the bit set of the men besides the kings. A capture clears a bit, which lowers it.
impl Layered for Ending {
    #[inline(always)]
    fn layer(&self, position: &Position) -> usize {
        usize::from(position.present() >> 2)
    }

    fn reach(&self) -> usize {
        usize::MAX
    }
}

/// The men's squares as digits in base 64, then the side to move. An illegal position is a hole: an
/// index with no state.
impl Indexed for Ending {
    fn size(&self, layer: usize) -> usize {
        let is_sorted = self.swaps.iter().all(|&man| layer >> (man - 2) & 3 != 2);
        if is_sorted { 2 << (6 * (2 + layer.count_ones())) } else { 0 }
    }

    fn canonical_size(&self, layer: usize) -> usize {
        self.size(layer) / 64 * 10
    }

    #[inline(always)]
    fn index(&self, position: &Position) -> usize {
        let mut index = usize::from(KING_SQUARES[1][position.square(0) as usize]) * 64
            + position.square(1) as usize;
        for man in 2..MAX_MEN {
            index = index << (6 * (position.present() >> man & 1)) | position.square(man) as usize;
        }
        2 * index + position.turn() as usize
    }

    #[inline(always)]
    fn state(&self, layer: usize, index: usize) -> Option<Position> {
        let (mut position, mut digits) =
            (Position::new((layer << 2 | 3) as u8, Color::index(index % 2)), index / 2);
        for man in (1..MAX_MEN).rev() {
            if position.place(man).is_some() {
                (position, digits) = (position.with(man, Square::index(digits % 64)), digits / 64);
            }
        }
        position = position.with(0, Square::index(KING_SQUARES[0][digits].into()));
        let no_overlap = position.occupied(!0).len() == position.present().count_ones();
        (no_overlap
            && self.sort_identical(position) == position
            && !self.in_check(&position, !position.turn()))
        .then_some(position)
    }
}

/// The white king's square for each digit of the index, then the inverse table. The ten squares of
/// the triangle a1-d1-d4, where canonical positions have it, come first.
const KING_SQUARES: [[u8; 64]; 2] = {
    let (mut tables, mut next, mut square) = ([[0; 64]; 2], [10, 0], 0);
    while square < 64 {
        let place = &mut next[(square % 8 < 4 && square / 8 <= square % 8) as usize];
        (tables[0][*place], tables[1][square]) = (square as u8, *place as u8);
        *place += 1;
        square += 1;
    }
    tables
};

/// Moves within a layer capture nothing, so an unmove is a move to an empty square. If that leaves
/// the other side in check, the position is a hole in the index, which engines skip.
impl Unmoves for Ending {
    #[inline(always)]
    fn unmoves(&self, &position: &Position) -> impl IntoIterator<Item = Step<Self>> {
        let before = position.flip_turn();
        let origins = self.each_move(
            &before,
            #[inline(always)]
            move |man, [_, occupied]| self.attacks(&before, man, occupied) - occupied,
        );
        origins.map(move |Move { man, to }| Step::to(self.sort_identical(before.with(man, to))))
    }
}

/// Captures leave the layer. Any other move goes to an empty square, and one that is illegal leads to a hole.
impl Neighbours for Ending {
    #[inline(always)]
    fn exits(&self, position: &Position) -> impl IntoIterator<Item = Move> {
        self.each_move(
            position,
            #[inline(always)]
            |man, squares @ [own, occupied]| match self.attacks(position, man, occupied)
                & (occupied - own)
            {
                none if none.is_empty() => none,
                captures => captures & self.targets(position, man, squares),
            },
        )
    }

    #[inline(always)]
    fn children(
        &self,
        position: &Position,
        index: usize,
        visit: impl FnMut(Neighbour<Position>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.quiet_moves(position.flip_turn(), index ^ 1, position.turn(), visit)
    }

    #[inline(always)]
    fn parents(
        &self,
        position: &Position,
        index: usize,
        visit: impl FnMut(Neighbour<Position>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.quiet_moves(position.flip_turn(), index ^ 1, !position.turn(), visit)
    }
}

impl Ending {
    /// The positions in which a man of `colour` has gone to an empty square, with the same side to move.
    #[inline(always)]
    fn quiet_moves(
        &self,
        position: Position,
        index: usize,
        colour: Color,
        mut visit: impl FnMut(Neighbour<Position>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        // The first king that is off the diagonal decides the canonical form, and later men can move without changing it.
        let is_on_diagonal = |king| (position.square(king) as usize).is_multiple_of(9);
        let first_free = if !is_on_diagonal(0) {
            1
        } else if !is_on_diagonal(1) {
            2
        } else {
            MAX_MEN
        };
        let occupied = position.occupied(!0);
        for man in members(position.present() & self.men_by_colour[colour as usize]) {
            let targets = self.attacks(&position, man, occupied) - occupied;
            if man >= first_free && !self.swaps.iter().any(|&twin| twin == man || twin + 1 == man) {
                let stride = 2 << (6 * (position.present() >> man >> 1).count_ones());
                let first = index - stride * position.square(man) as usize;
                visit(Neighbour::Indices { first, stride, bits: targets.0 })?;
                continue;
            }
            for to in targets {
                visit(Neighbour::State(self.sort_identical(position.with(man, to))))?;
            }
        }
        ControlFlow::Continue(())
    }

    fn identity(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let side = |colour| {
            self.men
                .iter()
                .filter(|man| man.0 == colour)
                .map(|man| letter((Color::White, man.1)))
                .collect::<String>()
        };
        write!(f, "chess ending {}v{}", side(Color::White), side(Color::Black))
    }
}
