//! Finding the states, and giving each a number.
//!
//! [`hashed`] needs no facts. [`sorted`] takes a few bytes a state, and needs an encoding or an index. Each offers
//! a [`ranking`], over which the algorithms for cycles work.

pub mod hashed;
pub mod ranking;
pub mod sorted;
