//! What every table answers, whatever its game.

use std::ops::ControlFlow;

use super::segment::SegmentVisitor;
use crate::checkpoint::Kind;
use crate::error::Error;
use crate::game::{AnyRules, AnyState, AnyStep};
use crate::value::AnyEntry;

/// An error ends the scan.
pub type AnyVisitor<'a> = dyn FnMut(AnyState, AnyEntry) -> Result<(), Error> + 'a;

/// The private form of [`Table`](super::Table). A table of a whole game needs only `get` and
/// `for_each_segment`.
pub trait AnyTable: Send + Sync {
    /// The entry of a canonical state, or `None` if the table has none.
    fn get(&self, rules: AnyRules<'_>, state: &AnyState) -> Result<Option<AnyEntry>, Error>;

    fn for_each_segment(&self, _: &mut SegmentVisitor<'_>) -> Result<(), Error> {
        Err(Error::NotKept)
    }

    /// The kind of saved table whose order the segments already have, if any.
    fn file_order(&self) -> Option<Kind> {
        None
    }

    /// Whether it is read in parts, so that look-ups are far quicker in the order of its file than in any other.
    fn is_on_disk(&self) -> bool {
        false
    }

    /// Visits the states that have the `wanted` entry, or all states, in the same order on every run.
    fn scan(
        &self,
        rules: AnyRules<'_>,
        wanted: Option<AnyEntry>,
        visit: &mut AnyVisitor<'_>,
    ) -> Result<(), Error> {
        let mut visit = |state: Option<AnyState>, entry| {
            state.map_or_else(|| self.on_stray_entry(), |state| visit(state, entry))
        };
        self.for_each_segment(&mut |segment| segment.scan(rules, wanted, &mut visit))
    }

    /// What a scan does with an entry that belongs to no state.
    fn on_stray_entry(&self) -> Result<(), Error> {
        Ok(())
    }

    /// Reports entries with the number of states that have them. An entry may come many times.
    fn tally(
        &self,
        rules: AnyRules<'_>,
        count: &mut dyn FnMut(AnyEntry, u64),
    ) -> Result<(), Error> {
        self.for_each_segment(&mut |segment| {
            segment.entries.tally(rules.info.kind, count);
            Ok(())
        })
    }

    /// Whether the table searches for an entry when it is asked, so that a question may take long.
    fn is_lazy(&self) -> bool {
        false
    }

    /// Whether `step` is a best move of the state, which has this entry, and makes progress, if that is quicker to tell than by `get`.
    /// The step leads to an unfinished state. A single player's search may accept only the first of the best moves.
    fn is_best(
        &self,
        _: AnyRules<'_>,
        _: &AnyState,
        _: &AnyStep,
        _: AnyEntry,
    ) -> Result<Option<bool>, Error> {
        Ok(None)
    }

    /// Where only the outcome is wanted: the place of a best move that a search has already proven. To refute the moves
    /// before that one could take far longer than the value did.
    fn proven_move(&self, _: &AnyState, _: AnyEntry) -> Result<Option<usize>, Error> {
        Ok(None)
    }

    /// How many states each process holds, if a cluster holds the table.
    fn states_per_process(&self) -> Option<&[u64]> {
        None
    }
}

impl dyn AnyTable {
    /// A [`scan`](AnyTable::scan) that `visit` may end early.
    pub fn scan_until(
        &self,
        rules: AnyRules<'_>,
        wanted: Option<AnyEntry>,
        mut visit: impl FnMut(AnyState, AnyEntry) -> Result<ControlFlow<()>, Error>,
    ) -> Result<ControlFlow<()>, Error> {
        let mut flow = ControlFlow::Continue(());
        let scanned = self.scan(rules, wanted, &mut |state, entry| {
            flow = visit(state, entry)?;
            // A scan can be ended only by an error, so one is raised here and dropped below.
            flow.continue_value().ok_or(Error::NotKept)
        });
        if flow.is_break() { Ok(flow) } else { scanned.map(|()| flow) }
    }
}
