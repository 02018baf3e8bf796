use std::io;

use gepard_process::Halted;

/// A fault of the set-up or of the request. What LLVM does to a valid request is an [`Outcome`](crate::Outcome).
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// No LLVM matches what was asked for.
    #[error("{0}")]
    NotFound(String),
    /// The LLVM exists but does not start, is too old, or refuses the options or plugins that it was opened with.
    #[error("{0}")]
    Unusable(String),
    #[error("cannot run the pipeline '{pipeline}': {message}")]
    BadPipeline { pipeline: String, message: String },
    #[error("cannot give LLVM the options '{options}': {message}")]
    BadOptions { options: String, message: String },
    /// The input is neither IR nor bitcode that this LLVM reads.
    #[error("{0}")]
    BadInput(String),
    #[error(transparent)]
    Halted(#[from] Halted),
    #[error("cannot run LLVM: {0}")]
    Io(#[from] io::Error),
}

impl From<gepard_process::Error> for Error {
    fn from(error: gepard_process::Error) -> Self {
        match error {
            gepard_process::Error::Halted(halted) => Self::Halted(halted),
            gepard_process::Error::Io(error) => Self::Io(error),
        }
    }
}
