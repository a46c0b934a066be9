//! The algorithms that the planner chooses among, and the names under which they are reported.

use crate::engine::Built;

/// A row of the planner's rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Algorithm {
    Expectimax,
    /// The survey's own search, which for a deep game is run again without a budget.
    SmallOrDeep,
    Grundy,
    /// Alpha-beta, with canonical forms for the small parts.
    Sums,
    AStar,
    AlphaBeta,
    /// Hashed retrograde analysis within a small budget.
    SmallWithCycles,
    Deepening,
    InPlaceRetrograde,
    DenseSweep,
    /// Sorted layers by the index, for a dense sweep that does not fit.
    IndexedLayers,
    IndexedDepthFirst,
    /// Sorted layers for a game that states none.
    LayersByDepth,
    SortedLayers,
    HashedInduction,
    DepthFirst,
    IndexedRetrograde,
    SortedRetrograde,
    HashedRetrograde,
    /// A* that never leaves the game to a table.
    AStarAlone,
    /// Iterative deepening that never does.
    DeepeningAlone,
}

/// What built a table, as a report names it.
#[derive(Clone, Copy)]
pub struct Method {
    pub name: &'static str,
    /// The facts that it makes use of, besides symmetry.
    pub facts: &'static [&'static str],
    pub solves_cycles: bool,
}

impl Method {
    const fn acyclic(name: &'static str, facts: &'static [&'static str]) -> Self {
        Self { name, facts, solves_cycles: false }
    }

    const fn cyclic(name: &'static str, facts: &'static [&'static str]) -> Self {
        Self { name, facts, solves_cycles: true }
    }

    /// Sorted layers, which a cluster also runs.
    pub fn sorted(by_index: bool, has_cycles: bool) -> Self {
        match (by_index, has_cycles) {
            (false, false) => Self::acyclic("sorted layers", &["Layered", "Encoded"]),
            (false, true) => Self::cyclic("sorted retrograde", &["Layered", "Encoded", "Unmoves"]),
            (true, false) => Self::acyclic("indexed layers", &["Layered", "Indexed"]),
            (true, true) => Self::cyclic("indexed retrograde", &["Layered", "Indexed", "Unmoves"]),
        }
    }

    fn expectimax(by_index: bool, has_cycles: bool) -> Self {
        let facts = &["Indexed", "Layered", "WithinTurn", "SameTurns"];
        match (by_index, has_cycles) {
            (false, false) => Self::acyclic("hashed expectimax", &facts[1..]),
            (false, true) => Self::cyclic("hashed interval iteration", &facts[1..]),
            (true, false) => Self::acyclic("indexed expectimax", facts),
            (true, true) => Self::cyclic("indexed interval iteration", facts),
        }
    }
}

impl Algorithm {
    /// Its name in a plan. It is that of its method, unless the method depends on what the solve finds.
    pub fn title(self) -> &'static str {
        match self {
            Self::Expectimax => "expectimax",
            Self::SmallOrDeep => "depth-first search of a small or deep game",
            Self::SmallWithCycles => "hashed retrograde of a small game",
            Self::AStarAlone => "A*+IDA* without a table",
            Self::DeepeningAlone => "iterative deepening without a table",
            Self::IndexedDepthFirst | Self::IndexedRetrograde => self.method(true, true).name,
            Self::IndexedLayers => self.method(true, false).name,
            _ => self.method(false, self.assumes_cycles()).name,
        }
    }

    pub fn is_search(self) -> bool {
        use Algorithm::*;
        matches!(self, Grundy | Sums | AStar | AStarAlone | AlphaBeta | Deepening | DeepeningAlone)
    }

    pub fn assumes_cycles(self) -> bool {
        matches!(
            self,
            Self::SmallWithCycles
                | Self::IndexedRetrograde
                | Self::SortedRetrograde
                | Self::HashedRetrograde
        )
    }

    pub fn method_of(self, built: &Built) -> Method {
        self.method(built.by_index, built.has_cycles)
    }

    fn method(self, by_index: bool, has_cycles: bool) -> Method {
        match self {
            Self::Expectimax => Method::expectimax(by_index, has_cycles),
            Self::Grundy => Method::acyclic("Grundy values", &["Heaps", "Decomposable"]),
            Self::Sums => Method::acyclic("alpha-beta over sums", &["Partizan", "Decomposable"]),
            Self::AStar | Self::AStarAlone => Method::cyclic("A*+IDA*", &["Bounded", "Abstracted"]),
            // Layers spare it the search for a way back from a best move.
            Self::AlphaBeta => {
                Method::acyclic("alpha-beta", &["Layered", "Encoded", "Bounded", "Ordered"])
            }
            Self::Deepening | Self::DeepeningAlone => {
                Method::cyclic("iterative deepening", &["Layered", "Encoded", "Bounded", "Ordered"])
            }
            Self::InPlaceRetrograde => Method::cyclic(
                "in-place retrograde",
                &["Layered", "Indexed", "Unmoves", "Neighbours"],
            ),
            Self::LayersByDepth => Method::acyclic("sorted layers by depth", &["Encoded"]),
            Self::DenseSweep => Method::acyclic("dense sweep", &["Layered", "Indexed"]),
            Self::SmallOrDeep | Self::IndexedDepthFirst | Self::DepthFirst => match by_index {
                true => Method::acyclic("indexed depth-first search", &["Layered", "Indexed"]),
                false => Method::acyclic("depth-first search", &[]),
            },
            Self::IndexedLayers
            | Self::SortedLayers
            | Self::SortedRetrograde
            | Self::IndexedRetrograde => Method::sorted(by_index, has_cycles),
            Self::HashedInduction | Self::HashedRetrograde | Self::SmallWithCycles => {
                match (by_index, has_cycles) {
                    (true, _) => Method::sorted(by_index, has_cycles),
                    (false, false) => Method::acyclic("hashed induction", &[]),
                    (false, true) => Method::cyclic("hashed retrograde", &["Unmoves"]),
                }
            }
        }
    }
}
