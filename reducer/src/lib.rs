//! Shrinks a module while a predicate holds. This crate does not know what the predicate is.
//!
//! The result depends only on the input and on the predicate's answers. The predicate sees only valid modules, and
//! never the same one twice. No step adds an undef or poison constant.
//!
//! ```
//! use gepard_ir::Version;
//! use gepard_reducer::{Candidate, reduce};
//!
//! let text = "define i32 @f(i32 %a) {\n  %b = add i32 %a, 7\n  %c = udiv i32 %b, %a\n  ret i32 %c\n}";
//! let mut divides = |candidate: &Candidate| candidate.text.contains("udiv");
//! let reduction = reduce(gepard_ir::parse(text)?, Version::DEFAULT, &mut divides)?;
//! assert!(reduction.best.text.contains("udiv i8"));
//! assert!(!reduction.best.text.contains("add"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod chooser;
mod edit;
mod passes;
mod retype;
mod search;
mod uses;

use gepard_ir::{Module, Version};

/// A valid module, with its text.
#[derive(Clone, Debug)]
pub struct Candidate {
    pub module: Module,
    pub text: String,
}

impl Candidate {
    /// The number of instructions in all functions.
    pub fn instructions(&self) -> usize {
        self.module.instruction_count()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    Interesting,
    Boring,
    /// End the reduction now, with the best result so far.
    Stop,
}

impl From<bool> for Answer {
    fn from(interesting: bool) -> Self {
        if interesting { Self::Interesting } else { Self::Boring }
    }
}

/// What is to be preserved. A closure that returns a `bool` or an [`Answer`] is one.
pub trait Predicate {
    fn test(&mut self, candidate: &Candidate) -> Answer;

    /// Called each time a candidate becomes the best so far.
    fn improved(&mut self, _best: &Candidate, _progress: Progress) {}
}

impl<A: Into<Answer>, F: FnMut(&Candidate) -> A> Predicate for F {
    fn test(&mut self, candidate: &Candidate) -> Answer {
        self(candidate).into()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// How often the predicate was asked.
    pub tests: u64,
    pub improvements: u64,
    /// What the latest improvement shrank, such as "instructions".
    pub step: &'static str,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reduction {
    pub best: Candidate,
    pub progress: Progress,
    /// Whether the predicate ended the reduction early.
    pub stopped: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("the input is not valid: {0}")]
    Invalid(String),
    #[error("the input does not pass the test, so there is nothing to preserve")]
    BoringInput,
    #[error("an empty module passes the test too, so the test ignores its input")]
    InterestingWhenEmpty,
}

/// Shrinks `module` until no step keeps `predicate` true. Candidates are printed for `version`.
pub fn reduce(module: Module, version: Version, predicate: &mut dyn Predicate) -> Result<Reduction, Error> {
    search::run(module, version, predicate, &[])
}

/// As [`reduce`], and also replaces operations by plainer ones. The result is for comparing, and not for reading.
pub fn distill(module: Module, version: Version, predicate: &mut dyn Predicate) -> Result<Reduction, Error> {
    search::run(module, version, predicate, passes::DISTILLING)
}
