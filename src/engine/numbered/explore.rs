//! Breadth-first search that numbers a game's states as it finds them, and then has them solved.
//!
//! Source: Moore (1959).
//! Cost: linear in the moves. Memory is each state once, about ten bytes beside it, and the cache of moves.
//!
//! Threads make the moves and look up their children. New children are then numbered in order, on one
//! thread, so that the numbers do not depend on the threads.

use super::induction;
use super::saved::SavedGraph;
use super::states::States;
use crate::checkpoint::Snapshot;
use crate::engine::algorithms::{FLAT_INDEXED_RETROGRADE, HASHED_INDUCTION, HASHED_RETROGRADE};
use crate::engine::exchange::{Exchange, Loopback};
use crate::engine::graph::Cycles;
use crate::engine::ranked::{
    self, BLOCK, Block, Draft, MoveCache, Question, Ranking, Role, Task, Visit, Wanted,
};
use crate::engine::{AnyJob, Halt};
use crate::error::Error;
use crate::game::AnyState;
use crate::runtime::chunks;
use crate::table::{Codes, Entries};

pub const SNAPSHOT: &str = "graph";

/// States for one thread at a time, and such tasks between two rounds of numbering.
const TASK: usize = 512;
pub const TASKS_PER_ROUND: usize = 64;

pub fn solve(
    job: &AnyJob,
    states: &mut dyn States,
    snapshot: &Snapshot,
    cycles: Cycles,
    cycle: &[String],
    max_states: u64,
) -> Result<Entries, Halt> {
    let with_cycles = if states.is_hashed() { HASHED_RETROGRADE } else { FLAT_INDEXED_RETROGRADE };
    let algorithm = if cycles == Cycles::Assumed { with_cycles } else { HASHED_INDUCTION };
    job.monitor.restart(
        algorithm,
        "exploring",
        (!states.is_hashed()).then_some(states.len() as u64),
    );
    // To stay within 64 bytes, a small state and its moves get 42. The rest is for its slot, its entry, and
    // the spare room of the list. Beside a large state, moves matter less.
    let bytes_per_state =
        states.state_bytes().filter(|&bytes| bytes <= 32).map_or(256, |bytes| 42 - bytes);
    let cache = MoveCache::new(job, bytes_per_state as f64);
    let mut found = Found::new(job, cycles, &cache);
    found.is_topological &= states.is_hashed();
    explore(states, &mut found, snapshot, max_states)?;

    let Found { mut blocks, lowest_children, is_topological, .. } = found;
    if is_topological && cycles != Cycles::Assumed {
        return Ok(induction::solve(job, states, blocks, &lowest_children, &cache)?);
    }
    job.monitor.begin("solving", Some(blocks.iter().map(|block| block.open.count() as u64).sum()));
    let question = Question { job, cycles, cycle, cache: &cache, snapshot: None };
    let mut ranking = Numbered { job, states, exchange: Loopback::default() };
    let (entries, has_cycles) =
        ranked::solve(&question, &mut ranking, &mut |_| Ok(std::mem::take(&mut blocks)))?;
    if has_cycles {
        job.monitor.credit(with_cycles);
    }
    Ok(entries)
}

fn explore(
    states: &mut dyn States,
    found: &mut Found<'_>,
    snapshot: &Snapshot,
    max_states: u64,
) -> Result<(), Halt> {
    let (job, monitor, kind) = (found.job, &*found.job.monitor, found.job.rules().info.kind);
    let (codes, mut saved): (Codes, SavedGraph) = snapshot.load()?.unwrap_or_default();
    states.start(codes)?;
    for draft in saved.drafts(kind) {
        monitor.restored(count_states(&draft));
        found.add(vec![draft])?;
    }
    let mut rounds = 0;
    while found.len < states.len() {
        rounds += 1;
        // Depth-first search stores no moves and has no rounds, so it is better for a wide or a narrow game.
        let is_wide = !found.is_topological
            && 5 * found.moves as u64 > found.cache.wanted_size(states.len() as u64);
        let is_narrow = rounds > 1024 + found.len / 64;
        if states.len() as u64 > max_states
            || (found.cycles != Cycles::Assumed && (is_wide || is_narrow))
        {
            return Err(Halt::NotApplicable);
        }
        // Tasks end on multiples of their size, so that none spans two blocks.
        let tasks =
            chunks(found.len / TASK * TASK..states.len(), TASK).take(found.tasks_per_round());
        let tasks = tasks.map(|task| task.start.max(found.len) as u32..task.end as u32);
        let shared = &*states;
        let mut drafts = job.workers.map(tasks.enumerate(), &|(task, numbers)| {
            let draft = shared.expand(&Vec::from_iter(numbers), Some(task))?;
            monitor.found(count_states(&draft)).map(|()| draft)
        })?;
        for (task, draft) in drafts.iter_mut().enumerate() {
            states.number(task, draft)?;
            if job.has_checkpoint() {
                saved.extend(kind, draft, monitor)?;
            }
        }
        found.add(drafts)?;
        if snapshot.is_due() || found.len == states.len() {
            states.save(snapshot, &saved)?;
        }
    }
    let last = std::mem::take(&mut found.unfinished);
    Ok(found.pack(Vec::from_iter((!last.is_empty()).then_some(last)))?)
}

