//! How an algorithm ends: with a table, with an error, or by finding that the game does not suit it.

use std::sync::Arc;

use crate::error::Error;
use crate::table::AnyTable;

pub type Solved = Result<Arc<dyn AnyTable>, Error>;
pub type Attempt = Result<Built, Halt>;

/// A table, and what its algorithm learnt of the game.
pub struct Built {
    pub table: Arc<dyn AnyTable>,
    /// Whether the game's index numbered the states. This and `has_cycles` are told only by an algorithm that has a choice.
    pub by_index: bool,
    pub has_cycles: bool,
}

impl Built {
    pub fn new(table: Arc<dyn AnyTable>) -> Self {
        Self { table, by_index: false, has_cycles: false }
    }
}

/// What an algorithm does about cycles. Scores have distances only in a game that has a cycle.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cycles {
    Refused,
    /// Find out whether there are any. The graph must be the whole game.
    Possible,
    /// Solve as if there were.
    Assumed,
}

/// Why an algorithm gave up.
pub enum Halt {
    NotApplicable(Unsuited),
    Failed(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// Why another algorithm must do the work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unsuited {
    #[error("the game is larger than its budget")]
    OverBudget,
    #[error("the game is deeper than its budget")]
    Deep,
    #[error("the game has too few states at each depth")]
    Narrow,
    #[error("the game has too many moves to store")]
    Wide,
    #[error("lines of different lengths lead to the same states")]
    UnequalLines,
    #[error("a move within a layer does not lower the index")]
    MoveWithinLayer,
    #[error("the moves do not all cost the same, or the ends do not all pay the same")]
    UnequalRewards,
    #[error("the puzzle has several layers")]
    Layers,
    #[error("the scores are too large")]
    LargeScores,
    #[error("a cycle may gain")]
    MayGain,
    #[error("a table would be quicker")]
    TableIsQuicker,
    #[error("the position has no win, and leads to many states")]
    NoWin,
    #[error("the values of the heaps show no period")]
    NoPeriod,
}
