//! How the processes of a solve talk to each other. On one machine there is just one.

use std::collections::VecDeque;

use crate::error::Error;

/// Numbers about one layer, to or from one process.
pub struct Message {
    pub peer: usize,
    pub layer: usize,
    /// Comes back with the reply.
    pub id: usize,
    pub words: Vec<u64>,
}

/// Numbers for each process.
pub struct Outboxes(pub Vec<Vec<u64>>);

impl Outboxes {
    /// With room for this many numbers in each.
    pub fn new(processes: usize, room: usize) -> Self {
        Self((0..processes).map(|_| Vec::with_capacity(room)).collect())
    }

    pub fn into_messages(self, layer: usize, id: usize) -> impl Iterator<Item = Message> {
        let filled = self.0.into_iter().enumerate().filter(|(_, words)| !words.is_empty());
        filled.map(move |(peer, words)| Message { peer, layer, id, words })
    }
}

/// Bulk-synchronous rounds: every process sends, and then receives what the others sent in that round.
pub trait Exchange {
    /// This process's number.
    fn me(&self) -> usize;

    fn processes(&self) -> usize;

    /// Starts a round, with a number that goes to every process. Starting the next round before this
    /// one is received spares a process the wait for a slower one.
    fn send(&mut self, messages: Vec<Message>, number: u64);

    /// Ends the oldest round. Gives the messages that came, and each process's number.
    fn receive(&mut self) -> Result<(Vec<Message>, Vec<u64>), Error>;

    /// A whole round.
    fn round(
        &mut self,
        messages: Vec<Message>,
        number: u64,
    ) -> Result<(Vec<Message>, Vec<u64>), Error> {
        self.send(messages, number);
        self.receive()
    }

    /// Each process's `number`.
    fn all_gather(&mut self, number: u64) -> Result<Vec<u64>, Error> {
        Ok(self.round(Vec::new(), number)?.1)
    }

    /// All processes' `words`, one after another.
    fn all_gather_words(&mut self, words: Vec<u64>) -> Result<Vec<u64>, Error> {
        let mut all = vec![Vec::new(); self.processes()];
        let outboxes = Outboxes(vec![words; self.processes()]);
        for message in self.round(outboxes.into_messages(0, 0).collect(), 0)?.0 {
            all[message.peer] = message.words;
        }
        Ok(all.concat())
    }

    /// Whether it is `true` for any process.
    fn any(&mut self, is_true: bool) -> Result<bool, Error> {
        Ok(self.max(is_true.into())? == 1)
    }

    /// The least of the processes' numbers.
    fn min(&mut self, number: usize) -> Result<usize, Error> {
        Ok(self.all_gather(number as u64)?.into_iter().fold(u64::MAX, u64::min) as usize)
    }

    /// The greatest of the processes' numbers.
    fn max(&mut self, number: usize) -> Result<usize, Error> {
        Ok(self.all_gather(number as u64)?.into_iter().fold(0, u64::max) as usize)
    }
}

/// The exchange of a single process.
#[derive(Default)]
pub struct Loopback(VecDeque<(Vec<Message>, u64)>);

impl Exchange for Loopback {
    fn me(&self) -> usize {
        0
    }

    fn processes(&self) -> usize {
        1
    }

    fn send(&mut self, messages: Vec<Message>, number: u64) {
        self.0.push_back((messages, number));
    }

    fn receive(&mut self) -> Result<(Vec<Message>, Vec<u64>), Error> {
        let (messages, number) = self.0.pop_front().unwrap_or_default();
        Ok((messages, vec![number]))
    }
}
