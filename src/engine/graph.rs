//! The game as a stored graph with its moves reversed, for engines that work backwards.

use std::io;
use std::ops::Range;

use super::{Halt, Job};
use crate::disk::{Keep, Reader, Writer};
use crate::error::Error;
use crate::game::{Game, Rules};
use crate::runtime::{Monitor, chunks};
use crate::table::{Entries, NumberedTable, Numbering, Packed, Table, unzigzag, zigzag};
use crate::value::{Points, worth};

/// Four bytes a move and about nine a state, beside the states themselves. Rewards and extra turns
/// take no room unless they vary.
pub(super) struct Graph<G: Game> {
    pub numbering: Numbering<G>,
    /// How many moves each state has.
    pub degrees: Vec<u32>,
    /// The finished states with their worths. Being stuck in a game of outcomes is one such end.
    pub ends: Vec<(u32, i64)>,
    /// The numbers that the game's index leaves unused, marked 1.
    holes: Packed,
    /// Where the moves into each state begin in `inbound`.
    starts: Packed,
    inbound: Moves,
}

/// A move, seen from one of its ends.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    /// The state at the other end.
    pub other: u32,
    pub reward: i64,
    pub keeps_turn: bool,
}

#[derive(Default)]
struct Moves {
    others: Vec<u32>,
    rewards: Packed,
    keep_turns: Packed,
}

impl Moves {
    #[inline(always)]
    fn get(&self, at: usize) -> Edge {
        let (reward, keeps_turn) = (unzigzag(self.rewards.get(at)), self.keep_turns.get(at) == 1);
        Edge { other: self.others[at], reward, keeps_turn }
    }
}

/// The states that have been expanded so far. See [`Graph`].
#[derive(Default)]
struct Explored {
    degrees: Vec<u32>,
    ends: Vec<(u32, i64)>,
    holes: Packed,
    outbound: Moves,
}

impl Keep for Explored {
    fn write(&self, out: &mut Writer) -> io::Result<()> {
        out.put(&self.degrees)?;
        out.put(&Vec::from_iter(
            self.ends.iter().flat_map(|&(state, worth)| [state.into(), worth]),
        ))?;
        out.put(&self.holes)?;
        out.put(&self.outbound.others)?;
        out.put(&self.outbound.rewards)?;
        out.put(&self.outbound.keep_turns)
    }

    fn read(from: &mut Reader<'_>) -> Result<Self, Error> {
        Ok(Self {
            degrees: from.take()?,
            ends: from
                .take::<Vec<i64>>()?
                .as_chunks()
                .0
                .iter()
                .map(|&[state, worth]| (state as u32, worth))
                .collect(),
            holes: from.take()?,
            outbound: Moves {
                others: from.take()?,
                rewards: from.take()?,
                keep_turns: from.take()?,
            },
        })
    }
}

impl Explored {
    fn add<G: Game>(
        &mut self,
        expansion: Expansion<G>,
        job: &Job<G>,
        numbering: &mut Numbering<G>,
    ) -> Result<(), Error> {
        let (monitor, outbound) = (&*job.monitor, &mut self.outbound);
        for state in expansion.states {
            if let Expanded::End(worth) = state {
                self.ends.push((self.degrees.len() as u32, worth));
            }
            self.holes.push(matches!(state, Expanded::Hole).into(), monitor)?;
            self.degrees.push(if let Expanded::Moves(count) = state { count } else { 0 });
        }
        monitor.make_room(&mut outbound.others, expansion.moves.len())?;
        for (child, reward, keeps_turn) in expansion.moves {
            outbound.others.push(match child {
                Child::Known(number) => number,
                Child::New(state) => numbering.number(job.rules(), state, monitor)?,
            });
            outbound.rewards.push(zigzag(reward), monitor)?;
            outbound.keep_turns.push(keeps_turn.into(), monitor)?;
        }
        Ok(())
    }
}

/// What one thread found out about a run of states.
struct Expansion<G: Game> {
    states: Vec<Expanded>,
    moves: Vec<(Child<G>, i64, bool)>,
}

enum Expanded {
    Hole,
    End(i64),
    Moves(u32),
}

enum Child<G: Game> {
    Known(u32),
    New(G::State),
}

/// States for one thread at a time, and for all threads between two rounds of numbering.
const RUN: usize = 512;
const ROUND: usize = 32 * RUN;

