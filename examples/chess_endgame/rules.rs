//! Chess endings without pawns, of up to five men. Distance is plies to mate, through captures.
//! There is no castling and no fifty-move rule.
//!
//! * Recurrence: a position is won if some move leaves a lost one, lost if every move leaves a won
//!   one, and otherwise drawn.
//! * Base case: checkmate is a loss, and stalemate a draw.
//! * Order: by the set of men that are left, which is the layer. Play loops only within a layer, and
//!   that is solved backwards by unmoves.
//! * Cost: with symmetry, 20·64^(n−1) cells of a byte or two: 5 MB for four men, 340 MB or twice
//!   that for five.

use cozy_chess::{BitBoard, Color, Piece, Square};
use cozy_chess::{
    get_between_rays, get_bishop_moves, get_king_moves, get_knight_moves, get_rook_moves,
};
use perfect_play::{Facts, Game, Indexed, Layered, Outcome, Step, Symmetric, Unmoves};

#[path = "notation.rs"]
mod notation;

pub const MAX_MEN: usize = 5;

pub struct Ending {
    /// The white king, the black king, then the others, with like men side by side.
    pub men: Vec<(Color, Piece)>,
    /// The men of each colour, as a set.
    armies: [u8; 2],
    /// Each man that is like the next. Such twins are kept in order, by swapping at these places.
    swaps: Vec<usize>,
    /// Whether positions are read and shown with the colours exchanged. Without pawns or castling, that
    /// changes nothing else.
    is_reversed: bool,
}

/// From the top: a byte for each man's square, which is 0 once he is taken; a byte for the set of
/// men on the board; and a bit for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position(u64);

#[derive(Clone, Copy, Debug)]
pub struct Move {
    pub man: usize,
    pub to: Square,
}

/// Works out each man's targets only when his turn comes, since engines often stop early.
struct Moves<F> {
    men: u8,
    man: usize,
    left: BitBoard,
    /// Those of the side to move, and those of all men.
    squares: [BitBoard; 2],
    targets: F,
}

impl<F: Fn(usize, [BitBoard; 2]) -> BitBoard> Iterator for Moves<F> {
    type Item = Move;

    #[inline(always)]
    fn next(&mut self) -> Option<Move> {
        while self.left.is_empty() {
            self.man = members(self.men).next()?;
            (self.men, self.left) =
                (self.men & (self.men - 1), (self.targets)(self.man, self.squares));
        }
        let to = self.left.next_square()?;
        self.left.0 &= self.left.0 - 1;
        Some(Move { man: self.man, to })
    }
}

const fn shift(man: usize) -> usize {
    8 * (MAX_MEN + 1 - man)
}

/// For each set of men, a 1 in each of their bytes.
const LANES: [u64; 32] = {
    let (mut lanes, mut set) = ([0; 32], 1_usize);
    while set < 32 {
        lanes[set] = lanes[set & (set - 1)] | 1 << shift(set.trailing_zeros() as usize);
        set += 1;
    }
    lanes
};

/// Squares for the white king, starting with the ten that symmetry cannot lower; and their places.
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

#[inline(always)]
fn members(mut set: u8) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        lowest
    })
}

impl Position {
    /// With every man on a1.
    #[inline(always)]
    fn new(present: u8, turn: Color) -> Self {
        Self(u64::from(present) << 8 | turn as u64)
    }

    #[inline(always)]
    pub fn turn(self) -> Color {
        Color::index(self.0 as usize % 2)
    }

    #[inline(always)]
    fn present(self) -> u8 {
        (self.0 >> 8) as u8 % 32
    }

    #[inline(always)]
    pub fn square(self, man: usize) -> Square {
        Square::index((self.0 >> shift(man) & 63) as usize)
    }

    /// The squares of those of `men` that are on the board.
    #[inline(always)]
    fn occupied(self, men: u8) -> BitBoard {
        let mut squares = 0;
        for man in 0..MAX_MEN {
            squares |= u64::from((men & self.present()) >> man & 1) << self.square(man) as u32;
        }
        BitBoard(squares)
    }

    #[inline(always)]
    fn with(self, man: usize, square: Square) -> Self {
        Self(self.0 & !(63 << shift(man)) | (square as u64) << shift(man))
    }

