//! From a failing case to a finding: the pass at fault, a first name for its cause, and what the baseline does.

use gepard_llvm::Pipeline;
use gepard_validator::Verdict;

use crate::error::Error;
use crate::judge::{Case, Input, Judged, NO_PASS, Oracle, PARSER, Ruling, is_obvious};
use crate::reduce::{Comparison, compare};
use crate::store::{Finding, Standing};
use crate::text::mask_names;

/// The finding in a case, if it has one, narrowed to the pass at fault where that fails alone.
pub(super) fn triage(
    oracle: &mut Oracle,
    mut baseline: Option<&mut Oracle>,
    input: &Input,
    pipeline: &Pipeline,
    case: &Case,
    origin: &str,
) -> Result<Option<Finding>, Error> {
    let mut failures: Vec<&Judged> = case.verdicts.iter().filter(|judged| judged.ruling.kind().is_finding()).collect();
    failures.sort_by_key(|judged| std::cmp::Reverse(judged.ruling.severity()));
    // A bug that the baseline has in one function must not hide one that it lacks in another.
    let mut best: Option<Finding> = None;
    for judged in failures.into_iter().take(if baseline.is_some() { usize::MAX } else { 1 }) {
        let case = Case { output: case.output.clone(), verdicts: vec![judged.clone()] };
        let found = triage_one(oracle, baseline.as_deref_mut(), input, pipeline, &case, origin)?;
        let weight = |finding: &Finding| (finding.is_new(), finding.standing);
        if best.as_ref().is_none_or(|best| weight(&found) > weight(best)) {
            best = Some(found);
        }
        if best.as_ref().is_some_and(|best| best.standing == Some(Standing::Regression)) {
            break;
        }
    }
    Ok(best)
}

fn triage_one(
    oracle: &mut Oracle,
    baseline: Option<&mut Oracle>,
    input: &Input,
    pipeline: &Pipeline,
    case: &Case,
    origin: &str,
) -> Result<Finding, Error> {
    let ruling = &case.worst().ruling;
    let whole = Finding::of(oracle, &input.text, pipeline.written(), case, origin);
    let is_known = ruling.known().is_some();
    let narrow =
        if is_known || is_obvious(input, pipeline) { None } else { narrowed(oracle, input, pipeline, &whole)? };
    let mut finding = narrow.unwrap_or_else(|| whole.clone());
    finding.cause = cause(&finding.passes, &finding.judged.ruling);
    if let Some(baseline) = baseline.filter(|_| !is_known) {
        let mut comparison = compare(baseline, &finding, oracle.session.asked_options())?;
        // The baseline may lack the pass at fault and still run the whole pipeline well.
        let is_narrowed = finding.passes != whole.passes;
        if comparison == Comparison::Open
            && is_narrowed
            && compare(baseline, &whole, oracle.session.asked_options())? == Comparison::Better
        {
            comparison = Comparison::Better;
        }
        comparison.before_reducing(&mut finding);
    }
    Ok(finding)
}

/// The finding of the one pass that fails alone, on its own input.
fn narrowed(
    oracle: &mut Oracle,
    input: &Input,
    pipeline: &Pipeline,
    whole: &Finding,
) -> Result<Option<Finding>, Error> {
    let blame = oracle.blame(input, pipeline, &whole.judged)?;
    let Some(blame) = blame.filter(|it| it.pass == PARSER || it.reproduces && it.run.is_some()) else {
        return Ok(None);
    };
    let passes = if blame.pass == PARSER { NO_PASS.to_owned() } else { blame.pass };
    let Ok(own_input) = Input::parse("", &blame.input) else { return Ok(None) };
    if whole.output.is_none() {
        return Ok(Some(Finding { passes, input: blame.input, ..whole.clone() }));
    }
    // The counterexample must speak of the reproducer's values.
    let pass = oracle.session.pipeline(&passes)?;
    let only = Vec::from_iter(own_input.defines(&whole.judged.name).then(|| whole.judged.name.clone()));
    let alone = oracle.only(only, |oracle| oracle.judge(&own_input, &pass))?;
    let is_alike = alone.worst().ruling.kind() == whole.judged.ruling.kind();
    Ok(is_alike.then(|| Finding::of(oracle, &blame.input, &passes, &alone, &whole.origin)))
}

/// What findings of one bug are likely to share.
fn cause(passes: &str, ruling: &Ruling) -> String {
    let what = match ruling {
        Ruling::Verdict(Verdict::Incorrect(example)) => match ruling.known() {
            Some(class) => format!("known {class}"),
            None if example.undef_only => format!("{} with undef", example.fault.word()),
            None => format!("{}: {}", example.fault.word(), mask_names(&example.reason)),
        },
        // Samples differ from run to run, so the lines that take part would make an unsteady name.
        Ruling::Hang(hang) => match &hang.explanation {
            Some(why) if why.constant_expression => format!("{} of constant expressions", why.shape.word()),
            Some(why) => why.shape.word().to_owned(),
            None => String::new(),
        },
        Ruling::Crash(crash) => mask_names(&crash.signature),
        Ruling::Verdict(_) => String::new(),
    };
    format!("{passes}: {} {what}", ruling.kind().word())
}
