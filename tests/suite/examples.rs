//! The examples' own rules.

#![allow(dead_code, reason = "the tests use a part of each")]

#[path = "../../examples/coin_line/rules.rs"]
pub mod coin_line;
#[path = "../../examples/grid_path/rules.rs"]
pub mod grid_path;
#[path = "../../examples/number_line/rules.rs"]
pub mod number_line;
#[path = "../../examples/number_line_2d/rules.rs"]
pub mod number_line_2d;
