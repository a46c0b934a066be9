//! A score or an expected value, with the rewards of a line of play added to it.

use std::cmp::Ordering;
use std::ops::Neg;

use crate::game::AnyStep;
use crate::value::{AnyPayoff, Expected};

/// An outcome counts as -1, 0 or 1.
#[derive(Clone, Copy, PartialEq)]
pub enum Amount {
    Whole(i128),
    Real(Expected),
}

impl Amount {
    /// What the move is worth to its player, if this is the value of the state that it leads to.
    pub fn before(self, step: &AnyStep) -> Self {
        match if step.keeps_turn { self } else { -self } {
            Self::Whole(value) => Self::Whole(value + i128::from(step.reward)),
            Self::Real(value) => {
                Self::Real(value.interval().plus(step.real_reward()).expected().unwrap_or(value))
            }
        }
    }

    /// Of the same kind.
    pub fn minus(self, other: Self) -> Self {
        match (self, other) {
            (Self::Real(ours), Self::Real(theirs)) => Self::Real(ours.minus(theirs)),
            _ => Self::Whole(self.whole().unwrap_or(0) - other.whole().unwrap_or(0)),
        }
    }

    pub fn whole(self) -> Option<i128> {
        if let Self::Whole(value) = self { Some(value) } else { None }
    }

    /// `Equal` if it may be 0.
    pub fn sign(self) -> Ordering {
        match self {
            Self::Whole(value) => value.cmp(&0),
            Self::Real(value) => value.shortest().total_cmp(&0.0),
        }
    }
}

impl Neg for Amount {
    type Output = Self;

    fn neg(self) -> Self {
        match self {
            Self::Whole(value) => Self::Whole(-value),
            Self::Real(value) => Self::Real(-value),
        }
    }
}

impl From<AnyPayoff> for Amount {
    fn from(payoff: AnyPayoff) -> Self {
        if let AnyPayoff::Expected(value) = payoff {
            Self::Real(value)
        } else {
            Self::Whole(payoff.points().into())
        }
    }
}
