//! A state as a board of tiles, for the explorer.

/// A board of square tiles, with the moves that clicks on it make. See
/// [`Notation::picture`](super::Notation::picture).
///
/// A place is `[row, column]`, from the top left. A click outside the board is left out, so a picture
/// may show just a part of a large game.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Picture<M> {
    pub(crate) columns: usize,
    pub(crate) tiles: Vec<Tile>,
    /// A move, the tile to pick first if any, and the tile that makes it.
    pub(crate) clicks: Vec<(M, Option<usize>, usize)>,
    /// For the rows, and for the columns.
    pub(crate) labels: [Vec<String>; 2],
}

impl<M> Picture<M> {
    /// A board with `tile(row, column)` at each place.
    pub fn new(rows: usize, columns: usize, mut tile: impl FnMut(usize, usize) -> Tile) -> Self {
        let tiles = (0..rows * columns).map(|at| tile(at / columns, at % columns)).collect();
        Self { columns, tiles, clicks: Vec::new(), labels: Default::default() }
    }

    fn number(&self, [row, column]: [usize; 2]) -> Option<usize> {
        let number = row.checked_mul(self.columns)?.checked_add(column)?;
        (column < self.columns && number < self.tiles.len()).then_some(number)
    }

    /// Adds moves that are each made by one click. The same move may be listed for several places.
    pub fn clicks(mut self, moves: impl IntoIterator<Item = (M, [usize; 2])>) -> Self {
        for (mv, at) in moves {
            self.clicks.extend(self.number(at).map(|at| (mv, None, at)));
        }
        self
    }

    /// Adds moves that are each made by a click on one place, and then on another.
    pub fn drags(mut self, moves: impl IntoIterator<Item = (M, [usize; 2], [usize; 2])>) -> Self {
        for (mv, from, to) in moves {
            self.clicks.extend(
                self.number(from).zip(self.number(to)).map(|(from, to)| (mv, Some(from), to)),
            );
        }
        self
    }

    /// Names the rows, from the top.
    pub fn row_labels(mut self, labels: impl IntoIterator<Item: ToString>) -> Self {
        self.labels[0] = labels.into_iter().map(|label| label.to_string()).collect();
        self
    }

    /// Names the columns, from the left.
    pub fn column_labels(mut self, labels: impl IntoIterator<Item: ToString>) -> Self {
        self.labels[1] = labels.into_iter().map(|label| label.to_string()).collect();
        self
    }
}

/// One square of a [`Picture`]. The default is blank.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Tile {
    pub(crate) text: String,
    pub(crate) score: Option<i64>,
    pub(crate) disc: Option<Disc>,
    pub(crate) dark: bool,
    pub(crate) faded: bool,
}

/// A round piece on a [`Tile`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Disc {
    /// The first player's.
    First,
    /// The second player's.
    Second,
    /// Nobody's: a coin, or a token that both move.
    Shared,
}

impl Tile {
    /// A tile with a letter, a number or a short word.
    pub fn text(text: impl ToString) -> Self {
        Self { text: text.to_string(), ..Self::default() }
    }

    /// A tile with a score, written as the program writes scores.
    pub fn score(score: i64) -> Self {
        Self { score: Some(score), ..Self::default() }
    }

    /// Puts a disc under the text, unless it is `None`.
    pub fn disc(self, disc: impl Into<Option<Disc>>) -> Self {
        Self { disc: disc.into(), ..self }
    }

    /// Shades the tile if `dark` is true, as on a chessboard or for a goal.
    pub fn dark(self, dark: bool) -> Self {
        Self { dark, ..self }
    }

    /// Greys the tile out if `faded` is true, as for what is out of play.
    pub fn faded(self, faded: bool) -> Self {
        Self { faded, ..self }
    }
}
