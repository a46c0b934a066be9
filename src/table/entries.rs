//! A column of entries, at a byte or two each.

use std::io;
use std::ops::Range;

use crate::checkpoint::{Decode, Encode, Reader, Writer};
use crate::collections::Packed;
use crate::error::Error;
use crate::runtime::Monitor;
use crate::value::{
    AnyEntry, AnyPayoff, Distance, Entry, Expected, INFINITE, NO_PATH, Objective, PayoffKind,
    Valuation,
};

/// A *mark* is a small number that encodes all of an entry except a numeric score.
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
/// From `n` = 2<sup>40</sup> on, `n` is the rank of a [`Distance::AtLeast`], and the greatest score stands for infinity.
/// With chance, the score stands for the lower bound, and `4 + n` says that the upper one is `n` floats above it.
/// An outcome has three marks for a draw, which an engine may use for states still undecided.
pub mod mark {
    use std::hint::select_unpredictable;

    use crate::value::WIN;

    pub const ABSENT: u64 = 0;
    /// Not yet decided. If it stays so, it is a draw, or no path.
    pub const OPEN: u64 = 1;
    /// A draw, or a score.
    pub const NO_DISTANCE: u64 = 2;
    /// In work: on the path of a search, or about to be verified.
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
    pub const fn of_outcome(score: i64) -> u64 {
        if score == 0 { NO_DISTANCE } else { decided(score > 0, WIN.abs_diff(score.abs())) }
    }

    #[inline(always)]
    pub fn outcome_score(mark: u64) -> i64 {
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
        let scores = Packed::Same { number: zigzag(payoff), len: marks.len() };
        Self { marks, scores, per_move: reward }
    }

    /// From what [`encode`] gives.
    pub fn of_columns(marks: Packed, scores: Packed) -> Self {
        Self { marks, scores, per_move: 0 }
    }

    /// The inverse of [`of_columns`](Self::of_columns).
    pub fn into_columns(self) -> [Packed; 2] {
        [self.marks, self.scores]
    }

    pub fn of_valuations(
        objective: Objective,
        valuations: &[Valuation],
        monitor: &Monitor,
    ) -> Result<Self, Error> {
        let (marks, scores): (Vec<_>, Vec<_>) =
            valuations.iter().map(|&valuation| encode_valuation(objective, valuation)).unzip();
        Ok(Self::of_columns(Packed::of(&marks, monitor)?, Packed::of(&scores, monitor)?))
    }

    /// The entries whose `kept` is true.
    pub fn filtered(&self, kept: &[bool]) -> Self {
        let mut entries = self.clone();
        entries.marks.retain(kept);
        entries.scores.retain(kept);
        entries
    }

    /// Joins columns, none of which was made by [`of_distances`](Self::of_distances).
    pub fn concat(parts: Vec<Self>, monitor: &Monitor) -> Result<Self, Error> {
        let (marks, scores): (Vec<_>, Vec<_>) =
            parts.into_iter().map(|part| (part.marks, part.scores)).unzip();
        Ok(Self::of_columns(Packed::concat(marks, monitor)?, Packed::concat(scores, monitor)?))
    }

    pub fn slice(&self, cells: Range<usize>) -> Self {
        Self { marks: self.marks.slice(cells.clone()), scores: self.scores.slice(cells), ..*self }
    }

    /// `len` entries, into which these and others of the same column can be pasted.
    pub fn blank_like(&self, len: usize) -> Self {
        let blank = |cells: &Packed| Packed::Same { number: cells.only_number().unwrap_or(0), len };
        Self { marks: blank(&self.marks), scores: blank(&self.scores), ..*self }
    }

    /// Overwrites the entries from `at` on.
    pub fn paste(&mut self, at: usize, source: &Self, monitor: &Monitor) -> Result<(), Error> {
        self.marks.paste(at, &source.marks, monitor)?;
        self.scores.paste(at, &source.scores, monitor)
    }

    /// Replaces each entry with the `other` of the same state, from the cell `first` on, where the player to move prefers that.
    pub fn improve(
        &mut self,
        objective: Objective,
        other: &Self,
        first: usize,
        monitor: &Monitor,
    ) -> Result<(), Error> {
        let kind = objective.kind;
        if let (PayoffKind::Outcome, Packed::U8(own), Packed::U8(others)) =
            (kind, &mut self.marks, &other.marks)
        {
            // A win is better the lower its mark is, and a loss the higher.
            let merit = |mark: u8| match mark {
                ..4 => 0,
                _ if mark % 2 == 1 => 256 - i16::from(mark),
                _ => i16::from(mark) - 256,
            };
            for (own, &other) in own.iter_mut().zip(&others[first..]) {
                *own = if merit(other) > merit(*own) { other } else { *own };
            }
            return Ok(());
        }
        for (cell, from) in (0..self.len()).zip(first..) {
            let own = self.valuation(kind, cell);
            if objective.better(own, other.valuation(kind, from)) != own {
                self.copy(kind, cell, other, from, monitor)?;
            }
        }
        Ok(())
    }

