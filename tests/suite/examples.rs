//! The examples' games: every module of each, except those that need the command line.

#![allow(dead_code, reason = "the tests use a part of each")]

#[path = "../../examples/common/boards.rs"]
pub mod boards;

#[path = "../../examples/breakthrough"]
pub mod breakthrough {
    use super::boards;
    mod display;
    mod facts;
    mod rules;
    pub use rules::*;
}

#[path = "../../examples/clobber"]
pub mod clobber {
    use super::boards;
    mod display;
    mod facts;
    mod rules;
    pub use rules::*;
}

#[path = "../../examples/domineering"]
pub mod domineering {
    use super::boards;
    mod display;
    mod facts;
    mod rules;
    pub use rules::*;
}

#[path = "../../examples/chess_endgame"]
pub mod chess_endgame {
    mod board;
    mod display;
    mod facts;
    mod moves;
    mod rules;
    pub use rules::*;
}

#[path = "../../examples/coin_line"]
pub mod coin_line {
    mod display;
    mod facts;
    mod rules;
    pub use rules::*;
}

#[path = "../../examples/connect_four"]
pub mod connect_four {
    mod board;
    mod display;
    mod facts;
    mod rules;
    mod threats;
    pub use rules::*;
}

#[path = "../../examples/dobutsu"]
pub mod dobutsu {
    mod board;
    mod display;
    mod facts;
    mod rules;
    pub use rules::*;
}

#[path = "../../examples/grid_path"]
pub mod grid_path {
    mod board;
    mod display;
    mod facts;
    mod rules;
    pub use board::*;
    pub use rules::*;
}

#[path = "../../examples/kalah"]
pub mod kalah {
    mod board;
    mod display;
    mod facts;
    mod rules;
    pub use rules::*;
}

#[path = "../../examples/number_line"]
pub mod number_line {
    mod display;
    mod facts;
    mod rules;
    mod two_way;
    pub use rules::*;
    pub use two_way::*;
}

#[path = "../../examples/number_line_2d"]
pub mod number_line_2d {
    mod board;
    mod display;
    mod facts;
    mod rules;
    pub use rules::*;
}

#[path = "../../examples/octal_game"]
pub mod octal_game {
    mod display;
    mod facts;
    mod heaps;
    mod rules;
    #[cfg(feature = "cli")]
    pub use heaps::Code;
    pub use rules::*;
}

#[path = "../../examples/quixo"]
pub mod quixo {
    mod board;
    mod display;
    mod facts;
    mod ranking;
    mod rules;
    pub use rules::*;
}

#[path = "../../examples/sliding_puzzle"]
pub mod sliding_puzzle {
    mod board;
    mod display;
    mod facts;
    mod pattern;
    mod rules;
    pub use rules::*;
}

#[path = "../../examples/tic_tac_toe"]
pub mod tic_tac_toe {
    mod display;
    mod facts;
    mod rules;
    pub use rules::*;
}

#[path = "../../examples/royal_ur"]
pub mod royal_ur {
    mod display;
    mod facts;
    mod rules;
    pub use rules::*;
}
