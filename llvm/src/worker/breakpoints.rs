//! The worker's part in [coverage](crate::coverage): mapping the image, and taking out the breakpoints that it meets.

use std::ffi::{c_int, c_void};
use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;
use std::path::Path;
use std::ptr::null_mut;
use std::slice::from_raw_parts;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU8, AtomicU64, Ordering};

use super::api::Api;
use crate::coverage::{BREAKPOINT, PAGE, Region};

struct Code {
    running: &'static [AtomicU8],
    original: &'static [u8],
}

/// A handler takes no argument, so this is how it finds its state.
static CODE: OnceLock<Vec<Code>> = OnceLock::new();
static REACHED: AtomicU64 = AtomicU64::new(0);

/// How many breakpoints this worker has taken out since it was last asked.
pub(super) fn take_reached() -> u64 {
    REACHED.swap(0, Ordering::Relaxed)
}

pub(super) fn arm(api: &Api, library: &Path, image: &Path) -> io::Result<()> {
    let (library, image) = (File::open(library)?, File::options().read(true).write(true).open(image)?);
    let (mut codes, mut position) = (Vec::new(), PAGE);
    // SAFETY: all zeroes is a valid `Dl_info` and `sigaction`. A region is replaced only once it is seen to be the
    // library's code, by a copy that differs in breakpoints alone, and no LLVM code runs before their handler is set.
    // No mapping is ever removed.
    unsafe {
        let mut loaded: libc::Dl_info = std::mem::zeroed();
        if libc::dladdr(api.core.LLVMShutdown as *const c_void, &mut loaded) == 0 {
            return Err(io::Error::other("its address is unknown"));
        }
        for Region { address, offset, length } in Region::list(&image)? {
            let (place, size) = (loaded.dli_fbase.byte_add(address as usize), length as usize);
            let original = map(null_mut(), size, libc::PROT_READ, libc::MAP_PRIVATE, &library, offset)?;
            let original: &[u8] = from_raw_parts(original.cast(), size);
            if *from_raw_parts(place.cast::<u8>(), PAGE as usize) != original[..PAGE as usize] {
                return Err(io::Error::other("its code is not where its file says"));
            }
            let any_access = libc::PROT_READ | libc::PROT_WRITE | libc::PROT_EXEC;
            map(place, size, any_access, libc::MAP_SHARED | libc::MAP_FIXED, &image, position)?;
            codes.push(Code { running: from_raw_parts(place.cast(), size), original });
            position += length;
        }
        CODE.get_or_init(|| codes);
        let mut action: libc::sigaction = std::mem::zeroed();
        let handler: extern "C" fn(c_int, *mut libc::siginfo_t, *mut c_void) = take_out;
        (action.sa_sigaction, action.sa_flags) = (handler as usize, libc::SA_SIGINFO | libc::SA_ONSTACK);
        libc::sigaction(libc::SIGTRAP, &action, null_mut());
    }
    Ok(())
}

/// # Safety
/// With `MAP_FIXED`, what was at `place` is gone.
unsafe fn map(
    place: *mut c_void,
    size: usize,
    access: c_int,
    flags: c_int,
    file: &File,
    at: u64,
) -> io::Result<*mut c_void> {
    // SAFETY: the caller's.
    let mapped = unsafe { libc::mmap(place, size, access, flags, file.as_raw_fd(), at as libc::off_t) };
    if mapped == libc::MAP_FAILED { Err(io::Error::last_os_error()) } else { Ok(mapped) }
}

extern "C" fn take_out(signal: c_int, _: *mut libc::siginfo_t, context: *mut c_void) {
    // SAFETY: the kernel passes the interrupted context, and nothing else refers to it.
    let next = unsafe { program_counter(context) };
    let is_ours = next.is_some_and(|next| {
        *next -= 1;
        CODE.get().into_iter().flatten().any(|code| code.restore(*next as usize))
    });
    if !is_ours {
        // SAFETY: plain system calls. The signal is delivered, and fatal, when the handler returns.
        unsafe {
            libc::signal(signal, libc::SIG_DFL);
            libc::raise(signal);
        }
    }
}

impl Code {
    /// Whether one of the image's breakpoints was at the address. Another worker may just have taken it out.
    fn restore(&self, address: usize) -> bool {
        let index = address.wrapping_sub(self.running.as_ptr() as usize);
        let Some(&original) = self.original.get(index).filter(|&&byte| byte != BREAKPOINT) else { return false };
        let is_first = self.running[index].swap(original, Ordering::Relaxed) == BREAKPOINT;
        REACHED.fetch_add(is_first.into(), Ordering::Relaxed);
        true
    }
}

/// # Safety
/// `context` is the third argument of a running signal handler.
#[cfg(target_arch = "x86_64")]
unsafe fn program_counter<'c>(context: *mut c_void) -> Option<&'c mut i64> {
    // SAFETY: the caller's.
    unsafe { Some(&mut (*context.cast::<libc::ucontext_t>()).uc_mcontext.gregs[libc::REG_RIP as usize]) }
}

/// No image is made for another processor.
#[cfg(not(target_arch = "x86_64"))]
unsafe fn program_counter<'c>(_: *mut c_void) -> Option<&'c mut i64> {
    None
}
