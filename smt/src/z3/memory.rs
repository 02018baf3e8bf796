//! Z3 running out of memory ends the process, as a failed allocation of Rust's does. An `unknown` would make the answer
//! depend on the memory at hand.
//!
//! Z3 must not even see the failure: the exception that it would throw can end in a destructor, be swallowed, or corrupt
//! the heap on its way. So its calls to the allocator are redirected to functions that never return null.
#![allow(unsafe_code, reason = "this is a boundary to Z3")]

use libloading::Library;
use object::{Object, ObjectSymbol, ObjectSymbolTable, ReadCache, RelocationTarget};
use std::alloc::{Layout, handle_alloc_error};
use std::ffi::{CStr, OsStr, c_void};
use std::io;
use std::os::unix::ffi::OsStrExt;
use z3_sys::{ErrorCode, Z3_context, Z3_error_code};

/// The most that glibc can be told to take from its heap in one block.
const LARGEST_BLOCK: usize = 32 << 20;
const KEPT_FREE: usize = 64 << 20;

extern "C" fn out_of_memory() -> ! {
    handle_alloc_error(Layout::new::<u8>())
}

fn allocated(block: *mut c_void, size: usize) -> *mut c_void {
    if block.is_null() && size > 0 {
        handle_alloc_error(Layout::array::<u8>(size).unwrap_or(Layout::new::<u8>()));
    }
    block
}

extern "C" fn malloc(size: usize) -> *mut c_void {
    // SAFETY: any size is allowed.
    allocated(unsafe { libc::malloc(size) }, size)
}

/// # Safety
/// As for C's `realloc`.
unsafe extern "C" fn realloc(block: *mut c_void, size: usize) -> *mut c_void {
    // SAFETY: the caller's promise.
    allocated(unsafe { libc::realloc(block, size) }, size)
}

/// Prepares a library that has just been loaded.
pub fn prepare(library: &Library) -> io::Result<()> {
    type SetNewHandler = extern "C" fn(extern "C" fn() -> !) -> *const c_void;
    // SAFETY: this is `std::set_new_handler`, of the C++ runtime that the library uses.
    if let Ok(set_new_handler) = unsafe { library.get::<SetNewHandler>(b"_ZSt15set_new_handlerPFvvE") } {
        set_new_handler(out_of_memory);
    }
    // A context allocates 17 MB of tables. If the allocator keeps them, the next one is made ten times as fast.
    #[cfg(target_env = "gnu")]
    // SAFETY: these only tune the allocator.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, LARGEST_BLOCK as i32);
        libc::mallopt(libc::M_TRIM_THRESHOLD, KEPT_FREE as i32);
    }
    redirect_allocator(library)
}

/// Overwrites the places at which the loader put the addresses of `malloc` and `realloc`.
fn redirect_allocator(library: &Library) -> io::Result<()> {
    // SAFETY: for an address within a loaded library, `dladdr` gives its start, and a name that lives as long as it does.
    let (start, name) = unsafe {
        let inside = library.get::<*const c_void>(b"Z3_get_version").map_err(io::Error::other)?;
        let mut info: libc::Dl_info = std::mem::zeroed();
        assert!(libc::dladdr(*inside, &mut info) != 0, "the function is in a library");
        (info.dli_fbase, CStr::from_ptr(info.dli_fname))
    };
    let contents = ReadCache::new(std::fs::File::open(OsStr::from_bytes(name.to_bytes()))?);
    let file = object::File::parse(&contents).map_err(io::Error::other)?;
    let (symbols, relocations) =
        file.dynamic_symbol_table().zip(file.dynamic_relocations()).ok_or(io::ErrorKind::InvalidData)?;
    for (offset, relocation) in relocations {
        let RelocationTarget::Symbol(index) = relocation.target() else { continue };
        let Some(symbol) = symbols.symbol_by_index(index).ok().filter(ObjectSymbol::is_undefined) else { continue };
        let replacement = match symbol.name() {
            Ok("malloc") => malloc as *const c_void,
            Ok("realloc") => realloc as *const c_void,
            _ => continue,
        };
        // SAFETY: the relocation says that the place holds the function's address, and no code of the library is running.
        unsafe { overwrite(start.byte_add(offset as usize).cast(), replacement)? };
    }
    Ok(())
}

/// # Safety
/// The place must hold an address, on a page without code.
unsafe fn overwrite(place: *mut *const c_void, address: *const c_void) -> io::Result<()> {
    // SAFETY: the caller's promise. The loader may have made the page read-only.
    unsafe {
        let size = libc::sysconf(libc::_SC_PAGESIZE) as usize;
        if libc::mprotect(place.map_addr(|at| at - at % size).cast(), size, libc::PROT_READ | libc::PROT_WRITE) != 0 {
            return Err(io::Error::last_os_error());
        }
        place.write(address);
    }
    Ok(())
}

/// Covers a Z3 that has an allocator of its own, for the current context.
pub fn watch_context() {
    extern "C" fn on_error(_: Z3_context, code: Z3_error_code) {
        if code == ErrorCode::MemoutFail {
            out_of_memory();
        }
    }
    // SAFETY: the context is alive, and the handler does not unwind.
    unsafe { z3_sys::Z3_set_error_handler(z3::Context::thread_local().get_z3_context(), Some(on_error)) }
}

/// A time limit takes a thread. If there is no room for its stack, this fails in the usual way, which Z3 would not.
pub fn make_room_for_timer() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(LARGEST_BLOCK + 1)));
}
