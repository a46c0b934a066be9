//! A group of permutations of a board's cells.

use std::array::from_fn;
use std::fmt;

use hashbrown::HashSet;

use crate::error::Error;

/// The most symmetries. Each look-up of a state tries them all.
const MAX_SYMMETRIES: usize = 10_000;
/// Bitboards are mapped by this many symmetries at once, in vector registers.
const LANES: usize = 8;
/// Images of an array are compared this many cells at a time.
const RUN: usize = 9;

/// The symmetries of a board, for [`Symmetric::canonical`](crate::Symmetric::canonical).
///
/// Cells are numbered from 0, row by row. Build this once, and keep it in the game.
///
/// ```
/// use perfect_play::Symmetries;
///
/// let square = Symmetries::rectangle(2, 2);
/// assert_eq!(square.least(&[7, 0, 0, 0]), [0, 0, 0, 7]);
/// assert_eq!(square.least_bitboards([0b1000_u8, 0b0100]), [0b0001, 0b0010]);
///
/// // A ring of five cells, which can be turned but not flipped.
/// let ring = Symmetries::generated_by([[1, 2, 3, 4, 0]])?;
/// assert_eq!(ring.least(&[2, 1, 0, 0, 3]), [0, 0, 3, 2, 1]);
/// # Ok::<(), perfect_play::Error>(())
/// ```
#[derive(Clone)]
pub struct Symmetries {
    cells: usize,
    /// The identity comes first. In an image, each cell holds what the listed cell held.
    permutations: Vec<Vec<usize>>,
    /// For each `LANES` permutations, each byte of a bitboard and each value of that byte: its images.
    images: Vec<Vec<[Lanes; 256]>>,
    /// The same for the two halves of a small board with few symmetries, which is twice as quick.
    halves: Option<[Vec<NarrowLanes>; 2]>,
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Lanes([u64; LANES]);

#[derive(Clone, Copy)]
#[repr(align(32))]
struct NarrowLanes([u32; LANES]);

impl Symmetries {
    /// The reflections and rotations of a rectangle: four, or eight for a square.
    pub fn rectangle(rows: usize, columns: usize) -> Self {
        Self::of_grid(rows, columns, if rows == columns { 8 } else { 4 })
    }

    /// Only the reflection that swaps left and right, as where pieces move or fall one way.
    pub fn mirror(rows: usize, columns: usize) -> Self {
        Self::of_grid(rows, columns, 2)
    }

    fn of_grid(rows: usize, columns: usize, count: usize) -> Self {
        let source = |symmetry: usize, cell: usize| {
            let (row, column) = (cell / columns, cell % columns);
            let column = if symmetry & 1 == 0 { column } else { columns - 1 - column };
            let row = if symmetry & 2 == 0 { row } else { rows - 1 - row };
            if symmetry & 4 == 0 { row * columns + column } else { column * columns + row }
        };
        let permutation =
            |symmetry| (0..rows * columns).map(|cell| source(symmetry, cell)).collect();
        Self::of_group((0..count).map(permutation).collect())
    }

    /// These permutations of the cells, and all that they make in combination.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] unless each lists the same cells from 0, each once, or if they make over 10,000.
    pub fn generated_by(
        permutations: impl IntoIterator<Item: AsRef<[usize]>>,
    ) -> Result<Self, Error> {
        Self::closure(&Vec::from_iter(
            permutations.into_iter().map(|listed| listed.as_ref().to_vec()),
        ))
    }

    fn closure(generators: &[Vec<usize>]) -> Result<Self, Error> {
        let identity = Vec::from_iter(0..generators.first().map_or(0, Vec::len));
        for (number, generator) in (1..).zip(generators) {
            let mut sorted = generator.clone();
            sorted.sort_unstable();
            if sorted != identity {
                let cells = identity.len();
                let problem = format!(
                    "permutation {number} must list each of the {cells} cells once, counting from 0"
                );
                return Err(Error::Invalid { problem });
            }
        }
        let (mut seen, mut group, mut next) =
            (HashSet::<_>::from([identity.clone()]), vec![identity], 0);
        while next < group.len() {
            for generator in generators {
                let product = Vec::from_iter(generator.iter().map(|&cell| group[next][cell]));
                if seen.insert(product.clone()) {
                    group.push(product);
                }
            }
            if group.len() > MAX_SYMMETRIES {
                let problem = "the permutations make over 10,000 symmetries. To treat like pieces as one, sort them";
                return Err(Error::Invalid { problem: problem.into() });
            }
            next += 1;
        }
        Ok(Self::of_group(group))
    }

    fn of_group(permutations: Vec<Vec<usize>>) -> Self {
        let cells = permutations[0].len();
        let tables = |some: &[Vec<usize>]| {
            let mut tables = vec![[Lanes([0; LANES]); 256]; cells.div_ceil(8)];
            for lane in 0..LANES {
                for (to, &from) in some[lane % some.len()].iter().enumerate() {
                    let values = tables[from / 8].iter_mut().enumerate();
                    values.for_each(|(byte, images)| {
                        images.0[lane] |= (byte as u64 >> (from % 8) & 1) << to
                    });
                }
            }
            tables
        };
        let images =
            if cells <= 64 { permutations.chunks(LANES).map(tables).collect() } else { Vec::new() };
        let half = |first: usize, bits: usize| {
            let image = |set: usize, sources: &[usize]| {
                sources
                    .iter()
                    .rfold(0, |image, &from| image << 1 | (set << first >> from & 1) as u32)
            };
            let images = |set| {
                NarrowLanes(from_fn(|lane| image(set, &permutations[lane % permutations.len()])))
            };
            (0..1 << bits).map(images).collect()
        };
        let halves = (cells <= 26 && permutations.len() <= LANES)
            .then(|| [half(0, cells / 2), half(cells / 2, cells - cells / 2)]);
        Self { cells, permutations, images, halves }
    }

