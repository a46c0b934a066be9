//! A file that takes the place of the old one only when it is whole.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::block::{Compressed, Draft, Shape};
use crate::checkpoint::Header;
use crate::error::{Error, FileProblem};
use crate::runtime::{Monitor, Workers};

/// Blocks that are compressed together, for each thread.
const BATCH: usize = 16;

pub(super) struct TableWriter<'a> {
    path: &'a Path,
    target: PathBuf,
    file: BufWriter<NamedTempFile>,
    header: Header,
    shape: Shape,
    directory: Vec<u8>,
    monitor: &'a Monitor,
    workers: &'a Workers,
}

/// The file that `path` finally names, and a new one beside it.
fn beside(path: &Path) -> io::Result<(PathBuf, NamedTempFile)> {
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
    Ok((target, file))
}

/// Finds out before a long solve whether its table can be saved.
pub fn probe(path: &Path) -> Result<(), Error> {
    beside(path).map(drop).map_err(|error| FileProblem::Write(error).at(path))
}

impl<'a> TableWriter<'a> {
    pub fn new(
        path: &'a Path,
        mut header: Header,
        shape: Shape,
        monitor: &'a Monitor,
        workers: &'a Workers,
    ) -> Result<Self, Error> {
        let begun = beside(path).and_then(|(target, mut file)| {
            file.write_all(&[0; Header::BYTES]).map(|()| (target, file))
        });
        let (target, file) = begun.map_err(|error| FileProblem::Write(error).at(path))?;
        header.directory = Header::BYTES as u64;
        Ok(Self {
            path,
            target,
            file: BufWriter::new(file),
            header,
            shape,
            directory: Vec::new(),
            monitor,
            workers,
        })
    }

    /// Adds `count` blocks in order, each drafted on whichever thread is free.
    pub fn add(
        &mut self,
        count: usize,
        draft: &(dyn Fn(usize) -> Draft + Sync),
    ) -> Result<(), Error> {
        let (path, shape) = (self.path, self.shape);
        let failed = |error| FileProblem::Write(error).at(path);
        for numbers in crate::runtime::chunks(0..count, BATCH * self.workers.count()) {
            let blocks = self
                .workers
                .map(numbers, &|number| draft(number).compress(shape).map_err(failed))?;
            for Compressed { mut record, bytes, states } in
                blocks.into_iter().filter(|block| block.states > 0)
            {
                self.file.write_all(&bytes).map_err(failed)?;
                record.offset = self.header.directory;
                self.directory.extend(record.to_bytes(self.header.blocks));
                self.header.directory += bytes.len() as u64;
                self.header.blocks += 1;
                self.header.states += states;
                self.monitor.worked(states)?;
            }
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<(), Error> {
        let finish = || {
            self.file.write_all(&self.directory)?;
            self.file.rewind()?;
            self.file.write_all(&self.header.to_bytes())?;
            let file = self.file.into_inner()?;
            file.as_file().sync_all()?;
            file.persist(&self.target)?;
            // The new name must reach the disk too. Not every system can sync a folder.
            let _ = self.target.parent().map(|folder| File::open(folder)?.sync_all());
            Ok(())
        };
        finish().map_err(|error| FileProblem::Write(error).at(self.path))
    }
}
