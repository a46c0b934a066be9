//! Saved tables. `docs/file-format.md` describes every byte.
//!
//! ```text
//!   [ header | block | block | … | a record for each block ]
//! ```

mod block;
mod cutting;
mod reading;
mod record;
mod writing;

use std::path::Path;
use std::sync::Arc;

use self::reading::Opened;
#[cfg(feature = "cli")]
pub(crate) use self::writing::probe;
use crate::disk::Header;
use crate::engine::{Need, Request};
use crate::error::Error;
use crate::game::{Game, Rules};
use crate::solution::Solution;

/// Opens a table that [`Solution::save`] wrote for this game.
///
/// # Errors
///
/// As for [`Request::load`].
pub fn load<G: Game>(path: impl AsRef<Path>, game: G) -> Result<Solution<G>, Error> {
    Request::new(Need::Line).load(path, game)
}

impl<G: Game> Solution<G> {
    /// Saves the whole table. A file that is there already stays whole until the new one is.
    ///
    /// # Errors
    ///
    /// [`Error::NotKept`] unless the whole game was solved, [`Error::MissingFact`] unless it is
    /// [identified](crate::Facts::identified) and either indexed or encoded, and [`Error::File`].
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        Header::require_facts::<G>("saving a table")?;
        cutting::save(self, path.as_ref())
    }
}

impl<G: Game> Request<G> {
    /// Answers from a saved table, of which only the parts that a question needs are read. The
    /// solution holds the whole game, and uses symmetry if the table does.
    ///
    /// # Errors
    ///
    /// [`Error::File`], here or from a later question that meets a damaged part.
    pub fn load(self, path: impl AsRef<Path>, game: G) -> Result<Solution<G>, Error> {
        self.open(path.as_ref(), Arc::new(game))
    }

    pub(crate) fn open(mut self, path: &Path, game: Arc<G>) -> Result<Solution<G>, Error> {
        Header::require_facts::<G>("loading a table")?;
        let opened = Opened::new(path)?;
        // Symmetry changes counts, so a question about all states must get the table it asked for.
        let symmetry =
            opened.header.symmetry && (self.settings.symmetry || self.settings.need < Need::Table);
        opened
            .header
            .require_game(Rules::new(&*game, symmetry))
            .map_err(|problem| problem.at(path))?;
        (self.settings.symmetry, self.settings.need, self.settings.checkpoint) =
            (symmetry, Need::Table, None);
        let job = self.into_job(game)?;
        let table = opened.into_table(&job)?;
        job.into_solution("saved", table)
    }
}
