//! The body of the cargo-fuzz targets: a case from a fuzzer's bytes, judged as in a campaign.
//!
//! libFuzzer sees the coverage of gepard but not that of LLVM, which is another process. So each case also gives it the
//! shapes of the pass's rewrites, as extra counters.

use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};

use gepard_ir::Version;
use gepard_llvm::{Llvm, Outcome, Settings};
use gepard_validator::Options;

pub use super::recipe::{Recipe, Target};
use super::rewrite::rewrites;
use super::seeds::{Seed, built_in};
use super::settings::SettingsFile;
use super::suppress::Suppression;
use super::triage::triage;
use crate::error::{Error, refusable};
use crate::judge::Oracle;
use crate::reduce::Causes;
use crate::store::{Filed, Subject, findings};

/// What a target keeps from one input to the next.
pub struct Fuzzer {
    target: Target,
    oracle: Oracle,
    baseline: Option<Oracle>,
    passes: Vec<String>,
    seeds: Vec<Seed>,
    suppressions: Vec<Suppression>,
    /// The ids of the findings that are on file already.
    stored: BTreeSet<String>,
    causes: Causes,
}

impl Fuzzer {
    /// Reads `GEPARD_LLVM`, `GEPARD_BASELINE`, `GEPARD_PASSES` (separated by blanks), `GEPARD_OUT` and `gepard.toml`. A
    /// folder `llvm` beside the executable is the default LLVM, for fuzzers that are built on one machine and run on another.
    pub fn from_environment(target: Target) -> Result<Self, Error> {
        let variable = |name| env::var(name).ok().filter(|value| !value.is_empty());
        let (settings, options) = (Settings::default(), Options::for_fuzzing(Version::DEFAULT));
        let open = |choice: Option<&str>| Llvm::open(choice, &settings).map(|llvm| Oracle::new(&llvm, &options));
        gepard_validator::solver_version().map_err(Error::Usage)?;
        let beside = env::current_exe().ok().map(|exe| exe.with_file_name("llvm")).filter(|folder| folder.is_dir());
        let oracle = open(variable("GEPARD_LLVM").as_deref().or(beside.as_deref().and_then(Path::to_str)))?;
        let mut suppressions = SettingsFile::find(None)?.map(|file| file.suppressions).unwrap_or_default();
        suppressions.retain(|suppression| suppression.versions.contains(&oracle.session.llvm().version().major));
        let out = variable("GEPARD_OUT").map_or(PathBuf::from("gepard-out"), PathBuf::from);
        Ok(Self {
            target,
            baseline: variable("GEPARD_BASELINE").map(|choice| open(Some(&choice))).transpose()?,
            passes: variable("GEPARD_PASSES").unwrap_or_default().split_whitespace().map(str::to_owned).collect(),
            seeds: if target == Target::Mutation { built_in(oracle.version()) } else { Vec::new() },
            oracle,
            suppressions,
            stored: findings(&out)?.into_iter().map(|filed| filed.entry.cause_id().to_owned()).collect(),
            causes: Causes::default(),
        })
    }

    /// Judges one case, and calls `reached` with a hash of each rewrite. Returns a description of its finding, reduced,
    /// unless that is known-unsound, suppressed, on file or in the baseline too.
    pub fn run(&mut self, recipe: Recipe, reached: impl FnMut(u64)) -> Result<Option<String>, Error> {
        let (passes, input) = recipe.cook(self.target, &self.passes, &self.seeds, self.oracle.version());
        let pipeline = match refusable(self.oracle.session.pipeline(&passes))? {
            Err(_) if self.passes.is_empty() => return Ok(None),
            pipeline => pipeline?,
        };
        let outcome = self.oracle.session.run(&input.text, &pipeline)?;
        if let Outcome::Finished(output) = &outcome {
            rewrites(&passes, &input.module, &output.text).into_iter().flatten().for_each(reached);
            if self.target == Target::Termination {
                return Ok(None);
            }
        }
        let case = self.oracle.judge_outcome(&input, &pipeline, outcome)?;
        let origin = format!("the {} target", self.target);
        let found = triage(&mut self.oracle, self.baseline.as_mut(), &input, &pipeline, &case, &origin)?;
        let Some(mut found) = found.filter(|found| found.judged.ruling.known().is_none()) else { return Ok(None) };
        if !found.is_new() && found.standing.is_none() {
            return Ok(None);
        }
        self.causes.settle(&mut self.oracle, self.baseline.as_mut(), &mut found)?;
        let Filed { entry, reproducer, evidence, .. } = Filed::new(&found, 0, &Subject::default());
        let is_known = self.stored.contains(&entry.id) || self.suppressions.iter().any(|it| it.matches(&entry));
        Ok((entry.new && !is_known).then(|| format!("{}\n{reproducer}\n{evidence}", entry.id)))
    }
}

#[cfg(test)]
mod tests {
    use arbitrary::{Arbitrary, Unstructured};

    use super::*;

    #[test]
    fn a_few_bytes_make_whole_programs_whose_rewrites_are_reported() {
        let mut fuzzer = Fuzzer::from_environment(Target::Termination).unwrap();
        let mut reached = BTreeSet::new();
        for start in 0..8 {
            let bytes = [0, start];
            let recipe = Recipe::arbitrary(&mut Unstructured::new(&bytes)).unwrap();
            fuzzer.run(recipe, |rewrite| reached.extend([rewrite])).unwrap();
        }
        assert!(reached.len() > 8, "{reached:?}");
    }
}
