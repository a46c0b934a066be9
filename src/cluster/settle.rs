//! Moves within a layer, worked backwards.
//!
//! A state's entry holds the best that its moves have offered so far, and its *hopes* count the moves
//! that have not yet. Once its entry is final it makes an offer to each parent. A score is final with
//! its last hope. So is a loss, and a win is as soon as no quicker one can come, so outcomes go in order
//! of distance. What is left has a way round a cycle.
//!
//! With unmoves, no move is stored. Symmetry and repeats would then upset the count, so both ends
//! take moves by their distinct canonical targets.

use std::collections::BTreeSet;
use std::ops::Range;

use smallvec::SmallVec;

use super::NAME;
use super::net::Net;
use super::post::{Letter, Piles};
use super::share::{ABSENT, Shard};
use crate::engine::strata::kernels::{label_len, read_label};
use crate::engine::{Job, require};
use crate::error::Error;
use crate::game::{Game, Rules};
use crate::table::{Entries, Packed, mark, unzigzag, zigzag};
use crate::value::{Points, worth};

/// Cells that are scanned together, and how many of those parts a thread takes in one exchange.
const PART: usize = 1 << 12;
const PARTS_PER_TASK: usize = 16;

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
pub struct Sideways(Vec<Move>);

impl Sideways {
    /// Takes a letter of probes.
    pub fn note<G: Game>(&mut self, shard: &Shard, letter: &Letter) {
        let (words, mut cells) = (shard.partition.keys.words::<G>(), Vec::new());
        let len = words + label_len::<G>();
        shard.find(&letter.words, len, &mut cells);
        self.0.extend(cells.into_iter().zip(letter.words.chunks_exact(len)).map(|(to, probe)| {
            let (from, keeps_turn, reward) = read_label(&probe[words..]);
            Move { to, from, owner: letter.peer as u16, keeps_turn, reward }
        }));
    }

    fn moves_into(&self, cell: usize) -> impl Iterator<Item = &Move> {
        self.0[self.0.partition_point(|mv| mv.to < cell as u64)..]
            .iter()
            .take_while(move |mv| mv.to == cell as u64)
    }
}

pub struct Unsettled<'a, G: Game> {
    pub job: &'a Job<G>,
    pub shard: &'a Shard,
    pub entries: Entries,
    pub hopes: Packed,
    pub sideways: Sideways,
}

