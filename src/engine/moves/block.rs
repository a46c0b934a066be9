//! The state of one block of cells during a solve.

use std::io;

use super::bits::{Bits, WORDS};
use super::cache::{Cached, MoveCache};
use super::draft::Expansion;
use super::rows::Rows;
use crate::checkpoint::{Decode, Encode, Reader, Writer};
use crate::error::Error;
use crate::runtime::Monitor;
use crate::table::{Entries, unzigzag};
use crate::value::{Level, Objective, Valuation};

pub struct Block {
    /// The best of each state's moves that are resolved so far.
    pub entries: Entries,
    /// The states with an unresolved move that may still matter.
    pub open: Bits,
    /// The states that are decided once their level comes, unless a better move is found before.
    pub pending: Bits,
    /// No pending state has a lower level.
    pub due: Level,
    /// How many unresolved moves there were when they were last counted.
    pub moves: usize,
    /// The moves of the open states, and perhaps of some that have been closed since.
    pub cached: Cached,
    /// The states that are neither holes nor ends.
    pub unfinished: Bits,
    pub rewards: Rewards,
}

/// The rewards of some moves.
#[derive(Clone, Copy)]
pub struct Rewards {
    /// Of the inner moves. The least is above the greatest if there are none.
    pub least: i64,
    pub greatest: i64,
    /// Whether any move has one, exits too.
    pub any: bool,
}

impl Rewards {
    pub const NONE: Self = Self { least: i64::MAX, greatest: i64::MIN, any: false };

    pub fn with(self, other: Self) -> Self {
        let (least, greatest) = (self.least.min(other.least), self.greatest.max(other.greatest));
        Self { least, greatest, any: self.any || other.any }
    }
}

impl Block {
    /// From the first pass over all of its cells.
    pub fn new(expansion: Expansion, cache: &MoveCache<'_>) -> Self {
        let Expansion { entries, unfinished, open, moves, has_rewards: any } = expansion;
        let count = moves.keep_turns.len();
        let (least, greatest) = match moves.rewards.only_number().map(unzigzag) {
            _ if count == 0 => (i64::MAX, i64::MIN),
            Some(reward) => (reward, reward),
            None => (i64::MIN, i64::MAX),
        };
        let rewards = Rewards { least, greatest, any };
        let mut block =
            Self { unfinished, rewards, moves: count, ..Self::of(entries, open, Bits::NONE) };
        if count > 0 && moves.children.len() == count {
            block.cache(Box::new(Rows { cells: Bits::first(block.entries.len()), moves }), cache);
        }
        block
    }

    fn of(entries: Entries, open: Bits, pending: Bits) -> Self {
        let (due, unfinished, rewards) = (Level::NEVER, Bits::NONE, Rewards::NONE);
        let cached = Cached::default();
        Self { entries, open, pending, due, moves: 0, cached, unfinished, rewards }
    }

    /// Whether the open states' moves must be made again.
    pub fn is_uncached(&self) -> bool {
        !self.is_cached() && !self.open.is_empty()
    }

    pub fn is_cached(&self) -> bool {
        self.cached.is_some()
    }

    /// Keeps the moves, if any state still needs them.
    pub fn cache(&mut self, rows: Box<Rows>, cache: &MoveCache<'_>) {
        if self.open.is_empty() {
            cache.clear(&mut self.cached)
        } else {
            cache.put(&mut self.cached, rows)
        }
    }

    /// Takes in the last move of a state that can matter.
    #[inline(always)]
    pub fn close(
        &mut self,
        objective: Objective,
        cell: usize,
        by_move: Valuation,
        monitor: &Monitor,
    ) -> Result<(), Error> {
        let best = objective.better(self.entries.valuation(objective.kind, cell), by_move);
        self.open.set(cell, false);
        self.schedule(cell, objective.level(best));
        self.entries.set_valuation(objective, cell, best, monitor)
    }

    #[inline(always)]
    pub fn schedule(&mut self, cell: usize, level: Level) {
        self.pending.set(cell, level != Level::NEVER);
        self.due = self.due.min(level);
    }
}

/// Moves are not saved: they are made again.
impl Encode for Block {
    fn encode(&self, out: &mut Writer) -> io::Result<()> {
        let words = [&self.open.0[..], &self.pending.0, &self.due.0].concat();
        out.write_all(&[&self.entries, &words, &self.moves])
    }
}

impl Decode for Block {
    fn decode(from: &mut Reader<'_>) -> Result<Self, Error> {
        let (entries, words): (_, Vec<u64>) = from.read()?;
        let word = |at: usize| words.get(at).copied().unwrap_or(0);
        let bits = |first| Bits(std::array::from_fn(|at| word(first + at)));
        let due = Level([word(2 * WORDS), word(2 * WORDS + 1)]);
        Ok(Self { due, moves: from.read()?, ..Self::of(entries, bits(0), bits(WORDS)) })
    }
}
