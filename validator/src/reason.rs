//! Why a verdict is neither a proof nor a refutation.

use crate::{Approximation, Obstacle, Side, Unsupported};
use serde::{Deserialize, Serialize};

/// The variant's name is the reason's stable code, and its doc comment is its row in docs/reasons.md.
#[derive(
    Clone,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    thiserror::Error,
    strum::IntoStaticStr,
    strum::EnumDiscriminants,
)]
#[strum(serialize_all = "kebab-case")]
#[strum_discriminants(name(ReasonKind), strum(serialize_all = "kebab-case"))]
#[strum_discriminants(derive(PartialOrd, Ord, strum::IntoStaticStr, strum::EnumMessage, strum::VariantArray))]
pub enum Reason {
    /// It blocks a refutation, and has the approximation's code.
    #[error("the runs differ, but that may be due to {}; {}", .0.construct(), .0.advice())]
    Doubt(Approximation),
    /// It blocks a proof, and has the approximation's code.
    #[error("there is no model of {}; {}", .0.construct(), .0.advice())]
    Gap(Approximation),
    /// It has the code of the reason that it adds to.
    #[error("{0}; {1}")]
    Obstructed(Box<Reason>, Obstacle),
    /// The verdict is `unsupported`: a construct has no semantics here. The message gives its name and its line.
    #[error("{0}")]
    Construct(Unsupported),
    /// The solver gave up. Try a larger `--smt-to`, or narrower types.
    #[error("the solver's budget ran out; try a larger --smt-to, or narrower types")]
    SolverBudget,
    /// Encoding, testing or replay used up the [budget](semantics.md#budgets). Try a larger `--smt-to`.
    #[error("the budget of work ran out; try a larger --smt-to")]
    OutOfWork,
    /// The formula has more terms than the budget allows. Try `--smt-to` up to 10000, or a smaller function.
    #[error("the encoding is too large; try a smaller function, or --smt-to up to 10000")]
    TooLarge,
    /// Every defined run is longer than the bound on loops. Try a larger `--src-unroll`.
    #[error("no run ends within the bound on loops; try a larger --src-unroll")]
    NoRunEnds,
    /// It holds within the bound on loops, but some block may run only past that. Try a larger `--src-unroll`.
    #[error("some block may run only past the bound on loops; try a larger --src-unroll")]
    BlockBeyondBound,
    /// No way was found to choose the source's undef and `freeze` for every run. Try `noundef` on the arguments.
    #[error("no choices of the source were found that match every run of the target; try noundef on the arguments")]
    SourceChoices,
    /// It holds unless an argument is undef, and that case is undecided. Try `--disable-undef-input`.
    #[error("it holds for inputs that are not undef, which --disable-undef-input assumes; with undef, {0}")]
    UndefInputs(Box<Reason>),
    /// A [known-unsound fold](known-unsound.md) explains one difference, and the rest is undecided.
    #[error("a known-unsound fold explains a difference; apart from it, {0}")]
    BesideKnownFold(Box<Reason>),
    /// Only tests were asked for, as while a finding is reduced, and they passed.
    #[error("no test failed")]
    OnlyTested,
    /// An internal function differs, but none of its callers was decided. Try `--func` with its name.
    #[error("it differs for arguments that no caller was shown to pass; try --func with its name. {0}")]
    HelperDiffers(String),
    /// It holds unless other code gets the address of an internal variable. Try exporting the variable.
    #[error("it holds unless other code gets the address of an internal variable; try exporting the variable")]
    LeakedState,
    /// Too many functions reach internal variables that the pass changed. Try a smaller module.
    #[error("more than {limit} functions reach internal variables that the pass changed; try a smaller module")]
    TooMuchState { limit: usize },
    /// The initializer or the alignment of an internal global changed, and no run was found that shows it. See the verdicts of the functions that read it.
    #[error("the initializer or the layout of an internal global changed; see the functions that read it")]
    InternalInitializer,
    /// An initializer changed, perhaps to what a constructor stores. Try it without `llvm.global_ctors`.
    #[error("an initializer changed, perhaps to what a constructor stores; try it without llvm.global_ctors")]
    ConstructedInitializer,
    /// A vtable changed whose slots other modules may not read. Try it without `!vcall_visibility`.
    #[error("a vtable changed whose slots other modules may not read; try it without !vcall_visibility")]
    HiddenVtable,
    /// A global becomes an alias, or the reverse. See the verdicts of the functions that use it.
    #[error("a global becomes an alias, or the reverse; see the functions that use it")]
    BecomesAlias,
    /// What a module tells the linker differs, such as a linkage, a section or its assembly. Try the same on both sides.
    #[error("there is no model of a change of {0}; try the same on both sides")]
    LinkerInterface(String),
    /// A constructor or a destructor was added, removed or moved, and that was neither proved nor refuted. Try it without the list.
    #[error("the functions of this list changed, perhaps since the pass ran one; try it without the list")]
    ConstructorsDiffer,
    /// An initializer of more than 65,536 bytes changed. Try a shorter one.
    #[error("the initializer is too large; try one of at most 65,536 bytes")]
    LargeInitializer,
    /// The initializers differ only in undef, or in the addresses of globals that the pass changed. Compare them by eye.
    #[error("the initializers may differ, in undef or in globals that the pass changed; compare them by eye")]
    InitializersMayDiffer,

