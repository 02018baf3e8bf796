//! The checkpoint of a campaign: all that it needs to go on, and all that `gepard report` needs to merge it.
//!
//! `state.json` is replaced in one step, so its counts, its finished cases and its findings in waiting always agree.
//! `rewrites.bin` only grows, and the state says how much of it counts.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::done::Done;
use super::rewrite::Rewrite;
use super::summary::Summary;
use crate::error::Error;
use crate::store::{FORMAT_VERSION, Filed, STATE, Store, read_versioned};

const REWRITES: &str = "rewrites.bin";

#[derive(Serialize, Deserialize)]
pub(crate) struct State {
    format: u32,
    /// Equal for runs that are one campaign. Absent for a merged report.
    pub settings: Option<u32>,
    pub summary: Summary,
    pub done: Done,
    /// The findings that are still to be reduced, by their tickets.
    pub waiting: BTreeMap<u64, Filed>,
    /// In the order in which they were first seen.
    #[serde(skip)]
    pub rewrites: Vec<Rewrite>,
    #[serde(skip)]
    rewrites_saved: usize,
}

impl State {
    pub fn new(settings: Option<u32>, summary: Summary) -> Self {
        let (done, waiting) = Default::default();
        Self { format: FORMAT_VERSION, settings, summary, done, waiting, rewrites: Vec::new(), rewrites_saved: 0 }
    }

    /// `None` if no campaign has run in `folder`.
    pub fn read(folder: &Path) -> Result<Option<Self>, Error> {
        let mut state: Self = match read_versioned(&folder.join(STATE)) {
            Err(Error::File { error, .. }) if error.kind() == ErrorKind::NotFound => return Ok(None),
            state => state?,
        };
        // Without the list, the rewrites are only counted anew.
        let bytes = fs::read(folder.join(REWRITES)).unwrap_or_default();
        let listed = bytes.as_chunks().0.iter().take(state.summary.total.rewrites as usize);
        state.rewrites = listed.copied().map(Rewrite::from_le_bytes).collect();
        state.rewrites_saved = state.rewrites.len();
        state.summary.set_rewrites(&state.rewrites);
        state.summary.out = folder.to_owned();
        Ok(Some(state))
    }

    /// Moves a damaged checkpoint out of the way, and returns where it is.
    pub fn set_aside(store: &Store) -> Result<PathBuf, Error> {
        let (path, names) = (store.folder().join(STATE), (1..).map(|number| format!("{STATE}.damaged-{number}")));
        let kept =
            names.map(|name| store.folder().join(name)).find(|kept| !kept.exists()).expect("there are endless names");
        fs::rename(&path, &kept).map_err(Error::at(&path))?;
        Ok(kept)
    }

    pub fn save(&mut self, store: &Store) -> Result<(), Error> {
        let path = store.folder().join(REWRITES);
        let append = || {
            let bytes: Vec<u8> = self.rewrites[self.rewrites_saved..].iter().flat_map(|it| it.to_le_bytes()).collect();
            let file = File::options().create(true).write(true).truncate(false).open(&path)?;
            file.write_all_at(&bytes, (self.rewrites_saved * size_of::<Rewrite>()) as u64)
        };
        append().map_err(Error::at(&path))?;
        self.rewrites_saved = self.rewrites.len();
        store.save_durably(STATE, serde_json::json!(self).to_string().as_bytes())?;
        self.save_summary(store)
    }

    pub fn save_summary(&self, store: &Store) -> Result<(), Error> {
        store.save_file("summary.json", &format!("{:#}\n", serde_json::json!(self.summary.json()))).map(drop)
    }
}
