//! Runs a pipeline again on its own result, to find passes that each end but never settle.

use std::fmt;

use gepard_llvm::{Outcome, Pipeline, Session};
use serde::{Serialize, Serializer};

use super::explanation::Explanation;
use crate::error::{Error, refusable};
use crate::text::{code_lines, diff, indented, normalized};

/// Growth is reported only after this many runs, each of which made the module larger.
const GROWING_RUNS: usize = 4;

/// What repeating a pipeline came to. None of this is a wrong result, so it does not affect a verdict.
#[derive(Clone, Debug)]
pub struct Iteration {
    pub bound: usize,
    /// The runs that were made, the first one included.
    pub observed: usize,
    pub settling: Settling,
}

#[derive(Clone, Debug)]
pub enum Settling {
    /// A second run changes nothing.
    Fixpoint,
    /// A later run changes nothing, so the first one only missed a fold. With what the second one did.
    MissedFixpoint { diff: String },
    /// The runs, or the passes within one run, undo each other; or each run adds code.
    Never(Explanation),
    /// The last run allowed still changed the module.
    Unsettled,
    /// A later run did not finish on this module.
    Fails { input: String },
}

impl Settling {
    pub fn word(&self) -> &'static str {
        match self {
            Self::Fixpoint => "fixpoint",
            Self::MissedFixpoint { .. } => "missed-fixpoint",
            Self::Never(explanation) => explanation.shape.word(),
            Self::Unsettled => "unsettled",
            Self::Fails { .. } => "fails",
        }
    }
}

/// Goes on from `first`, the result of one run of `pipeline`, for up to `bound` runs in all. `second` is the outcome
/// of the next run, if the caller has it.
pub(crate) fn iterate(
    session: &mut Session,
    first: &str,
    mut second: Option<Outcome>,
    pipeline: &Pipeline,
    bound: usize,
) -> Result<Iteration, Error> {
    let mut states = vec![first.to_owned()];
    let settling = loop {
        let last = &states[states.len() - 1];
        if states.len() >= bound {
            break unsettled(&states);
        }
        let outcome = second.take().map_or_else(|| session.try_run(last, pipeline), |it| Ok(Some(it)))?;
        let Some(Outcome::Finished(output)) = outcome else { break Settling::Fails { input: last.clone() } };
        let key = output.changed.then(|| normalized(&output.text));
        let repeats = |state: &String| key.as_ref().is_none_or(|key| normalized(state) == *key);
        match states.iter().rposition(repeats) {
            None => states.push(output.text),
            Some(start) => {
                let settling = settled(session, &states, start, pipeline)?;
                return Ok(Iteration { bound, observed: states.len() + 1, settling });
            }
        }
    };
    Ok(Iteration { bound, observed: states.len(), settling })
}

/// The run after the last of `states` gave the one at `start` again.
fn settled(session: &mut Session, states: &[String], start: usize, pipeline: &Pipeline) -> Result<Settling, Error> {
    let cycle = if start + 1 < states.len() {
        states[start..].to_vec()
    } else {
        inner_cycle(session, &states[start], pipeline)?
    };
    Ok(match states {
        _ if cycle.len() > 1 => {
            Settling::Never(Explanation::cycle(&cycle.iter().map(String::as_str).collect::<Vec<_>>()))
        }
        [first, second, ..] => Settling::MissedFixpoint { diff: diff(first, second) },
        _ => Settling::Fixpoint,
    })
}

/// The states that the passes of an explicit list go through on a module that the whole list leaves as it is.
fn inner_cycle(session: &mut Session, fixpoint: &str, pipeline: &Pipeline) -> Result<Vec<String>, Error> {
    if pipeline.is_single_pass() || pipeline.has_default() {
        return Ok(Vec::new());
    }
    let mut states = vec![fixpoint.to_owned()];
    for name in pipeline.passes() {
        let Ok(pass) = refusable(session.pipeline(name))? else { return Ok(Vec::new()) };
        let last = &states[states.len() - 1];
        match session.try_run(last, &pass)? {
            Some(Outcome::Finished(output)) if normalized(&output.text) != normalized(last) => states.push(output.text),
            Some(Outcome::Finished(_)) => {}
            _ => return Ok(Vec::new()),
        }
    }
    let returns = states.pop().is_some_and(|last| normalized(&last) == normalized(fixpoint));
    Ok(if returns { states } else { Vec::new() })
}

fn unsettled(states: &[String]) -> Settling {
    let sizes: Vec<_> = states.iter().map(|state| (code_lines(state).count(), normalized(state).len())).collect();
    if states.len() >= GROWING_RUNS && sizes.is_sorted_by(|before, after| before < after) {
        Settling::Never(Explanation::growth_between(&states[0], &states[states.len() - 1]))
    } else {
        Settling::Unsettled
    }
}

impl Iteration {
    /// Whether there is more to it than folds left for a later run.
    pub fn is_noteworthy(&self) -> bool {
        matches!(self.settling, Settling::Fails { .. })
    }
}

impl Serialize for Iteration {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        #[serde(rename_all = "lowercase")]
        enum Detail<'a> {
            Diff(&'a str),
            Explanation(&'a Explanation),
            Input(&'a str),
        }
        #[derive(Serialize)]
        struct Members<'a> {
            result: &'a str,
            bound: usize,
            observed: usize,
            #[serde(flatten)]
            detail: Option<Detail<'a>>,
        }
        let detail = match &self.settling {
            Settling::MissedFixpoint { diff } => Some(Detail::Diff(diff)),
            Settling::Never(explanation) => Some(Detail::Explanation(explanation)),
            Settling::Fails { input } => Some(Detail::Input(input)),
            Settling::Fixpoint | Settling::Unsettled => None,
        };
        Members { result: self.settling.word(), bound: self.bound, observed: self.observed, detail }
            .serialize(serializer)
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
