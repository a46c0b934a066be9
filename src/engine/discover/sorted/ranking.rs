//! One layer's shards as a [`Ranking`]: making the moves of some cells, and looking up their children.
//!
//! On a cluster the children's keys go to their owners, and entries or cells come back. Each round carries the
//! queries of some tasks, with even ids, and the replies to earlier ones, with odd ids.

use std::collections::{BTreeMap, VecDeque};

use super::kernels::ByLayer;
use super::perfect_hash::PerfectHash;
use super::probes::{self, Miss, label_len};
use super::setup::Setup;
use super::shard::{ABSENT, Shard, Shards};
use super::window::Window;
use crate::engine::discover::ranking::{Ranking, Task, Visit, Want, Wanted};
use crate::engine::exchange::{Exchange, Message, Outboxes};
use crate::engine::moves::bits::{BLOCK, Bits};
use crate::engine::moves::draft::{Draft, Expansion};
use crate::error::Error;
use crate::game::AnyState;
use crate::table::Entries;
use crate::value::{PayoffKind, Valuation};

/// Tasks for one thread in one round.
const TASKS: usize = 8;
/// Replies are at hand this many rounds after their queries: each way takes a round, and one is always under way.
const LAG: usize = 3;

pub struct ShardRanking<'a> {
    view: View<'a>,
    exchange: &'a mut dyn Exchange,
}

/// What the threads share.
struct View<'a> {
    setup: Setup<'a>,
    shard: &'a Shard,
    below: &'a Shards,
    /// Exits that lead outside it are left out.
    window: &'a Window,
    /// Gives the cells, where ranks do not.
    hash: Option<&'a PerfectHash>,
    first_blocks: Vec<usize>,
}

/// A task whose children are being looked up.
struct Started {
    keys: Vec<u64>,
    wanted: Wanted,
    draft: Draft,
    /// In place of the draft's `best`, where scores have distances.
    valuations: Option<Vec<Valuation>>,
    /// For each layer and each owner, what was kept of each query: an exit's label, or an inner move's place.
    kept: BTreeMap<usize, Outboxes>,
}

impl<'a> ShardRanking<'a> {
    pub fn new(
        setup: Setup<'a>,
        shard: &'a Shard,
        (below, window): (&'a Shards, &'a Window),
        hash: Option<&'a PerfectHash>,
        exchange: &'a mut dyn Exchange,
    ) -> Result<Self, Error> {
        let (cells, mut first_blocks) = (hash.map_or(shard.cells, PerfectHash::len), vec![0]);
        for blocks in exchange.all_gather(cells.div_ceil(BLOCK) as u64)? {
            first_blocks.push(first_blocks[first_blocks.len() - 1] + blocks as usize);
        }
        Ok(Self { view: View { setup, shard, below, window, hash, first_blocks }, exchange })
    }

    fn expand_together(
        &mut self,
        tasks: &[Task],
        want: &Want<'_>,
        visit: &Visit<'_>,
    ) -> Result<(), Error> {
        let (view, exchange, workers) =
            (&self.view, &mut *self.exchange, &*self.view.setup.job.workers);
        let (size, mut waiting, mut own_replies) =
            (TASKS * workers.count(), VecDeque::new(), Vec::new());
        let rounds = exchange.max(tasks.len().div_ceil(size))?;
        if rounds == 0 {
            return Ok(());
        }
        exchange.send(Vec::new(), 0);
        for round in 0..rounds + LAG {
            let some = tasks.iter().enumerate().skip(round * size).take(size);
            let started = workers.map(some, &|(place, task)| {
                let (mut started, exits) = view.start(task, want())?;
                let queries = view.queries(&mut started, exits, 2 * place);
                Ok(((place, started), queries))
            })?;
            let (started, queries): (Vec<_>, Vec<_>) = started.into_iter().unzip();
            waiting.push_back(started);
            exchange.send(queries.into_iter().flatten().chain(own_replies).collect(), 0);

            let (replies, queries): (Vec<_>, Vec<_>) =
                exchange.receive()?.0.into_iter().partition(|message| message.id % 2 == 1);
            own_replies = workers.map(queries, &|query| {
                let words = view.reply(query.layer, &query.words);
                Ok(Message { words, id: query.id + 1, ..query })
            })?;
            let answered = if waiting.len() > LAG { waiting.pop_front() } else { None };
            workers.map(answered.into_iter().flatten(), &|(place, mut started)| {
                let own = replies.iter().filter(|reply| reply.id / 2 == place);
                view.take_replies(&mut started, own)?;
                visit(place, view.finish(started)?)
            })?;
        }
        exchange.receive().map(drop)
    }
}

