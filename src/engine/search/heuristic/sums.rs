//! The costs that pattern databases hold, and the bound that they give together.

use super::cost::{self, DEAD, MAX_COST, UNBOUNDED, is_dead};
use crate::collections::Packed;
use crate::engine::AnyJob;
use crate::error::Error;
use crate::table::{AnyTable, SegmentKeys};
use crate::value::AnyEntry;

const ABSENT: u64 = 0;
const NO_PATH: u64 = 1;

/// The costs of one abstraction.
pub struct Database {
    /// `ABSENT`, `NO_PATH`, or a cost less the offset.
    cells: Packed,
    offset: i64,
}

impl Database {
    /// With room for the costs of a table: a cell for each index if it `is_dense`, and otherwise for each state.
    pub fn empty(job: &AnyJob, table: &dyn AnyTable, is_dense: bool) -> Result<Self, Error> {
        let (rules, mut least, mut states) = (job.rules(), DEAD, 0);
        table.tally(rules, &mut |entry, count| {
            (least, states) = (least.min(cost::of_entry(rules.info.kind, entry)), states + count);
        })?;
        let len = if is_dense { rules.size(0) } else { states as usize };
        let cells = Packed::with_room(len, NO_PATH, &job.monitor)?;
        Ok(Self { cells, offset: least - NO_PATH as i64 - 1 })
    }

    /// With a cell for each index of the job's game.
    pub fn dense(job: &AnyJob, table: &dyn AnyTable) -> Result<Self, Error> {
        let (rules, mut database) = (job.rules(), Self::empty(job, table, true)?);
        let (kind, size) = (rules.info.kind, rules.size(0));
        table.for_each_segment(&mut |segment| match segment.keys {
            SegmentKeys::Indices { layer: 0, index, .. } => segment
                .entries
                .select(kind, 0..segment.entries.len().min(size.saturating_sub(index)), None)
                .try_for_each(|(cell, entry)| database.set(job, index + cell, entry)),
            _ => segment.scan(rules, None, &mut |state, entry| {
                let place = state.and_then(|state| rules.locate(&state));
                place.map_or(Ok(()), |(_, index)| database.set(job, index, entry))
            }),
        })?;
        Ok(database)
    }

    #[inline]
    pub fn set(&mut self, job: &AnyJob, cell: usize, entry: AnyEntry) -> Result<(), Error> {
        let cost = cost::of_entry(job.rules().info.kind, entry);
        let number = if is_dead(cost) { NO_PATH } else { cost.abs_diff(self.offset) };
        self.cells.set(cell, number, &job.monitor)?;
        job.monitor.poll_at(cell)
    }
}

/// Lists of databases that add up. A state is given by its cell in each database.
#[derive(Default)]
pub struct Sums {
    databases: Vec<Database>,
    /// Where each list ends.
    ends: Vec<usize>,
}

impl Sums {
    pub fn push(&mut self, sum: Vec<Database>) {
        self.databases.extend(sum);
        self.ends.push(self.databases.len());
    }

    /// How many databases there are.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.databases.len()
    }

    #[inline(always)]
    pub fn prefetch(&self, cells: &[usize]) {
        for (database, &cell) in self.databases.iter().zip(cells) {
            database.cells.prefetch_byte(cell);
        }
    }

    /// Visits the `h` that each list gives.
    #[inline(always)]
    pub fn for_each(&self, cells: &[usize], mut visit: impl FnMut(i64)) {
        let mut start = 0;
        for &end in &self.ends {
            let (mut h, mut least) = (0_i128, u64::MAX);
            for (database, &cell) in self.databases[start..end].iter().zip(&cells[start..end]) {
                let number = database.cells.try_get(cell).unwrap_or(ABSENT);
                (h, least) = (h + i128::from(database.offset + number as i64), least.min(number));
            }
            visit(match least {
                ABSENT => UNBOUNDED,
                NO_PATH => DEAD,
                _ => h.clamp(UNBOUNDED.into(), (2 * MAX_COST).into()) as i64,
            });
            start = end;
        }
    }
}
