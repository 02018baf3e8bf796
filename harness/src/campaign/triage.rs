//! From a failing case to a finding: the pass at fault, a first name for its cause, and what the baseline does.

use gepard_llvm::{Outcome, Output, Pipeline};

use crate::blame::{NO_PASS, PARSER, is_obvious};
use crate::error::Error;
use crate::explain::mask_names;
use crate::input::Input;
use crate::oracle::{Case, Oracle};
use crate::store::{Finding, Standing};
use crate::verdict::{Kind, Verdict};

/// The finding in a case, if it has one, narrowed to the pass at fault where that fails alone.
pub(super) fn finding(
    oracle: &mut Oracle,
    input: &Input,
    pipeline: &Pipeline,
    case: &Case,
    origin: &str,
) -> Result<Option<Finding>, Error> {
    let judged = case.worst();
    if !judged.verdict.kind().is_finding() {
        return Ok(None);
    }
    let mut finding = Finding {
        cause: cause(pipeline.written(), &judged.verdict),
        passes: pipeline.written().to_owned(),
        input: input.text.clone(),
        output: case.output.as_ref().map(|output| output.text.clone()),
        judged: judged.clone(),
        standing: None,
        llvm: oracle.session.llvm().version().to_string(),
        origin: origin.to_owned(),
    };
    if is_obvious(input, pipeline) || judged.verdict.known().is_some() {
        return Ok(Some(finding));
    }
    let blame = oracle.blame(input, pipeline, judged)?;
    if let Some(mut blame) = blame.filter(|it| it.pass == PARSER || it.reproduces && it.run.is_some()) {
        if blame.pass == PARSER {
            blame.pass = NO_PASS.to_owned();
        }
        if let (Some(_), Ok(own_input)) = (&case.output, Input::parse("", &blame.input)) {
            // The counterexample must speak of the reproducer's values.
            let pass = oracle.pipeline(&blame.pass)?;
            let alone = oracle.judge(&own_input, &pass)?;
            if alone.worst().verdict.kind() != judged.verdict.kind() {
                return Ok(Some(finding));
            }
            (finding.judged, finding.output) = (alone.worst().clone(), alone.output.map(|output| output.text));
        }
        finding.cause = cause(&blame.pass, &finding.judged.verdict);
        (finding.passes, finding.input) = (blame.pass, blame.input);
    }
    Ok(Some(finding))
}

/// What findings of one bug are likely to share.
fn cause(passes: &str, verdict: &Verdict) -> String {
    let what = match verdict {
        Verdict::Incorrect(example) => match verdict.known() {
            Some(class) => format!("known {class}"),
            None if example.undef_only => format!("{} with undef", example.fault.word()),
            None => format!("{}: {}", example.fault.word(), mask_names(&example.reason)),
        },
        // Samples differ from run to run, so the lines that take part would make an unsteady name.
        Verdict::Hang(hang) => match &hang.explanation {
            Some(why) if why.constant_expression => format!("{} of constant expressions", why.shape.word()),
            Some(why) => why.shape.word().to_owned(),
            None => String::new(),
        },
        Verdict::Crash(crash) => mask_names(&crash.signature),
        _ => String::new(),
    };
    format!("{passes}: {} {what}", verdict.kind().word())
}

/// How `baseline` treats the input of `finding`.
pub(super) fn standing(baseline: &mut Oracle, finding: &Finding) -> Result<Standing, Error> {
    let pipeline = match baseline.pipeline(&finding.passes) {
        Err(Error::Llvm(gepard_llvm::Error::BadPipeline { .. })) => return Ok(Standing::NotComparable),
        other => other?,
    };
    let (input, found) = (baseline.readable(&Input::parse("", &finding.input)?), &finding.judged);
    let outcome = match baseline.session.try_run(&input.text, &pipeline)? {
        Some(Outcome::Finished(output)) if Some(&output.text) == finding.output.as_ref() => {
            return Ok(Standing::AlreadyThere);
        }
        Some(outcome) => outcome,
        None => baseline.session.confirm(&input.text, &pipeline)?,
    };
    let is_slow = |output: &Output| output.timings.is_some_and(|it| it.pass > baseline.session.limits().pass_time / 2);
    match (&outcome, found.verdict.kind()) {
        // A run that takes about the whole budget falls now on this side of it and now on that.
        (Outcome::Finished(output), Kind::Hang) if is_slow(output) => return Ok(Standing::AlreadyThere),
        (Outcome::Hung(_), Kind::Hang) => return Ok(Standing::AlreadyThere),
        _ => {}
    }
    let case = baseline.judge_outcome(&input, &pipeline, outcome)?;
    let theirs = &case.worst().verdict;
    Ok(match theirs.kind() {
        kind if kind.holds() => Standing::Regression,
        _ if theirs.is_lesser_than(&found.verdict) => Standing::Regression,
        kind if kind == found.verdict.kind() => Standing::AlreadyThere,
        // It ends and gives a result, whatever that result is worth.
        _ if case.output.is_some() && matches!(found.verdict, Verdict::Hang(_) | Verdict::Crash(_)) => {
            Standing::Regression
        }
        _ => Standing::NotComparable,
    })
}
