//! The negamax step: a state's score, from the scores of its children.
//!
//! Engines that look at a state's moves all go through [`Best`], unless the game has chance.

use super::payoff::PayoffKind;
use super::score::{NO_PATH, WIN};

/// The best of a state's moves so far.
#[derive(Clone, Copy)]
pub struct Best(i64);

impl Best {
    /// Before the first move.
    pub const NONE: Self = Self(NO_PATH);

    /// The accumulator whose [`score`](Self::score) is `score`.
    #[inline(always)]
    pub fn with_score(kind: PayoffKind, score: i64) -> Self {
        match kind {
            PayoffKind::Outcome => Self(score + score.signum()),
            _ => Self(score),
        }
    }

    /// For a loop that backs scores up and takes their maximum in vector registers.
    #[inline(always)]
    pub fn of_backed_up(maximum: i64) -> Self {
        Self(maximum)
    }

    /// Takes in a move to a state with the score `child`. `None` is an overflow.
    #[inline(always)]
    #[must_use]
    pub fn add(
        &mut self,
        kind: PayoffKind,
        child: i64,
        reward: i64,
        keeps_turn: bool,
    ) -> Option<()> {
        self.0 = self.0.max(kind.back_up(child, reward, keeps_turn)?);
        Some(())
    }

    /// Whether there has been no move, or none from which an end can be reached.
    #[inline(always)]
    pub fn is_none(self) -> bool {
        self.0 == NO_PATH
    }

    /// Whether a move ends the game with a win, so that no other can be better.
    #[inline(always)]
    pub fn wins_at_once(self, kind: PayoffKind) -> bool {
        kind.is_outcome() && self.0 == WIN
    }

    /// The state's score. For an outcome this adds a ply to the distance, and a state with no move
    /// is a loss in 0.
    #[inline(always)]
    pub fn score(self, kind: PayoffKind) -> i64 {
        match kind {
            PayoffKind::Outcome => self.0.max(-WIN - 1) - self.0.signum(),
            _ => self.0,
        }
    }
}
