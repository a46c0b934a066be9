//! Moves that do not fit in memory, in a temporary file.
//!
//! A pass reads them in order, which is many times as quick as making them again.

use super::bits::Bits;
use super::rows::{Moves, Rows};
use crate::collections::{Packed, Shape};
use crate::error::Error;
use crate::runtime::{Extent, Monitor};

pub struct Spilled {
    extent: Extent,
    cells: Bits,
    shapes: [Shape; 4],
    pub moves: usize,
}

impl Spilled {
    /// `None` if that fails, as on a full disk. The moves are then made again.
    pub fn write(rows: &Rows, monitor: &Monitor) -> Option<Box<Self>> {
        let columns = rows.moves.columns();
        let extent = monitor.disk.write(&columns.map(Packed::raw)).ok()??;
        let (shapes, moves) = (columns.map(Packed::shape), rows.moves.children.len());
        Some(Box::new(Self { extent, cells: rows.cells, shapes, moves }))
    }

    pub fn read(&self, monitor: &Monitor) -> Result<Box<Rows>, Error> {
        let [degrees, children, rewards, keep_turns] =
            self.shapes.map(|shape| Packed::of_shape(shape, monitor));
        let mut columns = [degrees?, children?, rewards?, keep_turns?];
        self.extent.read_into(&mut columns.each_mut().map(Packed::raw_mut))?;
        Ok(Box::new(Rows { cells: self.cells, moves: Moves::of_columns(columns) }))
    }
}
