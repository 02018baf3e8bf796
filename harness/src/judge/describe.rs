//! A ruling as text and as JSON.

use gepard_ir::spell_global;
use gepard_llvm::Bound;
use gepard_validator::KnownFold;
use serde::Serialize;

use super::ruling::{Judged, Kind, Ruling};
use crate::diagnose::Explanation;

const FRAMES_SHOWN: usize = 6;

/// The members of a line of `--json` that say what was ruled.
#[derive(Serialize)]
pub struct JudgedJson<'a> {
    name: &'a str,
    verdict: Kind,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    code: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    known: Option<String>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    folds: &'a [KnownFold],
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    source_always_ub: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    undef_only: bool,
    #[serde(flatten)]
    evidence: Option<Evidence<'a>>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Evidence<'a> {
    Refutation {
        counterexample: Example<'a>,
    },
    Hang {
        unit: &'static str,
        bound: u64,
        observed: u64,
        #[serde(skip_serializing_if = "Option::is_none")]
        explanation: Option<&'a Explanation>,
        frames: &'a [String],
    },
    Crash {
        frames: &'a [String],
        log: &'a str,
    },
}

#[derive(Serialize)]
struct Example<'a> {
    fault: &'static str,
    inputs: Vec<Binding<'a>>,
    source: &'a [String],
    target: &'a [String],
    marks: [Option<usize>; 2],
}

/// An input of a run.
#[derive(Serialize)]
pub struct Binding<'a> {
    name: &'a str,
    value: &'a str,
}

impl<'a> Binding<'a> {
    pub fn all(inputs: &'a [(String, String)]) -> Vec<Self> {
        inputs.iter().map(|(name, value)| Self { name, value }).collect()
    }
}

fn stack(frames: &[String]) -> String {
    let lines: String = frames.iter().take(FRAMES_SHOWN).map(|frame| format!("  {frame}\n")).collect();
    if lines.is_empty() { lines } else { format!("Stack:\n{lines}") }
}

impl Judged {
    /// The name, the verdict and its reason.
    pub fn headline(&self) -> String {
        let name = if self.name == Self::MODULE { self.name.clone() } else { spell_global(&self.name) };
        let mut line = format!("{name}: {}", self.ruling.kind().word());
        line.extend(self.ruling.known().map(|class| format!(" (known: {class})")));
        line.extend(self.ruling.is_undef_only().then_some(" (only with an undef input)"));
        line.extend(self.ruling.reason().map(|reason| format!(": {reason}")));
        line
    }

    /// The counterexample, the loop or the crash log.
    pub fn evidence(&self) -> String {
        self.evidence_within(0)
    }

    /// Likewise, with two runs side by side if that fits in `columns`.
    pub fn evidence_within(&self, columns: usize) -> String {
        match &self.ruling {
            Ruling::Hang(hang) => {
                hang.explanation.iter().map(ToString::to_string).collect::<String>() + &stack(&hang.frames)
            }
            Ruling::Crash(crash) => {
                crash.log.lines().map(|line| format!("{line}\n")).collect::<String>() + &stack(&crash.frames)
            }
            Ruling::Verdict(_) => self.ruling.counterexample().map_or(String::new(), |it| it.evidence(columns)),
        }
    }

    pub fn json(&self) -> JudgedJson<'_> {
        let ruling = &self.ruling;
        let evidence = match ruling {
            Ruling::Verdict(_) => ruling.counterexample().map(|example| Evidence::Refutation {
                counterexample: Example {
                    fault: example.fault.word(),
                    inputs: Binding::all(&example.inputs),
                    source: &example.source_run,
                    target: &example.target_run,
                    marks: example.marks,
                },
            }),
            Ruling::Hang(hang) => {
                let (unit, bound, observed) = match hang.bound {
                    Bound::Visits { bound, observed } => ("visits", bound, observed),
                    Bound::Cpu { bound, observed } => ("cpu_ms", bound.as_millis() as u64, observed.as_millis() as u64),
                    Bound::Blocked(time) => ("blocked_ms", time.as_millis() as u64, time.as_millis() as u64),
                };
                Some(Evidence::Hang {
                    unit,
                    bound,
                    observed,
                    explanation: hang.explanation.as_ref(),
                    frames: &hang.frames,
                })
            }
            Ruling::Crash(crash) => Some(Evidence::Crash { frames: &crash.frames, log: &crash.log }),
        };
        JudgedJson {
            name: &self.name,
            verdict: ruling.kind(),
            reason: ruling.reason(),
            code: ruling.code(),
            known: ruling.known(),
            folds: ruling.counterexample().map_or(&[], |example| &example.folds),
            source_always_ub: ruling.is_always_ub(),
            undef_only: ruling.is_undef_only(),
            evidence,
        }
    }
}
