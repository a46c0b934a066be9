//! How boards and moves are written, read and drawn.

use perfect_play::{Described, Game, History, Notation, Picture, Side, Tile};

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
}

impl Described for Quixo {
    fn side_names(&self) -> Option<[&str; 2]> {
        Some(["X", "O"])
    }

    fn move_description(&self, _: &Board, &push: &usize) -> Option<String> {
        let (from, to) = (self.pushes[push].from, self.pushes[push].to);
        let edges =
            if from.abs_diff(to) < self.side { ["left", "right"] } else { ["top", "bottom"] };
        Some(format!("push in from the {}", edges[usize::from(to > from)]))
    }

    fn end_description(&self, _: &Board) -> Option<String> {
        Some(format!("{} in a row", ["three", "four", "five"][self.side as usize - 3]))
    }

    fn diagram_after(&self, history: &History<'_, Self>) -> Option<String> {
        let [x, o] = history.side.in_order([history.state.mine, history.state.theirs]);
        let spaced = |row: &str| row.chars().flat_map(|mark| [' ', mark]).collect::<String>();
        let name = self.state_name(&Board { mine: x, theirs: o });
        let rows =
            (1..).zip(name.split('/')).map(|(number, row)| format!("{number}{}\n", spaced(row)));
        Some(format!(" {}\n{}", spaced(&"abcde"[..self.side as usize]), rows.collect::<String>()))
    }

    fn picture_after(&self, history: &History<'_, Self>) -> Option<Picture<usize>> {
        let [x, o] = history.side.in_order([history.state.mine, history.state.theirs]);
        let side = self.side as usize;
        let picture = Picture::new(side, side, |row, column| match 1 << (row * side + column) {
            tile if x & tile != 0 => Tile::text('X').disc(Side::First.disc()),
            tile if o & tile != 0 => Tile::text('O').disc(Side::Second.disc()),
            _ => Tile::default(),
        });
        let place = |tile: u32| [tile as usize / side, tile as usize % side];
        let pushes = self.moves(history.state).into_iter();
        let drags =
            pushes.map(|push| (push, place(self.pushes[push].from), place(self.pushes[push].to)));
        Some(picture.drags(drags).row_labels(1..=side).column_labels(('a'..='e').take(side)))
    }
}
