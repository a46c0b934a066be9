#![doc = include_str!("../README.md")]

// Each module imports only from those above it.
mod text;
mod value;

mod error;

mod runtime;

mod game;

mod disk;

mod table;

mod solution;

mod engine;

mod audit;
#[cfg(feature = "store")]
mod store;

#[cfg(feature = "cli")]
pub mod cli;

pub use petgraph;
pub use smallvec::{SmallVec, smallvec};

pub use audit::{Check, Fault, Line, Report, check};
pub use engine::{
    AlphaBeta, Engine, Job, Minimax, Need, Path, Request, Retrograde, solve, solve_all,
};
pub use error::{Error, FileProblem, Stop};
pub use game::{
    Bounded, Encoded, Facts, Game, GraphEdge, GraphGame, GraphNode, Identified, Indexed, Layered,
    Notation, Ordered, Plain, Players, Step, Symmetric, Unmoves,
};
pub use runtime::{Cancel, Progress};
pub use solution::{Choice, Format, Position, Solution, Stats};
#[cfg(feature = "store")]
pub use store::load;
pub use table::{Table, Visitor};
pub use value::{Bounds, Distance, Entry, Outcome, Payoff, Value};

/// Runs the manual's code as tests.
#[cfg(doctest)]
#[doc = include_str!("../docs/writing-a-game.md")]
struct Manual;
