//! The numbered states, as the code that is compiled only once sees them.

use crate::checkpoint::{Encode, Snapshot};
use crate::engine::ranked::Draft;
use crate::error::Error;
use crate::game::AnyState;
use crate::table::Codes;

/// A game's states by number.
pub trait States: Sync {
    fn len(&self) -> usize;

    /// Whether they are numbered as they are found, and not by the game's index.
    fn is_hashed(&self) -> bool;

    /// `None` if a state may own memory elsewhere.
    fn state_bytes(&self) -> Option<usize>;

    /// Numbers the saved states, and then the roots.
    fn start(&mut self, saved: Codes) -> Result<(), Error>;

    /// Makes the moves of these states. A child that has no number is an error, unless this is the `task`
    /// of a round.
    fn expand(&self, numbers: &[u32], task: Option<usize>) -> Result<Draft, Error>;

    /// The numbers of the states that unmoves lead to.
    fn predecessors(&self, numbers: &[u32]) -> Vec<u64>;

    /// Numbers the new children of a task.
    fn number(&mut self, task: usize, draft: &mut Draft) -> Result<(), Error>;

    fn state(&self, number: usize) -> AnyState;

    fn save(&self, snapshot: &Snapshot, graph: &dyn Encode) -> Result<(), Error>;
}
