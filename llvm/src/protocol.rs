//! Messages between a session and its worker.

use std::ffi::OsString;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::outcome::Output;
use crate::version::Version;

/// The first message. Its answer is a [`Greeting`].
#[derive(Serialize, Deserialize)]
pub(crate) struct Start {
    pub library: OsString,
    pub options: Vec<String>,
    /// The image of a covered worker.
    pub image: Option<OsString>,
}

/// The version, if this LLVM can say, or why the library is unusable.
pub(crate) type Greeting = Result<Option<Version>, String>;

#[derive(Serialize, Deserialize)]
pub(crate) enum Request {
    /// Is answered by [`Reply`]s.
    Run { input: ByteBuf, pipeline: String, mode: Mode },
    /// Is answered by a `String`.
    Normalize { triple: String },
    /// Is answered by an `Execution`.
    Execute { module: String, function: String, buffer_bytes: usize },
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Reply {
    PassStarted,
    PrintStarted,
    Sample(String),
    /// Of the last sample.
    SampleVerifies,
    Finished {
        output: Output,
        new_branches: u64,
    },
    Rejected(String),
    BadPipeline(String),
    InvalidOutput(String),
}

/// What a worker does besides running the pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Mode {
    /// Nothing: one message each way.
    Quiet,
    /// Announces each phase, then exits so that LLVM prints its statistics.
    Narrated,
    /// As `Narrated`, and sends samples of the module spread over `span`. The parent keeps those that fit its bound.
    Sampled { span: Duration, output_bytes: u64 },
}
