//! Results as text and as JSON.

use std::fmt::{self, Write};

use gepard_llvm::Bound;
use serde_json::{Value, json};

use crate::blame::Blame;
use crate::check::Row;
use crate::explain::Explanation;
use crate::iterate::{Iteration, Settling};
use crate::verdict::{Judged, Verdict};

const FRAMES_SHOWN: usize = 6;
/// A longer reproducer is only in the JSON.
const REPRODUCER_LINES_SHOWN: usize = 60;

/// Drops the members that do not apply.
pub(crate) fn compact(mut object: Value) -> Value {
    if let Value::Object(members) = &mut object {
        members.retain(|_, value| !value.is_null());
    }
    object
}

fn indented(text: &str) -> String {
    text.lines().map(|line| if line.is_empty() { "\n".to_owned() } else { format!("  {line}\n") }).collect()
}

fn stack(frames: &[String]) -> String {
    let lines: String = frames.iter().take(FRAMES_SHOWN).map(|frame| format!("  {frame}\n")).collect();
    if lines.is_empty() { lines } else { format!("Stack:\n{lines}") }
}

impl Judged {
    /// The name, the verdict and its reason.
    pub fn headline(&self) -> String {
        let sigil = if self.name == Self::MODULE { "" } else { "@" };
        let mut line = format!("{sigil}{}: {}", self.name, self.verdict.kind().word());
        line.extend(self.verdict.known().map(|class| format!(" (known: {class})")));
        line.extend(self.verdict.is_undef_only().then_some(" (only with an undef input)"));
        line.extend(self.verdict.reason().map(|reason| format!(": {reason}")));
        line
    }

    /// The counterexample, the loop or the crash log.
    pub fn evidence(&self) -> String {
        match &self.verdict {
            Verdict::Incorrect(example) => {
                let text = example.to_string();
                text.strip_prefix(example.reason.as_str()).unwrap_or(&text).trim_start_matches('\n').to_owned()
            }
            Verdict::Hang(hang) => {
                hang.explanation.iter().map(ToString::to_string).collect::<String>() + &stack(&hang.frames)
            }
            Verdict::Crash(crash) => {
                crash.log.lines().map(|line| format!("{line}\n")).collect::<String>() + &stack(&crash.frames)
            }
            _ => String::new(),
        }
    }

    pub fn to_json(&self) -> Value {
        let verdict = &self.verdict;
        let mut object = json!({"name": self.name, "verdict": verdict.kind().word(), "reason": verdict.reason(), "known": verdict.known()});
        match verdict {
            Verdict::Correct { source_always_ub: true } => object["source_always_ub"] = true.into(),
            Verdict::Incorrect(example) => {
                let inputs: Vec<Value> =
                    example.inputs.iter().map(|(name, value)| json!({"name": name, "value": value})).collect();
                object["counterexample"] = json!({
                    "fault": example.fault.word(), "inputs": inputs,
                    "source": example.source_run, "target": example.target_run,
                });
                object["undef_only"] = example.undef_only.then_some(true).into();
            }
            Verdict::Hang(hang) => {
                let (unit, bound, observed) = match hang.bound {
                    Bound::Visits { bound, observed } => ("visits", bound, observed),
                    Bound::Cpu { bound, observed } => ("cpu_ms", bound.as_millis() as u64, observed.as_millis() as u64),
                    Bound::Blocked(time) => ("blocked_ms", time.as_millis() as u64, time.as_millis() as u64),
                };
                (object["unit"], object["bound"], object["observed"]) = (unit.into(), bound.into(), observed.into());
                object["explanation"] = hang.explanation.as_ref().map(Explanation::to_json).into();
                object["frames"] = json!(hang.frames);
            }
            Verdict::Crash(crash) => (object["frames"], object["log"]) = (json!(crash.frames), json!(crash.log)),
            _ => {}
        }
        compact(object)
    }
}

impl Explanation {
    pub fn to_json(&self) -> Value {
        json!({
            "shape": self.shape.word(), "summary": self.summary, "detail": self.detail,
            "constant_expression": self.constant_expression,
        })
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n{}", self.summary, self.detail)
    }
}

