//! Hashed induction and hashed retrograde analysis: the states are numbered as they are found, and solved as one layer.
//!
//! It needs no facts. Where the whole table of an indexed game is wanted, the index gives the numbers instead.

use super::layer::{self, Question};
use crate::checkpoint::{Piece, Snapshot};
use crate::engine::acyclic::induction;
use crate::engine::discover::hashed::explore::{Found, explore};
use crate::engine::discover::hashed::kernels::States;
use crate::engine::discover::ranking::{Ranking, Task, Visit, Want, Wanted};
use crate::engine::exchange::{Exchange, Loopback};
use crate::engine::moves::bits::BLOCK;
use crate::engine::moves::cache::MoveCache;
use crate::engine::moves::draft::Draft;
use crate::engine::{AnyJob, Attempt, Built, Cycles};
use crate::error::Error;
use crate::game::{AnyState, Game};
use crate::table::{Entries, NumberedStates, NumberedTable};

/// Gives up past `max_states`.
pub fn solve<G: Game>(job: &AnyJob, cycles: Cycles, max_states: u64) -> Attempt {
    let (numbering, snapshot) = job.numbering::<G>(job.fills_index(), Piece::Graph)?;
    tabulate(job, NumberedStates::boxed(&job.game, numbering), &snapshot, cycles, max_states)
}

fn tabulate(
    job: &AnyJob,
    mut states: Box<dyn States>,
    snapshot: &Snapshot,
    cycles: Cycles,
    max_states: u64,
) -> Attempt {
    let by_index = states.layer_starts().is_some();
    job.monitor.restart("exploring", by_index.then_some(states.len() as u64));
    // To stay within 64 bytes, a small state and its moves get 42. The rest is for its slot, its entry, and
    // the spare room of the list. Beside a large state, moves matter less.
    let bytes_per_state =
        states.state_bytes().filter(|&bytes| bytes <= 32).map_or(256, |bytes| 42 - bytes);
    let cache = MoveCache::new(job, bytes_per_state as f64, 0);
    let mut found = Found::new(job, cycles, &cache);
    explore(&mut *states, &mut found, snapshot, max_states)?;

    let Found { mut blocks, lowest_children, is_topological, .. } = found;
    let (entries, has_cycles) = if is_topological {
        (induction::solve(job, &*states, blocks, &lowest_children, &cache)?, false)
    } else {
        job.monitor
            .begin("solving", Some(blocks.iter().map(|block| block.open.count() as u64).sum()));
        let question = Question { job, cycles, is_whole_game: true, cache: &cache, snapshot: None };
        let mut ranking = Numbered { job, states: &*states, exchange: Loopback::default() };
        layer::solve(&question, &mut ranking, &mut |_| Ok(std::mem::take(&mut blocks)))?
    };
    Ok(Built { table: NumberedTable::shared(states, entries), by_index, has_cycles })
}

struct Numbered<'a> {
    job: &'a AnyJob,
    states: &'a dyn States,
    exchange: Loopback,
}

impl Ranking for Numbered<'_> {
    fn first_blocks(&self) -> Vec<usize> {
        vec![0, self.states.len().div_ceil(BLOCK)]
    }

    fn ends_are_exits(&self) -> bool {
        false
    }

    fn exchange(&mut self) -> &mut dyn Exchange {
        &mut self.exchange
    }

    /// Exploring was the first pass, so no exits are wanted.
    fn expand(&mut self, tasks: &[Task], want: &Want<'_>, visit: &Visit<'_>) -> Result<(), Error> {
        let (job, monitor, states) = (self.job, &*self.job.monitor, self.states);
        self.job.workers.map(tasks.iter().enumerate(), &|(place, task)| {
            let numbers = Vec::from_iter(task.cells().map(|cell| cell as u32));
            let draft = match want() {
                Wanted::Predecessors => {
                    Draft { children: states.predecessors(&numbers), ..Draft::default() }
                }
                _ => states.expand(job, &numbers, false)?.0,
            };
            monitor.poll()?;
            visit(place, draft.finish(Entries::default(), monitor)?)
        })?;
        Ok(())
    }

    fn state(&self, cell: usize) -> AnyState {
        self.states.state(cell)
    }
}