    /// Puts a man on the board, or takes him off.
    #[inline(always)]
    fn placing(self, man: usize, square: Option<Square>) -> Self {
        let others = Self(self.0 & !(256 << man) | u64::from(square.is_some()) << (8 + man));
        others.with(man, square.unwrap_or(Square::A1))
    }

    #[inline(always)]
    fn place(self, man: usize) -> Option<Square> {
        (self.present() >> man & 1 == 1).then(|| self.square(man))
    }

    #[inline(always)]
    fn passed(self) -> Self {
        Self(self.0 ^ 1)
    }
}

impl Ending {
    pub fn new(mut others: Vec<(Color, Piece)>) -> Self {
        others.sort_by_key(|&(colour, piece)| (colour as u8, std::cmp::Reverse(piece)));
        let men = [vec![(Color::White, Piece::King), (Color::Black, Piece::King)], others].concat();
        let armies = Color::ALL.map(|colour| {
            (0..).zip(&men).map(|(man, kind)| u8::from(kind.0 == colour) << man).sum()
        });
        let twins: Vec<_> =
            (1..men.len()).filter(|&man| men[man - 1] == men[man]).map(|man| man - 1).collect();
        Self {
            men,
            armies,
            is_reversed: false,
            swaps: twins
                .iter()
                .cycle()
                .take((2 * twins.len()).saturating_sub(1))
                .copied()
                .collect(),
        }
    }

    #[inline(always)]
    fn attacks(&self, position: &Position, man: usize, occupied: BitBoard) -> BitBoard {
        let from = position.square(man);
        match self.men[man].1 {
            Piece::Knight => get_knight_moves(from),
            Piece::Bishop => get_bishop_moves(from, occupied),
            Piece::Rook => get_rook_moves(from, occupied),
            Piece::Queen => get_bishop_moves(from, occupied) | get_rook_moves(from, occupied),
            _ => get_king_moves(from),
        }
    }

    /// The squares that the men of one colour attack.
    #[inline(always)]
    fn control(&self, position: &Position, colour: Color, occupied: BitBoard) -> BitBoard {
        let mut squares = BitBoard::EMPTY;
        for man in members(position.present() & self.armies[colour as usize]) {
            squares |= self.attacks(position, man, occupied);
        }
        squares
    }

    #[inline(always)]
    pub fn in_check(&self, position: &Position, colour: Color) -> bool {
        self.control(position, !colour, position.occupied(!0)).has(position.square(colour as usize))
    }

    /// The squares to which a man of the side to move may go, given those of his side and of all men.
    #[inline(always)]
    fn targets(&self, position: &Position, man: usize, [own, occupied]: [BitBoard; 2]) -> BitBoard {
        let (us, targets) = (position.turn(), self.attacks(position, man, occupied) - own);
        let danger = self.control(position, !us, occupied - position.square(man).bitboard());
        if man == us as usize {
            targets - danger
        } else if danger.has(position.square(us as usize)) {
            self.shielding(position, man, targets)
        } else {
            targets
        }
    }

    /// Those of the targets that leave the king out of check.
    #[inline(never)]
    fn shielding(&self, position: &Position, man: usize, targets: BitBoard) -> BitBoard {
        let (us, king) = (position.turn(), position.square(position.turn() as usize));
        let occupied = position.occupied(!0) - position.square(man).bitboard();
        let enemies = members(position.present() & self.armies[!us as usize]);
        let checkers = enemies.filter(|&enemy| self.attacks(position, enemy, occupied).has(king));
        checkers.map(|enemy| position.square(enemy)).fold(targets, |targets, from| {
            targets & (get_between_rays(from, king) | from.bitboard())
        })
    }

    /// A move for each man of the side to move, and each of its `targets`.
    #[inline(always)]
    fn each_move<F>(&self, position: &Position, targets: F) -> impl Iterator<Item = Move> + use<F>
    where
        F: Fn(usize, [BitBoard; 2]) -> BitBoard,
    {
        let army = self.armies[position.turn() as usize];
        let squares = [position.occupied(army), position.occupied(!0)];
        Moves { men: position.present() & army, man: 0, left: BitBoard::EMPTY, squares, targets }
    }

    /// The one way to write a position that has twins: those on the board first, higher squares first.
    #[inline(always)]
    fn tidy(&self, mut position: Position) -> Position {
        for &man in &self.swaps {
            let (first, second) = (position.place(man), position.place(man + 1));
            position = position.placing(man, first.max(second)).placing(man + 1, first.min(second));
        }
        position
    }
}

