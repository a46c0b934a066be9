//! The rules of valuation, stated once for every engine.
//!
//! A *worth* is an `i64` that the player to move wants as high as possible. A score is its own
//! worth. An outcome folds its distance in, so that the winner hurries and the loser delays:
//!
//! ```text
//!   -WIN      -WIN + d    ...    0    ...    WIN - d     WIN
//!   lost      loss in d         draw         win in d    won
//! ```

use super::{Distance, Entry, Payoff, Points};

/// The worth of a game that is won. It leaves room for any distance.
pub const WIN: i64 = 1 << 61;

/// Below every worth: no move has been seen yet, or a lone player can reach no end.
pub const NO_PATH: i64 = i64::MIN;

/// The worth of a finished game, or `None` if the score is out of range.
#[inline(always)]
pub fn of_payoff<P: Payoff>(payoff: P) -> Option<i64> {
    if P::IS_OUTCOME { Some(payoff.points() * WIN) } else { in_range::<P>(payoff.points()) }
}

#[inline(always)]
pub fn in_range<P: Payoff>(score: i64) -> Option<i64> {
    (-P::MAX_POINTS..=P::MAX_POINTS).contains(&score).then_some(score)
}

/// What a child is worth to the player who moves to it, before that move counts as distance.
/// `None` is an overflow.
#[inline(always)]
pub fn across<P: Payoff>(child: i64, reward: P::Reward, keeps_turn: bool) -> Option<i64> {
    if !P::IS_OUTCOME && child == NO_PATH {
        return Some(NO_PATH);
    }
    let seen = if keeps_turn { child } else { child.wrapping_neg() };
    if P::IS_OUTCOME { Some(seen) } else { in_range::<P>(reward.points().checked_add(seen)?) }
}

/// The worth of a state, given the greatest of [`across`] over its moves.
#[inline(always)]
pub fn conclude<P: Payoff>(best: i64) -> i64 {
    // With no move, `best` is raised to one step beyond a loss in 0.
    if P::IS_OUTCOME { best.max(-WIN - 1) - best.signum() } else { best }
}

/// What [`conclude`] turns into `worth`.
#[inline(always)]
pub fn unconclude<P: Payoff>(worth: i64) -> i64 {
    if P::IS_OUTCOME { worth + worth.signum() } else { worth }
}

#[inline]
pub fn to_entry<P: Payoff>(worth: i64) -> Entry<P> {
    if P::IS_OUTCOME {
        Entry::new(P::from_points(worth), Distance::Moves(WIN.abs_diff(worth.abs())))
    } else if worth == NO_PATH {
        Entry::NO_PATH
    } else {
        Entry::new(P::from_points(worth), Distance::Unknown)
    }
}

/// The inverse of [`to_entry`]. An outcome of unknown distance counts as immediate.
#[inline]
pub fn of_entry<P: Payoff>(entry: Entry<P>) -> i64 {
    match entry.value {
        None => NO_PATH,
        Some(outcome) if P::IS_OUTCOME => {
            outcome.points() * (WIN - entry.distance.moves().unwrap_or(0) as i64)
        }
        Some(score) => score.points(),
    }
}

/// What a move is worth to the player who makes it, counting the move. `None` is an overflow.
pub fn of_move<P: Payoff>(
    child: Entry<P>,
    reward: P::Reward,
    keeps_turn: bool,
) -> Option<Entry<P>> {
    let Some(value) = child.value else { return Some(Entry::NO_PATH) };
    let worth = across::<P>(of_payoff(value)?, reward, keeps_turn)?;
    let distance = child.distance.moves().map_or(child.distance, |d| Distance::Moves(d + 1));
    Some(Entry::new(P::from_points(worth), distance))
}

/// The inverse of [`of_move`]: the entry of the child to which a move worth `entry` leads.
pub fn of_child<P: Payoff>(
    entry: Entry<P>,
    reward: P::Reward,
    keeps_turn: bool,
) -> Option<Entry<P>> {
    let rest = in_range::<P>(entry.value?.points().checked_sub(reward.points())?)?;
    let distance =
        entry.distance.moves().map_or(entry.distance, |d| Distance::Moves(d.saturating_sub(1)));
    Some(Entry::new(P::from_points(if keeps_turn { rest } else { -rest }), distance))
}
