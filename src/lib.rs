#![doc = include_str!("../README.md")]

// Each module imports only from those above it.
mod text;
mod value;

mod error;

mod runtime;

mod game;

mod table;

mod solution;

mod engine;

#[cfg(feature = "cli")]
pub mod cli;

pub use petgraph;
pub use smallvec::{SmallVec, smallvec};

pub use engine::{
    AlphaBeta, Engine, Job, Minimax, Need, Path, Request, Retrograde, solve, solve_all,
};
pub use error::{Error, Stop};
pub use game::{
    Bounded, Encoded, Facts, Game, GraphEdge, GraphGame, GraphNode, Indexed, Layered, Notation,
    Ordered, Players, Step, Symmetric, Unmoves,
};
pub use runtime::{Cancel, Progress};
pub use solution::{Choice, Format, Position, Solution, Stats};
pub use table::{Table, Visitor};
pub use value::{Bounds, Distance, Entry, Outcome, Payoff, Value};

/// Runs the manual's code as tests.
#[cfg(doctest)]
#[doc = include_str!("../docs/writing-a-game.md")]
struct Manual;