impl Game for Ending {
    type State = Position;
    type Move = Move;
    type Payoff = Outcome;

    const FACTS: Facts<Self> = Facts::new()
        .notation()
        .symmetric()
        .layered()
        .indexed()
        .unmoves()
        .identified(Self::identity);

    /// The kings at home, White's men from a1 and Black's from h8, and White to move.
    fn start(&self) -> Position {
        let home = |man: usize| match (man, self.men[man].0) {
            (0, _) => Square::E1,
            (1, _) => Square::E8,
            (_, Color::White) => Square::index(man - 2),
            (_, Color::Black) => Square::index(65 - man),
        };
        let empty = Position::new(0, Color::White);
        self.tidy(
            (0..self.men.len()).fold(empty, |position, man| position.placing(man, Some(home(man)))),
        )
    }

    #[inline(always)]
    fn payoff(&self, position: &Position) -> Option<Outcome> {
        let stuck = self.moves(position).into_iter().next().is_none();
        stuck.then(|| {
            if self.in_check(position, position.turn()) { Outcome::Loss } else { Outcome::Draw }
        })
    }

    #[inline(always)]
    fn moves(&self, position: &Position) -> impl IntoIterator<Item = Move> {
        self.each_move(
            position,
            #[inline(always)]
            |man, squares| self.targets(position, man, squares),
        )
    }

    #[inline(always)]
    fn play(&self, position: &Position, &Move { man, to }: &Move) -> Step<Self> {
        let mut next = position.with(man, to).passed();
        for victim in 2..MAX_MEN {
            if position.square(victim) == to && position.place(victim).is_some() {
                next = next.placing(victim, None);
            }
        }
        Step::to(self.tidy(next))
    }

    fn roots(&self) -> impl IntoIterator<Item = Position> {
        self.states()
    }
}

/// Without pawns or castling, the board has the eight symmetries of a square.
impl Symmetric for Ending {
    #[inline(always)]
    fn canonical(&self, position: &Position) -> Position {
        let (lanes, king) = (LANES[usize::from(position.present())], position.square(0) as u64);
        // The flips that bring the white king to the quarter a1 to d4.
        let flipped = position.0 ^ (lanes * ((king >> 2 & 0o11) * 7));
        let transposed = flipped ^ (((flipped >> 3 ^ flipped) & (7 * lanes)) * 0o11);
        self.tidy(Position(flipped)).min(self.tidy(Position(transposed)))
    }
}

/// A capture takes a man out of the set, which lowers it as a number.
impl Layered for Ending {
    #[inline(always)]
    fn layer(&self, position: &Position) -> usize {
        usize::from(position.present() >> 2)
    }

    fn reach(&self) -> usize {
        usize::MAX
    }
}

/// The men's squares as digits in base 64, then the turn. An illegal position is a hole.
impl Indexed for Ending {
    fn size(&self, layer: usize) -> usize {
        let is_tidy = self.swaps.iter().all(|&man| layer >> (man - 2) & 3 != 2);
        if is_tidy { 2 << (6 * (2 + layer.count_ones())) } else { 0 }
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
        let apart = position.occupied(!0).len() == position.present().count_ones();
        (apart && self.tidy(position) == position && !self.in_check(&position, !position.turn()))
            .then_some(position)
    }
}

/// Within a layer nothing was taken, so a man goes back as it would go forwards to an empty square.
/// Where that leaves the other side in check, the position is a hole, which engines pass over.
impl Unmoves for Ending {
    #[inline(always)]
    fn unmoves(&self, &position: &Position) -> impl IntoIterator<Item = Step<Self>> {
        let before = position.passed();
        let origins = self.each_move(
            &before,
            #[inline(always)]
            move |man, [_, occupied]| self.attacks(&before, man, occupied) - occupied,
        );
        Origins { ending: self, before, moves: origins }
    }
}

/// What `map` would give, but always inlined, which saves a tenth of a solve.
struct Origins<'a, I> {
    ending: &'a Ending,
    before: Position,
    moves: I,
}

impl<I: Iterator<Item = Move>> Iterator for Origins<'_, I> {
    type Item = Step<Ending>;

    #[inline(always)]
    fn next(&mut self) -> Option<Step<Ending>> {
        let Move { man, to } = self.moves.next()?;
        Some(Step::to(self.ending.tidy(self.before.with(man, to))))
    }
}
