//! The grid, and where the token may start, go and end.

use super::rules::{GridPath, Move, Token};

pub struct Grid {
    pub rows: usize,
    pub columns: usize,
    /// Row by row.
    pub squares: Vec<i64>,
}

impl Grid {
    /// The grid with every number negated, so that maximizing finds the minimum total.
    pub fn negated(self) -> Result<Self, &'static str> {
        let squares = self.squares.into_iter().map(i64::checked_neg).collect::<Option<_>>();
        let squares = squares.ok_or("overflow: the least 64-bit number cannot be minimized")?;
        Ok(Self { squares, ..self })
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Start {
    FirstRow,
    Anywhere,
    TopLeft,
    FirstColumn,
}

/// Where a path ends. It stops the first time that it gets there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum End {
    OffBoard,
    BottomRight,
    LastColumn,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Direction {
    Right,
    Down,
    Left,
    Up,
}

impl Direction {
    pub const ALL: [Self; 4] = [Self::Right, Self::Down, Self::Left, Self::Up];
}

impl<const FORWARD: bool> GridPath<FORWARD> {
    /// Where a move takes the token.
    #[inline]
    pub fn target(&self, token: Token, mv: Move) -> Token {
        let (row, column) = match (token, mv) {
            (_, Move::Place(row, column)) => (row, column),
            (Token::At(row, column), Move::Go(Direction::Right)) => (row, column + 1),
            (Token::At(row, column), Move::Go(Direction::Down)) => (row + 1, column),
            (Token::At(row, column), Move::Go(Direction::Left)) => (row, column.wrapping_sub(1)),
            (Token::At(row, column), Move::Go(Direction::Up)) => (row.wrapping_sub(1), column),
            _ => return Token::Off,
        };
        if row < self.grid.rows && column < self.grid.columns {
            Token::At(row, column)
        } else {
            Token::Off
        }
    }

    /// The height and width of the top-left rectangle in which the token may be placed.
    #[inline]
    pub fn start_area(&self) -> (usize, usize) {
        match self.start {
            Start::FirstRow => (1, self.grid.columns),
            Start::Anywhere => (self.grid.rows, self.grid.columns),
            Start::TopLeft => (1, 1),
            Start::FirstColumn => (self.grid.rows, 1),
        }
    }

    #[inline(always)]
    pub fn is_at_end(&self, token: Token) -> bool {
        match (token, self.end) {
            (Token::At(row, column), End::BottomRight) => {
                (row + 1, column + 1) == (self.grid.rows, self.grid.columns)
            }
            (Token::At(_, column), End::LastColumn) => column + 1 == self.grid.columns,
            _ => token == Token::Off,
        }
    }
}
