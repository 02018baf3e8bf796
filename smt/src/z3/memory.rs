//! Z3 running out of memory ends the process, as a failed allocation of Rust's does. An `unknown` would make the answer
//! depend on the memory at hand, and Z3 is not sound after it has swallowed such a failure.
#![allow(unsafe_code, reason = "this is a boundary to Z3")]

use libloading::Library;
use std::alloc::{Layout, handle_alloc_error};
use z3_sys::{ErrorCode, Z3_context, Z3_error_code};

/// The most that glibc can be told to take from its heap in one block.
const LARGEST_BLOCK: usize = 32 << 20;
const KEPT_FREE: usize = 64 << 20;

extern "C" fn out_of_memory() -> ! {
    handle_alloc_error(Layout::new::<u8>())
}

/// Z3 reports a failed allocation in several ways, or not at all, but `malloc` always leaves this behind.
fn exit_if_allocation_failed() {
    if std::io::Error::last_os_error().kind() == std::io::ErrorKind::OutOfMemory {
        out_of_memory();
    }
}

extern "C" fn on_error(_: Z3_context, code: Z3_error_code) {
    if code == ErrorCode::MemoutFail {
        out_of_memory();
    }
    exit_if_allocation_failed();
}

/// C++ comes here when a destructor throws.
extern "C" fn on_terminate() -> ! {
    exit_if_allocation_failed();
    std::process::abort()
}

/// Hooks the C++ runtime that the library uses, and tunes the allocator for it.
pub fn prepare(library: &Library) {
    type Handler = extern "C" fn() -> !;
    const SET_NEW_HANDLER: &[u8] = b"_ZSt15set_new_handlerPFvvE";
    const SET_TERMINATE: &[u8] = b"_ZSt13set_terminatePFvvE";
    for (setter, handler) in [(SET_NEW_HANDLER, out_of_memory as Handler), (SET_TERMINATE, on_terminate)] {
        // SAFETY: the C++ standard gives both functions this signature.
        if let Ok(set) = unsafe { library.get::<extern "C" fn(Handler) -> Option<Handler>>(setter) } {
            set(handler);
        }
    }
    // A context allocates 17 MB of tables. If the allocator keeps them, the next one is made ten times as fast.
    #[cfg(target_env = "gnu")]
    // SAFETY: these only tune the allocator.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, LARGEST_BLOCK as i32);
        libc::mallopt(libc::M_TRIM_THRESHOLD, KEPT_FREE as i32);
    }
}

/// Fails in the usual way unless there is room for what cannot be watched: a context, the one that the `z3` crate keeps
/// for each thread, and the stack of Z3's timer.
pub fn make_room() {
    const BLOCKS: usize = 5;
    drop(std::hint::black_box([(); BLOCKS].map(|()| Vec::<u8>::with_capacity(9 << 20))));
}

/// Watches each call on the current context.
pub fn watch_context() {
    // SAFETY: the context is alive, and the handler does not unwind.
    unsafe { z3_sys::Z3_set_error_handler(z3::Context::thread_local().get_z3_context(), Some(on_error)) }
}

/// Runs a search, which would give up without an error.
pub fn watched<T>(search: impl FnOnce() -> T) -> T {
    // SAFETY: it is this thread's `errno`.
    unsafe { *libc::__errno_location() = 0 };
    let result = search();
    exit_if_allocation_failed();
    result
}
