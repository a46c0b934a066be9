//! How squares and moves are written, read and drawn.

use perfect_play::{Axes, Disc, Game, Indexed, Mapped, Notation, Picture, Tile};

use super::board::Grid;
use super::rules::{GridPath, Move, Token};

/// A square is `ROW,COLUMN`, counted from 1.
impl<const FORWARD: bool> Notation for GridPath<FORWARD> {
    fn state_name(&self, token: &Token) -> String {
        match token {
            Token::Unplaced => "start".into(),
            Token::At(row, column) => format!("{},{}", row + 1, column + 1),
            Token::Off => "off".into(),
        }
    }

    fn parse_state(&self, text: &str) -> Result<Token, String> {
        let Grid { rows, columns, .. } = self.grid;
        let index = |text: &str, len| {
            text.trim().parse::<usize>().ok()?.checked_sub(1).filter(|&at| at < len)
        };
        let square = text
            .split_once(',')
            .and_then(|(r, c)| Some(Token::At(index(r, rows)?, index(c, columns)?)));
        let mut others = [Some(Token::Unplaced), self.state(0, 0)].into_iter().flatten();
        square
            .or_else(|| others.find(|token| self.state_name(token).eq_ignore_ascii_case(text)))
            .ok_or_else(|| format!("write 'start', or a square from 1,1 to {rows},{columns}"))
    }

    fn move_name(&self, _: &Token, &mv: &Move) -> String {
        match mv {
            Move::Place(row, column) => self.state_name(&Token::At(row, column)),
            Move::Go(direction) => format!("{direction:?}").to_lowercase(),
        }
    }

    /// A move may also be named by where it leads, such as `off`.
    fn move_aliases(&self, &token: &Token, &mv: &Move) -> Vec<String> {
        vec![self.state_name(&self.target(token, mv))]
    }

    /// Up to twelve rows and columns around the token.
    fn picture(&self, &token: &Token) -> Option<Picture<Move>> {
        let (row, column) = if let Token::At(row, column) = token { (row, column) } else { (0, 0) };
        let window = |at: usize, len: usize| {
            (at.saturating_sub(4).min(len.saturating_sub(12))..len).take(12)
        };
        let (rows, columns) = (window(row, self.grid.rows), window(column, self.grid.columns));
        let (top, left) = (rows.clone().next()?, columns.clone().next()?);
        let tile = |row: usize, column: usize| {
            let has_token = token == Token::At(top + row, left + column);
            Tile::score(self.grid.squares[(top + row) * self.grid.columns + left + column])
                .disc(has_token.then_some(Disc::Shared))
        };
        let clicks = self.moves(&token).into_iter().filter_map(|mv| match self.target(token, mv) {
            Token::At(row, column) => {
                Some((mv, [row.checked_sub(top)?, column.checked_sub(left)?]))
            }
            _ => None,
        });
        let picture = Picture::new(rows.len(), columns.len(), tile).clicks(clicks);
        Some(
            picture
                .row_labels(rows.map(|row| row + 1))
                .column_labels(columns.map(|column| column + 1)),
        )
    }
}

/// A square is coloured by the best total that remains from it, and labelled with its own number.
impl<const FORWARD: bool> Mapped for GridPath<FORWARD> {
    fn axes(&self) -> Axes {
        Axes::board()
    }

    fn point(&self, &token: &Token) -> Option<[i64; 2]> {
        let Token::At(row, column) = token else { return None };
        Some([column as i64 + 1, row as i64 + 1])
    }

    fn label(&self, &token: &Token) -> Option<i64> {
        let Token::At(row, column) = token else { return None };
        Some(self.grid.squares[row * self.grid.columns + column])
    }
}
