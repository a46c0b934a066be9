//! How boards and moves are written, read and drawn.

use perfect_play::Notation;

use super::rules::{Board, Quixo};

/// A board is its rows, `x../.o./...`, where `x` is the player to move. A move names the tile and
/// where it goes back in, as column and row from the top left: `a1-c1`.
impl Notation for Quixo {
    fn state_name(&self, board: &Board) -> String {
        let mark = |tile: u32| {
            [".", "x", "o"][(board.mine >> tile & 1 | (board.theirs >> tile & 1) << 1) as usize]
        };
        let row = |row: u32| {
            (0..self.side).map(|column| mark(row * self.side + column)).collect::<String>()
        };
        (0..self.side).map(row).collect::<Vec<_>>().join("/")
    }

    fn parse_state(&self, text: &str) -> Result<Board, String> {
        let marks = text.to_ascii_lowercase().replace(['/', ' '], "").replace(['-', '_'], ".");
        if marks.len() != (self.side * self.side) as usize
            || marks.contains(|mark| !"xo.".contains(mark))
        {
            return Err(format!(
                "write {0} rows of {0} tiles, each x (to move), o or a dot",
                self.side
            ));
        }
        let tiles = |mark| marks.match_indices(mark).map(|(tile, _)| 1 << tile).sum();
        Ok(Board { mine: tiles('x'), theirs: tiles('o') })
    }

    fn move_name(&self, _: &Board, &push: &usize) -> String {
        let name = |tile: u32| {
            format!("{}{}", char::from(b'a' + (tile % self.side) as u8), tile / self.side + 1)
        };
        format!("{}-{}", name(self.pushes[push].from), name(self.pushes[push].to))
    }

    fn diagram(&self, board: &Board) -> Option<String> {
        let spaced = |row: &str| row.chars().flat_map(|mark| [' ', mark]).collect::<String>();
        let name = self.state_name(board);
        let rows =
            (1..).zip(name.split('/')).map(|(number, row)| format!("{number}{}\n", spaced(row)));
        Some(format!(
            " {}\n{}(x is the player to move)",
            spaced(&"abcde"[..self.side as usize]),
            rows.collect::<String>()
        ))
    }
}
