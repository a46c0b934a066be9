//! Measuring memory, and allocating large arrays.

use std::alloc::Layout;
use std::ptr::NonNull;

use allocator_api2::alloc::{AllocError, Allocator, Global};
use sysinfo::System;

/// The bytes that this process holds in RAM, or 0 where the system does not say.
pub fn used() -> u64 {
    memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem as u64)
}

/// The most that this process can hold without crowding its machine or its container.
pub fn affordable() -> u64 {
    let Ok(mut system) = System::new() else { return u64::MAX };
    system.refresh_memory();
    let machine = Some(system.available_memory()).filter(|&free| free > 0);
    // A container's "free" figure counts its page cache as taken, though that gives way.
    let container =
        system.cgroup_limits().map(|group| group.total_memory.saturating_sub(group.rss));
    let free = machine.into_iter().chain(container).min();
    free.map_or(u64::MAX, |free| used() + free / 10 * 9)
}

/// An array of zeros. Its pages take no memory until they are written.
pub fn zeros<T: Clone + Default>(len: usize) -> Vec<T> {
    let array = vec![T::default(); len];
    prefer_huge_pages(array.as_ptr(), len);
    array
}

/// [`Vec::reserve`], on huge pages once the array is large.
#[inline(always)]
pub fn make_room<T>(array: &mut Vec<T>, more: usize) {
    if array.capacity() - array.len() < more {
        array.reserve(more);
        prefer_huge_pages(array.as_ptr(), array.capacity());
    }
}

/// The global allocator, on huge pages for a large block.
#[derive(Clone, Copy, Default)]
pub struct HugePages;

// SAFETY: every block comes from `Global` and goes back to it.
unsafe impl Allocator for HugePages {
    fn allocate(&self, layout: Layout) -> Result<NonNull<[u8]>, AllocError> {
        Global
            .allocate(layout)
            .inspect(|block| prefer_huge_pages(block.cast::<u8>().as_ptr(), layout.size()))
    }

    unsafe fn deallocate(&self, block: NonNull<u8>, layout: Layout) {
        // SAFETY: as the caller promises.
        unsafe { Global.deallocate(block, layout) }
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
