//! Quixo: take a blank tile or one of your own from the border, mark it as yours, and push it back
//! in from another end of its row or column. A whole row, column or diagonal wins.
//!
//! * Recurrence: a board is won if some push leaves a lost one, lost if every push leaves a won one,
//!   and otherwise drawn.
//! * Base case: a mover who already has a line has won. Otherwise, if the opponent has one, the mover
//!   has lost.
//! * Order: by the number of blank tiles, which is the layer. Play loops only within a layer, and
//!   that is solved backwards by unmoves.
//! * Cost: a byte for each of the 3^(n·n) boards: 43 MB at 4×4, and 847 GB at 5×5.
//!
//! A set of tiles is a `u32`, row by row. A board is seen by the player to move.

use std::array::from_fn;
use std::ops::BitOr;

use perfect_play::{Facts, Game, Indexed, Layered, Notation, Outcome, Step, Symmetric, Unmoves};

#[path = "ranking.rs"]
mod ranking;

/// The sets of tiles in half of the largest board. Tables of a fixed size need no bounds checks.
const HALVES: usize = 1 << 13;

pub struct Quixo {
    pub side: u32,
    tiles: u32,
    pushes: Vec<Push>,
    /// For a set of tiles: the pushes that take one of them, the pushes that end on one, the lines
    /// that cross one, and the set's images under the symmetries.
    taking: Union<u64>,
    ending: Union<u64>,
    crossing: Union<u16>,
    images: Union<Images>,
    ranking: ranking::Ranking,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    pub mine: u32,
    pub theirs: u32,
}

/// The tile `from` goes to `to`, and those between slide over.
#[derive(Clone, Copy)]
struct Push {
    from: u32,
    to: u32,
    /// All the tiles that change.
    span: u32,
    /// The slide, as a rotation to the left.
    slide: u32,
}

impl Push {
    fn new(from: u32, to: u32, side: u32) -> Self {
        let gap = if from.abs_diff(to) < side { 1 } else { side };
        let span = (from.min(to)..=from.max(to)).step_by(gap as usize).map(|tile| 1 << tile).sum();
        Self { from, to, span, slide: if from > to { gap } else { 32 - gap } }
    }

    /// Leaves `to` empty.
    #[inline(always)]
    fn apply(self, tiles: u32) -> u32 {
        tiles & !self.span | (tiles & self.span & !(1 << self.from)).rotate_left(self.slide)
    }

    #[inline(always)]
    fn reversed(self) -> Self {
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
        let image = |tile: u32, symmetry: usize| {
            let [row, column] = [(tile / side, 1), (tile % side, 2)]
                .map(|(at, flip)| if symmetry & flip == 0 { at } else { last - at });
            1 << if symmetry < 4 { row * side + column } else { column * side + row }
        };
        Self {
            side,
            tiles: (1 << count) - 1,
            taking: Union::new(count, |tile| with(&|push| push.from == tile)),
            ending: Union::new(count, |tile| with(&|push| push.to == tile)),
            crossing: Union::new(count, lines),
            images: Union::new(count, |tile| Images(from_fn(|symmetry| image(tile, symmetry)))),
            ranking: ranking::Ranking::new(count),
            pushes,
        }
    }

    /// A line is whole if no other tile crosses it.
    #[inline(always)]
    fn has_line(&self, tiles: u32) -> bool {
        self.crossing.of(self.tiles ^ tiles) != (4 << (2 * self.side)) - 1
    }
}

impl Game for Quixo {
    type State = Board;
    /// A place in `pushes`.
    type Move = usize;
    type Payoff = Outcome;

    const FACTS: Facts<Self> = Facts::new()
        .notation()
        .symmetric()
        .layered()
        .indexed()
        .unmoves()
        .identified(|game: &Self, f| write!(f, "Quixo {0}x{0}", game.side));

    fn start(&self) -> Board {
        Board { mine: 0, theirs: 0 }
    }

    #[inline(always)]
    fn payoff(&self, board: &Board) -> Option<Outcome> {
        if self.has_line(board.mine) {
            Some(Outcome::Win)
        } else {
            self.has_line(board.theirs).then_some(Outcome::Loss)
        }
    }

    #[inline(always)]
    fn moves(&self, board: &Board) -> impl IntoIterator<Item = usize> {
        // One's own tiles, then the blanks: a run of each kind is easy for the processor to foresee.
        let [mut now, mut later] =
            [board.mine, self.tiles ^ board.mine ^ board.theirs].map(|tiles| self.taking.of(tiles));
        std::iter::from_fn(move || {
            if now == 0 {
                now = std::mem::take(&mut later);
            }
            take_lowest(&mut now)
        })
    }

    #[inline(always)]
    fn play(&self, board: &Board, &push: &usize) -> Step<Self> {
        let push = self.pushes[push];
        Step::to(Board {
            mine: push.apply(board.theirs),
            theirs: push.apply(board.mine) | 1 << push.to,
        })
    }

    fn roots(&self) -> impl IntoIterator<Item = Board> {
        self.states()
    }
}

