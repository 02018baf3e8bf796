//! The verdicts of the command-line contract: the validator's, and the two that only LLVM can earn.

use gepard_llvm::Phase;
use gepard_validator::{Counterexample, Judgement, Reason, Verdict};
use serde::Serialize;

use crate::diagnose::Hang;

/// A ruling without its evidence. Later kinds outrank earlier ones.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    serde::Deserialize,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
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
    pub const ALL: &[Self] = <Self as strum::VariantArray>::VARIANTS;

    pub fn word(self) -> &'static str {
        self.into()
    }

    pub fn holds(self) -> bool {
        self <= Self::Bounded
    }

    pub fn is_finding(self) -> bool {
        self >= Self::Incorrect
    }

    pub fn exit_code(self) -> u8 {
        match self {
            Self::Correct | Self::Bounded => 0,
            Self::Unknown | Self::Unsupported => 3,
            Self::Incorrect | Self::Hang | Self::Crash => 1,
        }
    }
}

#[derive(Clone, Debug)]
pub enum Ruling {
    Verdict(Verdict),
    Hang(Box<Hang>),
    Crash(Box<Crash>),
}

impl Crash {
    /// How the signature of a run that passed the limit on memory starts.
    pub const OUT_OF_MEMORY: &str = "out of memory";
}

/// LLVM died, ran out of memory or produced invalid IR.
#[derive(Clone, Debug, Default)]
pub struct Crash {
    /// One line, equal for crashes of one cause.
    pub signature: String,
    pub frames: Vec<String>,
    pub log: String,
    /// How much memory it had, if it ran out.
    pub memory_bytes: Option<u64>,
}

impl Ruling {
    pub fn unknown(reason: Reason) -> Self {
        Self::Verdict(Verdict::Unknown { reason })
    }

    pub fn unsupported(reason: Reason) -> Self {
        Self::Verdict(Verdict::Unsupported(reason))
    }

    pub fn kind(&self) -> Kind {
        match self {
            Self::Verdict(Verdict::Correct { .. }) => Kind::Correct,
            Self::Verdict(Verdict::Bounded { .. }) => Kind::Bounded,
            Self::Verdict(Verdict::Unknown { .. }) => Kind::Unknown,
            Self::Verdict(Verdict::Unsupported(_)) => Kind::Unsupported,
            Self::Verdict(Verdict::Incorrect(_)) => Kind::Incorrect,
            Self::Hang(_) => Kind::Hang,
            Self::Crash(_) => Kind::Crash,
        }
    }

    pub fn counterexample(&self) -> Option<&Counterexample> {
        let Self::Verdict(Verdict::Incorrect(example)) = self else { return None };
        Some(example)
    }

    /// Why it is undecided.
    pub fn obstacle(&self) -> Option<&Reason> {
        let Self::Verdict(Verdict::Unknown { reason } | Verdict::Unsupported(reason)) = self else { return None };
        Some(reason)
    }

    /// The stable name of the reason why it is less than a proof, and no finding.
    pub fn code(&self) -> Option<&'static str> {
        match self {
            Self::Verdict(Verdict::Bounded { bound, .. }) => Some(bound.code()),
            _ => self.obstacle().map(Reason::code),
        }
    }

    pub fn is_always_ub(&self) -> bool {
        matches!(self, Self::Verdict(Verdict::Correct { source_always_ub: true }))
    }

    /// The known-unsound classes that explain a refutation, joined by `+`.
    pub fn known(&self) -> Option<String> {
        self.counterexample().filter(|example| !example.known.is_empty()).map(|example| example.known.join("+"))
    }

    pub fn is_undef_only(&self) -> bool {
        self.counterexample().is_some_and(|example| example.undef_only)
    }

    /// Orders rulings by how much they matter: among refutations, a plain one is the worst and a known one the least.
    pub fn severity(&self) -> impl Ord + Copy + use<> {
        (self.kind(), self.known().is_none(), !self.is_undef_only())
    }

    /// Whether this is a miscompile that, in a baseline, does not excuse the failure `found`.
    pub(crate) fn is_lesser_than(&self, found: &Self) -> bool {
        self.kind() == Kind::Incorrect && (found.kind() != Kind::Incorrect || self.severity() < found.severity())
    }

    /// One line that says why.
    pub fn reason(&self) -> Option<String> {
        let reason = match self {
            Self::Verdict(Verdict::Correct { source_always_ub: false }) => return None,
            Self::Verdict(Verdict::Correct { .. }) => "the source has undefined behaviour on every input".to_owned(),
            Self::Verdict(Verdict::Bounded { bound, obstacle: None }) => bound.to_string(),
            Self::Verdict(Verdict::Bounded { bound, obstacle: Some(obstacle) }) => format!("{bound}; {obstacle}"),
            Self::Verdict(Verdict::Unknown { reason } | Verdict::Unsupported(reason)) => reason.to_string(),
            Self::Verdict(Verdict::Incorrect(example)) => example.reason.clone(),
            Self::Hang(hang) if hang.phase == Phase::Parse => format!("LLVM's parser is {}", hang.bound),
            Self::Hang(hang) => hang.bound.to_string(),
            Self::Crash(crash) => crash.signature.clone(),
        };
        // A name in it may hold a line break.
        Some(reason.replace('\n', "\\0A"))
    }
}

/// The ruling on one function or global, or on a whole module that LLVM gave no result for.
#[derive(Clone, Debug)]
pub struct Judged {
    /// Without the `@`. A whole module is named after its only function, or else `<module>`.
    pub name: String,
    pub ruling: Ruling,
}

impl Judged {
    pub const MODULE: &str = gepard_validator::MODULE;

    pub fn whole(ruling: Ruling) -> Self {
        Self { name: Self::MODULE.to_owned(), ruling }
    }

    /// The first of those that matter most.
    pub fn worst(all: &[Self]) -> Option<&Self> {
        all.iter().rev().max_by_key(|judged| judged.ruling.severity())
    }
}

impl From<Judgement> for Judged {
    fn from(Judgement { name, verdict }: Judgement) -> Self {
        Self { name, ruling: Ruling::Verdict(verdict) }
    }
}
