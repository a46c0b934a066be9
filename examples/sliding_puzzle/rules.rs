//! The sliding puzzle: slide tiles into the blank until they stand in order, with the blank in the
//! last corner. Each move scores −1.
//!
//! * Recurrence: `best(board) = -1 + max(best(next))`, over the boards one slide away.
//! * Base case: the goal is worth 0.
//! * Order: breadth first, backwards from the goal.
//! * Cost: a byte for each of the n!/2 boards that can be solved: 240 MB at 3×4.

use std::fmt;

use perfect_play::{Facts, Game, Indexed, Notation, Picture, Players, Step, Tile, Unmoves};

/// Each tile takes four bits.
pub const MAX_SQUARES: u32 = 16;

pub struct Puzzle {
    pub columns: u32,
    /// For each square of the blank: its neighbours, and whether the tiles of a board that can be
    /// solved are then an odd permutation.
    blanks: Vec<(Vec<u32>, bool)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    /// The tiles in reading order, from 0, with the blank left out. The first is in the low bits.
    tiles: u64,
    pub blank: u32,
}

const IN_ORDER: u64 = 0xfedc_ba98_7654_3210;

/// The list without its item at `at`, and that item.
#[inline(always)]
fn remove(list: u64, at: u32) -> (u64, u64) {
    let before = (1 << (4 * at)) - 1;
    (list & before | list >> 4 & !before, list >> (4 * at) & 15)
}

#[inline(always)]
fn insert(list: u64, at: u32, item: u64) -> u64 {
    let before = (1 << (4 * at)) - 1;
    list & before | item << (4 * at) | (list & !before) << 4
}

impl Puzzle {
    pub fn new(rows: u32, columns: u32) -> Result<Self, String> {
        if rows < 2 || columns < 2 || rows.saturating_mul(columns) > MAX_SQUARES {
            return Err(format!(
                "a board has at least 2 rows and 2 columns, and at most {MAX_SQUARES} squares"
            ));
        }
        let squares = 0..rows * columns;
        let blanks = squares.clone().map(|blank| {
            let apart = |other: u32| {
                (blank / columns).abs_diff(other / columns)
                    + (blank % columns).abs_diff(other % columns)
            };
            // A slide up or down takes a tile past `columns - 1` others.
            let odd = (columns - 1) * (rows - 1 - blank / columns) % 2 == 1;
            (squares.clone().filter(|&other| apart(other) == 1).collect(), odd)
        });
        Ok(Self { columns, blanks: blanks.collect() })
    }

    #[inline(always)]
    fn tile_count(&self) -> u32 {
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

impl Game for Puzzle {
    type State = Board;
    /// The square of the tile that slides.
    type Move = u32;
    type Payoff = i32;

    const FACTS: Facts<Self> =
        Facts::new().notation().indexed().unmoves().identified(Self::identity);

    fn players(&self) -> Players {
        Players::One
    }

    /// The tiles backwards, as nearly as can be solved.
    fn start(&self) -> Board {
        self.state(0, self.size(0) - 1).expect("the index has no holes")
    }

    #[inline(always)]
    fn payoff(&self, board: &Board) -> Option<i32> {
        let count = self.tile_count();
        (board.blank == count && board.tiles == IN_ORDER & ((1 << (4 * count)) - 1)).then_some(0)
    }

    #[inline(always)]
    fn moves(&self, board: &Board) -> impl IntoIterator<Item = u32> {
        self.blanks[board.blank as usize].0.iter().copied()
    }

    #[inline(always)]
    fn play(&self, &Board { tiles, blank }: &Board, &square: &u32) -> Step<Self> {
        let (others, tile) = remove(tiles, square - u32::from(square > blank));
        Step::to(Board {
            tiles: insert(others, blank - u32::from(blank > square), tile),
            blank: square,
        })
        .scoring(-1)
    }

    fn roots(&self) -> impl IntoIterator<Item = Board> {
        self.states()
    }
}

/// The permutation's number in the factorial base, then the blank. The last two tiles are left out
/// of the number, since only one order of them can be solved.
impl Indexed for Puzzle {
    fn size(&self, _: usize) -> usize {
        (3..=self.blanks.len()).product()
    }

    #[inline(always)]
    fn index(&self, board: &Board) -> usize {
        let (mut number, mut seen, mut tiles) = (0, 0_u32, board.tiles);
        for left in (3..self.blanks.len()).rev() {
            let tile = (tiles & 15) as u32;
            number = number * left + (tile - (seen & ((1 << tile) - 1)).count_ones()) as usize;
            (seen, tiles) = (seen | 1 << tile, tiles >> 4);
        }
        number * self.blanks.len() + board.blank as usize
    }

    #[inline(always)]
    fn state(&self, _: usize, index: usize) -> Option<Board> {
        let (mut number, blank) = (index / self.blanks.len(), index % self.blanks.len());
        let (mut digits, mut odd) = (0, self.blanks[blank].1);
        // The loop's bounds are constants so that it divides by constants.
        for left in 3..MAX_SQUARES as usize {
            if left < self.blanks.len() {
                (digits, odd) =
                    (digits << 4 | (number % left) as u64, odd ^ (number % left % 2 == 1));
                number /= left;
            }
        }
        digits |= u64::from(odd) << (4 * (self.tile_count() - 2));
        let (mut unused, mut tiles) = (IN_ORDER, 0);
        for at in 0..self.tile_count() {
            let tile;
            (unused, tile) = remove(unused, (digits >> (4 * at) & 15) as u32);
            tiles |= tile << (4 * at);
        }
        Some(Board { tiles, blank: blank as u32 })
    }
}

/// Every slide can be taken back by another.
impl Unmoves for Puzzle {
    #[inline(always)]
    fn unmoves(&self, board: &Board) -> impl IntoIterator<Item = Step<Self>> {
        self.moves(board).into_iter().map(|square| self.play(board, &square))
    }
}

impl Puzzle {
    fn identity(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "sliding puzzle {}x{}", self.blanks.len() as u32 / self.columns, self.columns)
    }
}

/// A board is its rows, with 0 for the blank: `1,2,3/4,5,6/7,8,0`. A move is the tile that slides.
impl Notation for Puzzle {
    fn state_name(&self, board: &Board) -> String {
        let tiles: Vec<_> =
            (0..=self.tile_count()).map(|square| self.tile_at(board, square).to_string()).collect();
        tiles.chunks(self.columns as usize).map(|row| row.join(",")).collect::<Vec<_>>().join("/")
    }

