//! Decides whether a run that overran its CPU budget is a hang or only slow.
//!
//! The budget is short, so that real loops are reported in seconds. It is enough only together with evidence: a
//! cycle, unbounded growth, or a pass that is never slow. Otherwise the run gets a far larger budget.

use gepard_llvm::{Bound, Limits, Outcome, Phase, Pipeline, Session};

use super::explanation::{Explanation, Shape};
use super::step::stuck_step;
use crate::error::Error;

/// InstCombine's analyses are all limited in depth, so up to this size it is never slow.
const SMALL_INPUT_BYTES: usize = 20_000;
/// Parts of the names of passes whose job is to make more code, so that growth proves nothing.
const EXPANDING: [&str; 11] =
    ["default", "unroll", "inline", "unswitch", "vectoriz", "scalariz", "lower", "expand", "sroa", "ipsccp", "split"];

#[derive(Clone, Debug)]
pub struct Hang {
    pub phase: Phase,
    pub bound: Bound,
    /// Where LLVM was when it was stopped, innermost first.
    pub frames: Vec<String>,
    /// Absent if no state of the module could be had.
    pub explanation: Option<Explanation>,
}

impl From<gepard_llvm::Hang> for Hang {
    fn from(gepard_llvm::Hang { phase, bound, frames }: gepard_llvm::Hang) -> Self {
        Self { phase, bound, frames, explanation: None }
    }
}

pub(crate) enum Overrun {
    Hang(Hang),
    /// How the run ended when it was given longer.
    Slow(Outcome),
}

pub(crate) fn examine_overrun(
    session: &mut Session,
    input: &str,
    pipeline: &Pipeline,
    mut hang: gepard_llvm::Hang,
) -> Result<Overrun, Error> {
    let is_in_pass = hang.phase == Phase::Pass;
    let isolated = if is_in_pass { isolate_stuck_pass(session, input, pipeline)? } else { None };
    let (own_input, pass) = isolated.as_ref().map_or((input, pipeline), |(input, pass)| (input, pass));
    let explanation = if is_in_pass { explain_hang(session, own_input, pass)? } else { None };
    let is_only = |test: &dyn Fn(&str) -> bool| pass.passes().iter().all(|name| test(name));
    let is_conclusive = match explanation.as_ref().map(|explanation| explanation.shape) {
        _ if !matches!(hang.bound, Bound::Cpu { .. }) => true,
        Some(Shape::Cycle | Shape::SelfReference) => true,
        Some(Shape::Growth) if is_only(&|name| !EXPANDING.iter().any(|part| name.contains(part))) => true,
        _ if !is_in_pass || own_input.len() > SMALL_INPUT_BYTES => false,
        _ => is_only(&|name| name.starts_with("instcombine")),
    };
    if !is_conclusive {
        let usual = session.limits();
        let patient = Limits { pass_time: usual.pass_time * usual.patience, ..usual };
        match session.under(patient, |session| session.confirm(input, pipeline))? {
            Outcome::Hung(longer) => hang = longer,
            ended => return Ok(Overrun::Slow(ended)),
        }
    }
    Ok(Overrun::Hang(Hang { explanation, ..hang.into() }))
}

/// What the states of the module show while `pipeline` runs on.
pub(crate) fn explain_hang(
    session: &mut Session,
    input: &str,
    pipeline: &Pipeline,
) -> Result<Option<Explanation>, Error> {
    // In LLVM's spelling, so that it can be compared with the samples.
    let start = session.reprint(input)?.unwrap_or_else(|| input.to_owned());
    Ok(Explanation::from_samples(&start, &session.sample(input, pipeline)?))
}

/// The input and the pipeline of the one pass run that does not end, if it also overruns when run alone.
fn isolate_stuck_pass(
    session: &mut Session,
    input: &str,
    pipeline: &Pipeline,
) -> Result<Option<(String, Pipeline)>, Error> {
    if pipeline.is_single_pass() {
        return Ok(None);
    }
    let Some(step) = stuck_step(session, input, pipeline)? else { return Ok(None) };
    for pass in session.pipelines_for(&step, pipeline)? {
        if session.try_run(&step.input, &pass)?.is_none() {
            return Ok(Some((step.input.to_string(), pass)));
        }
    }
    Ok(None)
}
