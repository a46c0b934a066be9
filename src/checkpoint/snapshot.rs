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

/// One file of a checkpoint. The default is for work that is not to be saved.
#[derive(Default)]
pub struct Snapshot {
    place: Option<(Arc<Checkpoint>, Piece)>,
}

impl Snapshot {
    pub fn new(checkpoint: Option<Arc<Checkpoint>>, piece: Piece) -> Self {
        Self { place: checkpoint.map(|checkpoint| (checkpoint, piece)) }
    }

    /// `None` if there is no checkpoint, or the file is absent or damaged. The caller then recomputes it.
    pub fn load<T: Decode>(&self) -> Result<Option<T>, Error> {
        let (Some((checkpoint, piece)), mut value) = (&self.place, None) else { return Ok(None) };
        let is_sound =
            checkpoint.read(*piece, &mut |from| from.read().map(|read| value = Some(read)))?;
        Ok(value.filter(|_| is_sound))
    }

    /// Loads finished layers. A file of an earlier release is converted, and replaced.
    pub fn load_layers<Whole: Decode, T: Encode + Decode>(
        &self,
        convert: impl FnOnce(Whole) -> Result<T, Error>,
    ) -> Result<Option<T>, Error> {
        if let Some(layers) = self.load()? {
            return Ok(Some(layers));
        }
        let Some(whole) = self.whole().load()? else { return Ok(None) };
        let layers = self.keep(convert(whole)?)?;
        self.whole().remove();
        Ok(Some(layers))
    }

    /// The file in which an earlier release had the same layers.
    fn whole(&self) -> Self {
        match &self.place {
            Some((checkpoint, Piece::Layers(layers))) => {
                Self::new(Some(Arc::clone(checkpoint)), Piece::WholeLayers(*layers))
            }
            _ => Self::default(),
        }
    }

    /// Saves what lies in temporary files, and gives the same in the checkpoint's file, so that it takes disk only once.
    pub fn keep<T: Encode + Decode>(&self, value: T) -> Result<T, Error> {
        let Some((checkpoint, piece)) = &self.place else { return Ok(value) };
        checkpoint.write(*piece, &[&value])?;
        drop(value);
        self.load()?.ok_or_else(|| checkpoint.changed(*piece))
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
        let places = self.place.iter().cloned().chain(self.whole().place);
        places.for_each(|(checkpoint, piece)| checkpoint.remove(piece));
    }
}
