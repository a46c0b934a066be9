//! Solving one layer: the first pass, and the choice of what follows it.
//!
//! The first pass gives each state the value of its payoff or its exits. If the layer has inner moves,
//! then retrograde passes decide states for as long as that goes quickly, and the rest is stored as a graph.

use std::ops::Range;
use std::sync::OnceLock;

use super::stored;
use crate::checkpoint::{List, Snapshot};
use crate::engine::cyclic::layer::Layer;
use crate::engine::cyclic::passes;
use crate::engine::cyclic::status::Status;
use crate::engine::discover::ranking::{Ranking, Task, Wanted};
use crate::engine::moves::bits::{BLOCK, Bits};
use crate::engine::moves::block::{Block, Rewards};
use crate::engine::moves::cache::MoveCache;
use crate::engine::{AnyJob, Cycles};
use crate::error::Error;
use crate::runtime::{chunks, memory};
use crate::table::{Entries, EntryParts, FinishedEntries, Stay, mark, unzigzag};
use crate::value::Level;

/// How a layer is to be solved.
pub struct Question<'a> {
    pub job: &'a AnyJob,
    pub cycles: Cycles,
    /// Whether every move is an inner one, even to an end.
    pub is_whole_game: bool,
    pub cache: &'a MoveCache<'a>,
    /// Where the passes keep their progress, with a number that tells this layer from others.
    pub snapshot: Option<(&'a Snapshot, usize)>,
}

type FirstPass<'a> = dyn FnMut(&mut dyn Ranking) -> Result<Vec<Block>, Error> + 'a;

/// The layer's number and the reward of its moves, the status of its cells, and its blocks.
type Saved = ((usize, u64), (Vec<u64>, List<Block>));

/// A pass that makes all moves of this process's states.
#[derive(Clone, Copy)]
pub struct Pass<'a> {
    pub cells: usize,
    /// Whether it counts the states.
    pub are_new: bool,
    /// The best exits that earlier passes have found, into other windows.
    pub earlier: Option<&'a FinishedEntries>,
    /// Its part of the progress that the layer makes.
    pub share: f64,
}

impl Pass<'_> {
    /// Gives all blocks.
    pub fn in_memory(
        self,
        question: &Question<'_>,
        ranking: &mut dyn Ranking,
    ) -> Result<Vec<Block>, Error> {
        // A puzzle is often solved without ever storing its moves.
        let stores = question.cycles != Cycles::Assumed || !question.job.rules().is_path_problem();
        self.blocks(question, ranking, 0..self.cells, stores)
    }

    /// Writes the entries to disk, some blocks at a time. Also tells whether the layer has inner moves, so that those are not final.
    pub fn to_disk(
        self,
        question: &Question<'_>,
        ranking: &mut dyn Ranking,
        stay: Stay,
    ) -> Result<(EntryParts, bool), Error> {
        let (monitor, workers) = (&*question.job.monitor, &*question.job.workers);
        let blocks = (monitor.buffer() as usize / 16 / BLOCK).clamp(1, 128 * workers.count());
        let (size, mut parts, mut rewards) = (
            blocks.next_multiple_of(workers.count()) * BLOCK,
            EntryParts::default(),
            Rewards::NONE,
        );
        for slice in 0..ranking.exchange().max(self.cells.div_ceil(size))? {
            let [start, end] = [slice, slice + 1].map(|slice| self.cells.min(slice * size));
            let blocks = self.blocks(question, ranking, start..end, false)?;
            rewards = blocks.iter().fold(rewards, |all, block| all.with(block.rewards));
            let entries =
                Entries::concat(blocks.into_iter().map(|block| block.entries).collect(), monitor)?;
            parts.append(EntryParts::write(&entries, stay, monitor, workers)?);
        }
        let rewards = of_all_processes(rewards, ranking)?;
        has_tolls(question, rewards).map(|_| (parts, rewards.least <= rewards.greatest))
    }

    fn blocks(
        self,
        Question { job, cache, .. }: &Question<'_>,
        ranking: &mut dyn Ranking,
        cells: Range<usize>,
        stores: bool,
    ) -> Result<Vec<Block>, Error> {
        let whole = |cells: Range<usize>| Task {
            block: cells.start / BLOCK,
            cells: Bits::first(cells.len()),
        };
        let tasks = Vec::from_iter(chunks(cells.clone(), BLOCK).map(whole));
        let earlier = self
            .earlier
            .map(|earlier| earlier.read(cells, &job.monitor, &job.workers))
            .transpose()?;
        let wanted = || match stores && cache.room() > 64 * BLOCK as u64 {
            true => Wanted::ExitsAndChildren,
            false => Wanted::Exits,
        };
        let blocks = Vec::from_iter(tasks.iter().map(|_| OnceLock::new()));
        ranking.expand(&tasks, &wanted, &|place, mut expansion| {
            if let Some(earlier) = &earlier {
                expansion.entries.improve(
                    job.rules().objective(),
                    earlier,
                    place * BLOCK,
                    &job.monitor,
                )?;
            }
            let block = Block::new(expansion, cache);
            if self.are_new {
                job.monitor.count_elsewhere(block.entries.present(), false)?;
            }
            let closed = block.entries.len() - block.open.count();
            let _ = blocks[place].set(block);
            job.monitor.worked((closed as f64 * self.share) as u64)
        })?;
        Ok(blocks.into_iter().filter_map(OnceLock::into_inner).collect())
    }
}

