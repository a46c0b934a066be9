//! Rectangular boards as bitboards, and how they are written, read and drawn.
//!
//! Cell `row * width + column` is that bit of a set.

#![allow(dead_code, reason = "each game uses a part")]

use std::fmt;

use perfect_play::{Picture, Side, Symmetries, Tile};

pub const MAX_CELLS: u32 = u128::BITS;

pub struct Boards {
    pub width: u32,
    pub height: u32,
    pub cells: u128,
    /// The cells that have a neighbour to the right, and those that have one below.
    pub has_right: u128,
    pub has_below: u128,
}

/// A position as it is typed: rows joined by `/`, and perhaps a last word for who is to move.
pub struct Written {
    pub boards: Boards,
    /// The cells that hold `x`, and those that hold `o`.
    pub marks: [u128; 2],
    pub side: Side,
}

/// The cells of a set, each as a set of its own.
#[inline(always)]
pub fn each(mut cells: u128) -> impl Iterator<Item = u128> {
    std::iter::from_fn(move || {
        let (all, rest) = (cells, cells & cells.wrapping_sub(1));
        cells = rest;
        (all != 0).then_some(all ^ rest)
    })
}

impl Boards {
    pub fn new(width: u32, height: u32) -> Result<Self, String> {
        if !(1..=MAX_CELLS).contains(&width.saturating_mul(height)) {
            return Err(format!("a board has 1 to {MAX_CELLS} cells"));
        }
        let cells = u128::MAX >> (MAX_CELLS - width * height);
        let has_right = each(cells).filter(|cell| cell.ilog2() % width < width - 1).sum();
        Ok(Self { width, height, cells, has_right, has_below: cells.unbounded_shr(width) })
    }

    /// The cells of `within` that are connected to the `seeds`.
    #[inline(always)]
    pub fn flood(&self, mut seeds: u128, within: u128) -> u128 {
        let (right, below, step) = (self.has_right, self.has_below, self.width % MAX_CELLS);
        loop {
            let beside = (seeds & right) << 1
                | seeds >> 1 & right
                | (seeds & below) << step
                | seeds >> step & below;
            if beside & within & !seeds == 0 {
                return seeds;
            }
            seeds |= beside & within;
        }
    }

    /// The connected parts of a set, each with the shift that takes it to the top left corner.
    #[inline(always)]
    pub fn connected_parts(&self, mut cells: u128) -> impl Iterator<Item = (u128, u32)> {
        std::iter::from_fn(move || {
            let part = self.flood(each(cells).next()?, cells);
            let (top, first_column) = (part.trailing_zeros() / self.width, !(self.has_right << 1));
            cells ^= part;
            Some((part, top * self.width + (0..).find(|left| part >> left & first_column != 0)?))
        })
    }

    /// The reflections of a board of up to 64 cells, and with `turns` its quarter turns if it is square.
    pub fn symmetries(&self, turns: bool) -> Option<Symmetries> {
        let (rows, columns) = (self.height as usize, self.width as usize);
        if rows * columns > 64 {
            return None;
        } else if turns {
            return Some(Symmetries::rectangle(rows, columns));
        }
        let mirror = (0..rows * columns).map(|at| at + columns - 1 - 2 * (at % columns));
        Symmetries::generated_by([
            Vec::from_iter(mirror),
            Vec::from_iter((0..rows * columns).rev()),
        ])
        .ok()
    }

    /// The size of a code for so many sets of cells and the turn. It is one word if they fit, and otherwise two for each set.
    pub fn code_bits(&self, sets: u32) -> u32 {
        let packed = sets * self.width * self.height;
        1 + if packed < 64 { packed } else { sets * MAX_CELLS }
    }

    #[inline(always)]
    pub fn encode<const SETS: usize>(&self, sets: [u128; SETS], turn: bool, code: &mut [u64]) {
        if let [word] = code {
            *word = sets
                .iter()
                .fold(turn.into(), |word, &set| word << (self.width * self.height) | set as u64);
            return;
        }
        for (words, set) in code.chunks_exact_mut(2).zip(sets) {
            words.copy_from_slice(&[set as u64, (set >> 64) as u64]);
        }
        code[2 * SETS] = turn.into();
    }

    #[inline(always)]
    pub fn decode<const SETS: usize>(&self, code: &[u64]) -> ([u128; SETS], bool) {
        if let &[word] = code {
            let part = |from_last: usize| {
                u128::from(word >> (from_last as u32 * self.width * self.height))
            };
            return (std::array::from_fn(|set| part(SETS - 1 - set) & self.cells), part(SETS) != 0);
        }
        let set = |set: usize| u128::from(code[2 * set]) | u128::from(code[2 * set + 1]) << 64;
        (std::array::from_fn(set), code[2 * SETS] != 0)
    }

