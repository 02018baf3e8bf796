//! What can come of handing a module to LLVM.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// How a pipeline ended. Every failure was seen in a fresh process, so it does not depend on earlier cases.
#[derive(Clone, Debug)]
pub enum Outcome {
    Finished(Output),
    /// This LLVM's parser or verifier refuses the input, with this message.
    Rejected(String),
    Crashed(Crash),
    /// The pipeline ended, and LLVM's verifier refuses the result with this message.
    InvalidOutput(String),
    Hung(Hang),
    /// Parsing or the passes needed more than this many bytes, which is all that one run may have.
    OutOfMemory(u64),
    /// Its result, or what it logs, cannot be printed within the limits.
    OutputTooLarge,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Output {
    pub text: String,
    /// Whether the passes altered the module. Folds made while parsing do not count.
    pub changed: bool,
    /// Absent under `opt`, which does not tell its phases apart.
    pub timings: Option<Timings>,
}

/// Wall time of each phase.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Timings {
    pub parse: Duration,
    pub pass: Duration,
    pub print: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Parse,
    Pass,
    /// Verifying and printing the result.
    Print,
}

#[derive(Clone, Debug)]
pub struct Crash {
    pub phase: Phase,
    /// One line that is equal for two crashes of one cause: the assertion or fatal error, else the top frames.
    pub signature: String,
    /// The named functions on the stack, innermost first.
    pub frames: Vec<String>,
    /// The end of what LLVM wrote to standard error.
    pub log: String,
}

#[derive(Clone, Debug)]
pub struct Hang {
    pub phase: Phase,
    pub bound: Bound,
    /// The named functions on the stack when the run was stopped, innermost first.
    pub frames: Vec<String>,
}

/// The bound that a hang exceeded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    /// Instructions visited by InstCombine: the same on every machine.
    Visits { bound: u64, observed: u64 },
    /// CPU time of one pass run or, when pass runs keep starting, of the whole pipeline.
    Cpu { bound: Duration, observed: Duration },
    /// The process slept for this long without using the CPU.
    Blocked(Duration),
}

impl fmt::Display for Bound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Visits { bound, .. } => write!(f, "still folding after {bound} instruction visits"),
            Self::Cpu { bound, .. } => write!(f, "still running after {:.1} s of CPU time", bound.as_secs_f64()),
            Self::Blocked(time) => write!(f, "blocked for {} s", time.as_secs()),
        }
    }
}

/// States of a module in the middle of a pipeline, oldest first.
#[derive(Clone, Debug, Default)]
pub struct Samples {
    pub states: Vec<String>,
    /// States that do not verify, because the pass was half way through a change.
    pub broken: Vec<String>,
    /// Whether each state follows the one before by a single step. Otherwise states in between are missing.
    pub consecutive: bool,
}

impl Samples {
    /// Whether they take up as much as a few results of `output_bytes` may.
    pub(crate) fn are_enough(&self, output_bytes: u64) -> bool {
        self.states.iter().chain(&self.broken).map(|state| state.len() as u64).sum::<u64>() > 2 * output_bytes
    }
}

/// How native execution ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Execution {
    Returned {
        value: i64,
        buffer: Vec<u8>,
    },
    /// LLVM could not parse, compile or link the module.
    Rejected(String),
    /// The code generator or the program died, with this signature.
    Died(String),
    OverBudget,
}
