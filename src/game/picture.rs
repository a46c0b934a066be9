//! A state as a board of tiles, for the explorer.

/// A board of square tiles, with the moves that clicks on it make. See
/// [`Notation::picture`](super::Notation::picture) and [`Described::picture_after`](super::Described::picture_after).
///
/// A place is `[row, column]`, from the top left. A click outside the board is left out, so a picture
/// may show just [a part](Self::part_of) of a large game.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Picture<M> {
    pub(crate) columns: usize,
    pub(crate) tiles: Vec<Tile>,
    pub(crate) clicks: Vec<Click<M>>,
    /// For the rows, and for the columns.
    pub(crate) labels: [Vec<String>; 2],
    pub(crate) part: Option<Part>,
}

/// See [`Picture::part_of`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Part {
    pub size: [usize; 2],
    pub corner: [usize; 2],
}

/// How a move is made on the board. Tiles are numbered row by row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Click<M> {
    pub mv: M,
    /// The tiles to select first.
    pub selected: Vec<usize>,
    /// The tile that then makes the move.
    pub target: usize,
}

impl<M> Picture<M> {
    /// A board with `tile(row, column)` at each place.
    pub fn new(rows: usize, columns: usize, mut tile: impl FnMut(usize, usize) -> Tile) -> Self {
        let tiles = (0..rows * columns).map(|at| tile(at / columns, at % columns)).collect();
        Self { columns, tiles, clicks: Vec::new(), labels: Default::default(), part: None }
    }

    fn number(&self, [row, column]: [usize; 2]) -> Option<usize> {
        let number = row.checked_mul(self.columns)?.checked_add(column)?;
        (column < self.columns && number < self.tiles.len()).then_some(number)
    }

    /// Adds moves that are each made by one click. The same move may be listed for several places.
    pub fn clicks(self, moves: impl IntoIterator<Item = (M, [usize; 2])>) -> Self {
        self.selections(moves.into_iter().map(|(mv, at)| (mv, Vec::new(), at)))
    }

    /// Adds moves that are each made by a click on one place, and then on another.
    pub fn drags(self, moves: impl IntoIterator<Item = (M, [usize; 2], [usize; 2])>) -> Self {
        self.selections(moves.into_iter().map(|(mv, from, to)| (mv, vec![from], to)))
    }

    /// Adds moves that are each made by selecting some places in any order, such as the dice to keep, and then
    /// by a click on one more.
    pub fn selections(
        mut self,
        moves: impl IntoIterator<Item = (M, Vec<[usize; 2]>, [usize; 2])>,
    ) -> Self {
        for (mv, selected, target) in moves {
            let selected = selected.into_iter().map(|at| self.number(at)).collect();
            if let (Some(selected), Some(target)) = (selected, self.number(target)) {
                self.clicks.push(Click { mv, selected, target });
            }
        }
        self
    }

    /// Whether the two differ at most in their pieces, their shading and their moves.
    pub(crate) fn has_text_of<N>(&self, other: &Picture<N>) -> bool {
        (self.columns, self.tiles.len(), &self.labels)
            == (other.columns, other.tiles.len(), &other.labels)
            && self.tiles.iter().zip(&other.tiles).all(|(ours, theirs)| ours.has_text_of(theirs))
    }

    pub(crate) fn map_moves<N>(self, mut convert: impl FnMut(M) -> N) -> Picture<N> {
        let Self { columns, tiles, clicks, labels, part } = self;
        let click = |Click { mv, selected, target }| Click { mv: convert(mv), selected, target };
        Picture { columns, tiles, clicks: clicks.into_iter().map(click).collect(), labels, part }
    }

    /// One below another, with an empty row between. Rows are labelled with the number of their picture, as in `2:1`.
    pub(crate) fn stacked(pictures: Vec<Self>) -> Self {
        let widest = pictures.iter().max_by_key(|picture| picture.columns);
        let (columns, labels) =
            widest.map_or((0, Vec::new()), |it| (it.columns, it.labels[1].clone()));
        let mut all = Self::new(0, columns, |_, _| Tile::default()).column_labels(labels);
        for (number, picture) in (1..).zip(pictures) {
            let Self { columns: width @ 1.., tiles, clicks, labels: [rows, _], .. } = picture
            else {
                continue;
            };
            if !all.tiles.is_empty() {
                all.tiles.extend(vec![Tile::default().bare(true); columns]);
                all.labels[0].push(String::new());
            }
            let first = all.tiles.len();
            for (row, tiles) in tiles.chunks(width).enumerate() {
                all.tiles.extend_from_slice(tiles);
                all.tiles.extend(vec![Tile::default().bare(true); columns - width]);
                all.labels[0]
                    .push(format!("{number}:{}", rows.get(row).map_or("", String::as_str)));
            }
            let moved = |tile: usize| first + tile / width * columns + tile % width;
            all.clicks.extend(clicks.into_iter().map(|Click { mv, selected, target }| Click {
                mv,
                selected: selected.into_iter().map(moved).collect(),
                target: moved(target),
            }));
        }
        all
    }

    /// Says that the whole board has `size` rows and columns, and that the picture begins at its place `corner`. If
    /// that leaves something out, the explorer says so, and maps a single player's best line on the whole.
    pub fn part_of(self, size: [usize; 2], corner: [usize; 2]) -> Self {
        let is_whole = size[0].saturating_mul(size[1]) <= self.tiles.len();
        Self { part: (!is_whole).then_some(Part { size, corner }), ..self }
    }

    pub(crate) fn place_on_whole(&self, tile: usize) -> [usize; 2] {
        let [top, left] = self.part.map_or([0, 0], |part| part.corner);
        [top + tile / self.columns, left + tile % self.columns]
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
    pub(crate) pips: Option<u8>,
    pub(crate) caption: String,
    pub(crate) disc: Option<Disc>,
    pub(crate) dark: bool,
    pub(crate) faded: bool,
    pub(crate) selected: bool,
    pub(crate) bare: bool,
    pub(crate) upside_down: bool,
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

    /// A die that shows this face: as pips from 1 to 6, and otherwise as a number.
    pub fn die(face: u8) -> Self {
        Self { pips: (1..=6).contains(&face).then_some(face), ..Self::text(face) }
    }

    pub(crate) fn has_text_of(&self, other: &Self) -> bool {
        (&self.text, self.score) == (&other.text, other.score)
    }

    /// Adds a word or two in small letters, such as the name of a piece.
    pub fn caption(self, caption: impl ToString) -> Self {
        Self { caption: caption.to_string(), ..self }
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

    /// Has the tile [selected](Picture::selections) from the outset if `selected` is true, as for a die that was kept.
    pub fn selected(self, selected: bool) -> Self {
        Self { selected, ..self }
    }

    /// Leaves the square out if `bare` is true, for a gap in the board or for what lies beside it.
    pub fn bare(self, bare: bool) -> Self {
        Self { bare, ..self }
    }

    /// Turns the text round if `upside_down` is true, as for the far player's pieces in shogi.
    pub fn upside_down(self, upside_down: bool) -> Self {
        Self { upside_down, ..self }
    }
}
