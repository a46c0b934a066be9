//! Measuring memory, and allocating large arrays.

use std::collections::TryReserveError;

use bytemuck::Zeroable;
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

/// The bytes that this process holds in RAM, or 0 where the system does not say.
pub fn used() -> u64 {
    memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem as u64)
}

/// The most that this process can hold: nine tenths of what its machine, its control group and its
/// address space have free.
pub fn affordable() -> u64 {
    let free = [free_on_machine(), free_address_space()].into_iter().flatten().min();
    free.map_or(u64::MAX, |free| used() + free / 10 * 9)
}

fn free_on_machine() -> Option<u64> {
    let mut system = System::new().ok()?;
    system.refresh_memory();
    let machine = Some(system.available_memory()).filter(|&free| free > 0);
    // Slurm and systemd limit the process's own group, and a container the root group.
    let own_group = sysinfo::get_current_pid().ok().and_then(|pid| {
        let only_this = ProcessesToUpdate::Some(&[pid]);
        let nothing = ProcessRefreshKind::nothing().without_tasks();
        system.refresh_processes_specifics(only_this, false, nothing);
        system.process(pid)?.cgroup_limits()
    });
    let groups = [own_group, system.cgroup_limits()].into_iter().flatten();
    // A group's own "free" figure counts the page cache as taken, though the kernel reclaims that.
    groups.map(|group| group.total_memory.saturating_sub(group.rss)).chain(machine).min()
}

/// What `ulimit -v` still allows, if it is set.
pub fn free_address_space() -> Option<u64> {
    Some(address_space_limit()?.saturating_sub(memory_stats::memory_stats()?.virtual_mem as u64))
}

#[cfg(unix)]
#[allow(clippy::unnecessary_cast, reason = "the limit is narrower on some systems")]
fn address_space_limit() -> Option<u64> {
    let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: libc::RLIM_INFINITY };
    // SAFETY: the call only writes to `limit`.
    unsafe { libc::getrlimit(libc::RLIMIT_AS, &mut limit) };
    (limit.rlim_cur != libc::RLIM_INFINITY).then_some(limit.rlim_cur as u64)
}

#[cfg(not(unix))]
fn address_space_limit() -> Option<u64> {
    None
}

/// An array of zeros. Its pages take no memory until they are written.
pub fn zeros<T: Zeroable>(len: usize) -> Option<Vec<T>> {
    bytemuck::allocation::try_zeroed_vec(len)
        .ok()
        .inspect(|array| prefer_huge_pages(array.as_ptr(), len))
}

/// [`Vec::try_reserve`], on huge pages once the array is large.
#[inline(always)]
pub fn make_room<T>(array: &mut Vec<T>, more: usize) -> Result<(), TryReserveError> {
    if array.capacity() - array.len() < more {
        array.try_reserve(more)?;
        prefer_huge_pages(array.as_ptr(), array.capacity());
    }
    Ok(())
}

/// Like [`make_room`], but with no room to spare.
pub fn make_exact_room<T>(array: &mut Vec<T>, more: usize) -> Result<(), TryReserveError> {
    array.try_reserve_exact(more)?;
    prefer_huge_pages(array.as_ptr(), array.capacity());
    Ok(())
}

/// Hands freed memory back to the system. glibc keeps blocks of up to 32 MB for later ones of
/// that size, so without this a solve would hold the peaks of all its stages together.
pub fn trim() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: the call takes no pointer, and touches only memory that is free.
    unsafe {
        libc::malloc_trim(0);
    }
}

/// Asks for huge pages under a large array: random access to it then misses the TLB far less.
#[cfg(target_os = "linux")]
fn prefer_huge_pages<T>(array: *const T, len: usize) {
    const HUGE_PAGE: usize = 2 << 20;
    let bytes = len * size_of::<T>();
    if bytes >= 2 * HUGE_PAGE {
        // SAFETY: this advice changes no data, so it does no harm to whatever shares the first page.
        // Advising the whole mapping keeps it in one piece, which `realloc` can move without a copy.
        unsafe {
            let slack = array.addr() % libc::sysconf(libc::_SC_PAGESIZE) as usize;
            let start = array.cast::<u8>().wrapping_sub(slack).cast_mut();
            libc::madvise(start.cast(), bytes + slack, libc::MADV_HUGEPAGE);
        }
    }
}

#[cfg(not(target_os = "linux"))]
fn prefer_huge_pages<T>(_: *const T, _: usize) {}