impl<G: Game> Unsettled<'_, G> {
    pub fn settle(mut self, net: &mut Net) -> Result<Entries, Error> {
        self.sideways.0.sort_unstable();
        if Rules::<G>::OUTCOMES {
            self.outcomes(net)?;
        } else {
            self.scores(net)?;
        }
        Ok(self.entries)
    }

    fn outcomes(&mut self, net: &mut Net) -> Result<(), Error> {
        let mut distances = BTreeSet::new();
        self.entries.marks.tally(|mark, cells| {
            distances
                .extend((cells > 0 && mark >= mark::FIRST_DISTANCE).then(|| mark::distance(mark)))
        });
        while let Some(distance) = net.least(distances.first().copied())? {
            distances.remove(&distance);
            let [lost, won] = [false, true].map(|win| mark::decided(win, distance));
            let is_due = |this: &Self, cell| match this.entries.marks.get(cell) {
                mark if mark == lost => this.hopes.get(cell) == 0,
                mark => mark == won,
            };
            self.wave(net, &is_due, &mut |_, worth| {
                distances.extend(
                    (worth != 0)
                        .then(|| mark::distance(mark::of_outcome(worth)))
                        .filter(|&later| later > distance),
                )
            })?;
        }
        for cell in 0..self.shard.cells {
            if self.hopes.get(cell) > 0 && self.worth(cell) < 0 {
                self.entries.set_worth::<G::Payoff>(cell, 0, &self.job.monitor)?;
            }
        }
        Ok(())
    }

    fn scores(&mut self, net: &mut Net) -> Result<(), Error> {
        let mut due: Vec<_> = (0..self.shard.cells)
            .map(|cell| self.hopes.get(cell) == 0 && self.entries.marks.get(cell) != mark::ABSENT)
            .collect();
        while net.greatest(due.contains(&true).into())? > 0 {
            let mut next = vec![false; due.len()];
            self.wave(net, &|_, cell| due[cell], &mut |ready, _| {
                ready.into_iter().for_each(|cell| next[cell] = true)
            })?;
            due = next;
        }
        let has_cycle = (0..self.shard.cells).any(|cell| self.hopes.get(cell) > 0);
        require(
            net.greatest(has_cycle.into())? == 0,
            NAME,
            "solves games with cycles only for outcomes, and this one has scores. Solve it on one machine",
        )
    }

    fn worth(&self, cell: usize) -> i64 {
        self.entries.decode_worth::<G::Payoff>(self.entries.marks.get(cell), cell)
    }

    /// Makes the offers of the states that are due. `taken` hears of each state that gets one: its cell
    /// if that was its last hope, and its worth.
    fn wave(
        &mut self,
        net: &mut Net,
        is_due: &(dyn Fn(&Self, usize) -> bool + Sync),
        taken: &mut dyn FnMut(Option<usize>, i64),
    ) -> Result<(), Error> {
        let (job, parts) = (self.job, self.shard.parts(PART));
        let mut rounds = parts.chunks(PARTS_PER_TASK * job.workers.count());
        let len =
            1 + if Rules::<G>::REVERSIBLE { self.shard.partition.keys.words::<G>() } else { 1 };
        loop {
            let tasks = rounds.next().unwrap_or_default().chunks(PARTS_PER_TASK);
            let offers = job.workers.map(tasks, &|parts| self.offers(parts, is_due))?;
            let (letters, votes) =
                net.exchange(offers.into_iter().flatten(), rounds.len() as u64)?;
            for letter in letters {
                let mut cells: Vec<_> = letter.words.iter().step_by(len).copied().collect();
                if Rules::<G>::REVERSIBLE {
                    self.shard.find(&letter.words, len, &mut cells);
                }
                for (cell, record) in cells
                    .into_iter()
                    .zip(letter.words.chunks_exact(len))
                    .filter(|&(cell, _)| cell != ABSENT)
                {
                    // An unmove may name a finished state or a hole, and neither has hopes.
                    let (cell, Some(hopes)) =
                        (cell as usize, self.hopes.get(cell as usize).checked_sub(1))
                    else {
                        continue;
                    };
                    let offer = if Rules::<G>::OUTCOMES {
                        mark::outcome_worth(record[len - 1])
                    } else {
                        unzigzag(record[len - 1])
                    };
                    let worth = self.worth(cell).max(offer);
                    self.hopes.set(cell, hopes, &job.monitor)?;
                    self.entries.set_worth::<G::Payoff>(cell, worth, &job.monitor)?;
                    taken((hopes == 0).then_some(cell), worth);
                }
            }
            job.monitor.poll()?;
            if votes.iter().all(|&rounds| rounds == 0) {
                return Ok(());
            }
        }
    }

    /// Each offer is a parent's key or cell, and a mark or a score.
    fn offers(
        &self,
        parts: &[Range<usize>],
        is_due: &(dyn Fn(&Self, usize) -> bool + Sync),
    ) -> Result<Vec<Letter>, Error> {
        let (rules, Shard { partition, layer, .. }) = (self.job.rules(), self.shard);
        let (mut piles, words) = (Piles::new(partition.processes, 0), partition.keys.words::<G>());
        let mut unmoves = Vec::new();
        for part in parts {
            let (cells, mut keys) = (self.shard.cells_of(part), None);
            for cell in cells.clone().filter(|&cell| is_due(self, cell)) {
                let key = &keys.get_or_insert_with(|| self.shard.keys_of(part))
                    [(cell - cells.start) * words..][..words];
                let Some(state) = partition.keys.state(rules, *layer, key) else { continue };
                let offer = |reward, keeps_turn| {
                    let worth = worth::conclude::<G::Payoff>(rules.across(
                        &state,
                        self.worth(cell),
                        reward,
                        keeps_turn,
                    )?);
                    Ok::<_, Error>(if Rules::<G>::OUTCOMES {
                        mark::of_outcome(worth)
                    } else {
                        zigzag(worth)
                    })
                };
                for mv in self.sideways.moves_into(cell) {
                    let offer = offer(Points::from_points(mv.reward), mv.keeps_turn)?;
                    piles.0[usize::from(mv.owner)].extend([mv.from as u64, offer]);
                }
                // Each is its key and its offer, and then what tells it from a repeat.
                unmoves.clear();
                for step in rules.unmoves(&state) {
                    let at = unmoves.len();
                    if rules.layer(&step.state) == *layer
                        && partition.keys.push(
                            rules,
                            *layer,
                            &rules.canonical(step.state),
                            &mut unmoves,
                        )
                    {
                        let (reward, keeps_turn) = (step.reward, step.keeps_turn);
                        unmoves.extend([
                            offer(reward, keeps_turn)?,
                            keeps_turn.into(),
                            reward.points() as u64,
                        ]);
                    } else {
                        unmoves.truncate(at);
                    }
                }
                let mut parents: SmallVec<[_; 32]> = unmoves.chunks_exact(words + 3).collect();
                parents.sort_unstable();
                parents.dedup();
                for parent in parents {
                    piles.0[partition.owner::<G>(*layer, parent[0])].extend(&parent[..=words]);
                }
            }
        }
        Ok(piles.into_letters(*layer, 0).collect())
    }
}