/// `first_pass` gives the blocks, unless the snapshot holds them. Also tells whether the layer was solved
/// as one with cycles.
pub fn solve(
    question: &Question<'_>,
    ranking: &mut dyn Ranking,
    first_pass: &mut FirstPass<'_>,
) -> Result<(Entries, bool), Error> {
    let &Question { job, cycles, cache, snapshot, .. } = question;
    let saved = match snapshot {
        Some((snapshot, layer)) => snapshot.load::<Saved>()?.filter(|((own, _), _)| *own == layer),
        None => None,
    };
    let (blocks, rewards, saved_status) = match saved {
        Some(((_, reward), (status, List(blocks)))) => {
            let reward = unzigzag(reward);
            (blocks, Rewards { least: reward, greatest: reward, any: false }, Some(status))
        }
        None => {
            let blocks = first_pass(ranking)?;
            let own = blocks.iter().fold(Rewards::NONE, |all, block| all.with(block.rewards));
            let rewards = of_all_processes(own, ranking)?;
            (blocks, rewards, None)
        }
    };
    let (objective, has_tolls) = (job.rules().objective(), has_tolls(question, rewards)?);
    if rewards.least > rewards.greatest {
        return Ok((into_entries(blocks, job)?, cycles == Cycles::Assumed));
    }

    let first_blocks = ranking.first_blocks();
    let (first, status) =
        (first_blocks[ranking.exchange().me()], Status::new(&first_blocks, &job.monitor)?);
    let mut layer = Layer { job, objective, ranking, cache, blocks, first_blocks, first, status };
    match saved_status {
        Some(words) => layer.status.restore(&words),
        None => schedule(&mut layer)?,
    }
    // Passes take one level at a time, so all inner moves must have the same reward, of at most 0.
    let has_levels = rewards.least == rewards.greatest && rewards.greatest <= 0 && !has_tolls;
    let is_done = cycles == Cycles::Assumed
        && has_levels
        && passes::solve(&mut layer, rewards.least, snapshot)?;
    let has_cycles = is_done || stored::solve(&mut layer, cycles)?;
    Ok((into_entries(layer.blocks, job)?, has_cycles))
}

/// Refuses them where they cannot be solved.
fn has_tolls(question: &Question<'_>, rewards: Rewards) -> Result<bool, Error> {
    let rules = question.job.rules();
    let has_tolls = !rules.objective().is_path && (rewards.any || rules.info.must_end.is_some());
    if question.cycles == Cycles::Assumed && has_tolls && !question.is_whole_game {
        let reason = "solves a game for two with rewards and cycles only as one stored graph, on one machine";
        return Err(Error::Unsupported { engine: "retrograde".into(), reason: reason.into() });
    }
    Ok(has_tolls)
}

fn of_all_processes(own: Rewards, ranking: &mut dyn Ranking) -> Result<Rewards, Error> {
    let words = vec![own.least as u64, own.greatest as u64, own.any.into()];
    let all = ranking.exchange().all_gather_words(words)?;
    Ok(all.as_chunks().0.iter().fold(Rewards::NONE, |all, &[least, greatest, any]| {
        all.with(Rewards { least: least as i64, greatest: greatest as i64, any: any == 1 })
    }))
}

/// Marks the cells that no inner move may lead to, and finds the states that are pending.
fn schedule(layer: &mut Layer<'_>) -> Result<(), Error> {
    let (objective, first, status) = (layer.objective, layer.first, &layer.status);
    let ends_are_exits = layer.ranking.ends_are_exits();
    let news = layer.job.workers.map(layer.blocks.iter_mut().enumerate(), &|(number, block)| {
        let mut inside =
            if ends_are_exits { block.unfinished } else { Bits::first(block.entries.len()) };
        for cell in inside.cells() {
            let valuation = block.entries.valuation(objective.kind, cell);
            inside.set(cell, block.entries.marks.get(cell) != mark::ABSENT);
            let is_ready = objective.is_win(valuation) || !block.open.has(cell);
            block.schedule(cell, if is_ready { objective.level(valuation) } else { Level::NEVER });
        }
        let outside = Bits::first(BLOCK).without(&inside);
        layer.job.monitor.poll()?;
        Ok(status.set(first + number, &outside, &outside))
    })?;
    status.share(news, layer.ranking.exchange())
}

fn into_entries(blocks: Vec<Block>, job: &AnyJob) -> Result<Entries, Error> {
    let parts = Vec::from_iter(blocks.into_iter().map(|block| block.entries));
    if parts.len() > 256 {
        memory::trim();
    }
    Entries::concat(parts, &job.monitor)
}