    fn parse_state(&self, text: &str) -> Result<Board, String> {
        // Programs print a board as a list, such as `array([[1, 2], [3, None]])`.
        let (text, squares) = (
            text.split("dtype").next().unwrap_or(text).replace("None", "0").replace("null", "0"),
            self.blanks.len(),
        );
        let is_gap = |letter: char| letter.is_whitespace() || ",;/|[](){}'\"".contains(letter);
        let is_name =
            |word: &str| word.contains("array") || word.starts_with("np.") || word == "tensor";
        let words = text.split(is_gap).filter(|word| !word.is_empty() && !is_name(word));
        let words: Vec<_> = words.map(|word| word.replace(['_', '.'], "0")).collect();
        let numbers: Option<Vec<u64>> = match words.len() == squares {
            true => words.iter().map(|word| word.parse().ok()).collect(),
            false => {
                words.concat().chars().map(|digit| digit.to_digit(16).map(u64::from)).collect()
            }
        };
        let is_whole = |numbers: &Vec<u64>| {
            numbers.len() == squares && (0..squares as u64).all(|n| numbers.contains(&n))
        };
        let numbers = numbers.filter(is_whole).ok_or_else(|| {
            format!("write each of 0 (the blank) to {} once, row by row", squares - 1)
        })?;
        let board = Board {
            tiles: numbers
                .iter()
                .filter(|&&number| number > 0)
                .rfold(0, |tiles, number| tiles << 4 | (number - 1)),
            blank: numbers.iter().take_while(|&&number| number > 0).count() as u32,
        };
        let solvable = self.state(0, self.index(&board)) == Some(board);
        solvable
            .then_some(board)
            .ok_or_else(|| "it cannot be solved, though it could with any two tiles swapped".into())
    }

    fn move_name(&self, board: &Board, &square: &u32) -> String {
        self.tile_at(board, square).to_string()
    }

    fn diagram(&self, board: &Board) -> Option<String> {
        let square = |square: u32| {
            let tile = Some(self.tile_at(board, square))
                .filter(|&tile| tile > 0)
                .map_or(".".into(), |tile| tile.to_string());
            format!(
                "{tile:>2}{}",
                if (square + 1).is_multiple_of(self.columns) { '\n' } else { ' ' }
            )
        };
        Some((0..=self.tile_count()).map(square).collect())
    }

    fn picture(&self, board: &Board) -> Option<Picture<u32>> {
        let columns = self.columns as usize;
        let tile = |row: usize, column: usize| match self
            .tile_at(board, (row * columns + column) as u32)
        {
            0 => Tile::default(),
            number => Tile::text(number).dark(true),
        };
        let clicks = self
            .moves(board)
            .into_iter()
            .map(|square| (square, [square as usize / columns, square as usize % columns]));
        Some(Picture::new(self.blanks.len() / columns, columns, tile).clicks(clicks))
    }
}
