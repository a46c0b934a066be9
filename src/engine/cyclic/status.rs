//! Two bits for each cell of a layer. Every process of a cluster has them for all cells.

use std::array::from_fn;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::engine::exchange::{Exchange, Outboxes};
use crate::engine::moves::bits::{Bits, WORDS};
use crate::error::Error;
use crate::runtime::Monitor;
use crate::runtime::cpu::prefetch_far;

pub const UNDECIDED: u8 = 0;
pub const LOST: u8 = 1;
pub const WON: u8 = 2;
/// No inner move may lead here: it is a hole, or an end that counts as an exit.
pub const OUTSIDE: u8 = 3;

/// For each 64 cells, a word of their low bits and a word of their high bits.
pub struct Status {
    words: Vec<[AtomicU64; 2]>,
    is_shared: bool,
}

/// What other processes have yet to hear: the place of each pair of words, and the pair.
pub type News = Vec<u64>;

impl Status {
    /// All are undecided.
    pub fn new(first_blocks: &[usize], monitor: &Monitor) -> Result<Self, Error> {
        let words = monitor.zeros(first_blocks[first_blocks.len() - 1] * WORDS)?;
        Ok(Self { words, is_shared: first_blocks.len() > 2 })
    }

    #[inline(always)]
    pub fn get(&self, cell: u64) -> u8 {
        let [low, high] = &self.words[cell as usize / 64];
        (low.load(Relaxed) >> (cell % 64) & 1 | (high.load(Relaxed) >> (cell % 64) & 1) << 1) as u8
    }

    /// Replaces `statuses` with those of the cells.
    #[inline(always)]
    pub fn get_all(&self, cells: &[u64], statuses: &mut Vec<u8>) {
        const AHEAD: usize = 64;
        let prefetch = |&cell: &u64| prefetch_far(&self.words, cell as usize / 64);
        cells.iter().take(AHEAD).for_each(prefetch);
        statuses.resize(cells.len(), UNDECIDED);
        for (at, (status, &cell)) in statuses.iter_mut().zip(cells).enumerate() {
            cells.get(at + AHEAD).into_iter().for_each(prefetch);
            *status = self.get(cell);
        }
    }

    pub fn undecided(&self, block: usize) -> Bits {
        let words = &self.words[block * WORDS..][..WORDS];
        Bits(from_fn(|word| !(words[word][0].load(Relaxed) | words[word][1].load(Relaxed))))
    }

    /// Sets the low bit of some cells of a block, and the high bit of some. Only one thread may set a block's.
    pub fn set(&self, block: usize, low: &Bits, high: &Bits) -> News {
        let mut news = News::new();
        for word in (0..WORDS).filter(|&word| low.0[word] | high.0[word] != 0) {
            let record = [(block * WORDS + word) as u64, low.0[word], high.0[word]];
            self.take_in(record);
            if self.is_shared {
                news.extend(record);
            }
        }
        news
    }

    fn take_in(&self, [place, bits @ ..]: [u64; 3]) {
        for (word, bits) in self.words[place as usize].iter().zip(bits) {
            word.store(word.load(Relaxed) | bits, Relaxed);
        }
    }

    /// Tells the other processes the news, and hears theirs.
    pub fn share(&self, news: Vec<News>, exchange: &mut dyn Exchange) -> Result<(), Error> {
        if self.is_shared {
            let all = exchange.all_gather_words(news.concat())?;
            all.as_chunks().0.iter().for_each(|&record| self.take_in(record));
        }
        Ok(())
    }

    /// Replaces each pair of words.
    pub fn update(&mut self, new: impl Fn([u64; 2]) -> [u64; 2]) {
        for pair in &mut self.words {
            *pair = new(pair.each_mut().map(|word| *word.get_mut())).map(AtomicU64::new);
        }
    }

    pub fn to_words(&self) -> Vec<u64> {
        self.words.as_flattened().iter().map(|word| word.load(Relaxed)).collect()
    }

    /// The inverse of [`to_words`](Self::to_words).
    pub fn restore(&mut self, words: &[u64]) {
        for (word, &bits) in self.words.as_flattened_mut().iter_mut().zip(words) {
            *word = bits.into();
        }
    }
}

/// The cells that the next pass must look at. Any thread may add any cell.
pub struct Candidates(Vec<AtomicU64>);

impl Candidates {
    pub fn new(first_blocks: &[usize], monitor: &Monitor) -> Result<Self, Error> {
        monitor.zeros(first_blocks[first_blocks.len() - 1] * WORDS).map(Self)
    }

    #[inline(always)]
    pub fn add_all(&self, cells: &[u64]) {
        for (at, &cell) in cells.iter().enumerate() {
            prefetch_far(&self.0, cells.get(at + 16).map_or(0, |&later| later as usize / 64));
            let (word, bit) = (&self.0[cell as usize / 64], 1 << (cell % 64));
            if word.load(Relaxed) & bit == 0 {
                word.fetch_or(bit, Relaxed);
            }
        }
    }

    /// Hands the cells of other processes to their owners.
    pub fn deliver(
        &mut self,
        first_blocks: &[usize],
        exchange: &mut dyn Exchange,
    ) -> Result<(), Error> {
        let mut outboxes = Outboxes::new(exchange.processes(), 0);
        for (owner, outbox) in outboxes.0.iter_mut().enumerate().filter(|o| o.0 != exchange.me()) {
            for place in first_blocks[owner] * WORDS..first_blocks[owner + 1] * WORDS {
                let bits = std::mem::take(self.0[place].get_mut());
                outbox.extend([place as u64, bits].into_iter().filter(|_| bits != 0));
            }
        }
        for message in exchange.round(outboxes.into_messages(0, 0).collect(), 0)?.0 {
            for &[place, bits] in message.words.as_chunks().0 {
                *self.0[place as usize].get_mut() |= bits;
            }
        }
        Ok(())
    }

    /// Removes those of a block.
    pub fn take(&mut self, block: usize) -> Bits {
        let words = &mut self.0[block * WORDS..][..WORDS];
        Bits(from_fn(|word| std::mem::take(words[word].get_mut())))
    }
}
