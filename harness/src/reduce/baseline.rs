//! What another LLVM does with the module of a finding.

use gepard_llvm::{Outcome, Output, Pipeline};
use gepard_validator::Options;

use super::bug::only;
use crate::diagnose::{Explanation, Hang, explain_hang};
use crate::error::{Error, refusable};
use crate::judge::{Crash, Input, Invocation, Judged, Kind, Oracle, Ruling};
use crate::store::{Finding, Standing};
use crate::text::{edited_opcodes, mask_names};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Comparison {
    /// The same loop, the same crash, or an output that does all the wrong that ours does.
    Same,
    /// A failure of the same kind. In a module that is not reduced, it may be another bug's.
    Alike,
    /// It has no failure there, or only a lesser one.
    Better,
    Open,
}

impl Comparison {
    /// Sets the standing of a finding that is still to be reduced.
    pub fn before_reducing(self, finding: &mut Finding) {
        self.after_reducing(finding);
        if self == Self::Alike {
            finding.standing = Some(Standing::NotComparable);
            finding.awaits_standing = true;
        }
    }

    pub fn after_reducing(self, finding: &mut Finding) {
        finding.awaits_standing = false;
        finding.standing = Some(match self {
            Self::Same | Self::Alike => Standing::AlreadyThere,
            Self::Better => Standing::Regression,
            Self::Open => Standing::NotComparable,
        });
    }
}

/// How `baseline` treats the module of `finding` under `options`.
pub(crate) fn compare(baseline: &mut Oracle, finding: &Finding, options: &[String]) -> Result<Comparison, Error> {
    let invocation = Invocation { passes: finding.passes.clone(), options: options.to_vec() };
    let Ok(pipeline) = refusable(baseline.prepare(&invocation))? else { return Ok(Comparison::Open) };
    let input = Input::parse("", &finding.input)?;
    let input = baseline.readable(&input)?;
    let ours = &finding.judged.ruling;
    let is_slow = |output: &Output, baseline: &Oracle| {
        output.timings.is_some_and(|timings| timings.pass > baseline.session.limits().pass_time / 2)
    };
    let outcome = match (baseline.session.run(&input.text, &pipeline)?, ours) {
        (Outcome::Hung(_), Ruling::Hang(hang)) => return compare_hangs(baseline, &input, &pipeline, hang),
        // A run that takes about the whole budget falls now on this side of it and now on that.
        (Outcome::Finished(output), Ruling::Hang(_)) if is_slow(&output, baseline) => return Ok(Comparison::Alike),
        (outcome, _) => outcome,
    };
    Ok(match (baseline.result_of(&input.text, &pipeline, outcome)?, ours) {
        (Ok(output), Ruling::Verdict(_)) => compare_results(baseline, &input, &output.text, finding)?,
        // It ends and gives a result, whatever that result is worth.
        (Ok(_), Ruling::Hang(_) | Ruling::Crash(_)) => Comparison::Better,
        (Err(Ruling::Crash(theirs)), Ruling::Crash(ours)) => compare_crashes(ours, &theirs),
        (Err(_), _) => Comparison::Open,
    })
}

fn compare_hangs(baseline: &mut Oracle, input: &Input, pipeline: &Pipeline, ours: &Hang) -> Result<Comparison, Error> {
    let looks = |why: &Explanation| (why.shape, edited_opcodes(&why.detail));
    let Some(ours) = ours.explanation.as_ref().map(looks) else { return Ok(Comparison::Alike) };
    let theirs = explain_hang(&mut baseline.session, &input.text, pipeline)?;
    Ok(if theirs.as_ref().map(looks) == Some(ours) { Comparison::Same } else { Comparison::Alike })
}

/// The callers of the function that dies may be inlined in one build and not in the other.
fn compare_crashes(ours: &Crash, theirs: &Crash) -> Comparison {
    let innermost = |crash: &Crash| crash.signature.split(" < ").next().map(mask_names);
    if mask_names(&ours.signature) == mask_names(&theirs.signature) {
        Comparison::Same
    } else if innermost(ours) == innermost(theirs) {
        Comparison::Alike
    } else {
        Comparison::Open
    }
}

fn compare_results(
    baseline: &mut Oracle,
    input: &Input,
    printed: &str,
    finding: &Finding,
) -> Result<Comparison, Error> {
    if finding.output.as_ref().is_some_and(|ours| is_same_module(ours, printed, baseline)) {
        return Ok(Comparison::Same);
    }
    let Judged { name, ruling: ours } = &finding.judged;
    let fault = |ruling: &Ruling| ruling.counterexample().map(|example| example.fault);
    let judge = |baseline: &mut Oracle, source: &str, target: &str| {
        let verdicts = baseline.only(only(input, name), |baseline| baseline.validate(source, target))?;
        Ok::<_, Error>(Judged::worst(&verdicts).expect("there is a verdict").ruling.clone())
    };
    if let Some(output) = &finding.output
        && judge(baseline, printed, output)?.kind() == Kind::Correct
    {
        return Ok(Comparison::Same);
    }
    if let Some(example) = ours.counterexample() {
        let question = baseline.question(&input.text, printed);
        let again = baseline.referee.retry(example, &question)?.map(Judged::from);
        let is_alike = |again: Judged| {
            again.name == *name && fault(&again.ruling) == fault(ours) && !again.ruling.is_lesser_than(ours)
        };
        if again.is_some_and(is_alike) {
            return Ok(Comparison::Alike);
        }
    }
    let patient = Options::new(baseline.version()).solver_budget_ms.max(baseline.referee.options.solver_budget_ms);
    for budget in [baseline.referee.options.solver_budget_ms, patient] {
        let theirs = &baseline
            .altered(|options| options.solver_budget_ms = budget, |baseline| judge(baseline, &input.text, printed))?;
        match theirs.kind() {
            kind if kind.holds() || theirs.is_lesser_than(ours) => return Ok(Comparison::Better),
            Kind::Incorrect if fault(theirs) == fault(ours) => return Ok(Comparison::Alike),
            Kind::Unknown => {}
            _ => break,
        }
    }
    Ok(Comparison::Open)
}

/// Two versions may spell one module differently, and name its values differently.
fn is_same_module(ours: &str, theirs: &str, baseline: &Oracle) -> bool {
    let in_one_spelling = |text: &str| {
        let mut module = Input::parse("", text).ok().filter(|input| input.unreadable.is_empty())?.module;
        module.tidy_names();
        module.unsupported_by(baseline.version()).is_none().then(|| module.print(baseline.version()))
    };
    ours == theirs || in_one_spelling(ours).is_some_and(|ours| Some(ours) == in_one_spelling(theirs))
}
