//! Breadth-first search with unmoves: a lone player, whose moves all cost the same and whose ends
//! all pay the same. A cell holds only the distance, from which the score follows.

use std::collections::HashSet;
use std::ops::Range;

use super::{BLOCK, Selection, TASK, Touched, count, for_each_arrival, select};
use crate::disk::Reader;
use crate::engine::{Attempt, Halt, Job};
use crate::error::Error;
use crate::game::{Game, Rules};
use crate::runtime::chunks;
use crate::runtime::cpu::tuned;
use crate::table::mark::{FIRST_DISTANCE, OPEN};
use crate::table::{Entries, Packed, SharedCells, Slab, SlabTable, Slabs};
use crate::value::{Points, worth};

pub fn solve<G: Game>(job: &Job<G>) -> Attempt<G> {
    let (rules, monitor, workers) = (job.rules(), &*job.monitor, &*job.workers);
    if !job.is_indexed() || rules.layers() != 1 {
        return Err(Halt::Unfit);
    }
    let (game, symmetry, size) = (rules.game, rules.symmetry, rules.size(0));
    monitor.admit(size as u64, (size as u64).saturating_add(size as u64 / 7))?;
    monitor.begin_afresh("finding the ends", Some(size as u64));
    let Search { mut marks, mut blocks, mut distance, payoffs, mut rewards, states } =
        match job.restore(PIECE, Search::read)? {
            Some(search) => {
                monitor.restored(search.states);
                search
            }
            None => Search::from_the_ends(job)?,
        };

    monitor.begin("searching", Some(states));
    let touched = Touched::new(size);
    while !blocks.is_empty() {
        let mark = FIRST_DISTANCE + distance;
        marks.widen(mark + 1, monitor)?;
        let wave = select(&marks, &blocks, mark, workers)?;
        let cells = SharedCells::new(&mut marks);
        let found = workers.map(wave, &|task| {
            monitor.worked(count(&task))?;
            spread(game, symmetry, cells, &task, mark + 1, &touched)
        })?;
        blocks = Found::join(found, &mut rewards)?;
        if rewards.iter().any(|&reward| reward >= 0) {
            return Err(Halt::Unfit);
        }
        touched.forget(&blocks);
        distance += u64::from(!blocks.is_empty());
        if let Some(checkpoint) =
            job.checkpoint.as_ref().filter(|checkpoint| blocks.is_empty() || checkpoint.is_due())
        {
            checkpoint.write(PIECE, |out| {
                out.put(&marks)?;
                out.put(&Vec::from_iter(blocks.iter().map(|&block| block as u64)))?;
                out.put(&distance)?;
                out.put(&Vec::from_iter(payoffs.iter().copied()))?;
                out.put(&Vec::from_iter(rewards.iter().copied()))?;
                out.put(&states)
            })?;
        }
    }

    let [payoff, reward] = [payoffs, rewards].map(|only| only.into_iter().next().unwrap_or(0));
    let least = i128::from(payoff) + i128::from(reward) * i128::from(distance);
    // A general form will name the state that overflows.
    least.try_into().ok().and_then(worth::in_range::<G::Payoff>).ok_or(Halt::Unfit)?;
    let slab =
        Slab { layers: 0..1, stride: size, entries: Entries::of_distances(marks, payoff, reward) };
    Ok(Box::new(SlabTable::new(job.shared.clone(), Slabs(vec![slab]))))
}

const PIECE: &str = "puzzle";

/// The search between two waves.
struct Search {
    marks: Packed,
    /// Those of the next wave.
    blocks: Vec<usize>,
    distance: u64,
    /// Those that were met: at most one of each.
    payoffs: HashSet<i64>,
    rewards: HashSet<i64>,
    states: u64,
}

impl Search {
    fn from_the_ends<G: Game>(job: &Job<G>) -> Result<Self, Halt> {
        let (rules, monitor) = (job.rules(), &*job.monitor);
        let mut marks = Packed::with_room(rules.size(0), FIRST_DISTANCE, monitor)?;
        let cells = SharedCells::new(&mut marks);
        let found = job.workers.map(chunks(0..rules.size(0), TASK * BLOCK), &|indices| {
            let (ends, states) = begin(rules.game, rules.symmetry, cells, indices.clone())?;
            monitor.found(states)?;
            monitor.worked(indices.len() as u64 - states)?;
            Ok(ends)
        })?;
        let mut payoffs = HashSet::new();
        let blocks = Found::join(found, &mut payoffs)?;
        Ok(Self {
            marks,
            blocks,
            distance: 0,
            payoffs,
            rewards: HashSet::new(),
            states: monitor.states(),
        })
    }

    fn read(from: &mut Reader<'_>) -> Result<Self, Error> {
        Ok(Self {
            marks: from.take()?,
            blocks: from.take::<Vec<u64>>()?.into_iter().map(|block| block as usize).collect(),
            distance: from.take()?,
            payoffs: from.take::<Vec<i64>>()?.into_iter().collect(),
            rewards: from.take::<Vec<i64>>()?.into_iter().collect(),
            states: from.take()?,
        })
    }
}

/// The blocks of the next wave, and the least and greatest of the payoffs or rewards that were met.
struct Found {
    blocks: Vec<usize>,
    least: i64,
    greatest: i64,
}

impl Found {
    const NOTHING: Self = Self { blocks: Vec::new(), least: i64::MAX, greatest: i64::MIN };

    #[inline(always)]
    fn meet(&mut self, points: i64) {
        (self.least, self.greatest) = (self.least.min(points), self.greatest.max(points));
    }

    /// Adds the points to `met`, which must never hold more than one.
    fn join(parts: Vec<Self>, met: &mut HashSet<i64>) -> Result<Vec<usize>, Halt> {
        met.extend(
            parts
                .iter()
                .filter(|part| part.least <= part.greatest)
                .flat_map(|part| [part.least, part.greatest]),
        );
        if met.len() > 1 {
            Err(Halt::Unfit)
        } else {
            Ok(parts.into_iter().flat_map(|part| part.blocks).collect())
        }
    }
}

tuned! {
    /// Marks the ends, and every other state as having no path so far. Also counts the states.
    fn begin<G: Game>(game: &G, symmetry: bool, cells: SharedCells<'_>, indices: Range<usize>) -> Result<(Found, u64), Error> {
        let rules = Rules::new(game, symmetry);
        let (mut ends, mut states) = (Found::NOTHING, 0);
        for index in indices {
            let Some(state) = rules.state(0, index) else { continue };
            states += 1;
            let end = rules.final_worth(&state)?;
            cells.set(index, if end.is_some() { FIRST_DISTANCE } else { OPEN });
            if let Some(payoff) = end {
                ends.meet(payoff);
                if ends.blocks.last() != Some(&(index / BLOCK)) {
                    ends.blocks.push(index / BLOCK);
                }
            }
        }
        Ok((ends, states))
    }
}

tuned! {
    /// Gives `mark` to the parents of a wave that have no path so far.
    fn spread<G: Game>(
        game: &G,
        symmetry: bool,
        cells: SharedCells<'_>,
        wave: &[Selection],
        mark: u64,
        touched: &Touched,
    ) -> Result<Found, Error> {
        let mut found = Found::NOTHING;
        for_each_arrival(Rules::new(game, symmetry), 0, cells, wave, #[inline(always)] |parent, parent_mark| {
            found.meet(parent.reward.points());
            if parent_mark == OPEN {
                cells.set(parent.index, mark);
                touched.note(parent.index, &mut found.blocks);
            }
        })?;
        Ok(found)
    }
}
