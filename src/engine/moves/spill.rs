//! Moves that do not fit in memory, in a temporary file.
//!
//! A pass reads them in order, which is many times as quick as making them again.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

use super::bits::Bits;
use super::rows::{Moves, Rows};
use crate::collections::{Packed, Shape};
use crate::error::{Error, FileProblem};
use crate::runtime::{Monitor, disk, lock};

/// Threads take turns at a file, so there are several.
const FILES: usize = 16;

/// Where some rows lie.
pub struct Extent {
    file: usize,
    offset: u64,
    bytes: usize,
    cells: Bits,
    shapes: [Shape; 4],
    pub moves: usize,
}

#[derive(Default)]
pub struct Spill {
    files: [OnceLock<Option<Mutex<File>>>; FILES],
    extents: AtomicU64,
    /// `u64::MAX` once a write has failed.
    bytes: AtomicU64,
}

impl Spill {
    pub fn bytes(&self) -> u64 {
        self.bytes.load(Relaxed)
    }

    /// Writes the rows over the `earlier` ones if they fit there, or else to new room. `None` if that fails,
    /// as on a full disk. The moves are then made again.
    pub fn write(&self, rows: &Rows, earlier: Option<Box<Extent>>) -> Option<Box<Extent>> {
        let columns = rows.moves.columns();
        let bytes: usize = columns.iter().map(|column| column.raw().len()).sum();
        let (number, place) = match earlier.filter(|extent| bytes <= extent.bytes) {
            Some(extent) => (extent.file, SeekFrom::Start(extent.offset)),
            None => {
                let _ =
                    self.bytes.fetch_update(Relaxed, Relaxed, |sum| sum.checked_add(bytes as u64));
                (self.extents.fetch_add(1, Relaxed) as usize % FILES, SeekFrom::End(0))
            }
        };
        let write = |file: &Mutex<File>| {
            let mut file = lock(file);
            let offset = file.seek(place)?;
            columns.iter().try_for_each(|column| file.write_all(column.raw())).map(|()| offset)
        };
        let file =
            self.files[number].get_or_init(|| disk::temporary_file().map(Mutex::new)).as_ref();
        let Some(offset) = file.and_then(|file| write(file).ok()) else {
            self.bytes.store(u64::MAX, Relaxed);
            return None;
        };
        let (shapes, moves) = (columns.map(Packed::shape), rows.moves.children.len());
        Some(Box::new(Extent { file: number, offset, bytes, cells: rows.cells, shapes, moves }))
    }

    pub fn read(&self, extent: &Extent, monitor: &Monitor) -> Result<Box<Rows>, Error> {
        let [degrees, children, rewards, keep_turns] =
            extent.shapes.map(|shape| Packed::of_shape(shape, monitor));
        let mut columns = [degrees?, children?, rewards?, keep_turns?];
        let mut read = || {
            let file = self.files[extent.file].get().and_then(Option::as_ref);
            let mut file = lock(file.ok_or(io::ErrorKind::NotFound)?);
            file.seek(SeekFrom::Start(extent.offset))?;
            columns.iter_mut().try_for_each(|column| file.read_exact(column.raw_mut()))
        };
        read().map_err(|error| FileProblem::Read(error).at(&disk::folder().unwrap_or_default()))?;
        Ok(Box::new(Rows { cells: extent.cells, moves: Moves::of_columns(columns) }))
    }
}
