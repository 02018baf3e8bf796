//! Runs a pass on a mutant of a built-in seed, and fails if the pass is wrong, hangs or crashes.
#![no_main]

mod common;

use gepard_harness::campaign::libfuzzer::{Recipe, Target};

libfuzzer_sys::fuzz_target!(|recipe: Recipe| common::run(Target::Mutation, recipe));
