//! A campaign's output folder.
//!
//! Each finding is a folder `findings/ID/`. Its `repro.ll` stands alone: the header says how to run it and what to
//! expect. Files and findings appear by renaming, so a reader or a crash never meets half of one. A writer holds a lock
//! that the kernel releases however the process ends.

mod filed;
mod finding;

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use rustix::fs::{CWD, FlockOperation, RenameFlags};
use serde::de::DeserializeOwned;
use serde_json::Value;

pub use filed::Entry;
pub(crate) use filed::Filed;
pub use finding::{FORMAT_VERSION, Finding, Standing};
pub(crate) use finding::{body_lines, stable_hash};

use crate::error::Error;

const STAGING: &str = ".staging";

pub(crate) struct Store {
    folder: PathBuf,
    _lock: File,
}

impl Store {
    /// Opens `folder` for writing, which only one process can at a time.
    pub fn open(folder: &Path) -> Result<Self, Error> {
        let (findings, lock, staging) = (folder.join("findings"), folder.join(".lock"), folder.join(STAGING));
        fs::create_dir_all(&findings).map_err(Error::at(&findings))?;
        let file = File::create(&lock).map_err(Error::at(&lock))?;
        match rustix::fs::flock(&file, FlockOperation::NonBlockingLockExclusive).map_err(io::Error::from) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => {
                let folder = folder.display();
                return Err(Error::Usage(format!("another gepard is writing to {folder}; give each its own --out")));
            }
            locked => locked.map_err(Error::at(&lock))?,
        }
        remove_folder(&staging).and_then(|()| fs::create_dir(&staging)).map_err(Error::at(&staging))?;
        Ok(Self { folder: folder.to_owned(), _lock: file })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Writes a finding in place of any other of its cause, unless an earlier campaign left a better example of it.
    pub fn offer(&self, filed: &Filed) -> Result<(), Error> {
        let ours = &filed.entry;
        let is_better = |stored: Entry| {
            (&stored.llvm, &stored.flags, stored.baseline, stored.new)
                == (&ours.llvm, &ours.flags, ours.baseline, ours.new)
                && stored.rank() < ours.rank()
        };
        let stored = Filed::read(&finding_folder(&self.folder, &ours.id));
        if stored.is_ok_and(|stored| is_better(stored.entry)) { Ok(()) } else { self.save(filed) }
    }

    pub fn save(&self, filed: &Filed) -> Result<(), Error> {
        let id = &filed.entry.id;
        if id.is_empty() || !id.chars().all(|character| character.is_ascii_alphanumeric() || character == '-') {
            return Err(Error::Input(format!("{id:?} is not the name of a finding")));
        }
        let (destination, staging) = (finding_folder(&self.folder, id), self.folder.join(STAGING).join("finding"));
        let write = || {
            remove_folder(&staging).and_then(|()| fs::create_dir(&staging))?;
            let files = filed.files();
            files.iter().try_for_each(|(name, text)| write_synced(&staging.join(name), text.as_bytes()))?;
            if fs::rename(&staging, &destination).is_err()
                && rustix::fs::renameat_with(CWD, &staging, CWD, &destination, RenameFlags::EXCHANGE).is_err()
            {
                // This file system cannot swap folders. Each file is still whole, and the reproducer stands alone.
                files.iter().try_for_each(|(name, _)| fs::rename(staging.join(name), destination.join(name)))?;
            }
            remove_folder(&staging)
        };
        write().map_err(Error::at(&destination))
    }

    /// Removes a finding, if its folder holds this very example.
    pub fn withdraw(&self, filed: &Filed) -> Result<(), Error> {
        let (folder, staging) =
            (finding_folder(&self.folder, &filed.entry.id), self.folder.join(STAGING).join("finding"));
        if !Filed::read(&folder).is_ok_and(|stored| stored.reproducer == filed.reproducer) {
            return Ok(());
        }
        fs::rename(&folder, &staging).and_then(|()| remove_folder(&staging)).map_err(Error::at(&folder))
    }

    /// Writes a file that can be made again if the power fails, and returns its path.
    pub fn save_file(&self, relative: &str, text: &str) -> Result<PathBuf, Error> {
        self.replace(relative, |staging| fs::write(staging, text))
    }

    /// As `save_file`, but the content is on the disk before it takes the old one's place.
    pub fn save_durably(&self, relative: &str, bytes: &[u8]) -> Result<PathBuf, Error> {
        self.replace(relative, |staging| write_synced(staging, bytes))
    }

    fn replace(&self, relative: &str, write: impl FnOnce(&Path) -> io::Result<()>) -> Result<PathBuf, Error> {
        let (path, staging) = (self.folder.join(relative), self.folder.join(STAGING).join("file"));
        let replace = || {
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            write(&staging).and_then(|()| fs::rename(&staging, &path))
        };
        replace().map_err(Error::at(&path))?;
        Ok(path)
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        // The next writer clears it anyway.
        drop(remove_folder(&self.folder.join(STAGING)));
    }
}

pub(crate) fn finding_folder(campaign: &Path, id: &str) -> PathBuf {
    campaign.join("findings").join(id)
}

/// The findings in a campaign's folder.
pub(crate) fn findings(campaign: &Path) -> Result<Vec<Filed>, Error> {
    entries(&campaign.join("findings"))?.iter().filter(|path| path.is_dir()).map(|path| Filed::read(path)).collect()
}

/// What a folder holds, in order of name; nothing if it does not exist.
pub(crate) fn entries(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let listed = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = match listed {
        Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
        listed => listed.map_err(Error::at(folder))?,
    };
    paths.sort();
    Ok(paths)
}

/// Reads a JSON object that has a `format`, and refuses one that a later gepard wrote.
pub(crate) fn read_versioned<T: DeserializeOwned>(path: &Path) -> Result<T, Error> {
    let refuse = |problem: String| Error::Input(format!("{}: {problem}", path.display()));
    let bytes = fs::read(path).map_err(Error::at(path))?;
    let object: Value = serde_json::from_slice(&bytes).map_err(|error| refuse(error.to_string()))?;
    match object["format"].as_u64() {
        Some(format) if format > FORMAT_VERSION.into() => {
            Err(refuse(format!("it has format {format}, and this gepard reads up to {FORMAT_VERSION}; update gepard")))
        }
        _ => T::deserialize(object).map_err(|error| refuse(error.to_string())),
    }
}

fn remove_folder(path: &Path) -> io::Result<()> {
    fs::remove_dir_all(path).or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

fn write_synced(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = File::create(path)?;
    file.write_all(bytes).and_then(|()| file.sync_data())
}