    /// All of them, the identity first. In an image, each cell holds what the listed cell held.
    pub fn permutations(&self) -> impl ExactSizeIterator<Item = &[usize]> {
        self.permutations.iter().map(Vec::as_slice)
    }

    /// The least image of an array or a vector with an item for each cell. Further items stay where they are.
    ///
    /// # Panics
    ///
    /// If there are fewer items than cells.
    #[inline(always)]
    pub fn least<T: Copy + Ord, B: AsRef<[T]> + AsMut<[T]> + Clone>(&self, board: &B) -> B {
        let mut image = board.clone();
        // An array's length is a constant, so that these loops are unrolled.
        match board.as_ref() {
            cells if cells.len() == self.cells => self.write_least(cells, image.as_mut()),
            items => self.write_least(&items[..self.cells], &mut image.as_mut()[..self.cells]),
        }
        image
    }

    #[inline(always)]
    fn write_least<T: Copy + Ord>(&self, cells: &[T], image: &mut [T]) {
        let mut least = &self.permutations[0][..cells.len()];
        for permutation in
            self.permutations[1..].iter().map(|permutation| &permutation[..cells.len()])
        {
            // Stopping at the first difference would be a branch that is hard to predict. Stopping after a
            // run of cells is not, since the first run nearly always differs.
            let (mut is_less, mut is_same, mut first) = (false, true, 0);
            while is_same && first < cells.len() {
                for at in (first..cells.len().min(first + RUN)).rev() {
                    let (new, old) = (cells[permutation[at]], cells[least[at]]);
                    is_less = (new < old) | ((new == old) & is_less);
                    is_same &= new == old;
                }
                first += RUN;
            }
            least = std::hint::select_unpredictable(is_less, permutation, least);
        }
        image.iter_mut().zip(least).for_each(|(cell, &from)| *cell = cells[from]);
    }

    /// The least image of sets of cells, such as each player's stones, in which cell `n` is bit `n`.
    ///
    /// # Panics
    ///
    /// If the integer has fewer bits than the board has cells. It may also panic if a set has a cell that
    /// the board has not.
    #[inline(always)]
    pub fn least_bitboards<T, const N: usize>(&self, boards: [T; N]) -> [T; N]
    where
        T: Copy + Default + Into<u64> + TryFrom<u64>,
    {
        let bits = 8 * size_of::<T>();
        assert!(self.cells <= bits, "the board has more cells than a bitboard has bits");
        // These are plain loops, since the optimiser does not always inline `map` and `from_fn` of arrays.
        let (mut least, mut result) = ([u64::MAX; N], boards);
        if let Some([low, high]) = &self.halves {
            let mut images = [[0; LANES]; N];
            for set in 0..N {
                let cells = boards[set].into() as usize;
                let (low, high) =
                    (&low[cells & (low.len() - 1)].0, &high[cells >> (self.cells / 2)].0);
                for lane in 0..LANES {
                    images[set][lane] = (low[lane] | high[lane]).into();
                }
            }
            least = least_image(&images, bits.min(32));
        } else {
            for tables in &self.images {
                let mut images = [[0; LANES]; N];
                for (images, board) in images.iter_mut().zip(boards) {
                    for (table, byte) in tables.iter().zip(board.into().to_le_bytes()) {
                        images
                            .iter_mut()
                            .zip(table[usize::from(byte)].0)
                            .for_each(|(image, more)| *image |= more);
                    }
                }
                least = least.min(least_image(&images, bits));
            }
        }
        for set in 0..N {
            result[set] = T::try_from(least[set]).unwrap_or_default();
        }
        result
    }
}

/// The least of the lanes, whose sets have this many bits.
#[inline(always)]
fn least_image<const N: usize>(images: &[[u64; LANES]; N], bits: usize) -> [u64; N] {
    let mut least = [u64::MAX; N];
    if N * bits > 64 {
        for lane in 0..LANES {
            let mut image = [0; N];
            image.iter_mut().zip(images).for_each(|(set, sets)| *set = sets[lane]);
            least = std::hint::select_unpredictable(image < least, image, least);
        }
        return least;
    }
    // As one word, images compare without branches.
    let mut words = [0_u64; LANES];
    for sets in images {
        for lane in 0..LANES {
            words[lane] = words[lane].unbounded_shl(bits as u32) | sets[lane];
        }
    }
    let mut word = words.into_iter().fold(u64::MAX, u64::min);
    for set in least.iter_mut().rev() {
        (*set, word) = (word & u64::MAX >> (64 - bits), word.unbounded_shr(bits as u32));
    }
    least
}

impl fmt::Debug for Symmetries {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Symmetries").field(&self.permutations).finish()
    }
}
