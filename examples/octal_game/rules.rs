//! An octal game is played on heaps of counters, and whoever cannot move loses. The `k`th digit after
//! the point of its code says how `k` counters may be taken from a heap. It is the sum of 1 if they
//! may be the whole heap, 2 if one heap may remain, and 4 if the rest may be broken into two. A 4
//! before the point lets a heap be broken with nothing taken.
//!
//! * Recurrence: the Grundy value of a heap is the mex (minimum excluded value) of its options.
//!   That of several heaps is the XOR of theirs. A position is lost if and only if its value is 0.
//! * Base case: a heap with no move has the value 0.
//! * Order: heaps upwards, until the one that was asked about or until a period is proven.
//! * Cost: n²/4 steps for each digit that breaks heaps, and four bytes a heap. Distances and misère
//!   play need every set of heaps that can arise, which grows like the partitions of n.

use perfect_play::{Facts, Game, Outcome, SmallVec, Step};

use super::facts;
use super::heaps::position;

pub struct Octal {
    /// The digits of the code, starting with the one before the point.
    pub digits: Vec<u8>,
    pub start: Position,
}

/// The heaps that are not empty, largest first.
pub type Position = SmallVec<[u64; 4]>;

/// Replaces a heap of `size` by the two heaps in `left`, smaller first. Either may be 0.
#[derive(Clone, Copy, Debug)]
pub struct Move {
    pub size: u64,
    pub left: [u64; 2],
}

impl Game for Octal {
    type State = Position;
    type Move = Move;
    type Payoff = Outcome;

    const FACTS: Facts<Self> = facts::FACTS;

    fn start(&self) -> Position {
        self.start.clone()
    }

    fn payoff(&self, heaps: &Position) -> Option<Outcome> {
        heaps.is_empty().then_some(Outcome::Loss)
    }

    /// Ordered by the smaller remaining heap, so that a winning move in a huge heap is found early.
    fn moves(&self, heaps: &Position) -> impl IntoIterator<Item = Move> {
        let breaks = self.digits.iter().any(|digit| digit & 4 != 0);
        let max_small = if breaks { heaps[0] / 2 } else { 0 };
        (0..=max_small).flat_map(move |small| {
            heaps.chunk_by(u64::eq).flat_map(move |equal| {
                (0..).zip(&self.digits).filter_map(move |(taken, digit)| {
                    let large =
                        equal[0].checked_sub(taken + small).filter(|&large| large >= small)?;
                    let parts = u8::from(small > 0) + u8::from(large > 0);
                    (digit >> parts & 1 == 1)
                        .then_some(Move { size: equal[0], left: [small, large] })
                })
            })
        })
    }

    fn play(&self, heaps: &Position, mv: &Move) -> Step<Self> {
        let place = heaps.partition_point(|&heap| heap > mv.size);
        Step::to(position(
            heaps[..place].iter().chain(&heaps[place + 1..]).chain(&mv.left).copied(),
        ))
    }

    /// Every single heap up to the largest, so that tables and maps show the whole sequence.
    fn roots(&self) -> impl IntoIterator<Item = Position> {
        (0..=self.start.first().copied().unwrap_or(0)).map(|heap| position([heap]))
    }
}
