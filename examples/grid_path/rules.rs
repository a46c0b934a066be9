//! Place a token on the first row of a grid of numbers, then move it right or down until it leaves
//! the board. Every square that it visits scores. Other starts, ends and directions are options.
//!
//! * Recurrence: standing on a square that has been scored, the best that remains is
//!   `best(r, c) = max(grid[r][c + 1] + best(r, c + 1), grid[r + 1][c] + best(r + 1, c))`.
//!   Placing the token is a move like any other.
//! * Base case: off the board, or on a goal square, nothing remains.
//! * Order: rows from the bottom, which are the layers, and each row from the right.
//! * Cost: one step a square, and two rows of memory beside the grid.
//!
//! With other directions the path engine searches instead, and keeps every square. A path that
//! can loop scores a square on each visit.

use std::fmt;

use perfect_play::{
    Axes, Disc, Encoded, Facts, Game, Indexed, Layered, Mapped, Notation, Picture, Players, Step,
    Tile,
};

/// `FORWARD` promises that the token goes only right or down, which makes the rows layers.
pub struct GridPath<const FORWARD: bool> {
    pub grid: Grid,
    pub start: Start,
    pub end: End,
    /// Whether each of [`Direction::ALL`] is allowed.
    pub directions: [bool; 4],
}

pub struct Grid {
    pub rows: usize,
    pub columns: usize,
    /// Row by row.
    pub squares: Vec<i64>,
}

impl Grid {
    /// The grid whose best path is this one's worst.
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

/// A path ends as soon as it gets there.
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Token {
    Unplaced,
    At(usize, usize),
    Off,
}

#[derive(Clone, Copy, Debug)]
pub enum Move {
    Place(usize, usize),
    Go(Direction),
}

impl<const FORWARD: bool> GridPath<FORWARD> {
    #[inline]
    fn target(&self, token: Token, mv: Move) -> Token {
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

    /// The rows and columns of the corner where the token may be placed.
    fn start_area(&self) -> (usize, usize) {
        match self.start {
            Start::FirstRow => (1, self.grid.columns),
            Start::Anywhere => (self.grid.rows, self.grid.columns),
            Start::TopLeft => (1, 1),
            Start::FirstColumn => (self.grid.rows, 1),
        }
    }
}

impl<const FORWARD: bool> Game for GridPath<FORWARD> {
    type State = Token;
    type Move = Move;
    type Payoff = i64;

    const FACTS: Facts<Self> = match FORWARD {
        true => Facts::new().notation().layered().indexed().mapped().identified(Self::identity),
        false => Facts::new().notation().encoded().mapped().identified(Self::identity),
    };

    fn players(&self) -> Players {
        Players::One
    }

    fn start(&self) -> Token {
        Token::Unplaced
    }

    #[inline]
    fn payoff(&self, &token: &Token) -> Option<i64> {
        let is_over = match (token, self.end) {
            (Token::At(row, column), End::BottomRight) => {
                (row + 1, column + 1) == (self.grid.rows, self.grid.columns)
            }
            (Token::At(_, column), End::LastColumn) => column + 1 == self.grid.columns,
            _ => token == Token::Off,
        };
        is_over.then_some(0)
    }

    #[inline]
    fn moves(&self, &token: &Token) -> impl IntoIterator<Item = Move> {
        let (rows, columns) = self.start_area();
        let ways = if FORWARD { 2 } else { 4 };
        let choices = if token == Token::Unplaced { rows * columns } else { ways };
        (0..choices).filter_map(move |choice| {
            if token == Token::Unplaced {
                return Some(Move::Place(choice / columns, choice % columns));
            }
            let mv = self.directions[choice].then_some(Move::Go(Direction::ALL[choice]))?;
            (self.target(token, mv) != Token::Off || self.end == End::OffBoard).then_some(mv)
        })
    }

    #[inline]
    fn play(&self, &token: &Token, &mv: &Move) -> Step<Self> {
        match self.target(token, mv) {
            at @ Token::At(row, column) => {
                Step::to(at).scoring(self.grid.squares[row * self.grid.columns + column])
            }
            off => Step::to(off),
        }
    }

    fn roots(&self) -> impl IntoIterator<Item = Token> {
        let layer =
            move |layer| (0..self.size(layer)).filter_map(move |index| self.state(layer, index));
        (0..self.layers()).flat_map(layer)
    }
}

impl<const FORWARD: bool> Layered for GridPath<FORWARD> {
    #[inline]
    fn layer(&self, token: &Token) -> usize {
        match token {
            Token::Unplaced => self.grid.rows + 1,
            Token::At(row, _) => self.grid.rows - row,
            Token::Off => 0,
        }
    }

    fn reach(&self) -> usize {
        self.start_area().0
    }
}

impl<const FORWARD: bool> Indexed for GridPath<FORWARD> {
    #[inline]
    fn size(&self, layer: usize) -> usize {
        if (1..=self.grid.rows).contains(&layer) { self.grid.columns } else { 1 }
    }

    #[inline]
    fn index(&self, token: &Token) -> usize {
        match token {
            Token::At(_, column) => self.grid.columns - 1 - column,
            Token::Unplaced | Token::Off => 0,
        }
    }

    #[inline]
    fn state(&self, layer: usize, index: usize) -> Option<Token> {
        match layer {
            0 => (self.end == End::OffBoard).then_some(Token::Off),
            _ if layer > self.grid.rows => Some(Token::Unplaced),
            _ => Some(Token::At(self.grid.rows - layer, self.grid.columns - 1 - index)),
        }
    }
}

impl<const FORWARD: bool> Encoded for GridPath<FORWARD> {
    fn bits(&self) -> u32 {
        (self.grid.squares.len() + 1).ilog2() + 1
    }

    fn encode(&self, token: &Token, code: &mut [u64]) {
        code[0] = match token {
            Token::Unplaced => 0,
            Token::Off => 1,
            Token::At(row, column) => (2 + row * self.grid.columns + column) as u64,
        };
    }

    fn decode(&self, code: &[u64]) -> Token {
        match code[0] as usize {
            0 => Token::Unplaced,
            1 => Token::Off,
            square => Token::At((square - 2) / self.grid.columns, (square - 2) % self.grid.columns),
        }
    }
}

/// A square is coloured by the best that remains from it, and shows its own number.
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

impl<const FORWARD: bool> GridPath<FORWARD> {
    fn identity(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ways: Vec<_> = Direction::ALL
            .iter()
            .zip(self.directions)
            .filter_map(|(way, allowed)| allowed.then_some(way))
            .collect();
        let Grid { rows, columns, squares } = &self.grid;
        write!(
            f,
            "grid of {rows}x{columns}: {:?} to {:?} by {ways:?} on {squares:?}",
            self.start, self.end
        )
    }
}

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

    /// Up to twelve rows and columns round the token.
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
