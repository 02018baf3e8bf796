//! One verdict of a check, with what is known of its cause.

use gepard_llvm::Timings;
use serde::Serialize;

use crate::diagnose::Iteration;
use crate::judge::{Blame, Judged, JudgedJson, Kind};
use crate::text::indented;

#[derive(Clone, Debug)]
pub struct Row<'a> {
    pub judged: Judged,
    pub blame: Option<Blame>,
    /// When each pass run was judged.
    pub steps: Vec<StepVerdict>,
    /// Absent where no pass ran.
    pub run: Option<&'a Run>,
}

/// The verdict on what one pass run did to one function.
#[derive(Clone, Debug, Serialize)]
pub struct StepVerdict {
    pub run: usize,
    /// Its C++ class.
    pub pass: String,
    pub verdict: Kind,
}

/// What is known of a run of passes as a whole.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Run {
    /// With its options.
    pub passes: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub changed: Option<bool>,
    /// Why a `correct` may say less than it seems to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    #[serde(rename = "iterations", skip_serializing_if = "Option::is_none")]
    pub iteration: Option<Iteration>,
    #[serde(rename = "llvm_seconds", skip_serializing_if = "Option::is_none")]
    pub seconds: Option<Seconds>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Seconds {
    parse: f64,
    pass: f64,
    print: f64,
}

impl From<Timings> for Seconds {
    fn from(Timings { parse, pass, print }: Timings) -> Self {
        Self { parse: parse.as_secs_f64(), pass: pass.as_secs_f64(), print: print.as_secs_f64() }
    }
}

impl From<Judged> for Row<'_> {
    fn from(judged: Judged) -> Self {
        Self { judged, blame: None, steps: Vec::new(), run: None }
    }
}

impl Row<'_> {
    /// `llvm` is the version that ran, or whose meaning applied.
    pub fn json<'a>(&'a self, llvm: &'a str) -> impl Serialize + 'a {
        #[derive(Serialize)]
        struct Members<'a> {
            #[serde(flatten)]
            judged: JudgedJson<'a>,
            llvm: &'a str,
            #[serde(skip_serializing_if = "Option::is_none")]
            blame: Option<&'a Blame>,
            #[serde(skip_serializing_if = "<[_]>::is_empty")]
            steps: &'a [StepVerdict],
            #[serde(flatten)]
            run: Option<&'a Run>,
        }
        Members { judged: self.judged.json(), llvm, blame: self.blame.as_ref(), steps: &self.steps, run: self.run }
    }
}

impl Row<'_> {
    /// Two runs stand side by side if that fits in `columns`.
    pub fn describe(&self, columns: usize) -> String {
        let step = |StepVerdict { run, pass, verdict }: &StepVerdict| format!("{run:>4} {pass}: {}\n", verdict.word());
        let evidence = self.judged.evidence_within(columns.saturating_sub(indented("-").len()));
        let parts =
            [self.steps.iter().map(step).collect(), evidence, self.blame.iter().map(ToString::to_string).collect()];
        let parts = parts.iter().filter(|part| !part.is_empty()).map(|part| format!("\n{}", indented(part)));
        format!("{}\n{}", self.judged.headline(), parts.collect::<String>())
    }
}
