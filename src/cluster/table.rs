//! The solved table: process 0 asks, and every process answers for its share.

use std::sync::{Mutex, PoisonError};

use hashbrown::HashMap;

use super::net::Net;
use super::post::Letter;
use super::share::{ABSENT, Shard, Share};
use crate::engine::strata::piece_of;
use crate::error::Error;
use crate::game::{Game, Rules};
use crate::table::{Internal, Table, Visitor, decode, encode};
use crate::value::Entry;

/// The ids of process 0's letters. An entry travels as its mark and its score.
///
/// A key, to be answered with its entry.
const GET: usize = 0;
/// Nothing, to be answered with each entry of the layer and its count.
const TALLY: usize = 1;
/// A piece of the layer, the bits that number the pieces and perhaps an entry, to be answered with each key
/// that has it, and its entry.
const LIST: usize = 2;

/// Process 0's vote once it has no more questions.
const DONE: u64 = 1;
/// About so many states are listed in one exchange, or looked through for an entry.
const LISTED: u64 = 1 << 16;
const SEARCHED: u64 = 1 << 20;

/// Answers until process 0 has done.
pub fn serve<G: Game>(share: &Share<G>, net: &mut Net) -> Result<(), Error> {
    share.job.monitor.begin("answering process 0", None);
    while round(share, net, Vec::new(), 0)?.is_some() {}
    Ok(())
}

/// Sends questions, answers those that come, and gives the answers. `None` once all is over.
fn round<G: Game>(
    share: &Share<G>,
    net: &mut Net,
    questions: Vec<Letter>,
    vote: u64,
) -> Result<Option<Vec<Letter>>, Error> {
    let (questions, votes) = net.exchange(questions, vote)?;
    if votes[0] == DONE {
        // Nobody leaves until all have heard that. Some may then leave before this last exchange is over.
        let _ = net.poll(0);
        return Ok(None);
    }
    let answers = questions.into_iter().filter_map(|letter| {
        Some(Letter { words: answer::<G>(share.shard(letter.layer)?, &letter), ..letter })
    });
    Ok(Some(net.exchange(answers, 0)?.0))
}

fn answer<G: Game>(shard: &Shard, question: &Letter) -> Vec<u64> {
    let (entries, words, mut answer) =
        (&shard.entries, shard.partition.keys.words::<G>(), Vec::new());
    let pair = |entry: Entry<G::Payoff>| <[u64; 2]>::from(encode(entry));
    match (question.id, &question.words[..]) {
        (GET, key) => {
            shard.find(key, words, &mut answer);
            answer = answer
                .iter()
                .filter(|&&cell| cell != ABSENT)
                .filter_map(|&cell| entries.get(cell as usize))
                .flat_map(pair)
                .collect();
        }
        (LIST, &[piece, bits, ref wanted @ ..]) => {
            let (part, mut keys) = (shard.piece(piece, bits as u32), None);
            let cells = shard.cells_of(&part);
            for (cell, entry) in entries.select_within(
                cells.clone(),
                wanted.first_chunk().map(|&[mark, score]| decode(mark, score)),
            ) {
                let key = &keys.get_or_insert_with(|| shard.keys_of(&part))
                    [(cell - cells.start) * words..][..words];
                if shard.keys.is_none() || piece_of(key[0], bits as u32) == piece as usize {
                    answer.extend(key.iter().copied().chain(pair(entry)));
                }
            }
        }
        _ => {
            let mut counts = HashMap::<_, u64>::new();
            entries.tally(&mut |entry, states| *counts.entry(pair(entry)).or_default() += states);
            answer.extend(
                counts.into_iter().flat_map(|([mark, score], states)| [mark, score, states]),
            );
        }
    }
    answer
}

pub struct ClusterTable<G: Game> {
    share: Share<G>,
    net: Mutex<Net>,
}

