//! The first look at a layer, which values each state by its moves to lower ones.
//!
//! The children's keys go to their owners, and their worths come back. Each exchange carries the
//! questions of one round, with even ids, and the answers of an earlier one, with odd ids.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

use super::explore::TASK;
use super::net::Net;
use super::partition::Partition;
use super::post::{Letter, Piles};
use super::settle::{Sideways, Unsettled};
use super::share::{ABSENT, Shard, Share};
use crate::engine::strata::kernels::{Miss, label_len, read_label, weigh, write_probes};
use crate::engine::strata::pack;
use crate::error::Error;
use crate::game::{Game, Rules};
use crate::runtime::Monitor;
use crate::runtime::cpu::tuned;
use crate::table::{Entries, Packed, mark, unzigzag, zigzag};
use crate::value::worth;

/// A round's answers are at hand so many rounds after it: each way takes an exchange, and one is always under way.
const LAG: usize = 3;

/// One thread's states in one round.
struct Task {
    keys: Vec<u64>,
    /// The greatest of [`worth::across`] so far.
    best: Vec<i64>,
    holes: Vec<usize>,
    /// For each state, its moves within the layer.
    hopes: Vec<u64>,
    /// Those of the probes whose keys went to each owner, by layer.
    labels: BTreeMap<usize, Piles>,
}

impl Task {
    /// Also gives the questions of the part's states. Without unmoves, each move within the layer goes
    /// with them, to the owner of its target.
    fn new<G: Game>(
        rules: Rules<'_, G>,
        shard: &Shard,
        part: &Range<usize>,
        id: usize,
    ) -> Result<(Self, Vec<Letter>), Error> {
        let (&Shard { partition, layer, .. }, cells) = (shard, shard.cells_of(part));
        let (keys, mut best) = (shard.keys_of(part), vec![worth::NO_PATH; cells.len()]);
        let (words, label_len) = (partition.keys.words::<G>(), label_len::<G>());
        let room = Vec::with_capacity(8 * cells.len());
        let (mut probes, holes) = write_probes(
            rules.game,
            rules.symmetry,
            partition.keys,
            layer,
            &keys,
            &mut best,
            room,
        )?;

        let (mut questions, mut labels, mut hopes) = (Vec::new(), BTreeMap::new(), Vec::new());
        if let Some(mut within) = probes.remove(&layer) {
            hopes = count_hopes::<G>(&within, words, cells.len());
            if !Rules::<G>::REVERSIBLE {
                // The target's owner must know the parent by its cell, not by its place in this task.
                let labels = within.iter_mut().skip(words).step_by(words + label_len);
                labels.for_each(|label| *label += 2 * cells.start as u64);
                let [moves, _] = partition.deal::<G>(layer, &within, words + label_len, 0);
                questions.extend(moves.into_letters(layer, id));
            }
        }
        for (lower, probes) in probes {
            let [keys, their_labels] = partition.deal::<G>(lower, &probes, words, label_len);
            questions.extend(keys.into_letters(lower, id));
            labels.insert(lower, their_labels);
        }
        Ok((Self { keys, best, holes, hopes, labels }, questions))
    }

    fn take_in<G: Game>(
        &mut self,
        rules: Rules<'_, G>,
        shard: &Shard,
        reply: &Letter,
    ) -> Result<(), Error> {
        weigh_all::<G>(&reply.words, &self.labels[&reply.layer].0[reply.peer], &mut self.best)
            .map_err(|miss| miss.error(rules, shard.partition.keys, shard.layer, &self.keys))
    }

    /// The entries so far, and the hopes.
    fn conclude<G: Game>(self, monitor: &Monitor) -> Result<(Entries, Packed), Error> {
        let mut entries = pack::<G>(&self.best, monitor)?;
        self.holes.iter().try_for_each(|&hole| entries.marks.set(hole, mark::ABSENT, monitor))?;
        let hopes = match self.hopes.is_empty() {
            true => Packed::zeros(self.best.len()),
            false => Packed::from_fn(&self.hopes, |&hopes| hopes, monitor)?,
        };
        Ok((entries, hopes))
    }
}

/// How many of the probes each parent has. With unmoves, repeats do not count.
fn count_hopes<G: Game>(probes: &[u64], words: usize, parents: usize) -> Vec<u64> {
    let mut probes: Vec<_> = probes.chunks_exact(words + label_len::<G>()).collect();
    let (parent, mut hopes) = (|probe: &[u64]| read_label(&probe[words..]).0, vec![0; parents]);
    for own in probes.chunk_by_mut(|a, b| parent(a) == parent(b)) {
        hopes[parent(own[0])] = if Rules::<G>::REVERSIBLE {
            own.sort_unstable();
            own.chunk_by(PartialEq::eq).count()
        } else {
            own.len()
        } as u64;
    }
    hopes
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
        let asked = workers
            .map(rounds.next().unwrap_or_default().iter().enumerate(), &|(place, part)| {
                Task::new(rules, shard, part, 2 * place)
            })?;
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
                task.conclude::<G>(monitor)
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

/// For each key, a mark or, in a scored game, 1 more than the score in zigzag code. Either way 0 is absent.
fn answer<G: Game>(shard: Option<&Shard>, partition: Partition, keys: &[u64]) -> Vec<u64> {
    let (words, mut cells) = (partition.keys.words::<G>(), Vec::new());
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
    fn weigh_all<G: Game>(answers: &[u64], labels: &[u64], best: &mut [i64]) -> Result<(), Miss> {
        for (&answer, label) in answers.iter().zip(labels.chunks_exact(label_len::<G>())) {
            let worth = |score| if Rules::<G>::OUTCOMES { mark::outcome_worth(answer) } else { unzigzag(score) };
            weigh::<G>(label, answer.checked_sub(1).map(worth), best)?;
        }
        Ok(())
    }
}