fn count_states(draft: &Draft) -> u64 {
    draft.roles.iter().filter(|&&role| role != Role::Hole).count() as u64
}

/// The states that have been expanded.
struct Found<'a> {
    job: &'a AnyJob,
    cycles: Cycles,
    cache: &'a MoveCache<'a>,
    len: usize,
    moves: usize,
    blocks: Vec<Block>,
    /// The states after the last whole block.
    unfinished: Vec<Draft>,
    /// For each block, the least of its children that lie beyond it.
    lowest_children: Vec<u64>,
    /// Whether every move leads to a greater number.
    is_topological: bool,
}

impl<'a> Found<'a> {
    fn new(job: &'a AnyJob, cycles: Cycles, cache: &'a MoveCache<'a>) -> Self {
        Self {
            job,
            cycles,
            cache,
            len: 0,
            moves: 0,
            blocks: Vec::new(),
            unfinished: Vec::new(),
            lowest_children: Vec::new(),
            is_topological: cycles != Cycles::Assumed,
        }
    }

    /// A round's new children wait in memory, so they are a small part of all. This does not depend on the
    /// threads, since the count of rounds takes part in the choice of an algorithm.
    fn tasks_per_round(&self) -> usize {
        let moves = (1 << 15) + self.len / 1024;
        (moves * (self.len + 1) / (self.moves + 1024) / TASK).clamp(4, TASKS_PER_ROUND)
    }

    fn add(&mut self, drafts: Vec<Draft>) -> Result<(), Error> {
        let mut whole = Vec::new();
        for draft in drafts {
            (self.len, self.moves) =
                (self.len + draft.roles.len(), self.moves + draft.children.len());
            match self.unfinished.last_mut().filter(|_| draft.roles.len() < 64) {
                Some(last) => last.append(draft),
                None => self.unfinished.push(draft),
            }
            if self.len.is_multiple_of(BLOCK) {
                whole.push(std::mem::take(&mut self.unfinished));
            }
        }
        if whole.is_empty() { Ok(()) } else { self.pack(whole) }
    }

    /// Makes a block of each list.
    fn pack(&mut self, lists: Vec<Vec<Draft>>) -> Result<(), Error> {
        let (monitor, objective) = (&*self.job.monitor, self.job.rules().objective());
        let packed = self.job.workers.map(
            lists.into_iter().zip(self.blocks.len()..),
            &|(list, number)| {
                let mut draft = Draft::default();
                list.into_iter().for_each(|part| draft.append(part));
                draft.has_rewards = draft.rewards.iter().any(|&reward| reward != 0);
                let lowest =
                    self.is_topological.then(|| induction::lowest_child(&draft, number)).flatten();
                let entries =
                    draft.first_entries(objective, self.cycles == Cycles::Assumed, monitor)?;
                Ok((Box::new(Block::new(draft.finish(entries, monitor)?, self.cache)), lowest))
            },
        )?;
        for (block, lowest) in packed {
            self.is_topological &= lowest.is_some();
            self.lowest_children.extend(lowest);
            self.blocks.push(*block);
        }
        Ok(())
    }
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
    fn expand(
        &mut self,
        tasks: &[Task],
        wanted: &(dyn Fn() -> Wanted + Sync),
        visit: &Visit<'_>,
    ) -> Result<(), Error> {
        let (monitor, states) = (&*self.job.monitor, self.states);
        self.job.workers.map(tasks.iter().enumerate(), &|(place, task)| {
            let numbers = Vec::from_iter(task.cells().map(|cell| cell as u32));
            let draft = match wanted() {
                Wanted::Predecessors => {
                    Draft { children: states.predecessors(&numbers), ..Draft::default() }
                }
                _ => states.expand(&numbers, None)?,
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
