//! The system's allocator, with huge pages for large arrays and a plain message when memory runs out.
//!
//! The solvers jump about in arrays of many megabytes. With 4 KiB pages much of their time goes to page faults and
//! address translation; docs/benchmarks.md has the measured gain.

#![allow(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};

use gridflow::Exit;

const HUGE_PAGE: usize = 2 << 20;
const PAGE: usize = 4 << 10;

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
    if size >= HUGE_PAGE && !block.is_null() {
        // Whole pages, so that the mapping is not split and can still be grown in place.
        let lead = block.addr() % PAGE;
        #[cfg(target_os = "linux")]
        // SAFETY: this advice changes neither the contents nor the validity of any memory, whatever the range.
        // If the kernel refuses it, nothing happens.
        unsafe {
            libc::madvise(block.wrapping_sub(lead).cast(), size + lead, libc::MADV_HUGEPAGE);
        }
        _ = lead;
    }
    block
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
