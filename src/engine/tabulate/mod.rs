//! The algorithms that take two steps: they find the states, and then evaluate them.
//!
//! [`hashed`] and [`sorted`] differ in the first step. For the second, both pass each [`layer`] to the method that its
//! moves allow.

mod gather;
pub mod graph;
pub mod hashed;
mod layer;
pub mod sorted;
pub mod sorted_table;
mod stored;
