//! Breadth-first search backwards by unmoves: a single player, whose moves all cost the same and whose
//! ends all pay the same.
//!
//! Source: Moore (1959), in an array indexed by state as in Korf's pattern databases (1997).
//! Cost: linear in the moves. Memory is a byte a state: a cell holds the distance, from which the score follows.

use std::io;
use std::ops::Range;
use std::sync::Arc;

use super::blocks::{BLOCK, DirtyBlocks, Selection, TASK, count, for_each_predecessor};
use super::marks::{CELLS_PER_SELECTED_BYTE, Marks, window_len};
use crate::checkpoint::{Decode, Encode, Piece, Reader, Writer};
use crate::collections::AtomicCells;
use crate::engine::{AnyJob, Attempt, Built, Halt, Unsuited};
use crate::error::Error;
use crate::game::{Game, Rules};
use crate::runtime::chunks;
use crate::runtime::cpu::tuned;
use crate::table::mark::{FIRST_DISTANCE, OPEN};
use crate::table::{DenseLayers, DenseTable, Entries, FinishedEntries};
use crate::value::Points;

pub fn solve(job: &AnyJob, kernels: &dyn Kernels) -> Attempt {
    let (rules, monitor, workers) = (job.rules(), &*job.monitor, &*job.workers);
    if rules.layers() != 1 {
        return Err(Halt::NotApplicable(Unsuited::Layers));
    }
    let (size, snapshot) = (rules.size(0), job.snapshot(Piece::Puzzle));
    // On disk, the cells are there twice while they are rewritten.
    monitor.expect_disk((size as u64).saturating_mul(2));
    let bytes = if monitor.streams() {
        size / CELLS_PER_SELECTED_BYTE
    } else {
        size.saturating_add(size / 7)
    };
    monitor.admit(size as u64, bytes as u64)?;
    monitor.restart("finding the ends", Some(size as u64));
    let saved = snapshot.load()?.inspect(|search: &Search| monitor.restored(search.states));
    let mut search = saved.map_or_else(|| Search::from_the_ends(job, kernels), Ok)?;
    if monitor.resumed() > 0 {
        search.marks.detach(job)?;
    }

    monitor.begin("searching", Some(search.states));
    let dirty = DirtyBlocks::new(size);
    while !search.blocks.is_empty() {
        let mark = FIRST_DISTANCE + search.distance;
        search.marks.widen(mark + 1, job)?;
        let (frontier, mut marked) = (search.marks.select(&search.blocks, mark, job)?, Vec::new());
        search.marks.change(job, &mut |mut window| {
            let cells = window.cells();
            marked.extend(workers.map(&frontier, &|task| {
                monitor.worked(if cells.window().start == 0 { count(task) } else { 0 })?;
                kernels.mark_predecessors(cells, task, mark + 1, &dirty)
            })?);
            Ok(())
        })?;
        search.blocks = Marked::join(marked, &mut search.reward)?;
        if search.reward >= Some(0) {
            return Err(Halt::NotApplicable(Unsuited::MayGain));
        }
        dirty.clear(&search.blocks);
        search.distance += u64::from(!search.blocks.is_empty());
        if search.blocks.is_empty() || snapshot.is_due() {
            snapshot.save(&[&search])?;
        }
    }

    let (payoff, reward) = (search.payoff.unwrap_or(0), search.reward.unwrap_or(0));
    let least = i128::from(payoff) + i128::from(reward) * i128::from(search.distance);
    // A general algorithm will name the state that overflows.
    if least.try_into().ok().and_then(|least| rules.info.kind.in_range(least)).is_none() {
        return Err(Halt::NotApplicable(Unsuited::LargeScores));
    }
    let with_scores = |marks| Entries::of_distances(marks, payoff, reward);
    let entries = match search.marks {
        Marks::InMemory(marks) => FinishedEntries::Plain(with_scores(marks)),
        mut on_disk => FinishedEntries::OnDisk(on_disk.write_entries(job, &with_scores)?),
    };
    let runs = vec![DenseLayers { layers: 0..1, stride: size, entries }];
    Ok(Built::new(Arc::new(DenseTable { runs, cache: job.part_cache() })))
}

/// The search between two passes.
struct Search {
    marks: Marks,
    /// Those that hold the states of the next pass.
    blocks: Vec<usize>,
    distance: u64,
    /// What every end pays, and every move earns, once one has been seen.
    payoff: Option<i64>,
    reward: Option<i64>,
    states: u64,
}

impl Search {
    fn from_the_ends(job: &AnyJob, kernels: &dyn Kernels) -> Result<Self, Halt> {
        let (size, monitor, mut payoff) = (job.rules().size(0), &*job.monitor, None);
        let (len, mut marked) = (window_len(size, FIRST_DISTANCE, job), Vec::new());
        let marks = Marks::new(size, len, FIRST_DISTANCE, job, &mut |mut window| {
            let cells = window.cells();
            marked.extend(job.workers.map(chunks(cells.window(), TASK * BLOCK), &|indices| {
                let (ends, states) = kernels.mark_ends(cells, indices.clone())?;
                monitor.found(states)?;
                monitor.worked(indices.len() as u64 - states)?;
                Ok(ends)
            })?);
            Ok(())
        })?;
        let blocks = Marked::join(marked, &mut payoff)?;
        Ok(Self { marks, blocks, distance: 0, payoff, reward: None, states: monitor.states() })
    }
}