impl Blame {
    pub fn to_json(&self) -> Value {
        let fold =
            self.fold.as_ref().map(|fold| json!({"counter": fold.counter, "step": fold.step, "diff": fold.diff}));
        compact(json!({
            "pass": self.pass, "run": self.run.as_ref().map(|run| run.0), "on": self.run.as_ref().map(|run| &run.1),
            "input": self.input, "reproduces": self.reproduces, "diff": self.diff, "fold": fold,
        }))
    }
}

impl fmt::Display for Blame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.run {
            Some((number, unit)) => writeln!(f, "Blame: {}, pass run {number}, on {unit}", self.pass)?,
            None => writeln!(f, "Blame: {}", self.pass)?,
        }
        match (&self.fold, &self.diff) {
            (Some(fold), _) => write!(f, "The fold, at step {} of {}:\n{}", fold.step, fold.counter, fold.diff)?,
            (None, Some(diff)) => write!(f, "Its change:\n{diff}")?,
            (None, None) => {}
        }
        match (&self.run, self.reproduces) {
            (None, _) => Ok(()),
            (_, false) => writeln!(f, "That pass does not fail alone on the same input; keep the whole pipeline."),
            _ if self.input.lines().count() > REPRODUCER_LINES_SHOWN => {
                writeln!(f, "Its input is in the output of --json.")
            }
            _ => write!(f, "Reproducer:\n  ; passes: {}\n{}", self.pass, indented(&self.input)),
        }
    }
}

impl Row {
    pub fn to_json(&self) -> Value {
        let step = |(run, pass, kind): &(usize, String, crate::Kind)| json!({"run": run, "pass": pass, "verdict": kind.word()});
        let mut object = self.judged.to_json();
        object["blame"] = self.blame.as_ref().map(Blame::to_json).into();
        object["steps"] = (!self.steps.is_empty()).then(|| self.steps.iter().map(step).collect::<Vec<_>>()).into();
        compact(object)
    }
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut steps = String::new();
        for (number, class, kind) in &self.steps {
            writeln!(steps, "{number:>4} {class}: {}", kind.word())?;
        }
        let parts = [steps, self.judged.evidence(), self.blame.iter().map(ToString::to_string).collect()];
        writeln!(f, "{}", self.judged.headline())?;
        parts.iter().filter(|part| !part.is_empty()).try_for_each(|part| write!(f, "\n{}", indented(part)))
    }
}

impl Iteration {
    pub fn to_json(&self) -> Value {
        let mut object = json!({"result": self.settling.word(), "bound": self.bound, "observed": self.observed});
        match &self.settling {
            Settling::MissedFixpoint { diff } => object["diff"] = json!(diff),
            Settling::Never(explanation) => object["explanation"] = explanation.to_json(),
            Settling::Fails { input } => object["input"] = json!(input),
            Settling::Fixpoint | Settling::Unsettled => {}
        }
        object
    }

    /// Whether there is more to it than folds left for a later run.
    pub fn is_noteworthy(&self) -> bool {
        matches!(self.settling, Settling::Never(_) | Settling::Fails { .. })
    }
}

impl fmt::Display for Iteration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let runs = self.observed;
        match &self.settling {
            Settling::Fixpoint => writeln!(f, "one run of the pipeline reaches a fixpoint"),
            Settling::MissedFixpoint { diff } => {
                write!(
                    f,
                    "the pipeline takes {} runs to reach a fixpoint; the second one does this:\n{}",
                    runs - 1,
                    indented(diff)
                )
            }
            Settling::Never(why) => {
                write!(f, "the passes end, but never settle when repeated\n{}", indented(&why.to_string()))
            }
            Settling::Unsettled => writeln!(f, "the pipeline still changes the module in run {runs}"),
            Settling::Fails { input } => {
                write!(f, "run {} of the pipeline does not finish; check this module:\n{}", runs + 1, indented(input))
            }
        }
    }
}
