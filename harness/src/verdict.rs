//! The verdicts of the command-line contract: the validator's, and the two that only LLVM can earn.

use gepard_llvm::{Bound, Phase};
use gepard_validator::{Counterexample, Judgement};

use crate::explain::Explanation;

/// A verdict without its evidence. Later kinds outrank earlier ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    Correct,
    Bounded,
    Unknown,
    Unsupported,
    Incorrect,
    Hang,
    Crash,
}

impl Kind {
    pub const ALL: [Self; 7] =
        [Self::Correct, Self::Bounded, Self::Unknown, Self::Unsupported, Self::Incorrect, Self::Hang, Self::Crash];

    pub fn word(self) -> &'static str {
        ["correct", "bounded", "unknown", "unsupported", "incorrect", "hang", "crash"][self as usize]
    }

    pub fn holds(self) -> bool {
        self <= Self::Bounded
    }

    pub fn is_finding(self) -> bool {
        self >= Self::Incorrect
    }

    pub fn exit_code(self) -> u8 {
        match self {
            _ if self.holds() => 0,
            _ if self.is_finding() => 1,
            _ => 3,
        }
    }
}

#[derive(Clone, Debug)]
pub enum Verdict {
    Correct {
        source_always_ub: bool,
    },
    Bounded {
        bound: String,
    },
    Unknown {
        reason: String,
    },
    /// `construct` is the part of `reason` that does not vary from case to case.
    Unsupported {
        construct: String,
        reason: String,
    },
    Incorrect(Box<Counterexample>),
    Hang(Box<Hang>),
    Crash(Box<Crash>),
}

#[derive(Clone, Debug)]
pub struct Hang {
    pub phase: Phase,
    pub bound: Bound,
    /// Where LLVM was when it was stopped, innermost first.
    pub frames: Vec<String>,
    /// Absent if no state of the module could be had.
    pub explanation: Option<Explanation>,
}

/// LLVM died, ran out of memory or produced invalid IR.
#[derive(Clone, Debug)]
pub struct Crash {
    /// One line, equal for crashes of one cause.
    pub signature: String,
    pub frames: Vec<String>,
    pub log: String,
}

impl Verdict {
    pub fn kind(&self) -> Kind {
        match self {
            Self::Correct { .. } => Kind::Correct,
            Self::Bounded { .. } => Kind::Bounded,
            Self::Unknown { .. } => Kind::Unknown,
            Self::Unsupported { .. } => Kind::Unsupported,
            Self::Incorrect(_) => Kind::Incorrect,
            Self::Hang(_) => Kind::Hang,
            Self::Crash(_) => Kind::Crash,
        }
    }

    /// The known-unsound classes that explain a refutation, joined by `+`.
    pub fn known(&self) -> Option<String> {
        match self {
            Self::Incorrect(example) if !example.known.is_empty() => Some(example.known.join("+")),
            _ => None,
        }
    }

    pub fn is_undef_only(&self) -> bool {
        matches!(self, Self::Incorrect(example) if example.undef_only)
    }

    /// Orders verdicts by how much they matter: among refutations, a plain one is the worst and a known one the least.
    pub fn severity(&self) -> impl Ord + Copy + use<> {
        (self.kind(), self.known().is_none(), !self.is_undef_only())
    }

    /// Whether this is a miscompile that, in a baseline, does not excuse the failure `found`.
    pub(crate) fn is_lesser_than(&self, found: &Self) -> bool {
        self.kind() == Kind::Incorrect && (found.kind() != Kind::Incorrect || self.severity() < found.severity())
    }

    /// One line that says why.
    pub fn reason(&self) -> Option<String> {
        match self {
            Self::Correct { source_always_ub } => {
                source_always_ub.then(|| "the source has undefined behaviour on every input".to_owned())
            }
            Self::Bounded { bound: reason } | Self::Unknown { reason } | Self::Unsupported { reason, .. } => {
                Some(reason.clone())
            }
            Self::Incorrect(example) => Some(example.reason.clone()),
            Self::Hang(hang) if hang.phase == Phase::Parse => Some(format!("LLVM's parser is {}", hang.bound)),
            Self::Hang(hang) => Some(hang.bound.to_string()),
            Self::Crash(crash) => Some(crash.signature.clone()),
        }
    }
}

/// The verdict on one function or global, or on a whole module that LLVM gave no result for.
#[derive(Clone, Debug)]
pub struct Judged {
    /// Without the `@`. A whole module is named after its only function, or else `<module>`.
    pub name: String,
    pub verdict: Verdict,
}

impl Judged {
    pub const MODULE: &str = "<module>";

    /// The first of those that matter most.
    pub fn worst(all: &[Self]) -> Option<&Self> {
        all.iter().rev().max_by_key(|judged| judged.verdict.severity())
    }
}

impl From<Judgement> for Judged {
    fn from(judgement: Judgement) -> Self {
        use gepard_validator::Verdict as Checked;
        let verdict = match judgement.verdict {
            Checked::Correct { source_always_ub } => Verdict::Correct { source_always_ub },
            Checked::Bounded { bound } => Verdict::Bounded { bound: bound.to_string() },
            Checked::Incorrect(example) => Verdict::Incorrect(example),
            Checked::Unknown { reason } => Verdict::Unknown { reason: reason.to_string() },
            Checked::Unsupported(what) => Verdict::Unsupported { reason: what.to_string(), construct: what.summary() },
        };
        Self { name: judgement.name, verdict }
    }
}
