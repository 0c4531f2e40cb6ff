//! The system's allocator, with huge pages for large problems and a plain message when memory runs out.
//!
//! The solvers jump about in arrays of many megabytes. With 4 KiB pages much of their time goes to page faults and
//! address translation; docs/benchmarks.md has the measured gain.

#![allow(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};

use gridflow::Exit;

/// A small problem asks for no block of this size, and so takes no huge page.
#[cfg(target_os = "linux")]
const LARGE: usize = 64 << 10;

/// Set while nothing would be gained by going on without memory. A batch leaves it unset, so that one problem's
/// failed reservation is only that problem's error.
pub(crate) static EXIT_ON_FAILURE: AtomicBool = AtomicBool::new(false);

struct HugePages;

#[global_allocator]
static ALLOCATOR: HugePages = HugePages;

fn adopt(block: *mut u8, size: usize) -> *mut u8 {
    if block.is_null() && EXIT_ON_FAILURE.swap(false, Ordering::Relaxed) {
        _ = std::io::stderr()
            .write_all(b"error: there is not enough memory\n  = help: split the problem into smaller ones\n");
        std::process::exit(Exit::BadInput as i32);
    }
    #[cfg(target_os = "linux")]
    if size >= LARGE && !block.is_null() {
        pages::prepare(block, size);
    }
    _ = size;
    block
}

#[cfg(target_os = "linux")]
mod pages {
    const HUGE_PAGE: usize = 2 << 20;
    const PAGE: usize = 4 << 10;

    pub(super) fn prepare(block: *mut u8, size: usize) {
        #[cfg(target_env = "gnu")]
        prepare_heap(size);
        if size >= HUGE_PAGE {
            advise(block, size);
        }
    }

    /// Whole pages, so that the mapping is not split and can still be grown in place.
    fn advise(start: *mut u8, size: usize) {
        let lead = start.addr() % PAGE;
        // SAFETY: this advice changes neither the contents nor the validity of any memory, whatever the range.
        // If the kernel refuses it, nothing happens.
        unsafe { libc::madvise(start.wrapping_sub(lead).cast(), size + lead, libc::MADV_HUGEPAGE) };
    }

    /// An array of a megabyte or two fills no huge page alone. So glibc is told to keep those side by side in its heap,
    /// which grows in long steps and is advised as it grows.
    #[cfg(target_env = "gnu")]
    fn prepare_heap(size: usize) {
        use std::sync::atomic::{AtomicUsize, Ordering};

        const OWN_MAPPING: usize = 2 * HUGE_PAGE;
        const STEP: i32 = 16 << 20;
        static ADVISED_END: AtomicUsize = AtomicUsize::new(0);

        // A larger array cannot use the holes in the heap, so those are given back lest they add to the peak.
        if size >= OWN_MAPPING {
            // SAFETY: this releases only memory that is free, and glibc takes its locks to do so.
            unsafe { libc::malloc_trim(0) };
        }
        // SAFETY: with no increment, this only reads where the heap ends.
        let end = unsafe { libc::sbrk(0) }.cast::<u8>();
        match ADVISED_END.swap(end.addr(), Ordering::Relaxed) {
            0 => {
                let settings = [
                    (libc::M_MMAP_THRESHOLD, OWN_MAPPING as i32),
                    (libc::M_TOP_PAD, STEP),
                    (libc::M_TRIM_THRESHOLD, 2 * STEP),
                ];
                // SAFETY: these only steer where later blocks go, and glibc takes its lock to set them.
                settings
                    .into_iter()
                    .for_each(|(setting, value)| _ = unsafe { libc::mallopt(setting, value) });
            }
            advised if advised < end.addr() => advise(end.with_addr(advised), end.addr() - advised),
            _ => {}
        }
    }
}

// SAFETY: every call goes to `System` with the caller's own arguments, and its result is returned unchanged.
unsafe impl GlobalAlloc for HugePages {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        adopt(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        adopt(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as above.
        adopt(unsafe { System.realloc(block, layout, size) }, size)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(block, layout) }
    }
}
