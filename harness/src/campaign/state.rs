//! The checkpoint of a campaign: all that it needs to go on, and all that `gepard report` needs to merge it.
//!
//! `state.json` is replaced in one step, so its counts, its finished cases and its findings in waiting always agree.
//! `rewrites.bin` only grows, and the state says how much of it counts.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::ErrorKind;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::rewrite::Rewrite;
use super::{Config, Summary};
use crate::error::Error;
use crate::store::{FORMAT_VERSION, Filed, Store, read_versioned, stable_hash};

const STATE: &str = "state.json";
const REWRITES: &str = "rewrites.bin";

/// A set of turns that has few gaps.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Done {
    all_below: u64,
    above: BTreeSet<u64>,
}

impl Done {
    pub fn contains(&self, turn: u64) -> bool {
        turn < self.all_below || self.above.contains(&turn)
    }

    pub fn insert(&mut self, turn: u64) {
        self.above.insert(turn);
        while self.above.remove(&self.all_below) {
            self.all_below += 1;
        }
    }
}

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
        store.save_file("summary.json", &format!("{:#}\n", self.summary.to_json())).map(drop)
    }
}

/// A hash of all that decides a campaign's cases and verdicts, but for its seed. A rebuilt LLVM or plugin is another.
pub(super) fn settings(config: &Config, seed_cases: usize) -> u32 {
    let stamp = |path: &Path| fs::metadata(path).ok().map(|file| (file.len(), file.mtime(), file.mtime_nsec()));
    let builds = [&config.llvm].into_iter().chain(&config.baseline).flat_map(|llvm| llvm.files());
    let builds: Vec<_> = builds.map(stamp).collect();
    let Config { flags, passes, profiles, seeds, artifacts, time, cases, shard, feedback, reduce, validation, .. } =
        config;
    let inputs = (passes, profiles, seeds, artifacts, seed_cases, shard, feedback, &config.oracles);
    stable_hash(&format!(
        "{builds:?} {flags:?} {inputs:?} {time:?} {cases:?} {reduce} {validation:?} {:?}",
        config.suppressions
    ))
}
