//! Every file that a checkpoint of any release may hold. No other code knows their names.
//!
//! A name stands for one layout for ever. To change a layout, give the piece a new name, and convert a file of the old name
//! here when the folder is opened. `tests/fixtures/` has a folder of each released layout.
//!
//! Work on a stored graph is not saved, nor is the search of a reversible puzzle. Hashed retrograde analysis saves only
//! while it explores, and a game with chance only between layers.

/// A `bool` says whether the states are numbered by the game's index, rather than listed by their codes.
#[derive(Clone, Copy)]
pub enum Piece {
    /// The states of a depth-first search, and their entries.
    Memo(bool),
    /// The states that hashed retrograde analysis has found, and their moves.
    Graph(bool),
    /// The states of a game with chance, and their bounds.
    Expectimax(bool),
    /// The layers of a dense sweep, from this one on.
    Sweep(usize),
    /// The same for retrograde analysis in place, and its unfinished layer.
    InPlace(usize),
    InPlaceUnfinished,
    /// A puzzle's breadth-first search in place.
    Puzzle,
    /// The sorted keys of the layer in this place from the top.
    Keys(usize),
    /// The keys found so far in the layers that follow those.
    Frontier,
    /// It is empty, and says that some move stays within its layer.
    InnerMoves,
    /// The entries of a sorted layer or, without a number, of the one that is unfinished.
    Entries {
        by_index: bool,
        with_distances: bool,
        number: Option<usize>,
    },
}

/// Saved work that suits only the algorithm that began it. A solve of version 1 began either for games that now get sorted layers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Work {
    Memo,
    Graph,
}

impl Work {
    /// A depth-first search that met a cycle leaves both, and then only the graph counts.
    pub(super) fn among(exists: impl Fn(Piece) -> bool) -> Option<Self> {
        let has = |piece: fn(bool) -> Piece| exists(piece(false)) || exists(piece(true));
        has(Piece::Graph).then_some(Self::Graph).or_else(|| has(Piece::Memo).then_some(Self::Memo))
    }
}

impl Piece {
    pub(super) fn file_name(self) -> String {
        let numbered = |by_index| if by_index { "dense" } else { "hashed" };
        let stem = match self {
            Self::Memo(by_index) => format!("memo-{}", numbered(by_index)),
            Self::Graph(by_index) => format!("graph-{}", numbered(by_index)),
            Self::Expectimax(by_index) => format!("expectimax-{}", numbered(by_index)),
            Self::Sweep(layer) => format!("sweep-{layer}"),
            Self::InPlace(layer) => format!("waves-{layer}"),
            Self::InPlaceUnfinished => "waves-unfinished".into(),
            Self::Puzzle => "puzzle".into(),
            Self::Keys(place) => format!("keys-{place}"),
            Self::Frontier => "frontier".into(),
            Self::InnerMoves => "inner-moves".into(),
            Self::Entries { by_index, with_distances, number } => format!(
                "{}{}entries-{}",
                if by_index { "indexed-" } else { "" },
                if with_distances { "cyclic-" } else { "" },
                number.map_or("unfinished".into(), |number| number.to_string())
            ),
        };
        stem + ".piece"
    }
}