impl Encode for Search {
    fn encode(&self, out: &mut Writer) -> io::Result<()> {
        let blocks = Vec::from_iter(self.blocks.iter().map(|&block| block as u64));
        let [payoff, reward] = [self.payoff, self.reward].map(Vec::from_iter);
        out.write_all(&[&self.marks, &blocks, &self.distance, &payoff, &reward, &self.states])
    }
}

impl Decode for Search {
    fn decode(from: &mut Reader<'_>) -> Result<Self, Error> {
        Ok(Self {
            marks: from.read()?,
            blocks: from.read::<Vec<u64>>()?.into_iter().map(|block| block as usize).collect(),
            distance: from.read()?,
            payoff: from.read::<Vec<i64>>()?.pop(),
            reward: from.read::<Vec<i64>>()?.pop(),
            states: from.read()?,
        })
    }
}

/// The blocks in which a task marked states, and the least and greatest payoff or reward that it saw.
pub struct Marked {
    blocks: Vec<usize>,
    least: i64,
    greatest: i64,
}

impl Marked {
    const NOTHING: Self = Self { blocks: Vec::new(), least: i64::MAX, greatest: i64::MIN };

    #[inline(always)]
    fn see(&mut self, points: i64) {
        (self.least, self.greatest) = (self.least.min(points), self.greatest.max(points));
    }

    /// All the blocks, if every task saw only the same number, which goes into `only`.
    fn join(tasks: Vec<Self>, only: &mut Option<i64>) -> Result<Vec<usize>, Halt> {
        for task in tasks.iter().filter(|task| task.least <= task.greatest) {
            if task.least != task.greatest || *only.get_or_insert(task.least) != task.least {
                return Err(Halt::NotApplicable(Unsuited::UnequalRewards));
            }
        }
        Ok(tasks.into_iter().flat_map(|task| task.blocks).collect())
    }
}

/// The ends among some states, and the count of those states.
type Ends = (Marked, u64);

/// The only code of this search that is compiled for each game.
pub trait Kernels: Sync {
    /// Marks the ends, and every other state as having no path so far. Also counts the states.
    fn mark_ends(&self, cells: AtomicCells<'_>, indices: Range<usize>) -> Result<Ends, Error>;

    /// Gives `mark` to those predecessors of the frontier that have no path so far.
    fn mark_predecessors(
        &self,
        cells: AtomicCells<'_>,
        frontier: &[Selection],
        mark: u64,
        dirty: &DirtyBlocks,
    ) -> Result<Marked, Error>;
}

impl<G: Game> Kernels for Rules<'_, G> {
    fn mark_ends(&self, cells: AtomicCells<'_>, indices: Range<usize>) -> Result<Ends, Error> {
        mark_ends(self.game, self.symmetry, cells, indices)
    }

    fn mark_predecessors(
        &self,
        cells: AtomicCells<'_>,
        frontier: &[Selection],
        mark: u64,
        dirty: &DirtyBlocks,
    ) -> Result<Marked, Error> {
        mark_predecessors(self.game, self.symmetry, cells, frontier, mark, dirty)
    }
}

tuned! {
    fn mark_ends<G: Game>(game: &G, symmetry: bool, cells: AtomicCells<'_>, indices: Range<usize>) -> Result<(Marked, u64), Error> {
        let rules = Rules::new(game, symmetry);
        let (mut ends, mut states) = (Marked::NOTHING, 0);
        for index in indices {
            let Some(state) = rules.state(0, index) else { continue };
            states += 1;
            let end = rules.terminal_score(&state)?;
            cells.set(index, if end.is_some() { FIRST_DISTANCE } else { OPEN });
            if let Some(payoff) = end {
                ends.see(payoff);
                if ends.blocks.last() != Some(&(index / BLOCK)) {
                    ends.blocks.push(index / BLOCK);
                }
            }
        }
        Ok((ends, states))
    }
}

tuned! {
    fn mark_predecessors<G: Game>(
        game: &G,
        symmetry: bool,
        cells: AtomicCells<'_>,
        frontier: &[Selection],
        mark: u64,
        dirty: &DirtyBlocks,
    ) -> Result<Marked, Error> {
        let mut marked = Marked::NOTHING;
        for_each_predecessor(Rules::new(game, symmetry), 0, cells, frontier, #[inline(always)] |parent, parent_mark| {
            marked.see(parent.reward.points());
            if parent_mark == OPEN {
                cells.set(parent.index, mark);
                dirty.note(parent.index, &mut marked.blocks);
            }
        })?;
        Ok(marked)
    }
}
