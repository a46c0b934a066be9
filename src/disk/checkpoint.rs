//! The folder in which a solve keeps its progress.
//!
//! A piece is written under a passing name and then renamed, so a kill leaves none half written.
//! Nothing waits for the disk: a piece that a power cut has spoilt fails its checksum, and its work
//! is done again.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::{Header, Kind, Reader, Writer};
use crate::error::{Error, FileProblem};
use crate::game::{Game, Rules};
use crate::runtime::Monitor;

const MANIFEST: &str = "perfect-play.checkpoint";
const LEAST_INTERVAL: Duration = Duration::from_millis(250);

pub struct Checkpoint {
    folder: PathBuf,
    /// Begins each piece's checksum, so that one from another game's folder fails it.
    seed: u32,
    next_snapshot: Mutex<Instant>,
    /// Locked until the solution is dropped, or the process ends.
    manifest: File,
}

impl Checkpoint {
    pub fn open<G: Game>(folder: &Path, rules: Rules<'_, G>) -> Result<Self, Error> {
        Header::require_facts::<G>("a checkpoint")?;
        let ours = Header::new(rules, Kind::Checkpoint).to_bytes();
        let (manifest, found) = claim(folder, &ours).map_err(|problem| problem.at(folder))?;
        let (seed, next_snapshot) = (
            crc32fast::hash(&ours[..Header::BYTES - 4]),
            Mutex::new(Instant::now() + LEAST_INTERVAL),
        );
        let checkpoint = Self { folder: folder.into(), seed, next_snapshot, manifest };
        let header = Header::parse(&found, "checkpoint");
        header
            .and_then(|header| header.require_game(rules))
            .map_err(|problem| problem.at(folder))?;
        Ok(checkpoint)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.join(format!("{name}.piece"))
    }

    fn next_snapshot(&self) -> MutexGuard<'_, Instant> {
        self.next_snapshot.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether work in progress should be written now. That takes about a tenth of the time.
    pub fn is_due(&self) -> bool {
        Instant::now() >= *self.next_snapshot()
    }

    pub fn write(
        &self,
        name: &str,
        fill: impl FnOnce(&mut Writer) -> io::Result<()>,
    ) -> Result<(), Error> {
        let (started, draft) = (Instant::now(), self.path("unfinished"));
        let written = File::create(&draft).and_then(|file| {
            let mut out = Writer::new(file, self.seed);
            fill(&mut out)?;
            out.finish()?;
            fs::rename(&draft, self.path(name))
        });
        *self.next_snapshot() = Instant::now() + LEAST_INTERVAL.max(10 * started.elapsed());
        written.map_err(|error| {
            self.remove("unfinished");
            FileProblem::Write(error).at(&self.folder)
        })
    }

    /// `None` if the piece is absent or damaged.
    pub fn read<T>(
        &self,
        name: &str,
        monitor: &Monitor,
        parse: impl FnOnce(&mut Reader<'_>) -> Result<T, Error>,
    ) -> Result<Option<T>, Error> {
        let read = || {
            let mut from = Reader::new(File::open(self.path(name))?, self.seed, monitor)?;
            let value = parse(&mut from)?;
            from.finish().map(|()| value)
        };
        match read() {
            Err(Error::Io(error)) => match error.kind() {
                ErrorKind::NotFound | ErrorKind::InvalidData | ErrorKind::UnexpectedEof => Ok(None),
                _ => Err(FileProblem::Read(error).at(&self.path(name))),
            },
            other => other.map(Some),
        }
    }

    /// Reads a piece that this solve has already written or read.
    pub fn reread<T>(
        &self,
        name: &str,
        monitor: &Monitor,
        parse: impl FnOnce(&mut Reader<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let lost = || {
            FileProblem::Damaged("it changed during the solve. Run the same command again".into())
        };
        self.read(name, monitor, parse)?.ok_or_else(|| lost().at(&self.path(name)))
    }

    /// A piece that stays only takes room, so a failure is ignored.
    pub fn remove(&self, name: &str) {
        let _ = fs::remove_file(self.path(name));
    }
}

impl Drop for Checkpoint {
    /// Closing the file is not enough: a child that another thread is just starting holds it too.
    fn drop(&mut self) {
        let _ = self.manifest.unlock();
    }
}

/// Locks the folder's manifest and gives its bytes, which become `ours` if it is new.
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
