//! Opening a saved table as a solution.

use std::path::Path;
use std::sync::Arc;

use super::reader::TableFile;
use crate::checkpoint::Header;
use crate::engine::{AnyJob, Need, Settings};
use crate::error::Error;
use crate::game::{AnyGame, AnyRules, AnyState, Game};
use crate::request::Request;
use crate::solution::{AnySolution, Report, Solution};

/// Opens a table that [`Solution::save`] wrote for this game.
///
/// # Errors
///
/// As for [`Request::load`].
pub fn load<G: Game>(path: impl AsRef<Path>, game: G) -> Result<Solution<G>, Error> {
    Request::new(Need::Line).load(path, game)
}

/// The first 176 bytes of the [identity](crate::Facts::identified) of the game whose table this is, for a program that makes
/// its game to fit the file.
///
/// # Errors
///
/// [`Error::File`].
pub fn saved_identity(path: impl AsRef<Path>) -> Result<String, Error> {
    Ok(TableFile::open(path.as_ref())?.header.title)
}

impl<G: Game> Request<G> {
    /// Answers from a saved table, of which only the parts that a question needs are read. The
    /// solution holds the whole game, and uses symmetry if the table does.
    ///
    /// # Errors
    ///
    /// [`Error::File`], here or from a later question that meets a damaged part.
    pub fn load(self, path: impl AsRef<Path>, game: G) -> Result<Solution<G>, Error> {
        let (positions, settings) = self.into_parts();
        open(path.as_ref(), Arc::new(game), positions, settings).map(AnySolution::typed)
    }
}

pub(crate) fn open(
    path: &Path,
    game: Arc<dyn AnyGame>,
    positions: Vec<AnyState>,
    settings: Settings,
) -> Result<AnySolution, Error> {
    Header::require_facts(AnyRules::new(&*game, false), "loading a table")?;
    let file = TableFile::open(path)?;
    // Symmetry changes counts, so a question about all states must get the table it asked for.
    let symmetry = file.header.symmetry && (settings.symmetry || settings.need < Need::Table);
    let settings = Settings { symmetry, need: Need::Table, checkpoint: None, ..settings };
    let job = AnyJob::new(game, positions, settings)?;
    file.header.require_game(job.rules()).map_err(|problem| problem.at(path))?;
    let table = file.into_table(job.rules(), &job.monitor)?;
    job.into_solution(table, Report::of_engine("saved"))
}
