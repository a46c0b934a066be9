//! A token stands on a grid. Players take turns to move it up, down, left or right by one of the
//! allowed steps. Whoever reaches the corner (0, 0) wins, and whoever cannot move loses.
//!
//! * Recurrence: a square is won if some move leads to a lost one, lost if every move leads to a won
//!   one, and otherwise drawn.
//! * Base case: at (0, 0) the game is over, and the player to move has lost.
//! * Order: by retrograde analysis, outwards from the squares where the game ends.
//! * Cost: squares times moves in time, and a byte or two a square.
//!
//! # The endless board
//!
//! Without a size, the board is endless downwards and to the right. If no move goes either of those
//! ways, play stays in the rectangle between the token and the corner.
//!
//! Otherwise the mover can always retreat by the longest step `M`, and **every square more than `M` down
//! or to the right is a draw**. Suppose that some square other than the corner is lost, and take one
//! that is lost soonest. The square to which its mover can retreat is won, by a step to a square that
//! is lost sooner, and that can only be the corner. But after such a retreat the corner is more than
//! one step away. So only the corner is lost, and only squares one step from it are won.
//!
//! So on each side where play can retreat, the rules stop the game, as a draw, past a horizon of at
//! least `M`.

use std::fmt;

use perfect_play::{
    Axes, Disc, Facts, Game, Indexed, Mapped, Notation, Outcome, Picture, Step, Tile, Unmoves,
};

/// The limit on coordinates and steps, so that the board's area fits 64 bits.
pub const MAX_COORDINATE: u32 = 1_000_000_000;

/// A row and a column.
pub type Square = [u32; 2];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Direction {
    Up,
    Left,
    Down,
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Jump(pub Direction, pub u32);

impl Jump {
    fn offset(self) -> [i32; 2] {
        let length = self.1 as i32;
        [[-length, 0], [0, -length], [length, 0], [0, length]][self.0 as usize]
    }
}

fn shifted(square: Square, offset: [i32; 2]) -> Square {
    [0, 1].map(|axis| square[axis].wrapping_add_signed(offset[axis]))
}

fn within(square: Square, corner: Square) -> bool {
    square[0] <= corner[0] && square[1] <= corner[1]
}

pub struct Plane {
    pos: Square,
    jumps: Vec<Jump>,
    endless: bool,
    /// The furthest square in play.
    horizon: Square,
    /// The furthest square that the token can reach.
    edge: Square,
}

impl Plane {
    /// The board from (0, 0) to `last`.
    pub fn bounded(pos: Square, jumps: Vec<Jump>, last: Square) -> Self {
        Self { pos, jumps, endless: false, horizon: last, edge: last }
    }

    /// Enough of the endless board to hold `far`.
    pub fn endless(pos: Square, jumps: Vec<Jump>, far: Square) -> Self {
        let retreat =
            [0, 1].map(|axis| jumps.iter().map(|jump| jump.offset()[axis]).fold(0, i32::max));
        let horizon = [0, 1].map(|axis| far[axis].max(retreat[axis] as u32));
        Self { pos, jumps, endless: true, horizon, edge: shifted(horizon, retreat) }
    }

    /// A larger part of the endless board, if `square` lies past this one.
    pub fn reaching(&self, &square: &Square) -> Option<Self> {
        let far = [0, 1].map(|axis| square[axis].max(self.horizon[axis]).min(2 * MAX_COORDINATE));
        (far != self.horizon).then(|| Self::endless(self.pos, self.jumps.clone(), far))
    }

    fn width(&self) -> usize {
        self.edge[1] as usize + 1
    }
}

impl Game for Plane {
    type State = Square;
    type Move = Jump;
    type Payoff = Outcome;

    const FACTS: Facts<Self> =
        Facts::new().notation().indexed().unmoves().mapped().identified(Self::identity);

    fn start(&self) -> Square {
        self.pos
    }

    fn payoff(&self, &square: &Square) -> Option<Outcome> {
        if within(square, self.horizon) {
            (square == [0, 0]).then_some(Outcome::Loss)
        } else {
            Some(Outcome::Draw)
        }
    }

    fn moves(&self, &square: &Square) -> impl IntoIterator<Item = Jump> {
        self.jumps
            .iter()
            .copied()
            .filter(move |jump| within(shifted(square, jump.offset()), self.edge))
    }

    fn play(&self, &square: &Square, jump: &Jump) -> Step<Self> {
        Step::to(shifted(square, jump.offset()))
    }

    fn roots(&self) -> impl IntoIterator<Item = Square> {
        self.states()
    }
}

impl Indexed for Plane {
    fn size(&self, _: usize) -> usize {
        (self.edge[0] as usize + 1) * self.width()
    }

    fn index(&self, &[row, column]: &Square) -> usize {
        row as usize * self.width() + column as usize
    }

    fn state(&self, _: usize, index: usize) -> Option<Square> {
        Some([(index / self.width()) as u32, (index % self.width()) as u32])
    }
}

impl Unmoves for Plane {
    fn unmoves(&self, &square: &Square) -> impl IntoIterator<Item = Step<Self>> {
        let origins =
            self.jumps.iter().map(move |jump| shifted(square, jump.offset().map(|by| -by)));
        origins.filter(|&origin| within(origin, self.edge)).map(Step::to)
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

impl Plane {
    fn identity(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let jumps: Vec<_> = self.jumps.iter().map(|jump| self.move_name(&self.pos, jump)).collect();
        let part = if self.edge == self.horizon { "" } else { " of the endless board" };
        write!(
            f,
            "race to the corner by {}, up to {}{part}",
            jumps.join(" "),
            self.state_name(&self.horizon)
        )
    }
}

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

    /// Up to twelve rows and columns round the token.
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
                .row_labels(rows)
                .column_labels(columns),
        )
    }
}
