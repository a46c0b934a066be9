//! Measuring memory, and allocating large arrays.

use std::collections::TryReserveError;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bytemuck::Zeroable;
use sysinfo::System;

use super::control_group;

/// The bytes that this process holds in RAM, or 0 where the system does not say.
pub fn used() -> u64 {
    memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem as u64)
}

/// The most that this process can hold: nine tenths of what its machine, its control group and its
/// address space have free.
pub fn affordable() -> u64 {
    Allowance::new(None).limit()
}

/// A limit on memory, which falls while other processes take what was free.
pub struct Allowance {
    at_first: u64,
    /// What is to be left free of the memory that others share.
    reserve: u64,
    now: AtomicU64,
}

impl Allowance {
    pub fn new(limit: Option<u64>) -> Self {
        let shared = free_shared();
        let free = shared.into_iter().chain(free_address_space()).min();
        let affordable = free.map_or(u64::MAX, |free| used() + free / 10 * 9);
        let at_first = limit.unwrap_or(u64::MAX).min(affordable);
        Self { at_first, reserve: shared.unwrap_or(0) / 10, now: at_first.into() }
    }

    pub fn limit(&self) -> u64 {
        self.now.load(Relaxed)
    }

    /// Asks the system again, which is slow.
    pub fn refresh(&self) {
        if let Some(free) = free_shared() {
            self.allow(used(), free);
        }
    }

    /// Work that takes no more than it has may always go on.
    fn allow(&self, used: u64, free: u64) {
        self.now.store(self.at_first.min(used + free.saturating_sub(self.reserve)), Relaxed);
    }
}

/// What the machine and the process's control groups have free.
fn free_shared() -> Option<u64> {
    let machine = System::new().ok().map(|mut system| {
        system.refresh_memory();
        system.available_memory()
    });
    machine.filter(|&free| free > 0).into_iter().chain(control_group::free()).min()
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

#[cfg(test)]
mod tests {
    use super::Allowance;

    #[test]
    fn the_limit_follows_what_other_processes_leave() {
        let allowance = Allowance { at_first: 900, reserve: 100, now: 900.into() };
        for (used, free, limit) in
            [(300, 700, 900), (300, 250, 450), (300, 20, 300), (300, 5000, 900)]
        {
            allowance.allow(used, free);
            assert_eq!(allowance.limit(), limit);
        }
    }
}
