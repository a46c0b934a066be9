//! Saving and resuming: the one way in which an algorithm uses a checkpoint.
//!
//! An algorithm names a snapshot, tries to [`load`](Snapshot::load) it before it starts, and saves it as
//! it goes. Without a checkpoint there is nothing to load and saving does nothing, so no algorithm
//! needs a second path.

use std::sync::Arc;

use super::codec::{Decode, Encode};
use super::folder::Checkpoint;
use crate::error::Error;
use crate::runtime::Monitor;

/// One named file of a checkpoint. The names are part of the saved format.
pub struct Snapshot {
    checkpoint: Option<Arc<Checkpoint>>,
    monitor: Arc<Monitor>,
    name: String,
}

impl Snapshot {
    pub fn new(checkpoint: Option<Arc<Checkpoint>>, monitor: Arc<Monitor>, name: String) -> Self {
        Self { checkpoint, monitor, name }
    }

    /// `None` if there is no checkpoint, or the file is absent or damaged. The caller then recomputes it.
    pub fn load<T: Decode>(&self) -> Result<Option<T>, Error> {
        let (Some(checkpoint), mut value) = (&self.checkpoint, None) else { return Ok(None) };
        let is_sound = checkpoint.read(&self.name, &self.monitor, &mut |from| {
            from.read().map(|read| value = Some(read))
        })?;
        Ok(value.filter(|_| is_sound))
    }

    /// Loads a file that this solve has already written or read.
    pub fn reload<T: Decode>(&self) -> Result<T, Error> {
        self.load()?.ok_or_else(|| {
            self.checkpoint
                .as_ref()
                .map_or(Error::NotKept, |checkpoint| checkpoint.changed(&self.name))
        })
    }

    /// Writes `parts` one after another.
    pub fn save(&self, parts: &[&dyn Encode]) -> Result<(), Error> {
        self.checkpoint.as_ref().map_or(Ok(()), |checkpoint| checkpoint.write(&self.name, parts))
    }

    /// Whether work in progress should be saved now. Saves are spaced to take at most a tenth of the run time.
    pub fn is_due(&self) -> bool {
        self.checkpoint.as_ref().is_some_and(|checkpoint| checkpoint.is_due())
    }

    /// Whether the file is there, sound or not.
    pub fn exists(&self) -> bool {
        self.checkpoint.as_ref().is_some_and(|checkpoint| checkpoint.path(&self.name).exists())
    }

    pub fn remove(&self) {
        self.checkpoint.iter().for_each(|checkpoint| checkpoint.remove(&self.name));
    }
}
