//! The body of the cargo-fuzz targets: a case from a fuzzer's bytes, judged as in a campaign.
//!
//! libFuzzer sees the coverage of gepard but not that of LLVM, which is another process. So each case also gives it the
//! shapes of the pass's rewrites, as extra counters.

use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};

use arbitrary::{Arbitrary, Unstructured};
use gepard_generator::{DEFAULT_PASSES, Profile, profiles_for, seed_bytes};
use gepard_ir::Version;
use gepard_llvm::{Llvm, Outcome, Settings};
use gepard_validator::Options;

use super::Suppression;
use super::rewrite::rewrites;
use super::seeds::{Seed, built_in};
use super::source::{generated, mutant};
use super::triage::{finding, standing};
use crate::error::Error;
use crate::input::Input;
use crate::oracle::Oracle;
use crate::reduce::Causes;
use crate::settings::SettingsFile;
use crate::store::{Filed, findings};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// A generated program's result must refine it.
    Refinement,
    /// A pass must end on a generated program. Nothing is validated, so it runs many more cases.
    Termination,
    /// As `Refinement`, on a mutant of a built-in seed.
    Mutation,
}

impl Target {
    const ALL: [Self; 3] = [Self::Refinement, Self::Termination, Self::Mutation];

    fn name(self) -> &'static str {
        ["refinement", "termination", "mutation"][self as usize]
    }
}

/// A fuzzer's bytes, as the choices that they stand for. Changing one choice leaves the others as they were.
#[derive(Clone, Copy, Debug)]
pub struct Recipe<'a> {
    pass: u8,
    /// Picks the profile, or the seed to mutate.
    start: u16,
    donor: u16,
    program: &'a [u8],
}

impl<'a> Arbitrary<'a> for Recipe<'a> {
    fn arbitrary(bytes: &mut Unstructured<'a>) -> arbitrary::Result<Self> {
        let (pass, start, donor) = bytes.arbitrary()?;
        Ok(Self { pass, start, donor, program: bytes.bytes(bytes.len())? })
    }
}

impl Recipe<'_> {
    /// The pipeline and the module. `passes` are those to pick from; if empty, the default ones or the seed's.
    fn cook(self, target: Target, passes: &[String], seeds: &[Seed], version: Version) -> (String, Input) {
        fn pick<T>(choices: &[T], choice: impl Into<usize>) -> Option<&T> {
            choices.get(choice.into() % choices.len().max(1))
        }
        let seed = pick(seeds, self.start).filter(|_| target == Target::Mutation);
        let named = pick(passes, self.pass).or_else(|| pick(&seed?.passes, self.pass));
        let passes = named.map_or(DEFAULT_PASSES[usize::from(self.pass) % DEFAULT_PASSES.len()], String::as_str);
        // libFuzzer starts with a few bytes, which alone would make only trivial programs.
        let filler = seed_bytes(self.start.into(), self.donor.into());
        let program = [self.program, filler.get(self.program.len()..).unwrap_or_default()].concat();
        let parse = |seed: &Seed| gepard_ir::parse(&seed.sample.text).ok();
        let input = match seed.and_then(parse) {
            Some(module) => {
                let donor = pick(seeds, self.donor).and_then(parse);
                mutant(&mut Unstructured::new(&program), module, donor.as_ref(), version)
            }
            None => {
                let profile = pick(profiles_for(passes), self.start).copied().unwrap_or(Profile::Scalar);
                generated(&program, profile, passes, version)
            }
        };
        (passes.to_owned(), input)
    }
}

/// The cases that a file of libFuzzer's stands for. cargo-fuzz keeps it in a folder named after its target; anywhere
/// else, it is read as each target would.
pub(super) fn artifact_cases(path: &Path, passes: &[String], version: Version) -> Result<Vec<(String, Input)>, Error> {
    let bytes = std::fs::read(path).map_err(Error::at(path))?;
    let recipe = Recipe::arbitrary(&mut Unstructured::new(&bytes)).expect("any bytes are a recipe");
    let is_its_folder = |target: &Target| path.parent().is_some_and(|folder| folder.ends_with(target.name()));
    let targets =
        Target::ALL.into_iter().find(is_its_folder).map_or(vec![Target::Refinement, Target::Mutation], |it| vec![it]);
    let seeds = built_in(version);
    Ok(targets.into_iter().map(|target| recipe.cook(target, passes, &seeds, version)).collect())
}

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
        let open = |choice: Option<&str>| {
            Llvm::open(choice, &Settings::default()).map(|llvm| Oracle::new(&llvm, Options::for_fuzzing))
        };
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
            stored: findings(&out)?.into_iter().map(|filed| filed.entry.id).collect(),
            causes: Causes::default(),
        })
    }

    /// Judges one case, and calls `reached` with a hash of each rewrite. Returns a description of its finding, reduced,
    /// unless that is known-unsound, suppressed, on file or in the baseline too.
    pub fn run(&mut self, recipe: Recipe, reached: impl FnMut(u64)) -> Result<Option<String>, Error> {
        let (passes, input) = recipe.cook(self.target, &self.passes, &self.seeds, self.oracle.version());
        let pipeline = match self.oracle.pipeline(&passes) {
            Err(Error::Llvm(gepard_llvm::Error::BadPipeline { .. })) if self.passes.is_empty() => return Ok(None),
            pipeline => pipeline?,
        };
        let outcome = self.oracle.session.run(&input.text, &pipeline)?;
        if let Outcome::Finished(output) = &outcome {
            rewrites(&passes, &input.module, &output.text).into_iter().for_each(reached);
            if self.target == Target::Termination {
                return Ok(None);
            }
        }
        let case = self.oracle.judge_outcome(&input, &pipeline, outcome)?;
        let origin = format!("the {} target", self.target.name());
        let found = finding(&mut self.oracle, &input, &pipeline, &case, &origin)?;
        let Some(mut found) = found.filter(|found| found.judged.verdict.known().is_none()) else { return Ok(None) };
        found.standing = self.baseline.as_mut().map(|baseline| standing(baseline, &found)).transpose()?;
        if !found.is_new() {
            return Ok(None);
        }
        self.causes.settle(&mut self.oracle, self.baseline.as_mut(), &mut found, &|| false)?;
        let Filed { entry, reproducer, evidence, .. } = Filed::new(&found, 0, &[]);
        let is_known = self.stored.contains(&entry.id) || self.suppressions.iter().any(|it| it.matches(&entry));
        Ok((!is_known).then(|| format!("{}\n{reproducer}\n{evidence}", entry.id)))
    }
}

#[cfg(test)]
mod tests {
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
