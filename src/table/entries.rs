//! A column of entries, at a byte or two each.

use std::io;

use super::Packed;
use crate::disk::{Keep, Reader, Writer};
use crate::error::Error;
use crate::runtime::Monitor;
use crate::value::{Distance, Entry, Payoff, worth};

/// The number that says everything about an entry but its score.
///
/// ```text
///              outcomes        scores
///   0          absent          absent
///   1          draw            no path
///   2          draw            a score, of unknown distance
///   3          draw            (for an engine's own use)
///   4 + n      see `decided`   a score, n moves from the end
/// ```
///
/// An outcome has three marks for a draw, which an engine may use for states still undecided.
pub mod mark {
    use std::hint::select_unpredictable;

    use crate::value::worth::WIN;

    pub const ABSENT: u64 = 0;
    pub const OPEN: u64 = 1;
    pub const LEVEL: u64 = 2;
    pub const BUSY: u64 = 3;
    pub const FIRST_DISTANCE: u64 = 4;

    /// A win or a loss in `distance` moves.
    #[inline(always)]
    pub const fn decided(win: bool, distance: u64) -> u64 {
        FIRST_DISTANCE + 2 * distance + win as u64
    }

    /// Of a decided outcome.
    #[inline(always)]
    pub const fn is_win(mark: u64) -> bool {
        mark % 2 == 1
    }

    /// Of a decided outcome.
    #[inline(always)]
    pub const fn distance(mark: u64) -> u64 {
        mark.wrapping_sub(FIRST_DISTANCE) / 2
    }

    #[inline(always)]
    pub const fn of_outcome(worth: i64) -> u64 {
        if worth == 0 { LEVEL } else { decided(worth > 0, WIN.abs_diff(worth.abs())) }
    }

    #[inline(always)]
    pub fn outcome_worth(mark: u64) -> i64 {
        let size = WIN - distance(mark) as i64;
        select_unpredictable(
            mark < FIRST_DISTANCE,
            0,
            select_unpredictable(is_win(mark), size, -size),
        )
    }
}

/// Entries by position, each a [`mark`] and, in a scored game, a score.
#[derive(Clone, Debug, Default)]
pub struct Entries {
    pub marks: Packed,
    /// Zigzag coded, so that scores near 0 are small numbers.
    scores: Packed,
    /// What each move of an entry's distance adds to its score.
    per_move: i64,
}

impl Entries {
    /// `len` absent entries.
    pub fn new(len: usize) -> Self {
        Self::of_marks(Packed::zeros(len))
    }

    pub fn of_marks(marks: Packed) -> Self {
        Self::of_distances(marks, 0, 0)
    }

    /// Entries whose score is `payoff`, and `reward` for each move of their distance.
    pub fn of_distances(marks: Packed, payoff: i64, reward: i64) -> Self {
        Self {
            scores: Packed::Same { number: zigzag(payoff), len: marks.len() },
            marks,
            per_move: reward,
        }
    }

    /// From what [`encode`] gives.
    #[cfg(feature = "store")]
    pub fn of_columns(marks: Packed, scores: Packed) -> Self {
        Self { marks, scores, per_move: 0 }
    }

    /// Joins columns that were made by [`from_worths`](Self::from_worths).
    pub fn concat(parts: Vec<Self>, monitor: &Monitor) -> Result<Self, Error> {
        let (marks, scores): (Vec<_>, Vec<_>) =
            parts.into_iter().map(|part| (part.marks, part.scores)).unzip();
        Ok(Self {
            marks: Packed::concat(&marks, monitor)?,
            scores: Packed::concat(&scores, monitor)?,
            per_move: 0,
        })
    }

    /// Packs worths, of which `None` is an absent entry.
    #[inline(always)]
    pub fn from_worths<P: Payoff, T>(
        items: &[T],
        worth: impl Fn(&T) -> Option<i64>,
        monitor: &Monitor,
    ) -> Result<Self, Error> {
        let coded = |item: &T| worth(item).map_or((mark::ABSENT, 0), encode_worth::<P>);
        Ok(Self {
            marks: Packed::from_fn(items, |item| coded(item).0, monitor)?,
            scores: Packed::from_fn(items, |item| coded(item).1, monitor)?,
            per_move: 0,
        })
    }

    pub fn len(&self) -> usize {
        self.marks.len()
    }

    pub fn bytes(&self) -> usize {
        self.marks.bytes() + self.scores.bytes()
    }

    /// How many entries have a mark that `counts`.
    pub fn count(&self, counts: impl Fn(u64) -> bool) -> u64 {
        let mut total = 0;
        self.marks.tally(|mark, cells| total += if counts(mark) { cells } else { 0 });
        total
    }

    /// The entries that equal `wanted`, or all that are present, with their positions.
    pub fn select<P: Payoff>(
        &self,
        wanted: Option<Entry<P>>,
    ) -> impl Iterator<Item = (usize, Entry<P>)> {
        self.select_within(0..self.len(), wanted)
    }

