//! An abstraction of the puzzle: a few of its tiles, among others that slide for free.
//!
//! The blank then moves for free within its *region*, the squares that the pattern's tiles do not cut off from it. So a
//! state is those tiles and a region, and a move slides one of them into the region.

use std::iter::from_fn;

use perfect_play::{Facts, Game, Indexed, Permutations, Players, Step, Unmoves};

use super::rules::{Board, Puzzle};

pub const MAX_TILES: usize = 6;

pub struct Pattern {
    /// Where each of its tiles is in `Board::squares`.
    shifts: [u32; MAX_TILES],
    count: usize,
    goal: Tiles,
    /// A bit for each neighbour of a square.
    neighbours: Vec<u32>,
    /// Every set of squares that the tiles can take, with each of its regions.
    layouts: Vec<[u32; 2]>,
    /// For each set of squares: the number of each square's region, at three bits a square, and above those its first layout.
    regions: Vec<u64>,
    /// Every order of the tiles, by rank: the place of each among the squares taken, at four bits a tile.
    orders: Vec<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tiles {
    /// The square of each tile, at four bits a tile.
    squares: u32,
    layout: u32,
}

/// The numbers of the bits that are set.
#[inline(always)]
fn bits(mut set: u32) -> impl Iterator<Item = u32> {
    from_fn(move || {
        let lowest = (set != 0).then_some(set.trailing_zeros());
        set &= set.wrapping_sub(1);
        lowest
    })
}

impl Pattern {
    /// The tiles that belong on these squares.
    pub fn new(puzzle: &Puzzle, squares: &[u32]) -> Self {
        let set = |squares: &[u32]| squares.iter().map(|square| 1 << square).sum();
        let neighbours = Vec::from_iter(puzzle.blanks.iter().map(|(squares, _)| set(squares)));
        let all = (1_u32 << neighbours.len()) - 1;
        let (mut layouts, mut regions) = (Vec::new(), vec![0; all as usize + 1]);
        for taken in (0..=all).filter(|taken| taken.count_ones() as usize == squares.len()) {
            let (first, mut free, mut numbers) = (layouts.len(), all & !taken, 0);
            while free != 0 {
                let grow = |region, _| {
                    bits(region).fold(region, |more, at| more | neighbours[at as usize] & free)
                };
                let region = bits(free).fold(1 << free.trailing_zeros(), grow);
                numbers |= bits(region)
                    .map(|at| ((layouts.len() - first) as u64) << (3 * at))
                    .sum::<u64>();
                layouts.push([taken, region]);
                free &= !region;
            }
            regions[taken as usize] = (first as u64) << 48 | numbers;
        }
        let shift = |&square| 4 * (puzzle.tile_at(&puzzle.goal, square) as u32 - 1);
        let shifts = std::array::from_fn(|tile| squares.get(tile).map_or(0, shift));
        let (count, goal) = (squares.len(), Tiles { squares: 0, layout: 0 });
        let mut pattern =
            Self { shifts, count, goal, neighbours, layouts, regions, orders: Vec::new() };
        let all = Permutations::new(count).expect("a pattern has few tiles");
        let order = |rank| all.unrank(rank).fold(0, |order, place| order << 4 | u32::from(place));
        let mut orders = Vec::from_iter((0..all.count()).map(order));
        orders.sort_by_key(|&order| pattern.rank(order));
        (pattern.orders, pattern.goal) = (orders, pattern.tiles_of(&puzzle.goal));
        pattern
    }

    /// A constant bound lets the compiler unroll the loop.
    #[inline(always)]
    fn for_each_tile(&self, mut visit: impl FnMut(usize)) {
        for tile in 0..MAX_TILES {
            if tile < self.count {
                visit(tile);
            }
        }
    }

    #[inline(always)]
    pub fn tiles_of(&self, board: &Board) -> Tiles {
        let (mut squares, mut taken) = (0, 0);
        self.for_each_tile(|tile| {
            let square = (board.squares >> self.shifts[tile] & 15) as u32;
            (squares, taken) = (squares | square << (4 * tile), taken | 1 << square);
        });
        self.tiles(squares, taken, board.blank)
    }

