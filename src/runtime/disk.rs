//! A solve's temporary files, and the limit on all that it writes.

use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::extent::Extent;
use super::temporary_file::{TemporaryFile, default_folder};
use super::workers::lock;
use crate::error::{Error, FileProblem};

/// The system lets one thread write to a file at a time, so there are several.
const FILES: usize = 16;

pub struct Disk {
    /// `None` is the system's own.
    folder: Option<PathBuf>,
    pub limit: u64,
    used: AtomicU64,
    files: [Mutex<Option<Arc<TemporaryFile>>>; FILES],
}

impl Disk {
    pub fn new(folder: Option<PathBuf>, limit: Option<u64>) -> Self {
        let (used, files) = Default::default();
        Self { folder, limit: limit.unwrap_or(u64::MAX), used, files }
    }

    /// Makes the folder, and finds out before a long solve whether it can be written.
    pub fn probe(&self) -> Result<(), Error> {
        let Some(folder) = &self.folder else { return Ok(()) };
        let file = std::fs::create_dir_all(folder).and_then(|()| TemporaryFile::new(folder));
        file.map(drop).map_err(|error| FileProblem::Write(error).at(folder))
    }

    pub fn used(&self) -> u64 {
        self.used.load(Relaxed)
    }

    /// Counts bytes as used, if the limit allows them. Tells whether it does.
    pub fn take(&self, bytes: u64) -> bool {
        let grown = |used: u64| used.checked_add(bytes).filter(|&used| used <= self.limit);
        self.used.fetch_update(Relaxed, Relaxed, grown).is_ok()
    }

    pub fn give_back(&self, bytes: u64) {
        let _ = self.used.fetch_update(Relaxed, Relaxed, |used| Some(used.saturating_sub(bytes)));
    }

    /// Shortens the files that have room to spare at their end.
    pub fn trim(&self) {
        self.open_files().for_each(|file| self.give_back(file.trim()));
    }

    fn open_files(&self) -> impl Iterator<Item = Arc<TemporaryFile>> {
        self.files.iter().filter_map(|file| lock(file).clone())
    }

    /// Writes the parts one after another. `None` if the limit does not allow that, or there is no folder.
    pub fn write(&self, parts: &[&[u8]]) -> Result<Option<Extent>, Error> {
        let Some(own) = self.own_file()? else { return Ok(None) };
        let size = parts.iter().map(|part| part.len() as u64).sum();
        let allocate = |file: Arc<TemporaryFile>| {
            file.allocate(size, |more| self.take(more)).map(|offset| (file, offset))
        };
        let room = allocate(own).or_else(|| {
            self.trim();
            self.open_files().find_map(allocate)
        });
        room.map(|(file, offset)| Extent::write(file, offset, parts)).transpose()
    }

    fn own_file(&self) -> Result<Option<Arc<TemporaryFile>>, Error> {
        let mut file = lock(&self.files[rayon::current_thread_index().unwrap_or(0) % FILES]);
        if file.is_none()
            && let Some(folder) = self.folder.clone().or_else(default_folder)
        {
            let new = TemporaryFile::new(&folder);
            *file = Some(Arc::new(new.map_err(|error| FileProblem::Write(error).at(&folder))?));
        }
        Ok(file.clone())
    }
}