    /// Packs negamax scores, of which `None` is an absent entry.
    #[inline(always)]
    pub fn from_scores<T>(
        kind: PayoffKind,
        items: &[T],
        score: impl Fn(&T) -> Option<i64>,
        monitor: &Monitor,
    ) -> Result<Self, Error> {
        let coded =
            |item: &T| score(item).map_or((mark::ABSENT, 0), |score| encode_score(kind, score));
        let marks = Packed::from_fn(items, |item| coded(item).0, monitor)?;
        Ok(match kind {
            PayoffKind::Outcome => Self::of_marks(marks),
            _ => Self {
                marks,
                scores: Packed::from_fn(items, |item| coded(item).1, monitor)?,
                per_move: 0,
            },
        })
    }

    pub fn len(&self) -> usize {
        self.marks.len()
    }

    pub fn bytes(&self) -> usize {
        self.marks.bytes() + self.scores.bytes()
    }

    /// The bytes of a mark, and those of a score.
    pub fn widths(&self) -> (usize, usize) {
        (self.marks.width(), self.scores.width())
    }

    /// How many entries are not absent.
    pub fn present(&self) -> u64 {
        let mut total = 0;
        self.marks.tally(|mark, cells| total += if mark == mark::ABSENT { 0 } else { cells });
        total
    }

    /// Those of `cells` whose entry is `wanted`, or all that are present.
    pub fn select(
        &self,
        kind: PayoffKind,
        cells: Range<usize>,
        wanted: Option<AnyEntry>,
    ) -> impl Iterator<Item = (usize, AnyEntry)> {
        // An entry with a distance has just one mark, and comparing marks is quick.
        let mark = wanted
            .filter(|entry| entry.distance.moves().is_some())
            .map(|entry| encode(kind, entry).0);
        let marked =
            cells.filter(move |&cell| mark.is_none_or(|mark| self.marks.get(cell) == mark));
        let entries = marked.filter_map(move |cell| Some((cell, self.get(kind, cell)?)));
        entries.filter(move |&(_, entry)| wanted.is_none_or(|wanted| wanted == entry))
    }

    /// Lengthens a column that was made by `new` with absent entries.
    pub fn grow(&mut self, len: usize, monitor: &Monitor) -> Result<(), Error> {
        self.marks.grow(len, monitor)?;
        self.scores.grow(len, monitor)
    }

    #[inline(always)]
    pub fn prefetch(&self, kind: PayoffKind, cell: usize) {
        self.marks.prefetch(cell);
        if !kind.is_outcome() {
            self.scores.prefetch(cell);
        }
    }

    pub fn get(&self, kind: PayoffKind, cell: usize) -> Option<AnyEntry> {
        self.entry(kind, self.marks.get(cell), cell)
    }

    /// What [`encode`] gives for a cell's entry, or an absent mark.
    #[inline(always)]
    pub fn encoded(&self, kind: PayoffKind, cell: usize) -> (u64, u64) {
        match (kind, self.marks.get(cell)) {
            (_, mark::ABSENT) => (mark::ABSENT, 0),
            (PayoffKind::Score { .. } | PayoffKind::Expected, mark @ mark::FIRST_DISTANCE..) => {
                (mark, zigzag(self.score(kind, mark, cell)))
            }
            (_, mark) => encode_score(kind, self.score(kind, mark, cell)),
        }
    }

    #[inline]
    fn entry(&self, kind: PayoffKind, mark: u64, cell: usize) -> Option<AnyEntry> {
        let entry = kind.entry(self.score(kind, mark, cell));
        match mark {
            mark::ABSENT => None,
            mark::FIRST_DISTANCE.. if kind.has_chance() => {
                let value =
                    Expected::from_words(self.score(kind, mark, cell), mark - mark::FIRST_DISTANCE);
                value.map(|value| value.interval().entry())
            }
            mark::FIRST_DISTANCE.. if !kind.is_outcome() => {
                let (distance, score) =
                    (Distance::of_rank(mark - mark::FIRST_DISTANCE), entry.score());
                let is_infinite = distance.moves().is_none() && score.saturating_abs() == INFINITE;
                Some(Entry {
                    value: if is_infinite { Some(AnyPayoff::infinity(score)) } else { entry.value },
                    distance,
                })
            }
            _ => Some(entry),
        }
    }

    /// The negamax score in a cell whose mark has been read, and is not `ABSENT`.
    #[inline(always)]
    pub fn score(&self, kind: PayoffKind, mark: u64, cell: usize) -> i64 {
        match kind {
            PayoffKind::Outcome => mark::outcome_score(mark),
            _ if mark == mark::OPEN => NO_PATH,
            _ => {
                let moves = mark.saturating_sub(mark::FIRST_DISTANCE) as i64;
                unzigzag(self.scores.get(cell)).wrapping_add(self.per_move.wrapping_mul(moves))
            }
        }
    }

