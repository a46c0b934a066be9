//! The first look at a layer, which values each state by its moves to lower ones.
//!
//! The children's keys go to their owners, and their worths come back. Each exchange carries the
//! questions of one round, with even ids, and the answers of an earlier one, with odd ids.

use std::collections::VecDeque;
use std::ops::Range;

use super::explore::TASK;
use super::net::Net;
use super::post::{Letter, Post};
use super::settle::{Sideways, Unsettled, distinct};
use super::share::{ABSENT, Partition, Shard, Share};
use crate::error::Error;
use crate::game::{Game, Rules};
use crate::runtime::Monitor;
use crate::runtime::cpu::tuned;
use crate::table::{Entries, Packed, mark, unzigzag, zigzag};
use crate::value::{Points, worth};

/// A round's answers are at hand so many rounds after it: each way takes an exchange, and one is always under way.
const LAG: usize = 3;

/// One thread's states in one round.
struct Task {
    keys: Vec<u64>,
    /// The greatest of [`worth::across`] so far.
    best: Vec<i64>,
    is_hole: Vec<bool>,
    /// For each state, its distinct moves within the layer. Empty if there is none.
    hopes: Vec<u64>,
    /// For each key in a question: twice the state's place and whether the turn is kept, and in a
    /// scored game the reward.
    labels: Post,
}

impl Task {
    fn take_in<G: Game>(
        &mut self,
        rules: Rules<'_, G>,
        shard: &Shard,
        reply: &Letter,
    ) -> Result<(), Error> {
        weigh::<G>(&reply.words, self.labels.to(reply.peer, reply.layer), &mut self.best).map_err(
            |(place, is_absent)| {
                let words = shard.partition.words::<G>();
                let state = shard
                    .partition
                    .state(rules, shard.layer, &self.keys[place * words..][..words])
                    .unwrap_or_else(|| rules.game.start());
                match is_absent {
                    true => rules.broken(
                        "Game",
                        &state,
                        "a move leads to a state that no process holds".into(),
                    ),
                    false => rules.overflow(&state),
                }
            },
        )
    }
}

pub fn entries<G: Game>(share: &Share<G>, shard: &Shard, net: &mut Net) -> Result<Entries, Error> {
    let (job, partition, layer) = (&share.job, share.partition, shard.layer);
    let (rules, monitor, workers) = (job.rules(), &*job.monitor, &*job.workers);
    let parts = shard.parts(TASK);
    let (mut entries, mut hopes, mut sideways) = (Vec::new(), Vec::new(), Sideways::default());
    let mut rounds = parts.chunks(workers.count());
    let (mut waiting, mut answers) = (VecDeque::new(), Vec::new());
    let steps = net.greatest(rounds.len())? + LAG;
    net.send(Vec::new(), 0);
    for _ in 0..steps {
        let asked = workers.map(
            rounds.next().unwrap_or_default().iter().enumerate(),
            &|(place, part): (_, &Range<usize>)| {
                let (task, questions) = ask(
                    rules.game,
                    rules.symmetry,
                    partition,
                    layer,
                    shard.cells_of(part).start,
                    shard.keys_of(part),
                )?;
                Ok((task, questions.into_letters(2 * place)))
            },
        )?;
        let (tasks, questions): (Vec<_>, Vec<_>) = asked.into_iter().unzip();
        waiting.push_back(tasks);
        net.send(questions.into_iter().flatten().chain(answers).collect(), 0);

        let (replies, letters): (Vec<_>, Vec<_>) =
            net.receive()?.0.into_iter().partition(|letter| letter.id % 2 == 1);
        let (moves, questions): (Vec<_>, Vec<_>) =
            letters.into_iter().partition(|letter| letter.layer == layer);
        moves.iter().for_each(|letter| sideways.note::<G>(shard, letter));
        answers = workers.map(questions, &|letter| {
            let words = answer::<G>(share.shard(letter.layer), partition, &letter.words);
            Ok(Letter { words, id: letter.id + 1, ..letter })
        })?;
        let answered = if waiting.len() > LAG { waiting.pop_front() } else { None };
        let concluded = workers.map(
            answered.into_iter().flatten().enumerate(),
            &|(place, mut task): (_, Task)| {
                for reply in replies.iter().filter(|reply| reply.id / 2 == place) {
                    task.take_in(rules, shard, reply)?;
                }
                monitor.worked(task.best.len() as u64)?;
                conclude::<G>(task, monitor)
            },
        )?;
        for (some, their_hopes) in concluded {
            entries.push(some);
            hopes.push(their_hopes);
        }
    }
    net.receive()?;
    let (entries, hopes) = (Entries::concat(entries, monitor)?, Packed::concat(&hopes, monitor)?);
    if net.greatest(usize::from(!matches!(hopes, Packed::Same { number: 0, .. })))? == 0 {
        return Ok(entries);
    }
    Unsettled { job, shard, entries, hopes, sideways }.settle(net)
}

