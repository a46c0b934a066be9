//! The solved table: process 0 asks, and every process answers for its shards.

use std::sync::Mutex;

use hashbrown::HashMap;

use super::network::Network;
use crate::engine::discover::sorted::partition::{Partition, STRIPE};
use crate::engine::discover::sorted::shard::{Shard, Shards};
use crate::engine::exchange::{Exchange, Message};
use crate::error::Error;
use crate::game::{AnyRules, AnyState};
use crate::runtime::lock;
use crate::table::{AnyTable, AnyVisitor, Entries, PartCache, encode};
use crate::value::{AnyEntry, PayoffKind};

// The ids of process 0's queries. An entry travels as its mark and its score.

/// Sends a key. The reply is its entry.
const GET: usize = 0;
/// Sends nothing. The reply is each entry of the layer, with its count.
const TALLY: usize = 1;
/// Sends the index of a range of keys, log2 of the number of ranges, and optionally an entry to filter by.
/// The reply is each matching key of that range, with its entry.
const LIST: usize = 2;

/// What process 0 broadcasts when it has no more queries.
const DONE: u64 = 1;
/// About this many states are listed in one round, or searched for an entry.
const LISTED: u64 = 1 << 16;
const SEARCHED: u64 = 1 << 20;

/// What one process holds of the table.
pub struct Holding {
    pub kind: PayoffKind,
    pub shards: Shards,
    pub cache: PartCache,
}

/// Replies until process 0 has done.
pub fn serve(holding: &Holding, network: &mut Network) -> Result<(), Error> {
    while query(holding, network, Vec::new(), 0)?.is_some() {}
    Ok(())
}

/// Sends queries, replies to those that come, and gives the replies to its own. `None` once all is over.
fn query(
    holding: &Holding,
    network: &mut Network,
    queries: Vec<Message>,
    number: u64,
) -> Result<Option<Vec<Message>>, Error> {
    let (queries, numbers) = network.round(queries, number)?;
    if numbers[0] == DONE {
        // One more round keeps every process here until all have heard. A process may leave before that
        // round has reached the others, so its error is ignored.
        let _ = network.all_gather(0);
        return Ok(None);
    }
    let mut replies = Vec::new();
    for query in queries {
        if let Some(shard) = holding.shards.get(&query.layer) {
            let words = reply(holding, shard, &query).inspect_err(|error| network.abort(error))?;
            replies.push(Message { words, ..query });
        }
    }
    Ok(Some(network.round(replies, 0)?.0))
}

/// The first cell of this process's share of one of `2^bits` consecutive ranges of keys.
fn first_cell(shard: &Shard, range: u64, bits: u32) -> Result<usize, Error> {
    match &shard.keys {
        Some(keys) => keys.first_rank(range as usize, bits),
        None => {
            Ok((((shard.cells / STRIPE) as u128 * u128::from(range)) >> bits) as usize * STRIPE)
        }
    }
}

fn reply(
    &Holding { kind, ref cache, .. }: &Holding,
    shard: &Shard,
    query: &Message,
) -> Result<Vec<u64>, Error> {
    let (Shard { entries, partition, layer, .. }, mut reply) = (shard, Vec::new());
    let pair = |entry| <[u64; 2]>::from(encode(kind, entry));
    match (query.id, &query.words[..]) {
        (GET, key) => {
            let cell = match &shard.keys {
                Some(keys) => cache.rank(keys, key)?,
                None => Some(partition.place_of_index(*layer, key[0] as usize).1),
            };
            let found = cell.map(|cell| entries.get(kind, cell, cache)).transpose()?;
            reply.extend(found.flatten().into_iter().flat_map(pair));
        }
        (LIST, &[range, bits, ref wanted @ ..]) => {
            let wanted =
                wanted.first_chunk().map(|&[mark, score]| Entries::decode_one(kind, mark, score));
            let (first, end) = (
                first_cell(shard, range, bits as u32)?,
                first_cell(shard, range + 1, bits as u32)?,
            );
            let entries = entries.read(first..end, &cache.monitor, &cache.workers)?;
            let (found, mut keys) =
                (Vec::from_iter(entries.select(kind, 0..end - first, wanted)), Vec::new());
            shard.keys_at(found.iter().map(|&(cell, _)| first + cell), &mut keys)?;
            for (key, (_, entry)) in keys.chunks_exact(partition.keys.words()).zip(found) {
                reply.extend(key.iter().copied().chain(pair(entry)));
            }
        }
        _ => {
            let mut counts = HashMap::<_, u64>::new();
            entries.tally(kind, cache, &mut |entry, states| {
                *counts.entry(pair(entry)).or_default() += states
            })?;
            reply.extend(
                counts.into_iter().flat_map(|([mark, score], states)| [mark, score, states]),
            );
        }
    }
    Ok(reply)
}