impl<G: Game> ClusterTable<G> {
    pub fn new(share: Share<G>, net: Net) -> Self {
        Self { share, net: Mutex::new(net) }
    }

    pub fn states_per_process(&self) -> &[u64] {
        &self.share.states_per_process
    }

    /// All the answers, one after another.
    fn ask(&self, questions: Vec<Letter>) -> Result<Vec<u64>, Error> {
        let answers = round(
            &self.share,
            &mut self.net.lock().unwrap_or_else(PoisonError::into_inner),
            questions,
            0,
        )?;
        Ok(answers.into_iter().flatten().flat_map(|letter| letter.words).collect())
    }

    fn ask_all(&self, id: usize, layer: usize, words: &[u64]) -> Result<Vec<u64>, Error> {
        self.ask(
            (0..self.share.partition.processes)
                .map(|peer| Letter { peer, layer, id, words: words.into() })
                .collect(),
        )
    }

    /// In order of layer and key, as on one machine.
    fn visit(
        &self,
        wanted: Option<Entry<G::Payoff>>,
        visit: &mut Visitor<'_, G>,
    ) -> Result<(), Error> {
        let (rules, partition) = (self.share.job.rules(), self.share.partition);
        let words = partition.keys.words::<G>();
        for shard @ &Shard { layer, .. } in &self.share.shards {
            let bits =
                (shard.states / if wanted.is_some() { SEARCHED } else { LISTED }).max(1).ilog2();
            for piece in 0..1 << bits {
                let question = [piece, bits.into()]
                    .into_iter()
                    .chain(wanted.into_iter().flat_map(|entry| <[u64; 2]>::from(encode(entry))));
                let listed = self.ask_all(LIST, layer, &Vec::from_iter(question))?;
                let mut rows: Vec<_> = listed.chunks_exact(words + 2).collect();
                // Each process's rows are in order, which a stable sort makes use of.
                rows.sort();
                for row in rows {
                    let state = partition.keys.state(rules, layer, &row[..words]);
                    state.map_or(Ok(()), |state| {
                        visit(&state, decode(row[words], row[words + 1]))
                    })?;
                }
            }
        }
        Ok(())
    }
}

impl<G: Game> Table<G> for ClusterTable<G> {
    fn get(&self, state: &G::State) -> Result<Option<Entry<G::Payoff>>, Error> {
        let (rules, partition) = (self.share.job.rules(), self.share.partition);
        let (layer, mut key) = (rules.layer(state), Vec::new());
        if self.share.shard(layer).is_none()
            || (Rules::<G>::INDEXED && rules.locate(state).is_none())
            || !partition.keys.push(rules, layer, state, &mut key)
        {
            return Ok(None);
        }
        let question =
            Letter { peer: partition.owner::<G>(layer, key[0]), layer, id: GET, words: key };
        Ok(self.ask(vec![question])?.first_chunk().map(|&[mark, score]| decode(mark, score)))
    }

    fn scan(&self, visit: &mut Visitor<'_, G>) -> Result<(), Error> {
        self.visit(None, visit)
    }

    fn select(
        &self,
        entry: Entry<G::Payoff>,
        visit: &mut Visitor<'_, G>,
        _: Internal,
    ) -> Result<(), Error> {
        self.visit(Some(entry), visit)
    }

    fn tally(
        &self,
        count: &mut dyn FnMut(Entry<G::Payoff>, u64),
        _: Internal,
    ) -> Result<(), Error> {
        for &Shard { layer, .. } in &self.share.shards {
            self.ask_all(TALLY, layer, &[])?
                .as_chunks()
                .0
                .iter()
                .for_each(|&[mark, score, states]| count(decode(mark, score), states));
        }
        Ok(())
    }
}

impl<G: Game> Drop for ClusterTable<G> {
    fn drop(&mut self) {
        let _ = round(
            &self.share,
            self.net.get_mut().unwrap_or_else(PoisonError::into_inner),
            Vec::new(),
            DONE,
        );
    }
}