    #[inline(always)]
    fn tiles(&self, squares: u32, taken: u32, blank: u32) -> Tiles {
        let regions = self.regions[taken as usize];
        Tiles { squares, layout: ((regions >> 48) + (regions >> (3 * blank) & 7)) as u32 }
    }

    /// Numbers the order in which the tiles stand, by how many earlier ones stand before each.
    #[inline(always)]
    fn rank(&self, squares: u32) -> usize {
        let (mut rank, mut taken) = (0, 0_u32);
        self.for_each_tile(|tile| {
            let square = 1 << (squares >> (4 * tile) & 15);
            (rank, taken) =
                (rank * (tile + 1) + (taken & (square - 1)).count_ones() as usize, taken | square);
        });
        rank
    }
}

impl Game for Pattern {
    type State = Tiles;
    /// Where the tile is in `Tiles::squares`, and the square that it slides to.
    type Move = (u32, u32);
    type Payoff = i32;

    const FACTS: Facts<Self> = Facts::new().indexed().unmoves().identified(|game: &Self, f| {
        write!(f, "{} sliding tiles: {:?} {:?}", game.count, game.goal, game.neighbours)
    });

    fn players(&self) -> Players {
        Players::One
    }

    fn start(&self) -> Tiles {
        self.goal
    }

    #[inline(always)]
    fn payoff(&self, tiles: &Tiles) -> Option<i32> {
        (*tiles == self.goal).then_some(0)
    }

    #[inline(always)]
    fn moves(&self, &Tiles { squares, layout }: &Tiles) -> impl IntoIterator<Item = (u32, u32)> {
        // Sixteen bits for each tile hold the squares to which it can slide.
        let ([_, region], mut slides) = (self.layouts[layout as usize], 0_u128);
        self.for_each_tile(|tile| {
            slides |= u128::from(self.neighbours[(squares >> (4 * tile) & 15) as usize] & region)
                << (16 * tile);
        });
        from_fn(move || {
            let slide = (slides != 0).then_some(slides.trailing_zeros())?;
            slides &= slides - 1;
            Some((slide / 16 * 4, slide % 16))
        })
    }

    #[inline(always)]
    fn play(&self, &Tiles { squares, layout }: &Tiles, &(shift, to): &(u32, u32)) -> Step<Self> {
        let ([taken, _], from) = (self.layouts[layout as usize], squares >> shift & 15);
        Step::to(self.tiles(squares ^ (from ^ to) << shift, taken ^ 1 << from ^ 1 << to, from))
            .scoring(-1)
    }

    fn roots(&self) -> impl IntoIterator<Item = Tiles> {
        self.states()
    }
}

/// The layout, and then the order of the tiles within it.
impl Indexed for Pattern {
    fn size(&self, _: usize) -> usize {
        self.layouts.len() * self.orders.len()
    }

    #[inline(always)]
    fn index(&self, tiles: &Tiles) -> usize {
        tiles.layout as usize * self.orders.len() + self.rank(tiles.squares)
    }

    #[inline(always)]
    fn state(&self, _: usize, index: usize) -> Option<Tiles> {
        let (layout, order) = (index / self.orders.len(), self.orders[index % self.orders.len()]);
        let taken = bits(self.layouts[layout][0])
            .zip(0..)
            .fold(0, |all, (square, at)| all | square << (4 * at));
        let mut squares = 0;
        self.for_each_tile(|tile| {
            squares |= (taken >> (4 * (order >> (4 * tile) & 15)) & 15) << (4 * tile)
        });
        Some(Tiles { squares, layout: layout as u32 })
    }
}

impl Unmoves for Pattern {
    #[inline(always)]
    fn unmoves(&self, tiles: &Tiles) -> impl IntoIterator<Item = Step<Self>> {
        self.moves(tiles).into_iter().map(|slide| self.play(tiles, &slide))
    }
}
