use std::io;
use std::path::{Path, PathBuf};

use gepard_process::Halted;

/// Something that keeps a command from giving any verdict.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Usage(String),
    /// Malformed input; the message names the file and the place.
    #[error("{0}")]
    Input(String),
    /// A file needs what only the command line can grant.
    #[error("the file cannot be run: {0}")]
    Withheld(String),
    #[error(transparent)]
    Llvm(gepard_llvm::Error),
    #[error("{}: {error}", path.display())]
    File { path: PathBuf, error: io::Error },
    /// A file of gepard's own is cut short or garbled.
    #[error("{} is damaged: {problem}", path.display())]
    Damaged { path: PathBuf, problem: String },
    #[error("cannot start a process: {0}")]
    Process(io::Error),
    #[error(transparent)]
    Halted(#[from] Halted),
}

impl Error {
    /// For `map_err` on an operation on `path`.
    pub fn at(path: &Path) -> impl Fn(io::Error) -> Self {
        move |error| Self::File { path: path.to_owned(), error }
    }

    /// Whether this LLVM lacks a pass, an option or a plugin, which another may have.
    pub(crate) fn is_refusal(&self) -> bool {
        use gepard_llvm::Error::{BadOptions, BadPipeline};
        matches!(self, Self::Withheld(_) | Self::Llvm(BadPipeline { .. } | BadOptions { .. }))
    }
}

impl From<gepard_llvm::Error> for Error {
    fn from(error: gepard_llvm::Error) -> Self {
        match error {
            gepard_llvm::Error::Halted(halted) => Self::Halted(halted),
            other => Self::Llvm(other),
        }
    }
}

impl From<gepard_process::Error> for Error {
    fn from(error: gepard_process::Error) -> Self {
        match error {
            gepard_process::Error::Halted(halted) => Self::Halted(halted),
            gepard_process::Error::Io(error) => Self::Process(error),
        }
    }
}

/// Separates a [refusal](Error::is_refusal), which the caller can live with, from the other errors.
pub(crate) fn refusable<T>(result: Result<T, impl Into<Error>>) -> Result<Result<T, Error>, Error> {
    match result.map_err(Into::into) {
        Err(error) if !error.is_refusal() => Err(error),
        result => Ok(result),
    }
}
