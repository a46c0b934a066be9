//! Every file that a checkpoint of any release may hold. No other code knows their names.
//!
//! A file that a release wrote keeps its meaning for ever, though its layout may gain a case. To change a layout, give the piece a new name, and convert a file of the old name
//! when it is loaded. `tests/fixtures/` has a folder of each released layout.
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
    /// Finished layers, in parts that can be read singly.
    Layers(Layers),
    /// The same as whole arrays, which earlier releases wrote.
    WholeLayers(Layers),
    /// The unfinished layer of retrograde analysis in place.
    InPlaceUnfinished,
    /// A puzzle's breadth-first search in place.
    Puzzle,
    /// The keys found so far in the sorted layers that follow the saved ones.
    Frontier,
    /// It is empty, and says that some move stays within its layer.
    InnerMoves,
    /// The entries of the sorted layer that is unfinished.
    UnfinishedEntries(EntriesKind),
}

#[derive(Clone, Copy)]
pub enum Layers {
    /// Those of a dense sweep, from this one on.
    Sweep(usize),
    /// The same for retrograde analysis in place.
    InPlace(usize),
    /// The keys of the sorted layer in this place from the top.
    Keys(usize),
    /// The entries of a sorted layer. One machine numbers them by the layer's place, and a cluster by the layer.
    Entries(EntriesKind, usize),
}

#[derive(Clone, Copy)]
pub struct EntriesKind {
    pub by_index: bool,
    pub with_distances: bool,
}

impl EntriesKind {
    fn stem(self) -> String {
        let numbering = if self.by_index { "indexed-" } else { "" };
        format!("{numbering}{}entries", if self.with_distances { "cyclic-" } else { "" })
    }
}

impl Layers {
    fn stem(self) -> String {
        match self {
            Self::Sweep(layer) => format!("sweep-{layer}"),
            Self::InPlace(layer) => format!("waves-{layer}"),
            Self::Keys(place) => format!("keys-{place}"),
            Self::Entries(kind, number) => format!("{}-{number}", kind.stem()),
        }
    }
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
            Self::Layers(layers) => layers.stem() + "-parts",
            Self::WholeLayers(layers) => layers.stem(),
            Self::InPlaceUnfinished => "waves-unfinished".into(),
            Self::Puzzle => "puzzle".into(),
            Self::Frontier => "frontier".into(),
            Self::InnerMoves => "inner-moves".into(),
            Self::UnfinishedEntries(kind) => kind.stem() + "-unfinished",
        };
        stem + ".piece"
    }
}