impl Ranking for ShardRanking<'_> {
    fn first_blocks(&self) -> Vec<usize> {
        self.view.first_blocks.clone()
    }

    fn ends_are_exits(&self) -> bool {
        true
    }

    fn exchange(&mut self) -> &mut dyn Exchange {
        self.exchange
    }

    fn expand(&mut self, tasks: &[Task], want: &Want<'_>, visit: &Visit<'_>) -> Result<(), Error> {
        if self.exchange.processes() > 1 {
            return self.expand_together(tasks, want, visit);
        }
        let (view, job) = (&self.view, self.view.setup.job);
        let (kind, words) = (view.kind(), view.setup.partition.keys.words());
        job.workers.map(tasks.iter().enumerate(), &|(place, task)| {
            let (mut started, exits) = view.start(task, want())?;
            for (lower, probes) in exits {
                let len = words + label_len(kind);
                let replies = probes::reply(kind, view.below.get(&lower), &probes, len);
                view.back_up(&mut started, &replies, &probes[words..], len)?;
            }
            if view.shard.keys.is_some() {
                view.find(&mut started.draft.children);
            }
            visit(place, view.finish(started)?)
        })?;
        Ok(())
    }

    fn state(&self, cell: usize) -> AnyState {
        let mut key = Vec::new();
        // This only names a state in an error, which a second fault must not hide.
        let is_read = self.view.keys_at([cell].into_iter(), &mut key).is_ok();
        if is_read { self.view.state(&key, 0) } else { self.view.setup.job.rules().start() }
    }
}

