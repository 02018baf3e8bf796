use std::path::{Path, PathBuf};
use std::{fmt, io};

/// Something that keeps a command from giving any verdict.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    Usage(String),
    /// Malformed IR; the message names the file and the place.
    Input(String),
    Llvm(gepard_llvm::Error),
    File {
        path: PathBuf,
        error: io::Error,
    },
}

impl Error {
    /// For `map_err` on an operation on `path`.
    pub(crate) fn at(path: &Path) -> impl Fn(io::Error) -> Self {
        move |error| Self::File { path: path.to_owned(), error }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Usage(message) | Self::Input(message) => f.write_str(message),
            Self::Llvm(error) => error.fmt(f),
            Self::File { path, error } => write!(f, "{}: {error}", path.display()),
        }
    }
}

impl std::error::Error for Error {}

impl From<gepard_llvm::Error> for Error {
    fn from(error: gepard_llvm::Error) -> Self {
        Self::Llvm(error)
    }
}
