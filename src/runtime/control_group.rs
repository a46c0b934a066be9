//! The memory that Linux's control groups leave to this process.
//!
//! A limit binds all processes in a group and below it, as with the steps of a Slurm job. `sysinfo` tells only what the
//! process's own group holds, or else counts the page cache as taken, so the files are read here.

use std::fs;
use std::path::Path;

/// The names that a version of the interface gives to its files and figures.
struct Version {
    /// As `/proc/self/cgroup` lists it, and the folder within the mount.
    controller: &'static str,
    limit: &'static str,
    usage: &'static str,
    /// In `memory.stat`: the page cache, which the kernel gives up when memory is short.
    cache: [&'static str; 2],
}

const VERSIONS: [Version; 2] = [
    Version {
        controller: "memory",
        limit: "memory.limit_in_bytes",
        usage: "memory.usage_in_bytes",
        cache: ["total_active_file", "total_inactive_file"],
    },
    Version {
        controller: "",
        limit: "memory.max",
        usage: "memory.current",
        cache: ["active_file", "inactive_file"],
    },
];

/// The first version writes a number above this for a group without a limit.
const UNLIMITED: u64 = 1 << 62;

/// The least that is free in any limited group that holds this process.
pub fn free() -> Option<u64> {
    free_in(Path::new("/sys/fs/cgroup"), &fs::read_to_string("/proc/self/cgroup").ok()?)
}

fn free_in(mount: &Path, memberships: &str) -> Option<u64> {
    let free = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
        let is_listed =
            |version: &&Version| controllers.split(',').any(|name| name == version.controller);
        let version = VERSIONS.iter().find(is_listed)?;
        // In a container only the top may be visible, which is then the container's own group.
        let folders =
            Path::new(group).ancestors().map(|group| mount.join(version.controller).join(group));
        folders.filter_map(|folder| version.free(&folder)).min()
    };
    memberships.lines().filter_map(free).min()
}

impl Version {
    fn free(&self, folder: &Path) -> Option<u64> {
        let read = |name| fs::read_to_string(folder.join(name)).ok();
        let number = |name| read(name)?.trim().parse::<u64>().ok();
        let limit = number(self.limit).filter(|&limit| limit < UNLIMITED)?;
        let statistics = read("memory.stat").unwrap_or_default();
        let figures = statistics.lines().filter_map(|line| line.split_once(' '));
        let cache = figures.filter(|(name, _)| self.cache.contains(name));
        let cache: u64 = cache.filter_map(|(_, bytes)| bytes.parse::<u64>().ok()).sum();
        Some(limit.saturating_sub(number(self.usage)?.saturating_sub(cache)))
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::{VERSIONS, free_in};

    #[test]
    fn other_processes_under_the_same_limit_count_and_the_page_cache_does_not() {
        for (version, unlimited) in VERSIONS.iter().zip(["9223372036854771712", "max"]) {
            let mount = tempfile::tempdir().unwrap();
            for (group, limit, usage) in [("job", "1000", "900"), ("job/step", unlimited, "160")] {
                let folder = mount.path().join(version.controller).join(group);
                let [active, inactive] = version.cache;
                let statistics = format!("shmem 200\n{active} 100\n{inactive} 50\n");
                fs::create_dir_all(&folder).unwrap();
                fs::write(folder.join(version.limit), format!("{limit}\n")).unwrap();
                fs::write(folder.join(version.usage), format!("{usage}\n")).unwrap();
                fs::write(folder.join("memory.stat"), statistics).unwrap();
            }
            let free = |group| {
                free_in(mount.path(), &format!("3:cpu:/\n4:{}:{group}\n", version.controller))
            };
            assert_eq!(
                (free("/job/step"), free("/job/hidden"), free("/")),
                (Some(250), Some(250), None)
            );
        }
    }
}
