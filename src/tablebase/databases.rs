//! A folder of pattern databases. Each is the saved table of an abstraction, named by the digest of its identity.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use super::new_file::probe;
use super::reader::TableFile;
use super::save::save;
use crate::checkpoint::{Header, Kind};
use crate::engine::{AnyJob, DatabaseStore, Solved};
use crate::error::FileProblem;
use crate::game::Game;
use crate::request::Request;
use crate::solution::Report;

impl<G: Game> Request<G> {
    /// Keeps the game's [pattern databases](crate::Abstracted) in `folder`. Once a position has proved hard, a search loads those
    /// that are there, and builds and saves the others. Any number of games can share a folder.
    ///
    /// Each abstraction must be [identified](crate::Facts::identified), and indexed or encoded.
    pub fn databases(mut self, folder: impl Into<PathBuf>) -> Self {
        self.settings.databases = Some(DatabaseFolder::shared(folder.into()));
        self
    }
}

pub struct DatabaseFolder(PathBuf);

impl DatabaseFolder {
    pub fn shared(folder: PathBuf) -> Arc<dyn DatabaseStore> {
        Arc::new(Self(folder))
    }
}

impl DatabaseStore for DatabaseFolder {
    fn load_or_solve(&self, job: &AnyJob, solve: fn(&AnyJob) -> Solved) -> Solved {
        let rules = job.rules();
        Header::require_facts(rules, "saving the pattern database of an abstraction")?;
        let path = self.0.join(Header::new(rules, Kind::Dense).file_stem() + ".table");
        if path.exists() {
            let file = TableFile::open(&path)?;
            file.header.require_game(rules).map_err(|problem| problem.at(&path))?;
            return file.into_table(rules, &job.monitor);
        }
        fs::create_dir_all(&self.0).map_err(|error| FileProblem::Write(error).at(&self.0))?;
        probe(&path)?;
        let table = solve(job)?;
        save(&job.clone().into_solution(Arc::clone(&table), Report::of_engine(""))?, &path)?;
        Ok(table)
    }
}
