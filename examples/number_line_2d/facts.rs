//! Facts about the game, none of which changes an answer. The rules use the index to list all
//! squares, and need none of the others.

use std::fmt;

use perfect_play::{Facts, Indexed, Notation, Step, Unmoves};

use super::board::{shifted, within};
use super::rules::{Plane, Square};

pub const FACTS: Facts<Plane> = Facts::new()
    // Lets the command line read and print positions and moves. See `display.rs`.
    .notation()
    // Keeps values in a flat array, at a byte or two a square.
    .indexed()
    // Retrograde analysis runs in place, and stores no graph of moves.
    .unmoves()
    // Lets a plot show a map of the values. See `display.rs`.
    .mapped()
    // Names the game and its parameters, so that its table can be saved and loaded.
    .identified(Plane::identity);

/// The squares are numbered in reading order.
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

/// The predecessors of a square are found by making each jump backwards.
impl Unmoves for Plane {
    fn unmoves(&self, &square: &Square) -> impl IntoIterator<Item = Step<Self>> {
        let origins =
            self.jumps.iter().map(move |jump| shifted(square, jump.offset().map(|by| -by)));
        origins.filter(|&origin| within(origin, self.edge)).map(Step::to)
    }
}

impl Plane {
    fn width(&self) -> usize {
        self.edge[1] as usize + 1
    }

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
