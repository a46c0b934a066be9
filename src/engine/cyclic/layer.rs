//! A layer that is being solved: this process's blocks, and what it knows of all cells.

use std::sync::Mutex;

use super::status::Status;
use crate::engine::AnyJob;
use crate::engine::discover::ranking::{Ranking, Task, Wanted};
use crate::engine::moves::bits::{BLOCK, Bits};
use crate::engine::moves::block::Block;
use crate::engine::moves::cache::MoveCache;
use crate::engine::moves::rows::Rows;
use crate::error::Error;
use crate::runtime::lock;
use crate::value::Objective;

pub struct Layer<'a> {
    pub job: &'a AnyJob,
    pub objective: Objective,
    pub ranking: &'a mut dyn Ranking,
    pub cache: &'a MoveCache<'a>,
    pub blocks: Vec<Block>,
    /// The first block of each process, and then the total.
    pub first_blocks: Vec<usize>,
    /// The number of `blocks[0]` among all.
    pub first: usize,
    pub status: Status,
}

/// Takes a block's number, the block, and a row of moves for each cell of its task.
pub type VisitRows<'a> = dyn Fn(usize, &mut Block, Rows) -> Result<(), Error> + Sync + 'a;

/// Makes the inner moves of tasks in rising order of their blocks, each of which `visit` may change.
pub fn expand(
    ranking: &mut dyn Ranking,
    blocks: &mut [Block],
    tasks: &[Task],
    visit: &VisitRows<'_>,
) -> Result<(), Error> {
    let (mut blocks, mut locks, mut next) = (blocks.iter_mut(), Vec::new(), 0);
    for task in tasks {
        locks.extend(blocks.nth(task.block - next).map(Mutex::new));
        next = task.block + 1;
    }
    ranking.expand(tasks, &|| Wanted::Children, &|place, expansion| {
        let Task { block, cells } = tasks[place];
        visit(block, &mut lock(&locks[place]), Rows { cells, moves: expansion.moves })
    })
}

/// A task for each block of which `select` gives any cells.
pub fn tasks(blocks: &[Block], select: &mut dyn FnMut(usize, &Block) -> Bits) -> Vec<Task> {
    let all =
        blocks.iter().enumerate().map(|(block, own)| Task { block, cells: select(block, own) });
    all.filter(|task| !task.cells.is_empty()).collect()
}

/// A state whose moves show that there is no answer.
pub enum Culprit {
    /// One of them leads to a hole.
    LeavesIndex(usize),
    Overflow(usize),
}

/// Keeps the first of the culprits that threads find, so that the error does not depend on their order.
#[derive(Default)]
pub struct Culprits(Mutex<Option<(usize, Culprit)>>);

impl Culprits {
    #[cold]
    pub fn add(&self, block: usize, culprit: Culprit) {
        let mut first = lock(&self.0);
        if first.as_ref().is_none_or(|(earlier, _)| block < *earlier) {
            *first = Some((block, culprit));
        }
    }

    pub fn check(self, layer: &Layer<'_>) -> Result<(), Error> {
        let Some((block, culprit)) = lock(&self.0).take() else { return Ok(()) };
        let (rules, state) = (layer.job.rules(), |cell| layer.ranking.state(block * BLOCK + cell));
        Err(match culprit {
            Culprit::LeavesIndex(cell) => rules.leaves_index(&state(cell)),
            Culprit::Overflow(cell) => rules.overflow(&state(cell)),
        })
    }
}
