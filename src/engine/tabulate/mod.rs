//! The algorithms that take two steps: they find the states, and then evaluate them.
//!
//! [`hashed`] and [`sorted`] differ in the first step. For the second, both pass each [`layer`] to the method that its
//! moves allow.

mod by_depth;
mod forecast;
mod found_layers;
mod gather;
pub mod graph;
pub mod hashed;
mod layer;
pub mod sorted;
mod sorted_layer;
pub mod sorted_table;
mod stored;
