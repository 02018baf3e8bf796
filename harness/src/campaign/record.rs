//! What came of one case.

use std::time::Duration;

use super::feedback::Credit;
use super::rewrite::Rewrite;
use super::seeds::Sample;
use crate::diagnose::Settling;
use crate::judge::{Invocation, Ruling, Stats};
use crate::oracles::{Examination, Extra};
use crate::store::Finding;

#[derive(Default)]
pub(super) struct Record {
    pub number: u64,
    pub turn: u64,
    pub track: usize,
    pub invocation: Invocation,
    /// It gave no module, or one that was not run, so there was no case.
    pub is_void: bool,
    /// It had no new rewrite, and there was no time to validate it.
    pub is_screened: bool,
    /// Whether it reached the campaign's patch, if that has one. If not, it was not judged.
    pub has_reached: Option<bool>,
    /// The case's worst ruling; absent if LLVM left the module as it was, or could not read it.
    pub ruling: Option<Ruling>,
    /// Why LLVM could not read it.
    pub rejection: Option<String>,
    /// The syntax in LLVM's result that gepard does not know.
    pub unreadable: Option<String>,
    pub settling: Option<Settling>,
    pub findings: Vec<Finding>,
    pub note: Option<Note>,
    pub examinations: Vec<(Extra, Examination)>,
    /// The input and LLVM's result, if they are to be saved.
    pub pair: Option<[String; 2]>,
    /// A panic of ours.
    pub panic: Option<Mishap>,
    /// It went far past the time or the memory that a case should need.
    pub overrun: Option<Mishap>,
    pub rewrites: Vec<Rewrite>,
    /// The branches of LLVM that no earlier case reached.
    pub new_branches: u64,
    /// The input, if it is fit to be mutated.
    pub sample: Option<Sample>,
    pub credit: Option<Credit>,
    pub cost: Duration,
    pub stats: Stats,
}

/// An example of something that is less than a finding.
pub(super) struct Note {
    pub name: String,
    pub text: String,
}

/// A case that gepard itself did badly on.
pub(super) struct Mishap {
    pub message: String,
    pub input: String,
}
