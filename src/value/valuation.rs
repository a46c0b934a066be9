//! Values with their distances, and the order in which retrograde analysis decides them.
//!
//! Where play can circle, a score alone does not say which move makes progress. So the algorithms for
//! cycles compare a value together with its distance.

use super::payoff::PayoffKind;
use super::score::NO_PATH;

/// A value in points, which for an outcome are 1, 0 or -1, and the moves that it takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Valuation {
    pub points: i64,
    pub distance: u64,
}

impl Valuation {
    /// Worse than any other: no move has been seen, or a single player can reach no end.
    pub const NONE: Self = Self { points: NO_PATH, distance: 0 };
    pub const DRAW: Self = Self { points: 0, distance: 0 };
}

/// States are decided in rising order of level: the greatest stakes first, and of those the nearest.
/// A move always leads from a higher level to a lower one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Level(pub [u64; 2]);

impl Level {
    /// Above every level. A draw has it, and so does a state without a path.
    pub const NEVER: Self = Self([u64::MAX; 2]);

    /// The valuation of this level's wins.
    #[inline(always)]
    pub fn valuation(self) -> Valuation {
        Valuation { points: (self.0[0] ^ i64::MAX as u64) as i64, distance: self.0[1] }
    }
}

/// What the players want.
#[derive(Clone, Copy)]
pub struct Objective {
    pub kind: PayoffKind,
    /// Whether a single player plays for a score. Reaching any end then counts as a win.
    pub is_path: bool,
}

impl Objective {
    #[inline(always)]
    pub fn is_win(self, valuation: Valuation) -> bool {
        valuation.points > if self.is_path { NO_PATH } else { 0 }
    }

    /// The one that the player to move prefers. A winner hurries, and a loser delays.
    #[inline(always)]
    pub fn better(self, a: Valuation, b: Valuation) -> Valuation {
        let key = |v: Valuation| (v.points, if self.is_win(v) { !v.distance } else { v.distance });
        if key(b) > key(a) { b } else { a }
    }

    #[inline(always)]
    pub fn level(self, Valuation { points, distance }: Valuation) -> Level {
        let stake = match points {
            NO_PATH => return Level::NEVER,
            _ if self.is_path => points,
            0 => return Level::NEVER,
            _ => points.abs(),
        };
        Level([stake as u64 ^ i64::MAX as u64, distance])
    }

    /// The valuation of a move for the player who makes it, counting the move. `None` is an overflow.
    #[inline(always)]
    pub fn of_move(self, child: Valuation, reward: i64, keeps_turn: bool) -> Option<Valuation> {
        let points = self.kind.back_up(child.points, reward, keeps_turn)?;
        Some(Valuation { points, distance: child.distance + 1 })
    }
}
