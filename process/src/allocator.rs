//! Ends a process whose memory is used up with a message and an exit code, where Rust would abort.
#![allow(unsafe_code, reason = "an allocator is an unsafe trait")]

use std::alloc::{GlobalAlloc, Layout, System};

const MESSAGE: &[u8] = b"error: gepard itself is out of memory; raise --memory\n";
/// The exit code for what is undecided.
const UNDECIDED: libc::c_int = 3;

pub struct Allocator;

fn or_exit(block: *mut u8) -> *mut u8 {
    if block.is_null() {
        // SAFETY: neither call allocates, and the message is live.
        unsafe {
            libc::write(libc::STDERR_FILENO, MESSAGE.as_ptr().cast(), MESSAGE.len());
            libc::_exit(UNDECIDED);
        }
    }
    block
}

// SAFETY: each call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        or_exit(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        or_exit(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        or_exit(unsafe { System.realloc(block, layout, size) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}