    pub fn select_within<P: Payoff>(
        &self,
        cells: std::ops::Range<usize>,
        wanted: Option<Entry<P>>,
    ) -> impl Iterator<Item = (usize, Entry<P>)> {
        // Where there is a distance, one mark stands for it, and comparing marks is quick.
        let mark =
            wanted.filter(|entry| entry.distance.moves().is_some()).map(|entry| encode(entry).0);
        let marked =
            cells.filter(move |&index| mark.is_none_or(|mark| self.marks.get(index) == mark));
        marked.filter_map(move |index| {
            Some((
                index,
                self.get(index).filter(|&entry| wanted.is_none_or(|wanted| wanted == entry))?,
            ))
        })
    }

    /// Lengthens a column that was made by `new` with absent entries.
    pub fn grow(&mut self, len: usize, monitor: &Monitor) -> Result<(), Error> {
        self.marks.grow(len, monitor)?;
        self.scores.grow(len, monitor)
    }

    #[inline(always)]
    pub fn prefetch<P: Payoff>(&self, index: usize) {
        self.marks.prefetch(index);
        if !P::IS_OUTCOME {
            self.scores.prefetch(index);
        }
    }

    pub fn get<P: Payoff>(&self, index: usize) -> Option<Entry<P>> {
        self.decode(self.marks.get(index), index)
    }

    fn decode<P: Payoff>(&self, mark: u64, index: usize) -> Option<Entry<P>> {
        let entry = worth::to_entry(self.decode_worth::<P>(mark, index));
        match mark {
            mark::ABSENT => None,
            mark::FIRST_DISTANCE.. if !P::IS_OUTCOME => {
                Some(Entry { distance: Distance::Moves(mark - mark::FIRST_DISTANCE), ..entry })
            }
            _ => Some(entry),
        }
    }

    /// The worth of the entry at `index`, whose mark has been read and is not `ABSENT`.
    #[inline(always)]
    pub fn decode_worth<P: Payoff>(&self, mark: u64, index: usize) -> i64 {
        if P::IS_OUTCOME {
            mark::outcome_worth(mark)
        } else if mark == mark::OPEN {
            worth::NO_PATH
        } else {
            let moves = mark.saturating_sub(mark::FIRST_DISTANCE) as i64;
            unzigzag(self.scores.get(index)).wrapping_add(self.per_move.wrapping_mul(moves))
        }
    }

    pub fn set<P: Payoff>(
        &mut self,
        index: usize,
        entry: Entry<P>,
        monitor: &Monitor,
    ) -> Result<(), Error> {
        let (mark, score) = encode(entry);
        self.marks.set(index, mark, monitor)?;
        self.scores.set(index, score, monitor)
    }

    #[inline(always)]
    pub fn set_worth<P: Payoff>(
        &mut self,
        index: usize,
        worth: i64,
        monitor: &Monitor,
    ) -> Result<(), Error> {
        let (mark, score) = encode_worth::<P>(worth);
        self.marks.set(index, mark, monitor)?;
        if P::IS_OUTCOME { Ok(()) } else { self.scores.set(index, score, monitor) }
    }

    /// See [`Table::tally`](super::Table::tally).
    pub fn tally<P: Payoff>(&self, count: &mut dyn FnMut(Entry<P>, u64)) {
        let mut report = |mark, index, states| {
            if states > 0
                && let Some(entry) = self.decode(mark, index)
            {
                count(entry, states);
            }
        };
        match self.scores {
            Packed::Same { .. } => self.marks.tally(|mark, states| report(mark, 0, states)),
            _ => (0..self.len()).for_each(|index| report(self.marks.get(index), index, 1)),
        }
    }
}

impl Keep for Entries {
    fn write(&self, out: &mut Writer) -> io::Result<()> {
        out.put(&self.marks)?;
        out.put(&self.scores)?;
        out.put(&zigzag(self.per_move))
    }

    fn read(from: &mut Reader<'_>) -> Result<Self, Error> {
        Ok(Self { marks: from.take()?, scores: from.take()?, per_move: unzigzag(from.take()?) })
    }
}

/// The inverse of [`encode`].
#[cfg(feature = "cluster")]
pub fn decode<P: Payoff>(mark: u64, score: u64) -> Entry<P> {
    let [marks, scores] = [mark, score].map(|number| Packed::Same { number, len: 1 });
    Entries { marks, scores, per_move: 0 }.get(0).unwrap_or(Entry::NO_PATH)
}

/// An entry's mark, and its score in zigzag code.
#[inline]
pub fn encode<P: Payoff>(entry: Entry<P>) -> (u64, u64) {
    match (entry.value, entry.distance) {
        (Some(score), Distance::Moves(distance)) if !P::IS_OUTCOME => {
            (mark::FIRST_DISTANCE + distance, zigzag(score.points()))
        }
        _ => encode_worth::<P>(worth::of_entry(entry)),
    }
}

#[inline(always)]
fn encode_worth<P: Payoff>(worth: i64) -> (u64, u64) {
    match worth {
        _ if P::IS_OUTCOME => (mark::of_outcome(worth), 0),
        worth::NO_PATH => (mark::OPEN, 0),
        score => (mark::LEVEL, zigzag(score)),
    }
}

#[inline(always)]
pub fn zigzag(score: i64) -> u64 {
    ((score << 1) ^ (score >> 63)) as u64
}

#[inline(always)]
pub fn unzigzag(code: u64) -> i64 {
    (code >> 1) as i64 ^ -((code & 1) as i64)
}
