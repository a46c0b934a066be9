//! A state under test and its moves: how a threshold goes down, and a bound comes back.

use std::hint::select_unpredictable;

use crate::game::Game;
use crate::value::worth::{self, WIN};
use crate::value::{Bounds, Payoff, Points};

pub(super) struct Child<G: Game> {
    pub state: G::State,
    pub key: u64,
    pub bounds: Bounds<G::Payoff>,
    pub reward: <G::Payoff as Payoff>::Reward,
    /// The move's priority, and under that its place, so that the first of equals is the greatest.
    pub rank: i64,
    pub history_cell: u16,
    pub keeps_turn: bool,
}

/// A state on the path. It is `children[first_child - 1]`.
pub(super) struct Frame<P> {
    pub first_child: usize,
    pub threshold: i128,
    /// The greatest upper bound of the moves that have failed.
    pub best: i64,
    pub bounds: Bounds<P>,
    pub nodes_before: u64,
    /// Whether some move has been searched, and whether `busy` names this state.
    pub begun: bool,
    pub announced: bool,
}

/// What a state's best move must reach for the state to reach `worth`. The slowest win and the
/// slowest loss have no distance to count.
#[inline(always)]
pub(super) fn before_move(worth: i64) -> i64 {
    worth + i64::from(worth > 1) - i64::from(worth < 0)
}

/// The bound on a state, given that on its best move.
#[inline(always)]
pub(super) fn after_move<P: Payoff>(best: i64) -> i64 {
    if P::IS_OUTCOME {
        best.max(-WIN - 1) - i64::from(best > 1) + i64::from(best < -1)
    } else {
        best
    }
}

/// The test of a child that decides whether the move to it reaches `threshold`. The move does if the
/// child passes and the turn is kept, or if the child fails and it is not.
#[inline(always)]
pub(super) fn child_threshold(threshold: i128, reward: i64, keeps_turn: bool) -> i128 {
    let (reward, passed) = (i128::from(reward), i128::from(reward) - threshold + 1);
    if keeps_turn { threshold - reward } else { passed }
}

#[inline(always)]
pub(super) fn decides<P>(bounds: Bounds<P>, threshold: i128) -> bool {
    let (least, greatest) = (i128::from(bounds.least), i128::from(bounds.greatest));
    (least >= threshold && bounds.least != i64::MIN)
        || (greatest < threshold && bounds.greatest != i64::MAX)
}

impl<P: Payoff> Frame<P> {
    #[inline(always)]
    pub fn threshold_of<G: Game>(&self, child: &Child<G>) -> i128 {
        let needed =
            if P::IS_OUTCOME { before_move(self.threshold as i64).into() } else { self.threshold };
        let threshold = child_threshold(needed, child.reward.points(), child.keeps_turn);
        if P::IS_OUTCOME { (threshold as i64).into() } else { threshold }
    }

    /// Takes in a child whose bounds decide its test, and tells whether that settles this state.
    /// `None` is an overflow.
    #[inline(always)]
    pub fn weigh<G: Game<Payoff = P>>(&mut self, child: &Child<G>) -> Option<bool> {
        let Bounds { least, greatest, .. } = child.bounds;
        let passed = i128::from(least) >= self.threshold_of(child) && least != i64::MIN;
        let bound = select_unpredictable(passed, least, greatest);
        let worth = worth::across::<P>(bound, child.reward, child.keeps_turn)?;
        if passed == child.keeps_turn {
            self.bounds.least = self.bounds.least.max(after_move::<P>(worth));
            return Some(true);
        }
        self.best = self.best.max(worth);
        Some(false)
    }
}