    /// Reads a position that must have the shape of these boards.
    pub fn read(&self, text: &str, marks: &str, sides: [&str; 2]) -> Result<Written, String> {
        let written = Written::read(text, marks, sides)?;
        match (written.boards.width, written.boards.height) == (self.width, self.height) {
            true => Ok(written),
            false => Err(format!("its size is {}, and that of the game is {self}", written.boards)),
        }
    }

    /// Each row's cells, as numbers.
    fn rows(&self) -> impl Iterator<Item = std::ops::Range<u32>> {
        (0..self.height).map(|row| row * self.width..(row + 1) * self.width)
    }

    fn mark([x, o]: [u128; 2], at: u32) -> char {
        ['.', 'x', 'o'][(x >> at & 1 | (o >> at & 1) << 1) as usize]
    }

    pub fn write(&self, marks: [u128; 2], side: &str) -> String {
        let rows = self.rows().map(|row| String::from_iter(row.map(|at| Self::mark(marks, at))));
        format!("{} {}", Vec::from_iter(rows).join("/"), side.to_lowercase())
    }

    /// Its column and its row, from the top left: `a1`.
    pub fn cell_name(&self, cell: u128) -> String {
        let at = cell.trailing_zeros();
        format!("{}{}", column_name(at % self.width), at / self.width + 1)
    }

    pub fn diagram(&self, marks: [u128; 2]) -> String {
        let (margin, gap) = (self.height.to_string().len(), 1 + column_name(self.width - 1).len());
        let line = |label: &str, cells: Vec<String>| {
            let cells = String::from_iter(cells.iter().map(|cell| format!("{cell:>gap$}")));
            format!("{label:>margin$}{cells}").trim_end().to_owned() + "\n"
        };
        let rows = self.rows().zip(1..).map(|(row, number)| {
            line(&number.to_string(), row.map(|at| Self::mark(marks, at).into()).collect())
        });
        line("", (0..self.width).map(column_name).collect()) + &String::from_iter(rows)
    }

    /// `drags` has each move with the two cells that are clicked to make it.
    pub fn picture<M>(
        &self,
        tile: impl Fn(u128) -> Tile,
        drags: impl IntoIterator<Item = (M, u128, u128)>,
    ) -> Picture<M> {
        let width = self.width as usize;
        let picture = Picture::new(self.height as usize, width, |row, column| {
            tile(1 << (row * width + column))
        });
        let place = |cell: u128| [cell.ilog2() as usize / width, cell.ilog2() as usize % width];
        let drags = drags.into_iter().map(|(mv, from, to)| (mv, place(from), place(to)));
        picture
            .drags(drags)
            .row_labels(1..=self.height)
            .column_labels((0..self.width).map(column_name))
    }

    /// The cell at the top left, and every other one.
    pub fn chequered(&self) -> u128 {
        let is_even =
            |cell: &u128| (cell.ilog2() / self.width + cell.ilog2() % self.width).is_multiple_of(2);
        each(self.cells).filter(is_even).sum()
    }
}

/// `5x4`, width first.
impl fmt::Display for Boards {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

/// `a` to `z`, and then `aa`.
fn column_name(column: u32) -> String {
    let letters = (column / 26).checked_sub(1).into_iter().chain([column % 26]);
    letters.map(|letter| char::from(b'a' + letter as u8)).collect()
}

impl Written {
    /// `marks` has those of `x` and `o` that the game uses.
    pub fn read(text: &str, marks: &str, sides: [&str; 2]) -> Result<Self, String> {
        let text = text.trim().to_lowercase();
        let without =
            |side: Side| Some((text.strip_suffix(&sides[side as usize].to_lowercase())?, side));
        let (text, side) =
            without(Side::First).or(without(Side::Second)).unwrap_or((&text, Side::First));
        let rows = Vec::from_iter(text.split('/').map(str::trim));
        if let Some(other) =
            rows.concat().chars().find(|&mark| mark != '.' && !marks.contains(mark))
        {
            let [first, second] = sides.map(str::to_lowercase);
            return Err(format!(
                "a row cannot hold {other:?}, as in '{}'. Write each with the marks '{marks}.', and '/' between rows. The last word may be {first} or {second}",
                rows.iter().find(|row| row.contains(other)).unwrap_or(&text)
            ));
        } else if rows.iter().any(|row| row.is_empty() || row.len() != rows[0].len()) {
            return Err("the rows of a board must be equally long, and not empty".into());
        }
        let boards = Boards::new(rows[0].len() as u32, rows.len() as u32)?;
        let cells = |mark| rows.concat().match_indices(mark).map(|(at, _)| 1 << at).sum();
        Ok(Self { marks: ['x', 'o'].map(cells), boards, side })
    }
}