impl View<'_> {
    fn kind(&self) -> PayoffKind {
        self.setup.job.rules().info.kind
    }

    fn keys_at(
        &self,
        cells: impl Iterator<Item = usize>,
        keys: &mut Vec<u64>,
    ) -> Result<(), Error> {
        match self.hash.zip(self.shard.keys.as_ref()) {
            Some((hash, set)) => hash.keys_at(set, cells, keys, &self.setup.job.monitor),
            None => self.shard.keys_at(cells, keys),
        }
    }

    /// Replaces each of this process's keys with its cell. One that is absent may get `ABSENT`, or any cell.
    fn find(&self, keys: &mut Vec<u64>) {
        let words = self.setup.partition.keys.words();
        let Some(hash) = self.hash else {
            return self.shard.find(&std::mem::take(keys), words, keys);
        };
        hash.find(keys, words);
        keys.iter_mut()
            .for_each(|cell| *cell = if *cell < hash.len() as u64 { *cell } else { ABSENT });
    }

    fn state(&self, keys: &[u64], place: usize) -> AnyState {
        let (rules, map) = (self.setup.job.rules(), self.setup.partition.keys);
        let key = &keys[place * map.words()..][..map.words()];
        map.any_state(rules, self.shard.layer, key).unwrap_or_else(|| rules.start())
    }

    /// Makes the moves. Also gives the probes of the exits.
    fn start(&self, task: &Task, wanted: Wanted) -> Result<(Started, ByLayer), Error> {
        let (Setup { job, kernels, partition, .. }, layer) = (self.setup, self.shard.layer);
        let mut keys = Vec::with_capacity(task.cells.count());
        match (&self.shard.keys, task.cells.count()) {
            (Some(set), count) if self.hash.is_none() && task.cells == Bits::first(count) => {
                set.read_range(task.block * BLOCK..task.block * BLOCK + count, &mut keys)?;
            }
            _ => self.keys_at(task.cells(), &mut keys)?,
        }
        let (draft, mut exits) = match wanted {
            Wanted::Predecessors => {
                let children = kernels.predecessors(partition.keys, layer, &keys);
                (Draft { children, ..Draft::default() }, ByLayer::new())
            }
            _ => self.setup.moves(layer, &keys, wanted)?,
        };
        self.window.select(&mut exits, partition.keys.words() + label_len(self.kind()));
        let valuations = (wanted.has_exits() && self.setup.has_score_distances())
            .then(|| draft.valuations(job.rules().objective()));
        job.monitor.poll()?;
        Ok((Started { keys, wanted, draft, valuations, kept: BTreeMap::new() }, exits))
    }

    fn queries(&self, started: &mut Started, exits: ByLayer, id: usize) -> Vec<Message> {
        let (partition, layer, mut queries) = (self.setup.partition, self.shard.layer, Vec::new());
        let (words, children) = (partition.keys.words(), &mut started.draft.children);
        let mut ask = |layer, records: &[u64], kept| {
            let [keys, kept] = partition.route(layer, records, words, kept);
            queries.extend(keys.into_messages(layer, id));
            started.kept.insert(layer, kept);
        };
        exits.iter().for_each(|(lower, probes)| ask(*lower, probes, label_len(self.kind())));
        if partition.keys.uses_index {
            // Any process can compute where an index is kept.
            for child in children {
                let (owner, cell) = partition.place_of_index(layer, *child as usize);
                *child = (self.first_blocks[owner] * BLOCK + cell) as u64;
            }
        } else if !children.is_empty() {
            let mut records = Vec::with_capacity(children.len() / words * (words + 1));
            for (key, place) in children.chunks_exact(words).zip(0..) {
                records.extend(key.iter().copied().chain([place]));
            }
            children.truncate(children.len() / words);
            ask(layer, &records, 1);
        }
        queries
    }

    /// For a key of this layer, the reply is its cell plus 1, or 0 if it is absent.
    fn reply(&self, layer: usize, keys: &[u64]) -> Vec<u64> {
        let partition = self.setup.partition;
        if layer != self.shard.layer {
            let shard = self.below.get(&layer);
            return probes::reply(self.kind(), shard, keys, partition.keys.words());
        }
        let mut cells = keys.to_vec();
        self.find(&mut cells);
        let first = (self.first_blocks[partition.me] * BLOCK) as u64;
        cells
            .iter_mut()
            .for_each(|cell| *cell = if *cell == ABSENT { 0 } else { first + *cell + 1 });
        cells
    }

    /// Takes in the replies to a task's queries.
    fn take_replies<'a>(
        &self,
        started: &mut Started,
        replies: impl Iterator<Item = &'a Message>,
    ) -> Result<(), Error> {
        let kept = std::mem::take(&mut started.kept);
        for Message { peer, layer, words, .. } in replies {
            let kept = &kept[layer].0[*peer];
            if *layer == self.shard.layer {
                for (&at, &cell) in kept.iter().zip(words) {
                    started.draft.children[at as usize] = cell.wrapping_sub(1);
                }
            } else {
                self.back_up(started, words, kept, label_len(self.kind()))?;
            }
        }
        Ok(())
    }

    fn back_up(
        &self,
        started: &mut Started,
        replies: &[u64],
        labels: &[u64],
        len: usize,
    ) -> Result<(), Error> {
        let rules = self.setup.job.rules();
        let backed_up = match &mut started.valuations {
            Some(best) => probes::back_up_valuations(rules.objective(), replies, labels, len, best),
            None => probes::back_up(rules.info.kind, replies, labels, len, &mut started.draft.best),
        };
        backed_up.map_err(|miss| match miss {
            Miss::Overflow(parent) => rules.overflow(&self.state(&started.keys, parent)),
            Miss::Absent(parent) => self.absent(&started.keys, parent),
        })
    }

    fn absent(&self, keys: &[u64], parent: usize) -> Error {
        let (rules, state) = (self.setup.job.rules(), self.state(keys, parent));
        if self.shard.keys.is_none() {
            rules.leaves_index(&state)
        } else {
            rules.inconsistent(&state)
        }
    }

    fn finish(&self, started: Started) -> Result<Expansion, Error> {
        let Started { keys, wanted, mut draft, valuations, .. } = started;
        let (rules, monitor) = (self.setup.job.rules(), &*self.setup.job.monitor);
        if wanted == Wanted::Predecessors {
            // An unmove may lead to a state that play never reaches.
            draft.children.retain(|&cell| cell != ABSENT);
        } else if draft.children.contains(&ABSENT) {
            let at = draft.children.iter().position(|&cell| cell == ABSENT).unwrap_or(0);
            return Err(self.absent(&keys, draft.row_of(at)));
        }
        let entries = match valuations {
            Some(valuations) => Entries::of_valuations(rules.objective(), &valuations, monitor)?,
            None if wanted.has_exits() => draft.entries(rules.info.kind, monitor)?,
            None => Entries::default(),
        };
        draft.finish(entries, monitor)
    }
}
