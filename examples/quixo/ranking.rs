//! Ranking and unranking: a dense numbering of the boards with a given number of blank tiles.
//!
//! A board is cut into a low and a high half, and a table ranks the halves that have equally many
//! blanks. Boards are ordered by the high half's count of blanks, then by its rank, then by the low
//! half's rank.

use super::board::HALF_SETS;
use super::rules::Board;

pub struct Ranking {
    low_tiles: u32,
    /// A half's set of tiles, read as digits in base 3.
    ternary: [u32; HALF_SETS],
    halves: [Halves; 2],
    /// For each layer and each count of blanks in the high half: the index of the first such board,
    /// and the number of low halves that go with each high half.
    groups: Vec<[(usize, usize); GROUPS]>,
}

/// One group for each count of blanks in a half (0 to 13) and an end marker, rounded up to 16.
const GROUPS: usize = 16;

struct Halves {
    /// Indexed by a half's base-3 code: its rank times `GROUPS`, plus its count of blanks.
    numbers: Vec<u32>,
    by_blanks: Vec<Vec<Board>>,
}

impl Ranking {
    pub fn new(tiles: u32) -> Self {
        let (low_tiles, high_tiles) = (tiles / 2, tiles - tiles / 2);
        let in_base_3 =
            |set: u32| (0..high_tiles).map(|tile| (set >> tile & 1) * 3_u32.pow(tile)).sum();
        let ternary: [u32; HALF_SETS] = std::array::from_fn(|set| in_base_3(set as u32));
        let halves = [low_tiles, high_tiles].map(|len| {
            let mut halves =
                Halves { numbers: vec![0; 3_usize.pow(len)], by_blanks: vec![Vec::new(); GROUPS] };
            for mine in 0..1_u32 << len {
                for theirs in (0..1 << len).filter(|theirs| theirs & mine == 0) {
                    let blanks = len - (mine | theirs).count_ones();
                    let list = &mut halves.by_blanks[blanks as usize];
                    let code = ternary[mine as usize] + 2 * ternary[theirs as usize];
                    halves.numbers[code as usize] = (list.len() * GROUPS) as u32 + blanks;
                    list.push(Board { mine, theirs });
                }
            }
            halves
        });
        let groups = (0..=tiles as usize).map(|blanks| {
            let mut next = 0;
            std::array::from_fn(|high| {
                let lows = halves[0].by_blanks.get(blanks.wrapping_sub(high)).map_or(0, Vec::len);
                let first = next;
                next += lows * halves[1].by_blanks[high].len();
                (first, lows)
            })
        });
        Self { low_tiles, ternary, groups: groups.collect(), halves }
    }

    #[inline(always)]
    pub fn size(&self, blanks: usize) -> usize {
        self.groups[blanks][GROUPS - 1].0
    }

    #[inline(always)]
    pub fn rank(&self, blanks: usize, board: &Board) -> usize {
        let number = |half: usize, mine: u32, theirs: u32| {
            self.halves[half].numbers[(self.ternary[mine as usize % HALF_SETS]
                + 2 * self.ternary[theirs as usize % HALF_SETS])
                as usize] as usize
        };
        let mask = (1 << self.low_tiles) - 1;
        let low = number(0, board.mine & mask, board.theirs & mask);
        let high = number(1, board.mine >> self.low_tiles, board.theirs >> self.low_tiles);
        let (first, lows) = self.groups[blanks][high % GROUPS];
        first + high / GROUPS * lows + low / GROUPS
    }

    #[inline(always)]
    pub fn board(&self, blanks: usize, index: usize) -> Board {
        let group =
            self.groups[blanks][1..].iter().take_while(|&&(first, _)| first <= index).count();
        let (first, lows) = self.groups[blanks][group];
        let low = self.halves[0].by_blanks[blanks - group][(index - first) % lows];
        let high = self.halves[1].by_blanks[group][(index - first) / lows];
        Board {
            mine: high.mine << self.low_tiles | low.mine,
            theirs: high.theirs << self.low_tiles | low.theirs,
        }
    }
}
