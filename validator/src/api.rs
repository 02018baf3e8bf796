//! What callers pass in and get back.

use crate::Counterexample;
use crate::{Reason, Unsupported};
use gepard_ir::Version;
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Options {
    /// The LLVM whose LangRef is the specification.
    pub version: Version,
    pub undef_inputs: bool,
    pub poison_inputs: bool,
    /// The solver's budget for one function, in nominal milliseconds. It is converted to Z3's resource count at a
    /// fixed rate, so verdicts do not depend on the machine.
    pub solver_budget_ms: u64,
    /// Lower bounds on how often loops are unrolled.
    pub source_unroll: u32,
    pub target_unroll: u32,
    /// Whether to look for a known-unsound class behind each refutation.
    pub classify: bool,
    /// Only look for a refutation by testing. What survives is `Unknown`.
    pub test_only: bool,
    /// How many threads judge the functions of a module.
    pub jobs: usize,
    pub decider: Decider,
    /// With the usual decider, Z3 rechecks one proof of a query in so many. 0 stands for none.
    pub recheck_period: u32,
    /// The folder in which the caller keeps the [queries](crate::Validator::take_queries), if it wants them.
    pub query_folder: Option<std::path::PathBuf>,
}

/// What decides the formulas.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::EnumString, strum::VariantNames,
)]
#[strum(serialize_all = "lowercase")]
pub enum Decider {
    /// gepard's own methods, and Z3 for what they leave.
    #[default]
    Own,
    Z3,
    /// As usual, and Z3 alone rechecks each proof. The validator panics if they disagree.
    Both,
}

impl Options {
    /// Budgets for a check that a person waits for.
    pub fn new(version: Version) -> Self {
        Self {
            version,
            undef_inputs: true,
            poison_inputs: true,
            solver_budget_ms: 10_000,
            source_unroll: 0,
            target_unroll: 0,
            classify: true,
            test_only: false,
            jobs: 1,
            decider: Decider::Own,
            recheck_period: 0,
            query_folder: None,
        }
    }

    /// Budgets for one case among many.
    pub fn for_fuzzing(version: Version) -> Self {
        Self { solver_budget_ms: 300, recheck_period: 200, ..Self::new(version) }
    }

    /// Whether this is one case among many, rather than one that a person waits for.
    pub(crate) fn is_hasty(&self) -> bool {
        self.solver_budget_ms < 1000
    }
}

/// The verdict on one function or global.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Judgement {
    /// Without the `@`.
    pub name: String,
    pub verdict: Verdict,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Verdict {
    /// Proved for all inputs. With `source_always_ub`, that is because no input is allowed.
    Correct {
        source_always_ub: bool,
    },
    Bounded {
        bound: Bound,
        obstacle: Option<Obstacle>,
    },
    Incorrect(Box<Counterexample>),
    Unknown {
        reason: Reason,
    },
    Unsupported(Reason),
}

/// How far a proof reaches. The variant's name is its stable code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr, strum::EnumDiscriminants)]
#[strum(serialize_all = "kebab-case")]
#[strum_discriminants(name(BoundKind), strum(serialize_all = "kebab-case"))]
#[strum_discriminants(derive(strum::IntoStaticStr, strum::EnumMessage, strum::VariantArray))]
pub enum Bound {
    /// It holds for so many iterations of each loop and nested calls of each function. `--src-unroll` raises that.
    Iterations(u32),
    /// It holds for so many calls from the program's start. Export the internal variables to have it judged from any state.
    CallSequences { calls: u32, iterations: Option<u32> },
    /// It holds unless memory, the result of a call or a part of an argument is undef, which was only tested. `--disable-undef-input` assumes that.
    DefinedInputs { iterations: Option<u32> },
    /// It holds for each `vscale` that is a power of two, up to this one. A `vscale_range` that ends there makes it a proof.
    Vscale { vscale: u32, iterations: Option<u32>, needs_defined_inputs: bool },
}

