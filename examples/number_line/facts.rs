//! Optional facts about both games. The rules can be solved without them, and none changes an answer.

use std::fmt;

use perfect_play::{Facts, Game, Heaps, Indexed, Layered, Removal, Step, Unmoves};

use super::rules::NumberLine;
use super::two_way::TwoWay;

pub const FACTS: Facts<NumberLine> = Facts::new()
    // Lets the command line read and print positions and moves. See `display.rs`.
    .notation()
    .described()
    // Solves upwards from 0, and keeps only the positions within one longest step.
    .layered()
    // Keeps values in a flat array, with no hashing and no stored states.
    .indexed()
    // Finds the period of the Grundy values, which gives the outcome of any position at once.
    .heaps()
    // Lets a plot show a map of the values. See `display.rs`.
    .mapped()
    // Names the game and its parameters, so that its table can be saved and loaded.
    .identified(NumberLine::identity);

/// Each position is a layer of its own.
impl Layered for NumberLine {
    fn layer(&self, &pos: &u64) -> usize {
        pos as usize
    }

    fn reach(&self) -> usize {
        self.longest_step() as usize
    }

    fn layers(&self) -> usize {
        self.last as usize + 1
    }
}

impl Indexed for NumberLine {
    fn size(&self, _: usize) -> usize {
        1
    }

    fn index(&self, _: &u64) -> usize {
        0
    }

    fn state(&self, layer: usize, _: usize) -> Option<u64> {
        Some(layer as u64)
    }
}

/// This is a subtraction game on one heap, whose size is the token's distance from 0.
impl Heaps for NumberLine {
    fn removals(&self) -> impl IntoIterator<Item = Removal> {
        self.steps.iter().copied().map(Removal::subtract)
    }

    fn heaps(&self, &pos: &u64) -> impl IntoIterator<Item = u64> {
        [pos]
    }
}

impl NumberLine {
    fn identity(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "number line 0 to {}, steps {:?}", self.last, self.steps)
    }
}

pub const TWO_WAY_FACTS: Facts<TwoWay> = Facts::new()
    // Lets the command line read and print positions and moves. See `display.rs`.
    .notation()
    .described()
    // Keeps values in a flat array, at a byte or two a position.
    .indexed()
    // Retrograde analysis runs in place, and stores no graph of moves.
    .unmoves()
    // Lets a plot show a map of the values. See `display.rs`.
    .mapped()
    // Names the game and its parameters, so that its table can be saved and loaded.
    .identified(TwoWay::identity);

impl Indexed for TwoWay {
    fn size(&self, _: usize) -> usize {
        self.edge() as usize + 1
    }

    fn index(&self, &pos: &u64) -> usize {
        pos as usize
    }

    fn state(&self, _: usize, index: usize) -> Option<u64> {
        Some(index as u64)
    }
}

/// Every step is reversible, so the predecessors of a position are its successors.
impl Unmoves for TwoWay {
    fn unmoves(&self, pos: &u64) -> impl IntoIterator<Item = Step<Self>> {
        self.moves(pos).into_iter().map(|step| self.play(pos, &step))
    }
}

impl TwoWay {
    fn identity(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.identity(f)?;
        write!(f, " both ways{}", if self.0.endless { ", endless" } else { "" })
    }
}
