//! The number line with steps to the right as well, so that play can loop. Retrograde analysis solves
//! it, outwards from 0, in positions times steps and a byte or two a position. A position that the
//! analysis never reaches is a draw.
//!
//! On the endless line a finite part is enough, since **every position above the longest step `M` is
//! a draw**. Suppose that some position other than 0 is lost, and take one, `p`, that is lost
//! in the fewest moves. The mover can step to `p + M`, so `p + M` is won. Its winning step leads to a
//! position that is lost sooner than `p`, which can only be 0. But `p + M > M` is too far from 0 for
//! one step. So only 0 is lost, and nothing above `M` is won.
//!
//! In misère play 0 is won, so by the same argument nothing is lost, and all else is a draw.
//!
//! So the rules stop the game, as a draw, past a horizon of at least `M`. A wall would not do: with
//! steps 2 and 5 on the line 0 to 1, position 1 is lost only because the wall leaves it no move.

use perfect_play::{Facts, Game, Outcome, Step};

use super::facts;
use super::rules::NumberLine;

/// A line with steps both ways. If it is endless, its `last` is the horizon.
pub struct TwoWay(pub NumberLine);

impl Game for TwoWay {
    type State = u64;
    type Move = i64;
    type Payoff = Outcome;

    const FACTS: Facts<Self> = facts::TWO_WAY_FACTS;

    fn start(&self) -> u64 {
        self.0.pos
    }

    fn payoff(&self, &pos: &u64) -> Option<Outcome> {
        if pos > self.0.last { Some(Outcome::Draw) } else { self.0.payoff(&pos) }
    }

    fn moves(&self, &pos: &u64) -> impl IntoIterator<Item = i64> {
        let steps = [-1, 1]
            .into_iter()
            .flat_map(|way| self.0.steps.iter().map(move |&step| way * step as i64));
        let edge = self.edge();
        steps.filter(move |&step| pos.checked_add_signed(step).is_some_and(|to| to <= edge))
    }

    fn play(&self, pos: &u64, &step: &i64) -> Step<Self> {
        Step::to(pos.wrapping_add_signed(step))
    }

    fn roots(&self) -> impl IntoIterator<Item = u64> {
        0..=self.edge()
    }
}

impl TwoWay {
    pub fn new(mut line: NumberLine) -> Self {
        if line.endless {
            line.last = line.last.max(line.longest_step());
        }
        Self(line)
    }

    pub fn reaching(&self, pos: &u64) -> Option<Self> {
        self.0.reaching(pos).map(Self)
    }

    /// The furthest that the token can go.
    #[inline]
    pub fn edge(&self) -> u64 {
        self.0.last + if self.0.endless { self.0.longest_step() } else { 0 }
    }
}
