//! What a campaign is asked to do.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use gepard_generator::Profile;
use gepard_llvm::Llvm;
use gepard_process::Resources;
use gepard_validator::Options;

use super::shard::Shard;
use super::suppress::Suppression;
use crate::judge::Input;
use crate::oracles::Extra;
use crate::patch::Patch;
use crate::store::Subject;
use crate::text::stable_hash;

#[derive(Clone, Debug)]
pub struct Config {
    pub llvm: Llvm,
    /// The command-line flags that pick `llvm`, for the commands in reports.
    pub flags: Vec<String>,
    pub baseline: Option<Llvm>,
    /// Pipelines; if empty, those of the seeds or the generator's default ones.
    pub passes: Vec<String>,
    /// If empty, those that suit each pipeline.
    pub profiles: Vec<Profile>,
    /// If absent, that of the interrupted campaign in `out`, or else one from the clock.
    pub seed: Option<u64>,
    /// Files and folders of IR to run first, and then to mutate.
    pub seeds: Vec<PathBuf>,
    /// Seeds that are not files of IR, with their names.
    pub seed_modules: Vec<(String, Input)>,
    /// With one, only the inputs on which `llvm` and `baseline` differ are judged.
    pub patch: Option<Patch>,
    /// Inputs of the cargo-fuzz targets. If there are any, nothing is generated.
    pub artifacts: Vec<PathBuf>,
    /// Whether what came of earlier cases steers the later ones.
    pub feedback: bool,
    pub suppressions: Vec<Suppression>,
    /// The campaign ends at the first of these three limits. `cases` counts those of all shards.
    pub time: Option<Duration>,
    pub cases: Option<u64>,
    pub max_findings: Option<usize>,
    pub shard: Shard,
    pub out: PathBuf,
    pub save_pairs: Option<PathBuf>,
    /// Whether findings are reduced, and then grouped by what is left of them.
    pub reduce: bool,
    /// The most runs of a pipeline on its own result, the first one included.
    pub max_iterations: usize,
    /// Whether to keep an example of each missed fixpoint, as is always done for cycles.
    pub report_fixpoints: bool,
    /// The oracles to ask about each changed case, besides refinement.
    pub oracles: Vec<Extra>,
    /// The validator's settings. Each LLVM's own version replaces the one given here.
    pub validation: Options,
}

impl Config {
    pub(super) fn resources(&self) -> &Resources {
        self.llvm.resources()
    }

    pub(super) fn suppressions_in_force(&self) -> impl Iterator<Item = &Suppression> {
        self.suppressions.iter().filter(|suppression| suppression.versions.contains(&self.llvm.version().major))
    }

    pub(super) fn subject(&self) -> Subject {
        Subject { flags: self.flags.clone(), build: Some(stable_hash(&stamps(&[&self.llvm]))) }
    }

    /// A hash of all that decides the cases and verdicts, but for the seed. A rebuilt LLVM or plugin is another. Stored
    /// campaigns resume by it, so the text that it is made of is a part of their format.
    pub(super) fn fingerprint(&self, seed_cases: usize) -> u32 {
        let Self {
            flags, passes, profiles, seeds, artifacts, time, cases, shard, feedback, reduce, suppressions, ..
        } = self;
        let builds = stamps(&[&self.llvm].into_iter().chain(&self.baseline).collect::<Vec<_>>());
        let inputs = (passes, profiles, seeds, artifacts, seed_cases, shard, feedback, &self.oracles);
        let Options { undef_inputs, poison_inputs, solver_budget_ms, .. } = self.validation;
        let validation = format!(
            "Options {{ version: Version(22), undef_inputs: {undef_inputs}, poison_inputs: {poison_inputs}, \
             solver_budget_ms: {solver_budget_ms}, source_unroll: 0, target_unroll: 0, classify: true, test_only: false, jobs: 1 }}"
        );
        let patch = self.patch.as_ref().map_or(0, |patch| patch.hash);
        stable_hash(&format!("{builds} {flags:?} {inputs:?} {time:?} {cases:?} {reduce} {validation} {suppressions:?}"))
            ^ patch
    }
}

/// The sizes and times of the files of these LLVMs.
fn stamps(llvms: &[&Llvm]) -> String {
    let stamp = |path: &Path| fs::metadata(path).ok().map(|file| (file.len(), file.mtime(), file.mtime_nsec()));
    format!("{:?}", llvms.iter().flat_map(|llvm| llvm.files()).map(stamp).collect::<Vec<_>>())
}
