//! A campaign's output folder.
//!
//! Each finding is a folder `findings/ID/`. Its `repro.ll` stands alone: the header says how to run it and what to
//! expect. Files and findings appear by renaming, so a reader or a crash never meets half of one. A writer holds a lock
//! that the kernel releases however the process ends. The folder of an earlier campaign's finding is never changed.

mod filed;
mod finding;
mod known;
mod signature;

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use rustix::fs::{CWD, FlockOperation, RenameFlags};
use serde::de::DeserializeOwned;
use serde_json::Value;

pub use filed::Entry;
use filed::VARIANT;
pub(crate) use filed::{Filed, Subject};
pub use finding::{Expectation, FORMAT_VERSION, Finding, Standing};
pub use known::KnownFault;
pub use signature::{Kinship, Signature, Way};

use crate::error::Error;

const STAGING: &str = ".staging";
pub(crate) const STATE: &str = "state.json";
/// What gepard writes to a folder, besides its findings and a corpus.
const OWN_NAMES: [&str; 10] = [
    STATE,
    "rewrites.bin",
    "summary.json",
    "summary.md",
    "report.html",
    "junit.xml",
    "notes",
    "panics",
    "overruns",
    STAGING,
];

/// Where a finding is on file.
pub(crate) struct Placement {
    pub id: String,
    /// Whether it is an earlier campaign's example that stands for it.
    pub is_borrowed: bool,
}

pub(crate) struct Store {
    folder: PathBuf,
    _lock: File,
}

impl Store {
    /// Opens `folder` for writing, which only one process can at a time.
    pub fn open(folder: &Path) -> Result<Self, Error> {
        refuse_foreign(folder)?;
        let (findings, lock, staging) = (folder.join("findings"), folder.join(".lock"), folder.join(STAGING));
        fs::create_dir_all(&findings).map_err(Error::at(&findings))?;
        let file = File::options().create(true).append(true).open(&lock).map_err(Error::at(&lock))?;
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

    /// The folders that there are for a cause, and the first name that is free.
    fn folders_of(&self, cause_id: &str) -> Result<(Vec<String>, String), Error> {
        let names = entries(&self.folder.join("findings"))?;
        let names: Vec<&str> = names.iter().filter_map(|path| path.file_name()?.to_str()).collect();
        let is_of_cause =
            |name: &&&str| name.strip_prefix(cause_id).is_some_and(|rest| rest.is_empty() || rest.starts_with(VARIANT));
        let mut candidates =
            std::iter::once(cause_id.to_owned()).chain((2..).map(|number| format!("{cause_id}{VARIANT}{number}")));
        let free = candidates.find(|name| !names.contains(&name.as_str())).expect("there are endless names");
        Ok((names.iter().filter(is_of_cause).map(|name| (*name).to_owned()).collect(), free))
    }

    /// Files a finding. `own` is the folder that the caller has written for its cause, and that a better example replaces.
    pub fn offer(&self, filed: &Filed, own: Option<&str>) -> Result<Placement, Error> {
        let id = match own {
            Some(own) => own.to_owned(),
            None => {
                let (taken, free) = self.folders_of(filed.entry.cause_id())?;
                let stands_for_it = |id: &String| {
                    Filed::read(&finding_folder(&self.folder, id)).is_ok_and(|stored| stored.stands_for(filed))
                };
                if let Some(id) = taken.into_iter().find(stands_for_it) {
                    return Ok(Placement { id, is_borrowed: true });
                }
                free
            }
        };
        let mut filed = filed.clone();
        filed.entry.id.clone_from(&id);
        self.save(&filed)?;
        Ok(Placement { id, is_borrowed: false })
    }

    fn save(&self, filed: &Filed) -> Result<(), Error> {
        let id = &filed.entry.id;
        if id.is_empty() || !id.chars().all(|character| character.is_ascii_alphanumeric() || character == '-') {
            return Err(Error::Input(format!("{id:?} is not the name of a finding")));
        }
        let (destination, staging) = (finding_folder(&self.folder, id), self.folder.join(STAGING).join("finding"));
        let write = || {
            remove_folder(&staging).and_then(|()| fs::create_dir(&staging))?;
            let files = filed.files();
            files.iter().try_for_each(|(name, text)| write_synced(&staging.join(name), text.as_bytes()))?;
            let swap = || rustix::fs::renameat_with(CWD, &staging, CWD, &destination, RenameFlags::EXCHANGE);
            if fs::rename(&staging, &destination).is_err() && (has_strangers(&destination) || swap().is_err()) {
                // Each file is still whole, and the reproducer stands alone.
                files.iter().try_for_each(|(name, _)| fs::rename(staging.join(name), destination.join(name)))?;
                let stale = Filed::NAMES.iter().filter(|name| files.iter().all(|(written, _)| written != *name));
                stale.map(|name| destination.join(name)).filter(|path| path.exists()).try_for_each(fs::remove_file)?;
            }
            remove_folder(&staging)
        };
        write().map_err(Error::at(&destination))
    }

    /// Removes the folder that holds this very example, unless `is_listed` says that its id is needed.
    pub fn withdraw(&self, filed: &Filed, is_listed: impl Fn(&str) -> bool) -> Result<(), Error> {
        let staging = self.folder.join(STAGING).join("finding");
        for id in self.folders_of(filed.entry.cause_id())?.0.into_iter().filter(|id| !is_listed(id)) {
            let folder = finding_folder(&self.folder, &id);
            if Filed::read(&folder).is_ok_and(|stored| stored.reproducer == filed.reproducer) && !has_strangers(&folder)
            {
                fs::rename(&folder, &staging).and_then(|()| remove_folder(&staging)).map_err(Error::at(&folder))?;
            }
        }
        Ok(())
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

/// Whether someone has put files of their own in a finding's folder.
fn has_strangers(folder: &Path) -> bool {
    entries(folder).is_ok_and(|all| all.iter().any(|path| Filed::NAMES.iter().all(|name| !path.ends_with(name))))
}

/// A folder that gepard has not used may have files of the same names as its own.
fn refuse_foreign(folder: &Path) -> Result<(), Error> {
    let has_state = match read_versioned::<Value>(&folder.join(STATE)) {
        Err(later_format @ Error::Input(_)) => return Err(later_format),
        state => state.is_ok_and(|state| state["summary"].is_object()),
    };
    let has_finding =
        || entries(&folder.join("findings")).is_ok_and(|all| all.iter().any(|it| Entry::read(it).is_ok()));
    let is_ours = has_state || folder.join("findings").is_dir() && folder.join(".lock").exists() || has_finding();
    match OWN_NAMES.iter().map(|name| folder.join(name)).find(|path| path.exists()) {
        Some(clash) if !is_ours => Err(Error::Usage(format!(
            "{} is not gepard's, and would be overwritten; give another --out",
            clash.display()
        ))),
        _ => Ok(()),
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
    let damaged = |error: serde_json::Error| Error::Damaged { path: path.to_owned(), problem: error.to_string() };
    let object: Value = serde_json::from_slice(&bytes).map_err(damaged)?;
    match object["format"].as_u64() {
        Some(format) if format > FORMAT_VERSION.into() => {
            Err(refuse(format!("it has format {format}, and this gepard reads up to {FORMAT_VERSION}; update gepard")))
        }
        _ => T::deserialize(object).map_err(damaged),
    }
}

fn remove_folder(path: &Path) -> io::Result<()> {
    fs::remove_dir_all(path).or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

fn write_synced(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = File::create(path)?;
    file.write_all(bytes).and_then(|()| file.sync_data())
}
