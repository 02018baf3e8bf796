//! Opening a Z3 that is new enough. The build script uses this too.

use libloading::Library;
use std::ffi::c_uint;
use std::path::{Path, PathBuf};

const OLDEST: [c_uint; 3] = [4, 13, 3];

#[derive(Debug, thiserror::Error)]
pub enum Unusable {
    #[error(transparent)]
    Unreadable(#[from] libloading::Error),
    #[error("{} is version {}, and the oldest that works is {}", path.display(), dotted(found), dotted(&OLDEST))]
    TooOld { path: PathBuf, found: [c_uint; 3] },
}

fn dotted(version: &[c_uint; 3]) -> String {
    version.map(|part| part.to_string()).join(".")
}

pub fn open(path: &Path) -> Result<Library, Unusable> {
    type GetVersion = extern "C" fn(&mut c_uint, &mut c_uint, &mut c_uint, &mut c_uint);
    // SAFETY: Z3's initializers are harmless.
    let library = unsafe { Library::new(path) }?;
    // SAFETY: this is the signature in every version's header.
    let get_version = unsafe { library.get::<GetVersion>(b"Z3_get_version") }?;
    let mut found = [0; 3];
    let [major, minor, patch] = &mut found;
    get_version(major, minor, patch, &mut 0);
    if found < OLDEST { Err(Unusable::TooOld { path: path.into(), found }) } else { Ok(library) }
}
