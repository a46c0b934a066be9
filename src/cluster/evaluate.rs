//! Evaluating a layer on a cluster, by its moves to lower layers.
//!
//! The children's keys go to their owners, and their scores come back. Each round carries the queries
//! of some tasks, with even ids, and the replies to earlier ones, with odd ids.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

use super::network::Network;
use super::retrograde::{Retrograde, StoredMoves, decode_score, encode_score};
use crate::collections::Packed;
use crate::engine::AnyJob;
use crate::engine::sorted::backend::Backend;
use crate::engine::sorted::exchange::{Exchange, Message, Outboxes};
use crate::engine::sorted::kernels::{Kernels, Miss, back_up, label_len, pack, read_label};
use crate::engine::sorted::partition::Partition;
use crate::engine::sorted::shard::{ABSENT, Shard, Shards};
use crate::error::Error;
use crate::runtime::cpu::tuned;
use crate::table::{Entries, mark};
use crate::value::{Best, PayoffKind};

/// States for one thread in one round.
const TASK: usize = 1 << 15;
/// Replies are at hand this many rounds after their queries: each way takes a round, and one is always under way.
const LAG: usize = 3;

pub struct Evaluator<'a> {
    pub job: &'a AnyJob,
    pub kernels: &'a dyn Kernels,
    pub partition: Partition,
    pub network: &'a mut Network,
}

impl Backend for Evaluator<'_> {
    fn is_cluster(&self) -> bool {
        true
    }

    fn partition(&self) -> Partition {
        self.partition
    }

    fn exchange(&mut self) -> &mut dyn Exchange {
        self.network
    }

    fn evaluate(&mut self, shard: &Shard, below: &Shards) -> Result<Entries, Error> {
        let Self { job, kernels, partition, ref mut network } = *self;
        let (kind, monitor, workers, parts) =
            (job.rules().info.kind, &*job.monitor, &*job.workers, shard.parts(TASK));
        let (mut entries, mut remaining, mut stored) =
            (Vec::new(), Vec::new(), StoredMoves::default());
        let (mut rounds, mut waiting, mut own_replies) =
            (parts.chunks(workers.count()), VecDeque::new(), Vec::new());
        let steps = network.max(rounds.len())? + LAG;
        network.send(Vec::new(), 0);
        for _ in 0..steps {
            let parts = rounds.next().unwrap_or_default().iter().enumerate();
            let started = workers
                .map(parts, &|(place, part)| Task::start(job, kernels, shard, part, 2 * place))?;
            let (tasks, queries): (Vec<_>, Vec<_>) = started.into_iter().unzip();
            waiting.push_back(tasks);
            network.send(queries.into_iter().flatten().chain(own_replies).collect(), 0);

            let (replies, messages): (Vec<_>, Vec<_>) =
                network.receive()?.0.into_iter().partition(|message| message.id % 2 == 1);
            let (moves, queries): (Vec<_>, Vec<_>) =
                messages.into_iter().partition(|message| message.layer == shard.layer);
            moves.iter().for_each(|message| stored.add(kind, shard, message));
            own_replies = workers.map(queries, &|query| {
                let words =
                    reply(kind, below.get(&query.layer), partition.keys.words(), &query.words);
                Ok(Message { words, id: query.id + 1, ..query })
            })?;
            let answered = if waiting.len() > LAG { waiting.pop_front() } else { None };
            let finished = workers.map(
                answered.into_iter().flatten().enumerate(),
                &|(place, task): (_, Task)| {
                    task.finish(job, shard, replies.iter().filter(|reply| reply.id / 2 == place))
                },
            )?;
            for (some, their_remaining) in finished {
                entries.push(some);
                remaining.push(their_remaining);
            }
        }
        network.receive()?;
        let (entries, remaining) =
            (Entries::concat(entries, monitor)?, Packed::concat(&remaining, monitor)?);
        if network.max(usize::from(!matches!(remaining, Packed::Same { number: 0, .. })))? == 0 {
            return Ok(entries);
        }
        Retrograde { job, kernels, shard, entries, remaining, stored }.solve(network)
    }
}

/// One thread's states in one round.
struct Task {
    keys: Vec<u64>,
    best: Vec<Best>,
    holes: Vec<usize>,
    /// For each state, the number of its moves within the layer. Empty if there are none.
    remaining: Vec<u64>,
    /// For each lower layer and each owner: the parent, turn and reward of every key that was sent.
    labels: BTreeMap<usize, Outboxes>,
}