pub struct ClusterTable {
    pub own: Holding,
    pub partition: Partition,
    pub states_per_process: Vec<u64>,
    pub network: Mutex<Network>,
}

impl ClusterTable {
    /// All the replies, one after another.
    fn ask(&self, queries: Vec<Message>, number: u64) -> Result<Vec<u64>, Error> {
        let mut network = lock(&self.network);
        let replies = query(&self.own, &mut network, queries, number)?;
        Ok(replies.into_iter().flatten().flat_map(|message| message.words).collect())
    }

    fn ask_all(&self, id: usize, layer: usize, words: &[u64]) -> Result<Vec<u64>, Error> {
        let query = |peer| Message { peer, layer, id, words: words.into() };
        self.ask((0..self.partition.processes).map(query).collect(), 0)
    }
}

impl AnyTable for ClusterTable {
    fn get(&self, rules: AnyRules<'_>, state: &AnyState) -> Result<Option<AnyEntry>, Error> {
        let (layer, keys) = (rules.layer(state), self.partition.keys);
        let key = match keys.uses_index {
            true => rules.locate(state).map(|(_, index)| vec![index as u64]),
            false => keys.scrambler.key(rules, state).map(|key| key.to_vec()),
        };
        let Some(key) = key.filter(|_| self.own.shards.contains_key(&layer)) else {
            return Ok(None);
        };
        let query =
            Message { peer: self.partition.owner(layer, key[0]), layer, id: GET, words: key };
        let reply = self.ask(vec![query], 0)?;
        Ok(reply
            .first_chunk()
            .map(|&[mark, score]| Entries::decode_one(self.own.kind, mark, score)))
    }

    /// In order of layer and key, as on one machine.
    fn scan(
        &self,
        rules: AnyRules<'_>,
        wanted: Option<AnyEntry>,
        visit: &mut AnyVisitor<'_>,
    ) -> Result<(), Error> {
        let (keys, words) = (self.partition.keys, self.partition.keys.words());
        for (&layer, shard) in &self.own.shards {
            let bits =
                (shard.states / if wanted.is_some() { SEARCHED } else { LISTED }).max(1).ilog2();
            for range in 0..1 << bits {
                let mut query = vec![range, bits.into()];
                query.extend(
                    wanted.iter().flat_map(|&it| <[u64; 2]>::from(encode(self.own.kind, it))),
                );
                let listed = self.ask_all(LIST, layer, &query)?;
                let mut rows: Vec<_> = listed.chunks_exact(words + 2).collect();
                // Each process's rows are in order, which a stable sort makes use of.
                rows.sort();
                for row in rows {
                    let entry = Entries::decode_one(self.own.kind, row[words], row[words + 1]);
                    keys.any_state(rules, layer, &row[..words])
                        .map_or(Ok(()), |state| visit(state, entry))?;
                }
            }
        }
        Ok(())
    }

    fn tally(&self, _: AnyRules<'_>, count: &mut dyn FnMut(AnyEntry, u64)) -> Result<(), Error> {
        for &layer in self.own.shards.keys() {
            for &[mark, score, states] in self.ask_all(TALLY, layer, &[])?.as_chunks().0 {
                count(Entries::decode_one(self.own.kind, mark, score), states);
            }
        }
        Ok(())
    }

    fn states_per_process(&self) -> Option<&[u64]> {
        Some(&self.states_per_process)
    }
}

impl Drop for ClusterTable {
    fn drop(&mut self) {
        let _ = self.ask(Vec::new(), DONE);
    }
}
