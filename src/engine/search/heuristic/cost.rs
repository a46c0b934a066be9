//! A single player's game in terms of costs, which are rewards and payoffs negated.
//!
//! With outcomes each move costs 1, and only a win counts as an end. A state has the cost `g` of the line to it,
//! a lower bound `h` on the cost of the rest, and their sum `f`.

use crate::engine::{Halt, Unsuited};
use crate::error::Error;
use crate::game::{Game, Rules};
use crate::value::{AnyEntry, PayoffKind, Points, WIN};

/// No `g` is larger than this in size, so that no sum with an `h` can overflow.
pub const MAX_COST: i64 = 1 << 60;
/// The `h` of a state that has no bound. Its `f` is below the cost of every line.
pub const UNBOUNDED: i64 = -4 * MAX_COST;
/// The `h` of a state from which no end can be reached.
pub const DEAD: i64 = 6 * MAX_COST;

/// Whether an `h` or an `f` says that no end can be reached.
#[inline(always)]
pub fn is_dead(cost: i64) -> bool {
    cost > 4 * MAX_COST
}

/// The cost of a line. Of two with the same points the shorter is better, so every cycle that gains nothing costs something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cost {
    pub points: i64,
    pub moves: u32,
}

impl Cost {
    pub const ZERO: Self = Self { points: 0, moves: 0 };
    /// Above the cost of every line, and below that of a dead end.
    pub const MAX: Self = Self::at_any_length(4 * MAX_COST);

    pub const fn at_any_length(points: i64) -> Self {
        Self { points, moves: u32::MAX }
    }

    /// The least that a whole line through a state can cost, if this is its `g`.
    #[inline(always)]
    pub fn plus(self, rest: Rest) -> Self {
        Self { points: self.points + rest.h, moves: self.moves + u32::from(!rest.is_end) }
    }
}

/// What is known of the cost from a state on.
#[derive(Clone, Copy)]
pub struct Rest {
    /// It is exact at an end.
    pub h: i64,
    pub is_end: bool,
}

/// The `h` that an upper bound on the score gives.
#[inline(always)]
pub fn of_score(kind: PayoffKind, score: i64) -> i64 {
    match kind {
        PayoffKind::Outcome if score <= 0 => DEAD,
        PayoffKind::Outcome => WIN - score.min(WIN),
        _ => -score.clamp(-2 * MAX_COST, -UNBOUNDED),
    }
}

pub fn of_entry(kind: PayoffKind, entry: AnyEntry) -> i64 {
    if entry.value.is_some() { of_score(kind, entry.score()) } else { DEAD }
}

/// The least and the greatest cost of the moves that a search has made, and of the ends that it has met.
#[derive(Clone, Copy)]
pub struct Seen {
    moves: [i64; 2],
    ends: [i64; 2],
}

impl Seen {
    pub const NOTHING: Self = Self { moves: [i64::MAX, i64::MIN], ends: [i64::MAX, i64::MIN] };

    pub fn join(&mut self, other: Self) {
        widen(&mut self.moves, other.moves);
        widen(&mut self.ends, other.ends);
    }

    pub fn has_gain(self) -> bool {
        self.moves[0] < 0
    }

    /// Whether all moves cost the same, and all ends. Lines of equal cost are then equally long.
    pub fn is_uniform(self) -> bool {
        self.moves[0] == self.moves[1] && self.moves[0] > 0 && self.ends[0] >= self.ends[1]
    }
}

#[inline(always)]
fn widen(range: &mut [i64; 2], [least, greatest]: [i64; 2]) {
    *range = [range[0].min(least), range[1].max(greatest)];
}

/// A state, with the line that led to it.
pub struct Reached<S> {
    pub state: S,
    pub g: Cost,
    pub rest: Rest,
    /// The place of the last move among the moves of its state.
    pub place: u32,
}

impl<G: Game> Rules<'_, G> {
    /// Makes a move from a state that was reached at the cost `g`.
    #[inline(always)]
    pub fn play_at_cost(
        self,
        state: &G::State,
        mv: &G::Move,
        g: Cost,
        seen: &mut Seen,
    ) -> Result<(G::State, Cost), Halt> {
        let step = self.game.play(state, mv);
        let cost = if Self::OUTCOMES { 1 } else { step.reward.points().saturating_neg() };
        widen(&mut seen.moves, [cost; 2]);
        let points = within_range(g.points.saturating_add(cost))?;
        Ok((step.state, Cost { points, moves: g.moves + 1 }))
    }

    /// By the state's payoff or its bounds.
    #[inline(always)]
    pub fn rest(self, state: &G::State, seen: &mut Seen) -> Result<Rest, Halt> {
        let Some(score) = self.terminal_score(state).map_err(failed)? else {
            return Ok(Rest {
                h: of_score(Self::KIND, self.bounds(state).greatest),
                is_end: false,
            });
        };
        let h = of_score(Self::KIND, score);
        if !is_dead(h) {
            widen(&mut seen.ends, [within_range(h)?; 2]);
        }
        Ok(Rest { h, is_end: true })
    }
}

#[cold]
fn failed(error: Error) -> Halt {
    error.into()
}

/// Larger costs are left to the engines that tabulate.
#[inline(always)]
fn within_range(points: i64) -> Result<i64, Halt> {
    if (-MAX_COST..=MAX_COST).contains(&points) {
        Ok(points)
    } else {
        Err(Halt::NotApplicable(Unsuited::LargeScores))
    }
}