impl<G: Game> Graph<G> {
    /// Explores breadth first. Threads make the moves and look up their children; new children
    /// are then numbered in order, so the numbers do not depend on the threads. Gives up past
    /// `max_states`.
    pub fn explore(job: &Job<G>, max_states: u64) -> Result<Self, Halt> {
        let (rules, monitor) = (job.rules(), &*job.monitor);
        let mut numbering = job.numbering()?;
        let is_hashed = matches!(numbering, Numbering::Hashed(_));
        monitor.begin_afresh("exploring", (!is_hashed).then_some(numbering.len() as u64));
        let (piece, mut explored) =
            (numbering.kind().map(|kind| format!("graph-{kind}")), Explored::default());
        let read = |from: &mut Reader<'_>| Ok((Numbering::<G>::read_codes(from)?, from.take()?));
        if let Some(piece) = &piece
            && let Some((codes, saved)) = job.restore(piece, read)?
        {
            numbering.restore(rules, codes, monitor)?;
            explored = saved;
            monitor.restored(
                (0..explored.degrees.len())
                    .filter(|&number| explored.holes.get(number) == 0)
                    .count() as u64,
            );
        }
        for (count, root) in job.roots().take_while(|_| is_hashed).enumerate() {
            numbering.number(rules, root, monitor)?;
            if count % RUN == 0 {
                monitor.poll()?;
            }
        }

        while explored.degrees.len() < numbering.len() {
            if numbering.len() as u64 > max_states {
                return Err(Halt::Unfit);
            }
            let round = explored.degrees.len()..numbering.len().min(explored.degrees.len() + ROUND);
            let expand = |run| expand(rules, &numbering, run, monitor);
            for expansion in job.workers.map(chunks(round, RUN), &expand)? {
                explored.add(expansion, job, &mut numbering)?;
            }
            if let Some((checkpoint, piece)) = job.checkpoint.as_ref().zip(piece.as_ref())
                && (checkpoint.is_due() || explored.degrees.len() == numbering.len())
            {
                checkpoint.write(piece, |out| {
                    numbering.save(rules, out).and_then(|()| out.put(&explored))
                })?;
            }
        }
        let Explored { degrees, ends, holes, outbound } = explored;
        let (starts, inbound) = reverse(&degrees, outbound, monitor)?;
        Ok(Self { numbering, degrees, ends, holes, starts, inbound })
    }

    pub fn len(&self) -> usize {
        self.degrees.len()
    }

    pub fn has_rewards(&self) -> bool {
        !matches!(self.inbound.rewards, Packed::Same { number: 0, .. })
    }

    /// The numbers that stand for states.
    pub fn states(&self) -> impl Iterator<Item = usize> {
        (0..self.len()).filter(|&number| self.holes.get(number) == 0)
    }

    /// The moves that lead to `state`.
    #[inline(always)]
    pub fn moves_into(&self, state: u32) -> impl Iterator<Item = Edge> + use<'_, G> {
        let (start, end) = (self.starts.get(state as usize), self.starts.get(state as usize + 1));
        (start as usize..end as usize).map(|at| self.inbound.get(at))
    }

    pub fn into_table(self, job: &Job<G>, entries: Entries) -> Box<dyn Table<G>> {
        Box::new(NumberedTable { rules: job.shared.clone(), numbering: self.numbering, entries })
    }
}

fn expand<G: Game>(
    rules: Rules<'_, G>,
    numbering: &Numbering<G>,
    run: Range<usize>,
    monitor: &Monitor,
) -> Result<Expansion<G>, Error> {
    let mut found = Expansion { states: Vec::with_capacity(run.len()), moves: Vec::new() };
    let mut count = 0;
    for number in run {
        let Some(state) = numbering.try_state(rules, number as u32) else {
            found.states.push(Expanded::Hole);
            continue;
        };
        count += 1;
        if let Some(worth) = rules.final_worth(&state)? {
            found.states.push(Expanded::End(worth));
            continue;
        }
        let before = found.moves.len();
        for mv in rules.game.moves(&state) {
            let step = rules.step(&state, &mv);
            let child =
                numbering.find(rules, &step.state).map_or(Child::New(step.state), Child::Known);
            found.moves.push((child, step.reward.points(), step.keeps_turn));
            if found.moves.len() % 65_536 == 0 {
                monitor.poll()?;
            }
        }
        found.states.push(match found.moves.len() - before {
            0 => match rules.conclude(&state, worth::NO_PATH)? {
                worth::NO_PATH => Expanded::Moves(0),
                lost => Expanded::End(lost),
            },
            moves => Expanded::Moves(moves as u32),
        });
    }
    monitor.found(count)?;
    Ok(found)
}

/// Sorts the moves by their target, by counting.
fn reverse(degrees: &[u32], outbound: Moves, monitor: &Monitor) -> Result<(Packed, Moves), Error> {
    let total = outbound.others.len();
    monitor.begin("reversing", Some(degrees.len() as u64));
    let mut starts = Packed::with_room(degrees.len() + 1, total as u64, monitor)?;
    for children in outbound.others.chunks(1 << 16) {
        for &child in children {
            starts.set(child as usize, starts.get(child as usize) + 1, monitor)?;
        }
        monitor.poll()?;
    }
    for state in 1..=degrees.len() {
        starts.set(state, starts.get(state - 1) + starts.get(state), monitor)?;
    }
    // Each start now marks the end of its run, and moves back as the run is filled.
    let blank = |labels: &Packed| match labels {
        Packed::Same { .. } => labels.clone(),
        _ => Packed::zeros(total),
    };
    let mut inbound = Moves {
        others: monitor.zeros(total)?,
        rewards: blank(&outbound.rewards),
        keep_turns: blank(&outbound.keep_turns),
    };
    let mut next = 0..;
    for parents in chunks(0..degrees.len(), ROUND) {
        monitor.worked(parents.len() as u64)?;
        for parent in parents {
            for from in next.by_ref().take(degrees[parent] as usize) {
                let child = outbound.others[from] as usize;
                let to = starts.get(child) - 1;
                starts.set(child, to, monitor)?;
                inbound.others[to as usize] = parent as u32;
                inbound.rewards.set(to as usize, outbound.rewards.get(from), monitor)?;
                inbound.keep_turns.set(to as usize, outbound.keep_turns.get(from), monitor)?;
            }
        }
    }
    Ok((starts, inbound))
}
