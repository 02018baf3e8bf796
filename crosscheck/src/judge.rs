//! Asking the validator.

use crate::Pair;
use gepard_validator::{Options, Validator, Verdict};

/// In nominal milliseconds. A false proof is mostly a quick one.
pub const SOLVER_BUDGET: u64 = 20;

/// The verdict on a module is the greatest of those on its parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Answer {
    Correct,
    Bounded,
    /// It says nothing of a context that has undef.
    ForDefinedInputs,
    Undecided,
    Refuted,
}

impl Answer {
    /// From the words and codes of the verdicts on a module's parts.
    pub fn of<'a>(words: impl IntoIterator<Item = (&'a str, Option<&'a str>)>) -> Self {
        let answer = |verdict| match verdict {
            ("correct", _) => Self::Correct,
            ("bounded", Some("defined-inputs")) => Self::ForDefinedInputs,
            ("bounded", _) => Self::Bounded,
            ("incorrect", _) => Self::Refuted,
            _ => Self::Undecided,
        };
        words.into_iter().map(answer).max().unwrap_or(Self::Undecided)
    }
}

pub fn validate(pair: &Pair) -> Answer {
    validate_with(pair, SOLVER_BUDGET, true)
}

pub fn validate_with(pair: &Pair, milliseconds: u64, undef_inputs: bool) -> Answer {
    let mut options = Options::new(pair.version);
    (options.solver_budget_ms, options.undef_inputs) = (milliseconds, undef_inputs);
    options.classify = false;
    let judgements = Validator::new(options).check_modules(&pair.source, &pair.target);
    let code = |verdict: &Verdict| if let Verdict::Bounded { bound, .. } = verdict { Some(bound.code()) } else { None };
    Answer::of(judgements.iter().map(|judgement| (judgement.verdict.word(), code(&judgement.verdict))))
}
