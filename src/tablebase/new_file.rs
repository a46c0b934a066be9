//! A file that takes the place of the old one only when it is whole.

use std::fs::{self, File};
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::error::{Error, FileProblem};

pub struct NewFile {
    /// The file that the path finally names.
    target: PathBuf,
    pub out: BufWriter<NamedTempFile>,
}

impl NewFile {
    pub fn beside(path: &Path) -> io::Result<Self> {
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let old = fs::metadata(&target).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return Err(io::Error::other("it is not a plain file"));
        }
        let folder = target.parent().unwrap_or(&target);
        // The default would be a file that only its owner can read.
        let file = tempfile::Builder::new()
            .prefix(".saving-")
            .make_in(folder, |path| File::create_new(path))?;
        old.map_or(Ok(()), |old| file.as_file().set_permissions(old.permissions()))?;
        Ok(Self { target, out: BufWriter::with_capacity(1 << 16, file) })
    }

    pub fn finish(self) -> io::Result<()> {
        let file = self.out.into_inner()?;
        file.as_file().sync_all()?;
        file.persist(&self.target)?;
        // The new name must reach the disk too. Not every system can sync a folder.
        let _ = self.target.parent().map(|folder| File::open(folder)?.sync_all());
        Ok(())
    }
}

/// Finds out before a long solve whether its result can be saved.
pub fn probe(path: &Path) -> Result<(), Error> {
    NewFile::beside(path).map(drop).map_err(|error| FileProblem::Write(error).at(path))
}