    // No input is meant to give these two.
    /// The solver found a counterexample that the interpreter did not confirm. Report it as a bug of gepard.
    #[error("the interpreter did not confirm a counterexample; please report this")]
    Unconfirmed,
    /// Z3 was needed and cannot be loaded. Run `gepard doctor`.
    #[error("{0}")]
    NoSolver(String),

    // The rest are given by those who run the validator.
    /// The function depends on syntax that gepard does not know. The message says which, and where.
    #[error("gepard cannot read the {side}: {message}")]
    Unreadable { side: Side, syntax: String, message: String },
    /// The LLVM under test does not accept the input. Try an LLVM as new as the IR.
    #[error("{llvm} rejects the input: {message}")]
    RejectedInput { llvm: String, message: String },
    /// The passes cannot be run. The message says why.
    #[error("{0}")]
    CannotRun(String),
    /// Any target refines such a source, which `--fail-src-ub` does not take for a proof.
    #[error("the source has undefined behaviour on every input")]
    SourceAlwaysUb,
    /// The result of the passes is too large to print. Try a smaller module.
    #[error("the output is too large to print")]
    OutputTooLarge,
    /// The pass runs are too many to print. Try a smaller module.
    #[error("the pass runs are too many to print; try a smaller module")]
    TraceTooLarge,
    /// The check needs more memory than it may have. Raise `--memory`.
    #[error("it ran out of memory at {mebibytes} MiB; raise --memory")]
    OutOfMemory { mebibytes: u64 },
    /// The check was stopped far past its budget. `--smt-to` raises that.
    #[error("it was stopped after {seconds} s of CPU time, far past its budget; --smt-to raises that")]
    Overran { seconds: u64 },
    /// `--time` ran out before it was decided.
    #[error("--time ran out before it was decided")]
    OutOfTime,
    /// A signal ended gepard before it was decided.
    #[error("gepard was interrupted before it was decided")]
    Interrupted,
    /// gepard failed. Report it as a bug.
    #[error("internal error: {0}")]
    InternalError(String),
    /// The function is local, so it is judged only through its callers.
    #[error("it is local, so it is judged only through its callers")]
    OnlyThroughCallers,
    /// The other function of a pair is not defined.
    #[error("it has no partner, and is not checked: no function {partner} is defined")]
    NoPartner { partner: String },
    /// The source exports nothing, so any target refines it. Name a function with `--src-fn` and `--tgt-fn`.
    #[error("the source exports nothing, so any target refines it; name a function with --src-fn and --tgt-fn")]
    NothingExported,
}

impl Reason {
    pub fn code(&self) -> &'static str {
        match self {
            Self::Doubt(approximation) | Self::Gap(approximation) => approximation.code(),
            Self::Obstructed(inner, _) => inner.code(),
            other => other.into(),
        }
    }

    /// The reason itself, or the one that it passes on.
    pub fn cause(&self) -> &Self {
        match self {
            Self::UndefInputs(inner) | Self::BesideKnownFold(inner) | Self::Obstructed(inner, _) => inner.cause(),
            other => other,
        }
    }

    /// Whether a proof by cut points would have got round it.
    pub(crate) fn is_about_size(&self) -> bool {
        matches!(self, Self::SolverBudget | Self::OutOfWork | Self::TooLarge | Self::NoRunEnds | Self::BlockBeyondBound)
    }

    /// Whether another try may end otherwise, since the cause lies in the machine or in the moment.
    pub fn is_passing(&self) -> bool {
        use Reason::{InternalError, Interrupted, NoSolver, OutOfMemory, OutOfTime, Overran};
        matches!(
            self.cause(),
            InternalError(_) | Interrupted | NoSolver(_) | OutOfMemory { .. } | OutOfTime | Overran { .. }
        )
    }

    /// The part of the message that does not vary from case to case.
    pub fn summary(&self) -> String {
        match self {
            Self::HelperDiffers(_) => "it differs for arguments that no caller was shown to pass".into(),
            Self::Construct(unsupported) => unsupported.construct.clone(),
            Self::Unreadable { side, syntax, .. } => format!("gepard cannot read the {side}: {syntax}"),
            Self::RejectedInput { llvm, .. } => format!("{llvm} rejects the input"),
            Self::Obstructed(inner, _) => inner.summary(),
            other => other.to_string(),
        }
    }
}
