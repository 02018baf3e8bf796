use std::{fmt, io};

/// A fault of the set-up or of the request. What LLVM does to a valid request is an [`Outcome`](crate::Outcome).
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// No LLVM matches what was asked for.
    NotFound(String),
    /// The LLVM exists but does not start, is too old, or refuses the options or plugins.
    Unusable(String),
    /// The LLVM does not accept the pass pipeline.
    BadPipeline {
        pipeline: String,
        message: String,
    },
    /// The input is neither IR nor bitcode that this LLVM reads.
    BadInput(String),
    Io(io::Error),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotFound(message) | Self::Unusable(message) | Self::BadInput(message) => f.write_str(message),
            Self::BadPipeline { pipeline, message } => write!(f, "cannot run the pipeline '{pipeline}': {message}"),
            Self::Io(error) => write!(f, "cannot run LLVM: {error}"),
        }
    }
}

impl std::error::Error for Error {}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}