impl Symmetric for Quixo {
    #[inline(always)]
    fn canonical(&self, board: &Board) -> Board {
        let (mine, theirs) = (self.images.of(board.mine).0, self.images.of(board.theirs).0);
        let least = (0..8)
            .map(|at| u64::from(mine[at]) << 32 | u64::from(theirs[at]))
            .fold(u64::MAX, u64::min);
        Board { mine: (least >> 32) as u32, theirs: least as u32 }
    }
}

impl Layered for Quixo {
    #[inline(always)]
    fn layer(&self, board: &Board) -> usize {
        (self.tiles ^ board.mine ^ board.theirs).count_ones() as usize
    }
}

impl Indexed for Quixo {
    #[inline(always)]
    fn size(&self, blanks: usize) -> usize {
        self.ranking.size(blanks)
    }

    #[inline(always)]
    fn index(&self, board: &Board) -> usize {
        self.ranking.rank(self.layer(board), board)
    }

    #[inline(always)]
    fn state(&self, blanks: usize, index: usize) -> Option<Board> {
        Some(self.ranking.board(blanks, index))
    }
}

/// Within a layer, the tile that was pushed was its player's already.
impl Unmoves for Quixo {
    #[inline(always)]
    fn unmoves(&self, &Board { mine, theirs }: &Board) -> impl IntoIterator<Item = Step<Self>> {
        let mut pushes = self.ending.of(theirs);
        std::iter::from_fn(move || {
            let back = self.pushes[take_lowest(&mut pushes)?].reversed();
            Some(Step::to(Board {
                mine: back.apply(theirs) | 1 << back.to,
                theirs: back.apply(mine),
            }))
        })
    }
}

/// A board is its rows, `x../.o./...`, where `x` is the player to move. A move names the tile and
/// where it goes back in, as column and row from the top left: `a1-c1`.
impl Notation for Quixo {
    fn state_name(&self, board: &Board) -> String {
        let mark = |tile: u32| {
            [".", "x", "o"][(board.mine >> tile & 1 | (board.theirs >> tile & 1) << 1) as usize]
        };
        let row = |row: u32| {
            (0..self.side).map(|column| mark(row * self.side + column)).collect::<String>()
        };
        (0..self.side).map(row).collect::<Vec<_>>().join("/")
    }

    fn parse_state(&self, text: &str) -> Result<Board, String> {
        let marks = text.to_ascii_lowercase().replace(['/', ' '], "").replace(['-', '_'], ".");
        if marks.len() != (self.side * self.side) as usize
            || marks.contains(|mark| !"xo.".contains(mark))
        {
            return Err(format!(
                "write {0} rows of {0} tiles, each x (to move), o or a dot",
                self.side
            ));
        }
        let tiles = |mark| marks.match_indices(mark).map(|(tile, _)| 1 << tile).sum();
        Ok(Board { mine: tiles('x'), theirs: tiles('o') })
    }

    fn move_name(&self, _: &Board, &push: &usize) -> String {
        let name = |tile: u32| {
            format!("{}{}", char::from(b'a' + (tile % self.side) as u8), tile / self.side + 1)
        };
        format!("{}-{}", name(self.pushes[push].from), name(self.pushes[push].to))
    }

    fn diagram(&self, board: &Board) -> Option<String> {
        let spaced = |row: &str| row.chars().flat_map(|mark| [' ', mark]).collect::<String>();
        let name = self.state_name(board);
        let rows =
            (1..).zip(name.split('/')).map(|(number, row)| format!("{number}{}\n", spaced(row)));
        Some(format!(
            " {}\n{}(x is the player to move)",
            spaced(&"abcde"[..self.side as usize]),
            rows.collect::<String>()
        ))
    }
}

#[inline(always)]
fn take_lowest(set: &mut u64) -> Option<usize> {
    let lowest = (*set != 0).then(|| set.trailing_zeros() as usize);
    *set &= set.wrapping_sub(1);
    lowest
}

/// The union of something over a set of tiles, looked up by the set's two halves.
struct Union<T> {
    half: u32,
    tables: [Box<[T; HALVES]>; 2],
}

impl<T: Copy + Default + BitOr<Output = T>> Union<T> {
    fn new(count: u32, of_tile: impl Fn(u32) -> T) -> Self {
        let half = count.div_ceil(2);
        let tables = [0..half, half..count].map(|tiles| {
            let mut table = Box::new([T::default(); HALVES]);
            for set in 1..1_usize << tiles.len() {
                table[set] = table[set & (set - 1)] | of_tile(tiles.start + set.trailing_zeros());
            }
            table
        });
        Self { half, tables }
    }

    #[inline(always)]
    fn of(&self, tiles: u32) -> T {
        let (low, high) = (tiles & ((1 << self.half) - 1), tiles >> self.half);
        self.tables[0][low as usize % HALVES] | self.tables[1][high as usize % HALVES]
    }
}

#[derive(Clone, Copy, Default)]
struct Images([u32; 8]);

impl BitOr for Images {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(from_fn(|at| self.0[at] | other.0[at]))
    }
}