    #[inline(always)]
    pub fn set_score(
        &mut self,
        kind: PayoffKind,
        cell: usize,
        score: i64,
        monitor: &Monitor,
    ) -> Result<(), Error> {
        let (mark, score) = encode_score(kind, score);
        self.marks.set(cell, mark, monitor)?;
        if kind.is_outcome() { Ok(()) } else { self.scores.set(cell, score, monitor) }
    }

    /// Sets a cell to the entry that `source` has in the cell `from`.
    #[inline(always)]
    pub fn copy(
        &mut self,
        kind: PayoffKind,
        cell: usize,
        source: &Self,
        from: usize,
        monitor: &Monitor,
    ) -> Result<(), Error> {
        let (mark, score) = source.encoded(kind, from);
        self.marks.set(cell, mark, monitor)?;
        self.scores.set(cell, score, monitor)
    }

    #[inline(always)]
    pub fn valuation(&self, kind: PayoffKind, cell: usize) -> Valuation {
        match (kind, self.marks.get(cell)) {
            (PayoffKind::Outcome, ..mark::FIRST_DISTANCE) => Valuation::DRAW,
            (PayoffKind::Outcome, mark) => Valuation {
                points: 2 * i64::from(mark::is_win(mark)) - 1,
                distance: mark::distance(mark),
            },
            (_, mark::ABSENT) => Valuation::NONE,
            (_, mark) => Valuation {
                points: self.score(kind, mark, cell),
                distance: mark.saturating_sub(mark::FIRST_DISTANCE),
            },
        }
    }

    #[inline(always)]
    pub fn set_valuation(
        &mut self,
        objective: Objective,
        cell: usize,
        valuation: Valuation,
        monitor: &Monitor,
    ) -> Result<(), Error> {
        let (mark, score) = encode_valuation(objective, valuation);
        self.marks.set(cell, mark, monitor)?;
        if objective.kind.is_outcome() { Ok(()) } else { self.scores.set(cell, score, monitor) }
    }

    /// Reports entries with how many cells hold them. An entry may come many times.
    pub fn tally(&self, kind: PayoffKind, count: &mut dyn FnMut(AnyEntry, u64)) {
        let mut report = |mark, cell, states| {
            if states > 0
                && let Some(entry) = self.entry(kind, mark, cell)
            {
                count(entry, states);
            }
        };
        match self.scores {
            Packed::Same { .. } => self.marks.tally(|mark, states| report(mark, 0, states)),
            _ => (0..self.len()).for_each(|cell| report(self.marks.get(cell), cell, 1)),
        }
    }

    /// The inverse of [`encode`].
    pub fn decode_one(kind: PayoffKind, mark: u64, score: u64) -> AnyEntry {
        let [marks, scores] = [mark, score].map(|number| Packed::Same { number, len: 1 });
        Self::of_columns(marks, scores).get(kind, 0).unwrap_or(Entry::NO_PATH)
    }
}

impl Encode for Entries {
    fn encode(&self, out: &mut Writer) -> io::Result<()> {
        out.write_all(&[&self.marks, &self.scores, &zigzag(self.per_move)])
    }
}

impl Decode for Entries {
    fn decode(from: &mut Reader<'_>) -> Result<Self, Error> {
        Ok(Self { marks: from.read()?, scores: from.read()?, per_move: unzigzag(from.read()?) })
    }
}

/// An entry's mark, and its score in zigzag code.
#[inline]
pub fn encode(kind: PayoffKind, entry: AnyEntry) -> (u64, u64) {
    match (entry.value, entry.distance) {
        (Some(AnyPayoff::Expected(value)), _) => {
            let (lower, steps) = value.to_words();
            (mark::FIRST_DISTANCE + steps, zigzag(lower))
        }
        (Some(score), distance)
            if let Some(rank) = distance.rank().filter(|_| !kind.is_outcome()) =>
        {
            (mark::FIRST_DISTANCE + rank, zigzag(score.points()))
        }
        _ => encode_score(kind, entry.score()),
    }
}

#[inline(always)]
fn encode_score(kind: PayoffKind, score: i64) -> (u64, u64) {
    match kind {
        PayoffKind::Outcome => (mark::of_outcome(score), 0),
        _ if score == NO_PATH => (mark::OPEN, 0),
        _ => (mark::NO_DISTANCE, zigzag(score)),
    }
}

#[inline(always)]
fn encode_valuation(objective: Objective, Valuation { points, distance }: Valuation) -> (u64, u64) {
    match (objective.kind, points) {
        (PayoffKind::Score { .. }, NO_PATH) => (mark::OPEN, 0),
        (_, 0) if !objective.is_path => (mark::NO_DISTANCE, 0),
        (PayoffKind::Outcome, _) => (mark::decided(points > 0, distance), 0),
        _ => (mark::FIRST_DISTANCE + distance, zigzag(points)),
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