tuned! {
    /// Writes the questions of some states, whose cells begin at `first`. Without unmoves, it also posts each
    /// move within the layer to the owner of its target.
    fn ask<G: Game>(game: &G, symmetry: bool, partition: Partition, layer: usize, first: usize, keys: Vec<u64>) -> Result<(Task, Post), Error> {
        let (rules, count) = (Rules::new(game, symmetry), keys.len() / partition.words::<G>());
        let [mut questions, mut labels] = [(); 2].map(|()| Post::new(layer.wrapping_sub(1), partition.processes, 4 * count));
        let (mut best, mut hopes, mut within) = (vec![worth::NO_PATH; count], Vec::new(), Vec::new());
        let mut is_hole = vec![false; if Rules::<G>::INDEXED { count } else { 0 }];
        let mut next = Vec::with_capacity(8 * count);
        for (place, key) in keys.chunks_exact(partition.words::<G>()).enumerate() {
            let Some(state) = partition.state(rules, layer, key) else {
                is_hole[place] = true;
                continue;
            };
            if let Some(worth) = rules.final_worth(&state)? {
                best[place] = worth::unconclude::<G::Payoff>(worth);
                continue;
            }
            let mut can_move = false;
            for mv in game.moves(&state) {
                let step = rules.step(&state, &mv);
                let lower = rules.layer(&step.state);
                can_move = true;
                if lower == layer {
                    within.push(step);
                    continue;
                }
                let misplaced = || rules.misplaced(&state.clone(), &step.state.clone());
                let labels = if lower + 1 == layer && partition.has_short_keys::<G>() {
                    next.push(partition.scrambler.short_key(rules, &step.state).ok_or_else(misplaced)?);
                    &mut next
                } else {
                    let owner = if lower < layer { partition.post(rules, lower, &step.state, &mut questions) } else { None };
                    labels.to(owner.ok_or_else(misplaced)?, lower)
                };
                labels.push(2 * place as u64 + u64::from(step.keeps_turn));
                if !Rules::<G>::OUTCOMES {
                    labels.push(step.reward.points() as u64);
                }
            }
            if !can_move {
                rules.conclude(&state.clone(), worth::NO_PATH)?;
            } else if !within.is_empty() {
                hopes.resize(count, 0);
                if Rules::<G>::REVERSIBLE {
                    distinct(rules, &mut within);
                } else {
                    Sideways::post(rules, partition, (&state.clone(), first + place), &within, &mut questions)?;
                }
                hopes[place] = within.len() as u64;
                within.clear();
            }
        }
        match Rules::<G>::OUTCOMES {
            true => partition.deal::<2>(&next, &mut questions, &mut labels),
            false => partition.deal::<3>(&next, &mut questions, &mut labels),
        }
        Ok((Task { keys, best, is_hole, hopes, labels }, questions))
    }
}

/// For each key, a mark or, in a scored game, 1 more than the score in zigzag code. Either way 0 is absent.
fn answer<G: Game>(shard: Option<&Shard>, partition: Partition, keys: &[u64]) -> Vec<u64> {
    let (words, mut cells) = (partition.words::<G>(), Vec::new());
    let Some(shard @ Shard { entries, .. }) = shard else { return vec![0; keys.len() / words] };
    let mut answers = Vec::with_capacity(keys.len() / words);
    for keys in keys.chunks(256 * words) {
        shard.find(keys, words, &mut cells);
        cells.iter().for_each(|&cell| entries.prefetch::<G::Payoff>(cell as usize));
        answers.extend(cells.iter().map(|&cell| {
            match if cell == ABSENT { mark::ABSENT } else { entries.marks.get(cell as usize) } {
                mark if Rules::<G>::OUTCOMES || mark == mark::ABSENT => mark,
                mark => zigzag(entries.decode_worth::<G::Payoff>(mark, cell as usize)) + 1,
            }
        }));
    }
    answers
}

tuned! {
    /// Fails with a state's place, and whether that was for an absent child or else an overflow.
    fn weigh<G: Game>(answers: &[u64], labels: &[u64], best: &mut [i64]) -> Result<(), (usize, bool)> {
        for (&answer, label) in answers.iter().zip(labels.chunks_exact(if Rules::<G>::OUTCOMES { 1 } else { 2 })) {
            let (place, keeps_turn) = ((label[0] / 2) as usize, label[0] % 2 == 1);
            let score = answer.checked_sub(1).ok_or((place, true))?;
            let child = if Rules::<G>::OUTCOMES { mark::outcome_worth(answer) } else { unzigzag(score) };
            let reward = Points::from_points(label.get(1).map_or(0, |&points| points as i64));
            best[place] = best[place].max(worth::across::<G::Payoff>(child, reward, keeps_turn).ok_or((place, false))?);
        }
        Ok(())
    }
}

tuned! {
    fn conclude<G: Game>(task: Task, monitor: &Monitor) -> Result<(Entries, Packed), Error> {
        let hopes = if task.hopes.is_empty() { Packed::zeros(task.best.len()) } else { Packed::from_fn(&task.hopes, |&hopes| hopes, monitor)? };
        let entries = if Rules::<G>::INDEXED {
            let worths: Vec<_> = task.best.iter().zip(task.is_hole).map(|(&best, is_hole)| (!is_hole).then_some(best)).collect();
            Entries::from_worths::<G::Payoff, _>(&worths, |best| best.map(worth::conclude::<G::Payoff>), monitor)?
        } else {
            Entries::from_worths::<G::Payoff, _>(&task.best, |&best| Some(worth::conclude::<G::Payoff>(best)), monitor)?
        };
        Ok((entries, hopes))
    }
}
