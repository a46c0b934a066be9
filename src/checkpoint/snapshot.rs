//! Saving and resuming: the one way in which an algorithm uses a checkpoint.
//!
//! An algorithm names a snapshot, tries to [`load`](Snapshot::load) it before it starts, and saves it as
//! it goes. Without a checkpoint there is nothing to load and saving does nothing, so no algorithm
//! needs a second path.

use std::sync::Arc;

use super::codec::{Decode, Encode};
use super::folder::Checkpoint;
use super::pieces::Piece;
use crate::error::Error;
use crate::runtime::Monitor;

/// One file of a checkpoint.
pub struct Snapshot {
    place: Option<(Arc<Checkpoint>, Piece)>,
    monitor: Arc<Monitor>,
}

impl Snapshot {
    pub fn new(place: Option<(Arc<Checkpoint>, Piece)>, monitor: &Arc<Monitor>) -> Self {
        Self { place, monitor: Arc::clone(monitor) }
    }

    /// For work that is not to be saved.
    pub fn none(monitor: &Arc<Monitor>) -> Self {
        Self::new(None, monitor)
    }

    /// `None` if there is no checkpoint, or the file is absent or damaged. The caller then recomputes it.
    pub fn load<T: Decode>(&self) -> Result<Option<T>, Error> {
        let (Some((checkpoint, piece)), mut value) = (&self.place, None) else { return Ok(None) };
        let is_sound = checkpoint
            .read(*piece, &self.monitor, &mut |from| from.read().map(|read| value = Some(read)))?;
        Ok(value.filter(|_| is_sound))
    }

    /// Loads a file that this solve has already written or read.
    pub fn reload<T: Decode>(&self) -> Result<T, Error> {
        let changed = || self.place.as_ref().map(|(checkpoint, piece)| checkpoint.changed(*piece));
        self.load()?.ok_or_else(|| changed().unwrap_or(Error::NotKept))
    }

    /// Writes `parts` one after another.
    pub fn save(&self, parts: &[&dyn Encode]) -> Result<(), Error> {
        self.place.iter().try_for_each(|(checkpoint, piece)| checkpoint.write(*piece, parts))
    }

    /// Whether work in progress should be saved now. Saves are spaced to take at most a tenth of the run time.
    pub fn is_due(&self) -> bool {
        self.place.iter().any(|(checkpoint, _)| checkpoint.is_due())
    }

    /// Whether the file is there, sound or not.
    pub fn exists(&self) -> bool {
        self.place.iter().any(|(checkpoint, piece)| checkpoint.path(*piece).exists())
    }

    pub fn remove(&self) {
        self.place.iter().for_each(|(checkpoint, piece)| checkpoint.remove(*piece));
    }
}