impl Bound {
    pub fn code(&self) -> &'static str {
        self.into()
    }

    pub(crate) fn iterations(self) -> Option<u32> {
        match self {
            Self::Iterations(iterations) => Some(iterations),
            Self::CallSequences { iterations, .. }
            | Self::DefinedInputs { iterations }
            | Self::Vscale { iterations, .. } => iterations,
        }
    }
}

impl fmt::Display for Bound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Iterations(count) => {
                write!(f, "up to {count} iterations of each loop and nested calls of each function")
            }
            Self::DefinedInputs { iterations } => {
                f.write_str("unless memory, the result of a call or a part of an argument is undef")?;
                iterations.map_or(Ok(()), |count| write!(f, ", and {}", Self::Iterations(count)))
            }
            Self::Vscale { vscale, iterations, needs_defined_inputs } => {
                write!(f, "for a vscale that is a power of two up to {vscale}")?;
                match (needs_defined_inputs, iterations) {
                    (true, _) => write!(f, ", {}", Self::DefinedInputs { iterations }),
                    (false, Some(count)) => write!(f, ", and {}", Self::Iterations(count)),
                    (false, None) => Ok(()),
                }
            }
            Self::CallSequences { calls, iterations } => {
                write!(
                    f,
                    "up to {calls} calls from the program's start, by one thread and with no calls back from unknown code"
                )?;
                iterations.map_or(Ok(()), |count| write!(f, ", and {}", Self::Iterations(count)))
            }
        }
    }
}

/// Why no proof for every trip count was found.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("for the target's loop at line {line}, it could not be shown that {claim}")]
pub struct Obstacle {
    pub line: u32,
    pub claim: String,
}

impl From<Bound> for Verdict {
    fn from(bound: Bound) -> Self {
        Self::Bounded { bound, obstacle: None }
    }
}

impl From<Reason> for Verdict {
    fn from(reason: Reason) -> Self {
        Self::Unknown { reason }
    }
}

impl From<Unsupported> for Verdict {
    fn from(construct: Unsupported) -> Self {
        Self::Unsupported(Reason::Construct(construct))
    }
}

impl Verdict {
    pub fn holds(&self) -> bool {
        matches!(self, Self::Correct { .. } | Self::Bounded { .. })
    }

    pub fn is_undecided(&self) -> bool {
        matches!(self, Self::Unknown { .. } | Self::Unsupported(_))
    }

    /// The verdict's word in the command-line contract.
    pub fn word(&self) -> &'static str {
        match self {
            Self::Correct { .. } => "correct",
            Self::Bounded { .. } => "bounded",
            Self::Incorrect(_) => "incorrect",
            Self::Unknown { .. } => "unknown",
            Self::Unsupported(_) => "unsupported",
        }
    }
}

/// How the interpreter is to run a function.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RunOptions {
    pub version: Version,
    /// The first arguments: numbers, `true`, `false`, `null`, `poison` or `undef`. `seed` supplies the others.
    pub arguments: Vec<String>,
    /// Decides the inputs that are not given, and each choice.
    pub seed: u64,
    /// The most instructions to run.
    pub fuel: u64,
    /// Whether to record each step.
    pub trace: bool,
}

impl RunOptions {
    pub fn new(version: Version) -> Self {
        Self { version, arguments: Vec::new(), seed: 0, fuel: 1_000_000, trace: false }
    }
}

/// One run of the interpreter, from the start of the program: globals hold their initializers.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Run {
    pub inputs: Vec<(String, String)>,
    pub steps: Vec<String>,
    pub ending: RunEnding,
    /// Whether the run made no choice that another run on the same inputs could make differently.
    pub deterministic: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum RunEnding {
    /// With the result as text, such as `-1`, `poison` or `void`.
    Returned(String),
    Unwound,
    /// It loops for ever, or calls a function that does not return.
    NeverEnds,
    /// With what went wrong, and where.
    UndefinedBehaviour(String),
    OutOfFuel,
    Unsupported(Unsupported),
}
