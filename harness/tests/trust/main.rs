//! Checks the semantics against things that we did not write, and the validator's parts against each other.
//! `crosscheck/README.md` says what each check shows, and how to run it at length.

mod encoder;
mod faults;
mod interpreter;
mod pairs;
mod words;

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::{env, fs, thread};

use arbitrary::Unstructured;
use gepard_generator::{Config, Profile, generate, seed_bytes};
use gepard_harness::judge::Oracle;
use gepard_ir::{Module, Version};
use gepard_llvm::{Llvm, Settings};
use gepard_validator::{Options, Validator};

/// One check's cases, and what has come of them.
struct Trial {
    name: &'static str,
    oracle: Oracle,
    /// In this process, so that a check can give it modules.
    validator: Validator,
    seed: u64,
    number: u64,
    counts: BTreeMap<&'static str, u64>,
    failures: Vec<String>,
}

impl Trial {
    /// Runs `case` on every number, and goes on after a failure. A check that compares little must not pass, so each
    /// of `floors` is the least percentage of cases that must be counted under its label.
    fn run(name: &'static str, quick: u64, floors: &'static [(&str, u64)], case: fn(&mut Self)) {
        let setting = |name, default| env::var(name).map_or(default, |text| text.parse().expect("a number"));
        let (cases, seed) = (setting("GEPARD_CASES", quick), setting("GEPARD_SEED", 1));
        let work = move || {
            let llvm = Llvm::open(env::var("GEPARD_LLVM").ok().as_deref(), &Settings::default()).unwrap();
            let oracle = Oracle::new(&llvm, &Options::for_fuzzing(Version::DEFAULT));
            let validator = Validator::new(oracle.referee.options.clone());
            let mut trial =
                Self { name, oracle, validator, seed, number: 0, counts: BTreeMap::new(), failures: Vec::new() };
            for number in 0..cases {
                trial.number = number;
                if catch_unwind(AssertUnwindSafe(|| case(&mut trial))).is_err() {
                    trial.validator = Validator::new(trial.validator.options.clone());
                    trial.fail("a panic", &[]);
                }
            }
            (trial.counts, trial.failures)
        };
        let thread = thread::Builder::new().stack_size(Validator::STACK_BYTES).spawn(work).unwrap();
        let (counts, failures) = thread.join().unwrap();
        println!("{name}: {cases} cases, {} failures, {counts:?}", failures.len());
        assert!(failures.is_empty(), "{}", failures.join("\n"));
        for (label, percent) in floors {
            assert!(
                counts.get(label).is_some_and(|count| count * 100 >= cases * percent),
                "too few {label}: {counts:?}"
            );
        }
    }

    /// Cases take `profiles` in turn.
    fn program(&self, profiles: &[Profile]) -> Module {
        let config = Config::new(profiles[self.number as usize % profiles.len()], self.oracle.version());
        generate(&mut Unstructured::new(&seed_bytes(self.seed, self.number)), &config).unwrap()
    }

    /// The bytes that decide one of this case's inputs.
    fn input(&self, attempt: u64) -> Vec<u8> {
        seed_bytes(self.seed.wrapping_add((attempt + 1) << 32), self.number)
    }

    fn count(&mut self, label: &'static str) {
        *self.counts.entry(label).or_default() += 1;
    }

    /// Keeps each of `files` under a name that ends with the given suffix.
    fn fail(&mut self, complaint: &str, files: &[(&str, &str)]) {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("trust");
        let stem = folder.join(format!("{}-{}-{}", self.name, self.seed, self.number));
        fs::create_dir_all(folder).unwrap();
        files.iter().for_each(|(suffix, text)| fs::write(stem.with_extension(suffix), text).unwrap());
        let failure = format!("{}.*: {complaint}", stem.display());
        println!("{failure}");
        self.failures.push(failure);
    }
}
