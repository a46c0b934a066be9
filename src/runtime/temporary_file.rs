//! A file without a name, whose room is handed out and taken back as a heap's is.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::workers::lock;

/// The system deletes it when it is closed, so not even a kill leaves it behind.
pub struct TemporaryFile {
    pub file: File,
    pub folder: PathBuf,
    room: Mutex<Room>,
}

/// The gaps of a file. No two are adjacent.
#[derive(Default)]
struct Room {
    len: u64,
    by_offset: BTreeMap<u64, u64>,
    by_size: BTreeSet<(u64, u64)>,
}

impl Room {
    fn insert(&mut self, offset: u64, size: u64) {
        if size > 0 {
            self.by_offset.insert(offset, size);
            self.by_size.insert((size, offset));
        }
    }

    /// Gives the size of the gap that began there, or 0.
    fn remove(&mut self, offset: u64) -> u64 {
        let size = self.by_offset.remove(&offset).unwrap_or(0);
        self.by_size.remove(&(size, offset));
        size
    }

    /// Where the gap that ends at `end` begins, or else `end`.
    fn gap_before(&self, end: u64) -> u64 {
        let gap = self.by_offset.range(..end).next_back();
        gap.filter(|&(offset, size)| offset + size == end).map_or(end, |(&offset, _)| offset)
    }
}

impl TemporaryFile {
    pub fn new(folder: &Path) -> io::Result<Self> {
        let file = tempfile::tempfile_in(folder)?;
        Ok(Self { file, folder: folder.into(), room: Mutex::default() })
    }

    /// Gives the offset of the smallest gap that fits. If there is none the file grows, unless `may_grow` refuses that many bytes.
    pub fn allocate(&self, size: u64, may_grow: impl FnOnce(u64) -> bool) -> Option<u64> {
        let mut room = lock(&self.room);
        let fitting = room.by_size.range((size, 0)..).next().map(|&(_, offset)| offset);
        let offset = fitting.unwrap_or_else(|| room.gap_before(room.len));
        let growth = (offset + size).saturating_sub(room.len);
        if growth > 0 && !may_grow(growth) {
            return None;
        }
        let gap = room.remove(offset);
        room.insert(offset + size, gap.saturating_sub(size));
        room.len += growth;
        Some(offset)
    }

    pub fn free(&self, offset: u64, size: u64) {
        let mut room = lock(&self.room);
        let start = room.gap_before(offset);
        let whole = room.remove(start) + size + room.remove(offset + size);
        room.insert(start, whole);
    }

    /// Hands the gap at the end back to the system. Gives its size.
    pub fn trim(&self) -> u64 {
        let mut room = lock(&self.room);
        let end = room.gap_before(room.len);
        if end == room.len || self.file.set_len(end).is_err() {
            return 0;
        }
        room.len = end;
        room.remove(end)
    }
}

/// The system's folder for temporary files or, where that is held in memory, the one for large ones.
pub fn default_folder() -> Option<PathBuf> {
    [std::env::temp_dir(), "/var/tmp".into()].into_iter().find(|folder| !is_in_memory(folder))
}

/// Files on a tmpfs would take memory that no limit of this process counts.
#[cfg(target_os = "linux")]
pub fn is_in_memory(folder: &Path) -> bool {
    use std::os::fd::AsRawFd;

    const TMPFS_AND_RAMFS: [u32; 2] = [0x0102_1994, 0x8584_58f6];
    File::open(folder).is_ok_and(|folder| {
        // SAFETY: a `statfs` of zeros is valid, and the call only writes to it.
        let file_system = unsafe {
            let mut file_system: libc::statfs = std::mem::zeroed();
            libc::fstatfs(folder.as_raw_fd(), &mut file_system);
            file_system
        };
        TMPFS_AND_RAMFS.contains(&(file_system.f_type as u32))
    })
}

#[cfg(not(target_os = "linux"))]
pub fn is_in_memory(_: &Path) -> bool {
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[cfg(target_os = "linux")]
    fn a_tmpfs_is_passed_over() {
        assert!(is_in_memory(Path::new("/dev/shm")) && !is_in_memory(Path::new("/proc")));
        assert!(default_folder().is_none_or(|folder| !is_in_memory(&folder)));
    }

    #[test]
    fn room_is_never_shared_and_all_comes_back() {
        let file = TemporaryFile::new(&std::env::temp_dir()).unwrap();
        let (mut random, mut taken, mut len) = (fastrand::Rng::with_seed(1), Vec::new(), 0);
        for _ in 0..3000 {
            let size = random.u64(1..100);
            let grow = |more| {
                len += more;
                true
            };
            let offset = file.allocate(size, grow).unwrap();
            assert!(taken.iter().all(|&(at, n)| at + n <= offset || offset + size <= at));
            taken.push((offset, size));
            if taken.len() > 50 {
                let (offset, size) = taken.swap_remove(random.usize(..taken.len()));
                file.free(offset, size);
            }
        }
        assert!(len < 2 * 50 * 50, "{len}");
        taken.into_iter().for_each(|(offset, size)| file.free(offset, size));
        assert_eq!(file.trim(), len);
    }
}