impl Task {
    /// Also gives the queries of the part's states. Without unmoves, each move within the layer goes
    /// with them, to the owner of its target.
    fn start(
        job: &AnyJob,
        kernels: &dyn Kernels,
        shard: &Shard,
        part: &Range<usize>,
        id: usize,
    ) -> Result<(Self, Vec<Message>), Error> {
        let (&Shard { partition, layer, .. }, cells, info) =
            (shard, shard.cells_of(part), job.rules().info);
        let (keys, mut best) = (shard.keys_of(part, Vec::new()), vec![Best::NONE; cells.len()]);
        let (words, label_len) = (partition.keys.words(), label_len(info.kind));
        let (probes, holes) = kernels.probes(
            partition.keys,
            layer,
            &keys,
            &mut best,
            Vec::with_capacity(8 * cells.len()),
        )?;

        let (mut queries, mut labels, mut remaining) = (Vec::new(), BTreeMap::new(), Vec::new());
        for (lower, mut probes) in probes {
            if lower < layer {
                let [keys, their_labels] = partition.route(lower, &probes, words, label_len);
                queries.extend(keys.into_messages(lower, id));
                labels.insert(lower, their_labels);
                continue;
            }
            remaining = count_moves(&probes, words, label_len, cells.len(), info.facts.unmoves);
            if !info.facts.unmoves {
                // The target's owner must know the parent by its cell, not by its place in this task.
                probes
                    .iter_mut()
                    .skip(words)
                    .step_by(words + label_len)
                    .for_each(|label| *label += 2 * cells.start as u64);
                let [moves, _] = partition.route(layer, &probes, words + label_len, 0);
                queries.extend(moves.into_messages(layer, id));
            }
        }
        Ok((Self { keys, best, holes, remaining, labels }, queries))
    }

    /// The entries by the moves to lower layers, and the number of each state's other moves.
    fn finish<'a>(
        mut self,
        job: &AnyJob,
        shard: &Shard,
        replies: impl Iterator<Item = &'a Message>,
    ) -> Result<(Entries, Packed), Error> {
        let (rules, monitor) = (job.rules(), &*job.monitor);
        for reply in replies {
            back_up_all(
                rules.info.kind,
                &reply.words,
                &self.labels[&reply.layer].0[reply.peer],
                &mut self.best,
            )
            .map_err(|miss| miss.error(rules, shard.partition.keys, shard.layer, &self.keys))?;
        }
        monitor.worked(self.best.len() as u64)?;
        let mut entries = pack(rules.info.kind, &self.best, monitor)?;
        self.holes.iter().try_for_each(|&hole| entries.marks.set(hole, mark::ABSENT, monitor))?;
        let remaining = match self.remaining.is_empty() {
            true => Packed::zeros(self.best.len()),
            false => Packed::from_fn(&self.remaining, |&moves| moves, monitor)?,
        };
        Ok((entries, remaining))
    }
}

/// How many of the probes each parent has, with repeats counted once if `distinct`.
fn count_moves(
    probes: &[u64],
    words: usize,
    label_len: usize,
    parents: usize,
    distinct: bool,
) -> Vec<u64> {
    let mut probes: Vec<_> = probes.chunks_exact(words + label_len).collect();
    let (parent, mut counts) = (|probe: &[u64]| read_label(&probe[words..]).0, vec![0; parents]);
    for own in probes.chunk_by_mut(|a, b| parent(a) == parent(b)) {
        counts[parent(own[0])] = if distinct {
            own.sort_unstable();
            own.chunk_by(PartialEq::eq).count()
        } else {
            own.len()
        } as u64;
    }
    counts
}

/// The encoded score of each key, or 0 if it is absent.
fn reply(kind: PayoffKind, shard: Option<&Shard>, words: usize, keys: &[u64]) -> Vec<u64> {
    let Some(shard @ Shard { entries, .. }) = shard else { return vec![0; keys.len() / words] };
    let (mut scores, mut cells) = (Vec::with_capacity(keys.len() / words), Vec::new());
    for keys in keys.chunks(256 * words) {
        shard.find(keys, words, &mut cells);
        cells.iter().for_each(|&cell| entries.prefetch(kind, cell as usize));
        scores.extend(cells.iter().map(|&cell| {
            match if cell == ABSENT { mark::ABSENT } else { entries.marks.get(cell as usize) } {
                mark if kind.is_outcome() || mark == mark::ABSENT => mark,
                mark => encode_score(kind, entries.score(kind, mark, cell as usize)),
            }
        }));
    }
    scores
}

tuned! {
    fn back_up_all(kind: PayoffKind, scores: &[u64], labels: &[u64], best: &mut [Best]) -> Result<(), Miss> {
        kind.specialise(#[inline(always)] |kind| {
            for (&score, label) in scores.iter().zip(labels.chunks_exact(label_len(kind))) {
                back_up(kind, label, (score != 0).then(|| decode_score(kind, score)), best)?;
            }
            Ok(())
        })
    }
}
