//! One try at running a pipeline, in the terms that libLLVM and `opt` share.

use std::process::ExitStatus;

use crate::budget::Budget;
use crate::crash;
use crate::error::Error;
use crate::outcome::{Hang, Outcome, Phase, Samples};
use crate::process::{Process, Stop};
use crate::protocol::Mode;

/// Makes LLVM log each pass run as it starts, and skips none.
pub(crate) const LOG_PASS_RUNS: &str = "-opt-bisect-limit=-1";

pub(crate) struct Job<'a> {
    pub input: &'a [u8],
    /// Empty to only parse and print.
    pub pipeline: &'a str,
    /// LLVM options beyond the user's. They belong to a process, so they take a fresh one.
    pub options: Vec<String>,
    pub mode: Mode,
    pub budget: Budget,
}

pub(crate) struct Attempt {
    pub outcome: Outcome,
    pub log: String,
    pub samples: Samples,
}

impl Job<'_> {
    pub fn bad_pipeline(&self, message: &str) -> Error {
        Error::BadPipeline { pipeline: self.pipeline.to_owned(), message: message.trim().to_owned() }
    }
}

/// Names the end of a process that gave no result. `phase` is the last one known to have started.
pub(crate) fn failure(process: &mut Process, stop: Stop, phase: Phase, budget: &Budget) -> Outcome {
    match (stop, phase) {
        (Stop::Closed, _) => {
            let status = process.finish();
            death(status, &process.log(), phase, budget)
        }
        (Stop::Output, _) | (_, Phase::Print) => Outcome::OutputTooLarge,
        (Stop::Memory, _) => Outcome::OutOfMemory(budget.memory_bytes),
        (Stop::Time(bound), _) => {
            process.abort();
            Outcome::Hung(Hang { phase, bound, frames: crash::frames(&process.log()) })
        }
    }
}

fn death(status: Option<ExitStatus>, log: &str, phase: Phase, budget: &Budget) -> Outcome {
    let crash = crash::describe(status, log, phase);
    let fatal_error = crash.signature.strip_prefix(crash::FATAL_ERROR);
    match fatal_error {
        Some(message) if message.starts_with("out of memory") => match phase {
            Phase::Print => Outcome::OutputTooLarge,
            _ => Outcome::OutOfMemory(budget.memory_bytes),
        },
        Some(_) if phase == Phase::Parse => Outcome::Rejected(crash::before_fatal_error(log)),
        Some(message) if message.starts_with("Broken ") => Outcome::InvalidOutput(crash::before_fatal_error(log)),
        _ => Outcome::Crashed(crash),
    }
}

/// Drops the lines that name the input file, so that equal modules print equally.
pub(crate) fn without_file_name(mut module: &str) -> &str {
    for prefix in ["; ModuleID = ", "source_filename = "] {
        if module.starts_with(prefix) {
            module = module.split_once('\n').map_or("", |(_, rest)| rest);
        }
    }
    module.trim_start_matches('\n')
}
