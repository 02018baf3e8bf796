//! Why a verdict is neither a proof nor a refutation.

use crate::Unsupported;
use serde::{Deserialize, Serialize};

/// The variant's name is the reason's stable code.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Reason {
    #[error("{0}")]
    Doubt(String),
    #[error("{0}")]
    Construct(Unsupported),

    // The rest are given by those who run the validator.
    #[error("gepard cannot read {text}: {message}")]
    UnreadableInput { text: String, syntax: String, message: String },
    #[error("gepard cannot read LLVM's output: {message}")]
    UnreadableOutput { syntax: String, message: String },
    #[error("{llvm} rejects the input: {message}")]
    RejectedInput { llvm: String, message: String },
    #[error("{0}")]
    CannotRun(String),
    #[error("the output is too large to print")]
    OutputTooLarge,
    #[error("the pass runs are too many to print; try a smaller module")]
    TraceTooLarge,
    #[error("it ran out of memory at {mebibytes} MiB; raise --memory, or lower --smt-to")]
    OutOfMemory { mebibytes: u64 },
    #[error("it was stopped after {seconds} s of CPU time, far past its budget; --smt-to raises that")]
    Overran { seconds: u64 },
    #[error("--time ran out before it was decided")]
    OutOfTime,
    #[error("gepard was interrupted before it was decided")]
    Interrupted,
    #[error("internal error: {0}")]
    InternalError(String),
    #[error("it is local, so it is judged only through its callers")]
    OnlyThroughCallers,
    #[error("it has no partner, and is not checked: no function {partner} is defined")]
    NoPartner { partner: String },
    #[error("it is optnone, so the passes skip it; remove that attribute, or compile with -Xclang -disable-O0-optnone")]
    Optnone,
    #[error("the source exports nothing, so any target refines it; name a function with --src-fn and --tgt-fn")]
    NothingExported,
}

impl Reason {
    pub fn code(&self) -> &'static str {
        self.into()
    }

    /// The part of the message that does not vary from case to case.
    pub fn summary(&self) -> String {
        match self {
            Self::Construct(unsupported) => unsupported.construct.clone(),
            Self::UnreadableInput { syntax, .. } => format!("gepard cannot read {syntax}"),
            Self::UnreadableOutput { syntax, .. } => format!("gepard cannot read LLVM's output: {syntax}"),
            Self::RejectedInput { llvm, .. } => format!("{llvm} rejects the input"),
            other => other.to_string(),
        }
    }
}

impl From<String> for Reason {
    fn from(doubt: String) -> Self {
        Self::Doubt(doubt)
    }
}

impl From<&str> for Reason {
    fn from(doubt: &str) -> Self {
        Self::Doubt(doubt.to_owned())
    }
}
