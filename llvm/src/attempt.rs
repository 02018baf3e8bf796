//! One try at running a pipeline, in the terms that libLLVM and `opt` share.

use std::process::ExitStatus;

use gepard_process::{Bounds, Overrun, Process, Stop};

use crate::crash;
use crate::error::Error;
use crate::outcome::{Bound, Hang, Outcome, Phase, Samples};
use crate::protocol::Mode;

/// Makes LLVM log each pass run as it starts, and skips none.
pub(crate) const LOG_PASS_RUNS: &str = "-opt-bisect-limit=-1";

pub(crate) struct Job<'a> {
    pub input: &'a [u8],
    /// Empty to only parse and print.
    pub pipeline: &'a str,
    /// LLVM options beyond those of the installation. They belong to a process.
    pub options: Vec<String>,
    pub mode: Mode,
    pub bounds: Bounds,
}

pub(crate) struct Attempt {
    pub outcome: Outcome,
    pub log: String,
    pub samples: Samples,
    /// Whether it might get further with more memory.
    pub is_cramped: bool,
}

impl Job<'_> {
    pub fn bad_pipeline(&self, message: &str) -> Error {
        Error::BadPipeline { pipeline: self.pipeline.to_owned(), message: message.trim().to_owned() }
    }
}

impl Attempt {
    pub fn ended(outcome: Outcome, log: String) -> Self {
        Self { outcome, log, samples: Samples::default(), is_cramped: false }
    }

    /// Of a process that gave no result. `phase` is the last one known to have started.
    pub fn failed(process: &mut Process, stop: Stop, phase: Phase) -> Result<Self, Error> {
        if matches!(stop, Stop::Time(_)) && phase != Phase::Print {
            process.abort();
        }
        let log = process.log();
        let outcome = match (stop, phase) {
            (Stop::Halted(halted), _) => return Err(halted.into()),
            (Stop::Closed, _) => death(process.finish(), &log, phase),
            (Stop::Output | Stop::Log, _) | (_, Phase::Print) => Outcome::OutputTooLarge,
            (Stop::Memory, _) => Outcome::OutOfMemory(process.data_bytes()),
            (Stop::Time(overrun), _) => {
                let bound = match overrun {
                    Overrun::Cpu { bound, observed } => Bound::Cpu { bound, observed },
                    Overrun::Blocked(time) => Bound::Blocked(time),
                };
                Outcome::Hung(Hang { phase, bound, frames: crash::frames(&log) })
            }
        };
        // A result that is too large to print in a share of the memory is too large to read, too.
        let is_cramped = stop == Stop::Log || matches!(outcome, Outcome::OutOfMemory(_));
        Ok(Self { is_cramped, ..Self::ended(outcome, log) })
    }
}

fn death(status: Option<ExitStatus>, log: &str, phase: Phase) -> Outcome {
    let crash = crash::describe(status, log, phase);
    match crash.signature.strip_prefix(crash::FATAL_ERROR) {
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
