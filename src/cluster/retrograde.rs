//! Distributed retrograde analysis with counters, for the moves within a layer.
//!
//! Source: Bal and Allis, "Parallel retrograde analysis on a distributed system" (1995).
//! Cost: a message word or two for each move, and a scan of the shard for each distance.
//!
//! A state's entry holds the best of its resolved moves, and a counter holds how many remain. A state
//! whose entry is final sends its score to each predecessor. A score or a loss is final once every move is
//! resolved. A win is final once no quicker one can come, so outcomes are sent in order of distance. A state
//! that is left over can stay on a cycle.
//!
//! With unmoves, no move is stored. Symmetry and repeats would then cause a miscount, so both ends of a
//! move count only distinct canonical states.

use std::collections::BTreeSet;
use std::ops::Range;

use smallvec::SmallVec;

use super::network::Network;
use crate::collections::Packed;
use crate::engine::sorted::exchange::{Exchange, Message, Outboxes};
use crate::engine::sorted::kernels::{Kernels, label_len, read_label};
use crate::engine::sorted::shard::{ABSENT, Shard};
use crate::engine::{AnyJob, require};
use crate::error::Error;
use crate::table::{Entries, mark, unzigzag, zigzag};
use crate::value::{Best, PayoffKind};

pub const NAME: &str = "cluster";

/// Cells that are scanned together, and how many of those parts a thread takes in one round.
const PART: usize = 1 << 12;
const PARTS_PER_TASK: usize = 16;

/// A score as a small number for a message. It is never 0.
#[inline(always)]
pub fn encode_score(kind: PayoffKind, score: i64) -> u64 {
    if kind.is_outcome() { mark::of_outcome(score) } else { zigzag(score) + 1 }
}

#[inline(always)]
pub fn decode_score(kind: PayoffKind, code: u64) -> i64 {
    if kind.is_outcome() { mark::outcome_score(code) } else { unzigzag(code.wrapping_sub(1)) }
}

/// A move within a layer, as the owner of its target keeps it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Move {
    /// Cells, of this process and of `owner`.
    to: u64,
    from: usize,
    owner: u16,
    keeps_turn: bool,
    reward: i64,
}

/// The moves into this process's states, of a game without unmoves.
#[derive(Default)]
pub struct StoredMoves(Vec<Move>);

impl StoredMoves {
    /// Takes a message of probes.
    pub fn add(&mut self, kind: PayoffKind, shard: &Shard, message: &Message) {
        let (words, mut cells) = (shard.partition.keys.words(), Vec::new());
        let len = words + label_len(kind);
        shard.find(&message.words, len, &mut cells);
        self.0.extend(cells.into_iter().zip(message.words.chunks_exact(len)).map(|(to, probe)| {
            let (from, reward, keeps_turn) = read_label(&probe[words..]);
            Move { to, from, owner: message.peer as u16, keeps_turn, reward }
        }));
    }

    fn moves_into(&self, cell: usize) -> impl Iterator<Item = &Move> {
        self.0[self.0.partition_point(|mv| mv.to < cell as u64)..]
            .iter()
            .take_while(move |mv| mv.to == cell as u64)
    }
}

pub struct Retrograde<'a> {
    pub job: &'a AnyJob,
    pub kernels: &'a dyn Kernels,
    pub shard: &'a Shard,
    pub entries: Entries,
    /// For each state, the number of its unresolved moves.
    pub remaining: Packed,
    pub stored: StoredMoves,
}

