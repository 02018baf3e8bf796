//! Loading Z3 when it is first needed.
//!
//! The `z3` crate calls Z3's functions by name. Here each name is a jump through a table, which is filled from a library
//! that is chosen at run time. So no binary needs an rpath, a binary whose Z3 is missing can say so, and a process that
//! only runs LLVM never pays for loading Z3.
#![allow(unsafe_code, reason = "this is a boundary to Z3")]

use super::memory;
use std::error::Error;
use std::ffi::c_void;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicPtr, Ordering};

mod version;

/// The functions of the Z3 that was found when this was built.
const NAMES: &[&str] = &include!(concat!(env!("OUT_DIR"), "/names.rs"));

static ADDRESSES: [AtomicPtr<c_void>; NAMES.len()] = [const { AtomicPtr::new(std::ptr::null_mut()) }; NAMES.len()];

std::arch::global_asm!(include_str!(concat!(env!("OUT_DIR"), "/jumps.s")), addresses = sym ADDRESSES);

const PARAMETERS: [(&str, &str); 2] = [
    // Flattening nested sums and products takes exponential time where they share parts, and no limit stops it.
    ("rewriter.flat", "false"),
    // Results that Z3 leaves unspecified are never used, and as open functions they would stop bit-blasting.
    ("rewriter.hi_fp_unspecified", "true"),
];

#[derive(Debug, thiserror::Error)]
#[error("Z3 cannot be loaded ({0}); set GEPARD_Z3 to a Z3 library")]
pub struct LoadError(Box<dyn Error + Send + Sync>);

/// The Z3 of this process.
pub struct Library {
    pub path: PathBuf,
    pub version: &'static str,
}

impl Library {
    /// Loads `GEPARD_Z3`, or else a library beside the executable, or else the one found when this was built.
    pub fn get() -> Result<&'static Self, &'static LoadError> {
        static LOADED: LazyLock<Result<Library, LoadError>> = LazyLock::new(|| {
            let beside = std::env::current_exe().map(|exe| exe.with_file_name("libz3.so"));
            let chosen = std::env::var_os("GEPARD_Z3").map(PathBuf::from).or(beside.ok().filter(|path| path.exists()));
            Library::load(chosen.unwrap_or_else(|| env!("GEPARD_BUILT_WITH_Z3").into())).map_err(LoadError)
        });
        LOADED.as_ref()
    }

    fn load(path: PathBuf) -> Result<Self, Box<dyn Error + Send + Sync>> {
        // Z3 keeps threads and thread-local state, so it is never unloaded.
        let library = std::mem::ManuallyDrop::new(version::open(&path)?);
        for (name, address) in NAMES.iter().zip(&ADDRESSES) {
            // SAFETY: only the address is taken. An older Z3 lacks only functions that are not called.
            if let Ok(function) = unsafe { library.get::<*mut c_void>(name.as_bytes()) } {
                address.store(*function, Ordering::Relaxed);
            }
        }
        memory::prepare(&library)?;
        PARAMETERS.iter().for_each(|(name, value)| z3::set_global_param(name, value));
        Ok(Self { path, version: z3::full_version() })
    }
}
