//! How an algorithm ends: with a table, with an error, or by leaving the game to another.

use std::sync::Arc;

use crate::error::Error;
use crate::table::AnyTable;

pub type Solved = Result<Arc<dyn AnyTable>, Error>;
pub type Attempt = Result<Arc<dyn AnyTable>, Halt>;

/// Why an algorithm gave up.
pub enum Halt {
    /// The game does not suit this algorithm, and a more general one must do the work.
    NotApplicable,
    Failed(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// `None` if the algorithm was not applicable.
pub fn if_applicable<T>(attempt: Result<T, Halt>) -> Result<Option<T>, Error> {
    match attempt {
        Ok(done) => Ok(Some(done)),
        Err(Halt::NotApplicable) => Ok(None),
        Err(Halt::Failed(error)) => Err(error),
    }
}

/// Refuses a game that the engine does not solve.
pub fn require(condition: bool, engine: &str, reason: &str) -> Result<(), Error> {
    condition
        .then_some(())
        .ok_or_else(|| Error::Unsupported { engine: engine.into(), reason: reason.into() })
}
