//! The folder in which a solve keeps its progress.
//!
//! Each file is written under a temporary name and then renamed, so a kill leaves none half written.
//! Files are not synced: one that a power cut has damaged fails its checksum, and its work is done again.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufReader, BufWriter, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::codec::{Encode, Reader, Writer};
use super::header::{Header, Kind};
use super::pieces::{Piece, Work};
use crate::error::{Error, FileProblem};
use crate::game::AnyRules;
use crate::runtime::{Monitor, lock};

const MANIFEST: &str = "perfect-play.checkpoint";
const MIN_INTERVAL: Duration = Duration::from_millis(250);

pub struct Checkpoint {
    folder: PathBuf,
    /// The initial value of every file's checksum, so that a file from another game's folder fails it.
    seed: u32,
    next_snapshot: Mutex<Instant>,
    monitor: Arc<Monitor>,
    /// Locked until the solution is dropped, or the process ends.
    manifest: File,
}

impl Checkpoint {
    pub fn open(folder: &Path, rules: AnyRules<'_>, monitor: &Arc<Monitor>) -> Result<Self, Error> {
        Header::require_facts(rules, "a checkpoint")?;
        let ours = Header::new(rules, Kind::Checkpoint).to_bytes();
        let (manifest, found) = claim(folder, &ours).map_err(|problem| problem.at(folder))?;
        let seed = crc32fast::hash(&ours[..Header::BYTES - 4]);
        let next_snapshot = Mutex::new(Instant::now() + MIN_INTERVAL);
        let monitor = Arc::clone(monitor);
        let checkpoint = Self { folder: folder.into(), seed, next_snapshot, monitor, manifest };
        let header = Header::parse(&found, "checkpoint").map_err(|problem| problem.at(folder))?;
        header.require_game(rules).map_err(|problem| problem.at(folder))?;
        let files = fs::read_dir(folder).into_iter().flatten().flatten();
        let pieces = files.filter(|file| file.path().extension() == Some("piece".as_ref()));
        match checkpoint.monitor.disk.take(pieces.map(|file| size(&file.path())).sum()) {
            true => Ok(checkpoint),
            false => Err(checkpoint.monitor.out_of_disk()),
        }
    }

    pub(super) fn path(&self, piece: Piece) -> PathBuf {
        self.folder.join(piece.file_name())
    }

    pub fn begun(&self) -> Option<Work> {
        Work::among(|piece| self.path(piece).exists())
    }

    pub(super) fn is_due(&self) -> bool {
        Instant::now() >= *lock(&self.next_snapshot)
    }

    pub(super) fn write(&self, piece: Piece, parts: &[&dyn Encode]) -> Result<(), Error> {
        let (started, draft) = (Instant::now(), self.folder.join("unfinished.piece"));
        let (monitor, path) = (&*self.monitor, self.path(piece));
        monitor.disk.trim();
        self.remove_file(&draft);
        let written = File::create(&draft).and_then(|file| {
            let mut file = BufWriter::with_capacity(1 << 18, Counted { file, monitor });
            let mut out = Writer::new(&mut file, self.seed);
            out.write_all(parts)?;
            out.finish()?;
            let replaced = size(&path);
            fs::rename(&draft, &path).map(|()| monitor.disk.give_back(replaced))
        });
        *lock(&self.next_snapshot) = Instant::now() + MIN_INTERVAL.max(10 * started.elapsed());
        written.map_err(|error| {
            self.remove_file(&draft);
            error.downcast().unwrap_or_else(|error| FileProblem::Write(error).at(&self.folder))
        })
    }

    /// Tells whether the file was there, and sound.
    pub(super) fn read(
        &self,
        piece: Piece,
        parse: &mut dyn FnMut(&mut Reader<'_>) -> Result<(), Error>,
    ) -> Result<bool, Error> {
        let mut read = || {
            let path = self.path(piece);
            let (mut file, length) = (BufReader::new(File::open(&path)?), size(&path));
            let mut from =
                Reader::new(&mut file, Some(path.into()), length, self.seed, &self.monitor);
            parse(&mut from)?;
            from.finish()
        };
        match read() {
            Err(Error::Io(error)) => match error.kind() {
                ErrorKind::NotFound | ErrorKind::InvalidData | ErrorKind::UnexpectedEof => {
                    Ok(false)
                }
                _ => Err(FileProblem::Read(error).at(&self.path(piece))),
            },
            other => other.map(|()| true),
        }
    }

    pub(super) fn changed(&self, piece: Piece) -> Error {
        FileProblem::Damaged("it changed during the solve. Run the same command again".into())
            .at(&self.path(piece))
    }

    pub(super) fn remove(&self, piece: Piece) {
        self.remove_file(&self.path(piece));
    }

    /// A file that stays only takes room, so a failure is ignored.
    fn remove_file(&self, path: &Path) {
        let size = size(path);
        let _ = fs::remove_file(path).map(|()| self.monitor.disk.give_back(size));
    }
}

fn size(path: &Path) -> u64 {
    fs::metadata(path).map_or(0, |file| file.len())
}

/// A file whose bytes count towards the limit on disk.
struct Counted<'a> {
    file: File,
    monitor: &'a Monitor,
}

impl Write for Counted<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if !self.monitor.disk.take(bytes.len() as u64) {
            return Err(io::Error::other(self.monitor.out_of_disk()));
        }
        self.file.write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Drop for Checkpoint {
    /// Closing the file may not release the lock: a child process that is being spawned inherits the descriptor.
    fn drop(&mut self) {
        let _ = self.manifest.unlock();
    }
}

/// Locks the folder's manifest and returns its bytes. A new manifest is filled with `ours`.
fn claim(folder: &Path, ours: &[u8]) -> Result<(File, Vec<u8>), FileProblem> {
    fs::create_dir_all(folder).map_err(FileProblem::Write)?;
    let manifest = File::options().read(true).append(true).create(true).open(folder.join(MANIFEST));
    let (mut manifest, mut found) = (manifest.map_err(FileProblem::Write)?, Vec::new());
    // Some cluster file systems have no locks. The solve then runs without one.
    if let Err(TryLockError::WouldBlock) = manifest.try_lock() {
        return Err(FileProblem::InUse);
    }
    (&manifest).take(Header::BYTES as u64).read_to_end(&mut found).map_err(FileProblem::Read)?;
    if found.is_empty() {
        manifest.write_all(ours).and_then(|()| manifest.sync_all()).map_err(FileProblem::Write)?;
        found = ours.into();
    }
    Ok((manifest, found))
}
