//! Bytes that have been written to a file, to be read again.

use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::Arc;

use super::temporary_file::TemporaryFile;
use crate::error::{Error, FileProblem};

/// Its clones share the bytes. Room in a temporary file is free again once the last is dropped.
#[derive(Clone)]
pub struct Extent(Arc<Place>);

struct Place {
    source: Source,
    offset: u64,
    len: usize,
    checksum: u32,
}

enum Source {
    Temporary(Arc<TemporaryFile>),
    /// It is opened for each read, since a checkpoint may have more files than a process can keep open.
    Named(Arc<Path>),
}

fn checksum<T: AsRef<[u8]>>(parts: &[T]) -> u32 {
    let mut sum = crc32fast::Hasher::new();
    parts.iter().for_each(|part| sum.update(part.as_ref()));
    sum.finalize()
}

impl Extent {
    /// Writes the parts one after another, into room that has been allocated for them.
    pub(super) fn write(
        file: Arc<TemporaryFile>,
        offset: u64,
        parts: &[&[u8]],
    ) -> Result<Self, Error> {
        let len = parts.iter().map(|part| part.len()).sum();
        let source = Source::Temporary(Arc::clone(&file));
        let (extent, mut at) = (Place { source, offset, len, checksum: checksum(parts) }, offset);
        for part in parts {
            write_at(&file.file, part, at)
                .map_err(|error| FileProblem::Write(error).at(&file.folder))?;
            at += part.len() as u64;
        }
        Ok(Self(Arc::new(extent)))
    }

    /// The `bytes` that a file has at this offset.
    pub fn in_file(path: Arc<Path>, offset: u64, bytes: &[u8]) -> Self {
        let (len, checksum) = (bytes.len(), checksum(&[bytes]));
        Self(Arc::new(Place { source: Source::Named(path), offset, len, checksum }))
    }

    /// No other extent has it while this one lives.
    pub fn id(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    pub fn read(&self) -> Result<Vec<u8>, Error> {
        let mut bytes = vec![0; self.0.len];
        self.read_into(&mut [&mut bytes]).map(|()| bytes)
    }

    /// Fills parts whose lengths add up to its own.
    pub fn read_into(&self, parts: &mut [&mut [u8]]) -> Result<(), Error> {
        let mut read = |file: &File| {
            parts.iter_mut().try_fold(self.0.offset, |at, part| {
                read_at(file, part, at).map(|()| at + part.len() as u64)
            })
        };
        match &self.0.source {
            Source::Temporary(temporary) => read(&temporary.file),
            Source::Named(path) => File::open(path).and_then(|file| read(&file)),
        }
        .map_err(|error| FileProblem::Read(error).at(self.path()))?;
        if checksum(parts) == self.0.checksum { Ok(()) } else { Err(self.damaged()) }
    }

    pub fn damaged(&self) -> Error {
        let how = "what was written there has changed. Run the same command again";
        FileProblem::Damaged(how.into()).at(self.path())
    }

    fn path(&self) -> &Path {
        match &self.0.source {
            Source::Temporary(temporary) => &temporary.folder,
            Source::Named(path) => path,
        }
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        if let Source::Temporary(file) = &self.source {
            file.free(self.offset, self.len as u64);
        }
    }
}

#[cfg(unix)]
fn read_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, bytes, offset)
}

#[cfg(unix)]
fn write_at(file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::write_all_at(file, bytes, offset)
}

#[cfg(not(unix))]
fn read_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    at_offset(file, offset, |mut file| io::Read::read_exact(&mut file, bytes))
}

#[cfg(not(unix))]
fn write_at(file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
    at_offset(file, offset, |mut file| io::Write::write_all(&mut file, bytes))
}

/// Threads share a file's position, so they take turns.
#[cfg(not(unix))]
fn at_offset(
    mut file: &File,
    offset: u64,
    work: impl FnOnce(&File) -> io::Result<()>,
) -> io::Result<()> {
    static TURN: std::sync::Mutex<()> = std::sync::Mutex::new(());
    let _turn = super::workers::lock(&TURN);
    io::Seek::seek(&mut file, io::SeekFrom::Start(offset)).and_then(|_| work(file))
}
