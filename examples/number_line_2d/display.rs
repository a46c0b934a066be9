//! How squares and moves are written, read and drawn.

use perfect_play::{Axes, Disc, Game, Mapped, Notation, Picture, Tile};

use super::board::{MAX_COORDINATE, shifted, within};
use super::rules::{Jump, Plane, Square};

/// Reads `ROW,COLUMN`, which must lie within `last`.
pub fn parse_square(text: &str, last: Square) -> Result<Square, String> {
    let parts = text.trim_matches(['(', ')']).split_once(',');
    let square = parts
        .and_then(|(row, column)| Some([row.trim().parse().ok()?, column.trim().parse().ok()?]));
    let [rows, columns] = last;
    square
        .filter(|&square| within(square, last))
        .ok_or_else(|| format!("write a square from 0,0 to {rows},{columns}"))
}

/// A move is its direction, followed by its length if that is not 1: `up`, `left3`.
impl Notation for Plane {
    fn state_name(&self, [row, column]: &Square) -> String {
        format!("{row},{column}")
    }

    fn parse_state(&self, text: &str) -> Result<Square, String> {
        parse_square(text, if self.endless { [MAX_COORDINATE; 2] } else { self.edge })
    }

    fn move_name(&self, _: &Square, &Jump(direction, length): &Jump) -> String {
        if length == 1 { format!("{direction:?}") } else { format!("{direction:?}{length}") }
            .to_lowercase()
    }

    /// Up to twelve rows and columns around the token.
    fn picture(&self, square: &Square) -> Option<Picture<Jump>> {
        let first = [0, 1]
            .map(|axis| square[axis].saturating_sub(7).min(self.edge[axis].saturating_sub(11)));
        let [rows, columns] =
            [0, 1].map(|axis| first[axis]..self.edge[axis].min(first[axis] + 11) + 1);
        let tile = |row: usize, column: usize| {
            let here = [first[0] + row as u32, first[1] + column as u32];
            Tile::text(if here == [0, 0] { "★" } else { "" })
                .dark(here == [0, 0])
                .disc((here == *square).then_some(Disc::Shared))
        };
        let place = |to: Square| [0, 1].map(|axis| to[axis].wrapping_sub(first[axis]) as usize);
        let clicks = self
            .moves(square)
            .into_iter()
            .map(|jump| (jump, place(shifted(*square, jump.offset()))));
        Some(
            Picture::new(rows.len(), columns.len(), tile)
                .clicks(clicks)
                .part_of(self.edge.map(|last| last as usize + 1), first.map(|at| at as usize))
                .row_labels(rows)
                .column_labels(columns),
        )
    }
}

impl Mapped for Plane {
    fn axes(&self) -> Axes {
        Axes::board()
    }

    fn point(&self, &[row, column]: &Square) -> Option<[i64; 2]> {
        Some([column.into(), row.into()])
    }
}
