//! From the bytes of libFuzzer to a case.

use std::path::Path;

use arbitrary::{Arbitrary, Unstructured};
use gepard_generator::{DEFAULT_PASSES, Profile, profiles_for, seed_bytes};
use gepard_ir::Version;

use super::seeds::{Seed, built_in};
use super::source::{generated, mutant};
use crate::error::Error;
use crate::judge::Input;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Target {
    /// A generated program's result must refine it.
    Refinement,
    /// A pass must end on a generated program. Nothing is validated, so it runs many more cases.
    Termination,
    /// As `Refinement`, on a mutant of a built-in seed.
    Mutation,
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
    pub(super) fn cook(self, target: Target, passes: &[String], seeds: &[Seed], version: Version) -> (String, Input) {
        fn pick<T>(choices: &[T], choice: impl Into<usize>) -> Option<&T> {
            choices.get(choice.into() % choices.len().max(1))
        }
        let seed = pick(seeds, self.start).filter(|_| target == Target::Mutation);
        let named = pick(passes, self.pass).or_else(|| pick(&seed?.invocations, self.pass).map(|own| &own.passes));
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
    let named = path.parent().and_then(|folder| folder.file_name()?.to_str()?.parse().ok());
    let targets = named.map_or(vec![Target::Refinement, Target::Mutation], |target| vec![target]);
    let seeds = built_in(version);
    Ok(targets.into_iter().map(|target| recipe.cook(target, passes, &seeds, version)).collect())
}
