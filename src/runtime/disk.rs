//! Temporary files, for what does not fit in memory.

use std::fs::File;
use std::path::{Path, PathBuf};

/// The system's folder for temporary files or, where that is held in memory, the one for large ones.
pub fn folder() -> Option<PathBuf> {
    [std::env::temp_dir(), "/var/tmp".into()].into_iter().find(|folder| !is_in_memory(folder))
}

/// A file on a disk, which the system deletes when it is closed.
pub fn temporary_file() -> Option<File> {
    #[cfg(feature = "store")]
    return tempfile::tempfile_in(folder()?).ok();
    #[cfg(not(feature = "store"))]
    None
}

/// Files on a tmpfs would take memory that no limit of this process counts.
#[cfg(target_os = "linux")]
fn is_in_memory(folder: &Path) -> bool {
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
fn is_in_memory(_: &Path) -> bool {
    false
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::{Path, folder, is_in_memory};

    #[test]
    fn a_tmpfs_is_passed_over() {
        assert!(is_in_memory(Path::new("/dev/shm")) && !is_in_memory(Path::new("/proc")));
        assert!(folder().is_none_or(|folder| !is_in_memory(&folder)));
    }
}