impl Retrograde<'_> {
    pub fn solve(mut self, network: &mut Network) -> Result<Entries, Error> {
        self.stored.0.sort_unstable();
        match self.kind() {
            PayoffKind::Outcome => self.outcomes(network)?,
            PayoffKind::Score { .. } => self.scores(network)?,
        }
        Ok(self.entries)
    }

    fn kind(&self) -> PayoffKind {
        self.job.rules().info.kind
    }

    fn score(&self, cell: usize) -> i64 {
        self.entries.score(self.kind(), self.entries.marks.get(cell), cell)
    }

    fn outcomes(&mut self, network: &mut Network) -> Result<(), Error> {
        let mut distances = BTreeSet::new();
        self.entries.marks.tally(|mark, cells| {
            distances
                .extend((cells > 0 && mark >= mark::FIRST_DISTANCE).then(|| mark::distance(mark)))
        });
        const NONE: u64 = u64::MAX;
        while let Some(distance) = network
            .all_gather(distances.first().copied().unwrap_or(NONE))?
            .into_iter()
            .min()
            .filter(|&least| least != NONE)
        {
            distances.remove(&distance);
            let [lost, won] = [false, true].map(|win| mark::decided(win, distance));
            let is_final = |this: &Self, cell| match this.entries.marks.get(cell) {
                mark if mark == lost => this.remaining.get(cell) == 0,
                mark => mark == won,
            };
            self.pass(network, &is_final, &mut |_, score| {
                distances.extend(
                    (score != 0)
                        .then(|| mark::distance(mark::of_outcome(score)))
                        .filter(|&later| later > distance),
                );
            })?;
        }
        // A state with an unresolved move can avoid a loss by staying on a cycle.
        for cell in 0..self.shard.cells {
            if self.remaining.get(cell) > 0 && self.score(cell) < 0 {
                self.entries.set_score(PayoffKind::Outcome, cell, 0, &self.job.monitor)?;
            }
        }
        Ok(())
    }

    fn scores(&mut self, network: &mut Network) -> Result<(), Error> {
        let is_resolved =
            |cell| self.remaining.get(cell) == 0 && self.entries.marks.get(cell) != mark::ABSENT;
        let mut frontier: Vec<_> = (0..self.shard.cells).map(is_resolved).collect();
        while network.max(frontier.contains(&true).into())? > 0 {
            let mut next = vec![false; frontier.len()];
            self.pass(network, &|_, cell| frontier[cell], &mut |resolved, _| {
                resolved.into_iter().for_each(|cell| next[cell] = true)
            })?;
            frontier = next;
        }
        let has_cycle = (0..self.shard.cells).any(|cell| self.remaining.get(cell) > 0);
        let reason = "solves games with cycles only for outcomes, and this one has scores. Solve it on one machine";
        require(network.max(has_cycle.into())? == 0, NAME, reason)
    }

    /// Sends the scores of the states in the frontier to their predecessors. For each update that arrives,
    /// `updated` gets the cell if its last move is now resolved, and the cell's score.
    fn pass(
        &mut self,
        network: &mut Network,
        in_frontier: &(dyn Fn(&Self, usize) -> bool + Sync),
        updated: &mut dyn FnMut(Option<usize>, i64),
    ) -> Result<(), Error> {
        let (job, kind, parts) = (self.job, self.kind(), self.shard.parts(PART));
        let (mut rounds, has_unmoves) =
            (parts.chunks(PARTS_PER_TASK * job.workers.count()), job.rules().info.facts.unmoves);
        let len = 1 + if has_unmoves { self.shard.partition.keys.words() } else { 1 };
        loop {
            let tasks = rounds.next().unwrap_or_default().chunks(PARTS_PER_TASK);
            let updates = job.workers.map(tasks, &|parts| self.updates(parts, in_frontier))?;
            let (messages, rounds_left) =
                network.round(updates.into_iter().flatten().collect(), rounds.len() as u64)?;
            for message in messages {
                let mut cells: Vec<_> = message.words.iter().step_by(len).copied().collect();
                if has_unmoves {
                    self.shard.find(&message.words, len, &mut cells);
                }
                for (cell, update) in cells
                    .into_iter()
                    .zip(message.words.chunks_exact(len))
                    .filter(|&(cell, _)| cell != ABSENT)
                {
                    // An unmove may name a finished state or a hole, and neither has moves to resolve.
                    let (cell, Some(remaining)) =
                        (cell as usize, self.remaining.get(cell as usize).checked_sub(1))
                    else {
                        continue;
                    };
                    let score = self.score(cell).max(decode_score(kind, update[len - 1]));
                    self.remaining.set(cell, remaining, &job.monitor)?;
                    self.entries.set_score(kind, cell, score, &job.monitor)?;
                    updated((remaining == 0).then_some(cell), score);
                }
            }
            job.monitor.poll()?;
            if rounds_left.iter().all(|&rounds| rounds == 0) {
                return Ok(());
            }
        }
    }

    /// Each update is a predecessor's key, or its cell if moves are stored, and the score of its move.
    fn updates(
        &self,
        parts: &[Range<usize>],
        in_frontier: &(dyn Fn(&Self, usize) -> bool + Sync),
    ) -> Result<Vec<Message>, Error> {
        let (rules, kind, &Shard { partition, layer, .. }) =
            (self.job.rules(), self.kind(), self.shard);
        let (mut outboxes, words, mut probes) =
            (Outboxes::new(partition.processes, 0), partition.keys.words(), Vec::new());
        for part in parts {
            let (cells, mut keys) = (self.shard.cells_of(part), None);
            for cell in cells.clone().filter(|&cell| in_frontier(self, cell)) {
                let key = &keys.get_or_insert_with(|| self.shard.keys_of(part, Vec::new()))
                    [(cell - cells.start) * words..][..words];
                let score = self.score(cell);
                let score_of_move = |reward, keeps_turn| {
                    let (mut best, state) = (Best::NONE, || {
                        partition.keys.any_state(rules, layer, key).unwrap_or_else(|| rules.start())
                    });
                    best.add(kind, score, reward, keeps_turn)
                        .ok_or_else(|| rules.overflow(&state()))?;
                    Ok::<_, Error>(encode_score(kind, best.score(kind)))
                };
                for mv in self.stored.moves_into(cell) {
                    outboxes.0[usize::from(mv.owner)]
                        .extend([mv.from as u64, score_of_move(mv.reward, mv.keeps_turn)?]);
                }
                probes.clear();
                self.kernels.predecessors(partition.keys, layer, key, &mut probes);
                let mut distinct: SmallVec<[_; 32]> =
                    probes.chunks_exact(words + label_len(kind)).collect();
                distinct.sort_unstable();
                distinct.dedup();
                for probe in distinct {
                    let (outbox, (_, reward, keeps_turn)) = (
                        &mut outboxes.0[partition.owner(layer, probe[0])],
                        read_label(&probe[words..]),
                    );
                    outbox.extend(
                        probe[..words].iter().copied().chain([score_of_move(reward, keeps_turn)?]),
                    );
                }
            }
        }
        Ok(outboxes.into_messages(layer, 0).collect())
    }
}
