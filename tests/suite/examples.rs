//! The examples' own rules.

#![allow(dead_code, reason = "the tests use a part of each")]

#[path = "../../examples/chess_endgame/rules.rs"]
pub mod chess_endgame;
#[path = "../../examples/coin_line/rules.rs"]
pub mod coin_line;
#[path = "../../examples/connect_four/rules.rs"]
pub mod connect_four;
#[path = "../../examples/grid_path/rules.rs"]
pub mod grid_path;
#[path = "../../examples/kalah/rules.rs"]
pub mod kalah;
#[path = "../../examples/number_line/rules.rs"]
pub mod number_line;
#[path = "../../examples/number_line_2d/rules.rs"]
pub mod number_line_2d;
#[path = "../../examples/octal_game/rules.rs"]
pub mod octal_game;
#[path = "../../examples/quixo/rules.rs"]
pub mod quixo;
#[path = "../../examples/sliding_puzzle/rules.rs"]
pub mod sliding_puzzle;
#[path = "../../examples/tic_tac_toe/rules.rs"]
pub mod tic_tac_toe;
