//! Judges each pass run. Refinement is transitive, so a function that every step preserves is preserved, and a wrong step
//! is a fault even if a later one hides it.

use gepard_llvm::{Outcome, Pipeline, Step};
use gepard_referee::reason_for;
use gepard_validator::{Reason, Verdict};

use super::row::{Row, StepVerdict};
use super::{Event, Observer};
use crate::error::Error;
use crate::judge::{Input, Judged, Kind, Oracle, Ruling};

/// The verdicts on one change of the module: a pass run, or what lies between two.
struct Link {
    step: Option<Step>,
    verdicts: Vec<Judged>,
}

/// Amends `rows`, the verdicts on the pipeline as a whole. What was judged before an error still counts.
pub(super) fn judge_each_pass(
    oracle: &mut Oracle,
    input: &Input,
    pipeline: &Pipeline,
    result: &str,
    rows: &mut Vec<Row>,
    observe: Observer,
) -> Result<(), Error> {
    let mut links = Vec::new();
    let mut outcome = judge_links(oracle, input, pipeline, result, &mut links, observe);
    let gap = match &outcome {
        Ok(gap) => gap.clone(),
        Err(Error::Halted(halted)) => Some(reason_for(*halted)),
        Err(other) => Some(Reason::CannotRun(other.to_string())),
    };
    // A step may break a global or a function that the pipeline as a whole does not list.
    for found in links.iter().flat_map(|link| &link.verdicts).filter(|found| found.ruling.kind().is_finding()) {
        if rows.iter().all(|row| row.judged.name != found.name) {
            rows.push(found.clone().into());
        }
    }
    for row in rows.iter_mut() {
        let wrong_step = amend(row, &links, gap.as_ref());
        if let Some(step) = wrong_step.filter(|_| outcome.is_ok()) {
            match oracle.blame_step(step, pipeline, &row.judged) {
                Ok(blame) => row.blame = Some(blame),
                Err(error) => outcome = Err(error),
            }
        }
    }
    rows.extend(gap.map(|reason| Judged::whole(Ruling::unknown(reason)).into()));
    outcome.map(drop)
}

/// Returns why the chain does not reach the result, if so.
fn judge_links(
    oracle: &mut Oracle,
    input: &Input,
    pipeline: &Pipeline,
    result: &str,
    links: &mut Vec<Link>,
    observe: Observer,
) -> Result<Option<Reason>, Error> {
    let trace = oracle.session.trace(&input.text, pipeline, None)?;
    if !matches!(trace.outcome, Outcome::Finished(_)) {
        return Ok(Some(Reason::TraceTooLarge));
    }
    // The chain must reach from the input to the result, so any gap between the traced runs is judged as a link too.
    let parsed = oracle.session.disassemble(input.text.as_bytes())?;
    links.push(Link { step: None, verdicts: oracle.validate(&input.text, &parsed)? });
    let traced = trace.steps.iter().filter_map(|step| Some((step, step.output.as_deref()?)));
    let states = traced.flat_map(|(step, output)| [(None, &*step.input), (Some(step), output)]);
    let mut reached = parsed.as_str();
    for (step, next) in states.chain([(None, result)]) {
        if reached.trim_end() != next.trim_end() {
            step.inspect(|step| observe(Event::Doing(format!("judging pass run {}, {}", step.number, step.class))));
            links.push(Link { step: step.cloned(), verdicts: oracle.validate(reached, next)? });
        }
        reached = next;
    }
    Ok(None)
}

/// Gives `row` its steps, and their verdict where that says more. Returns the pass run that is wrong.
fn amend<'a>(row: &mut Row, links: &'a [Link], gap: Option<&Reason>) -> Option<&'a Step> {
    let name = row.judged.name.clone();
    let is_about =
        |judged: &&Judged| judged.name == name || judged.name == Judged::MODULE && !judged.ruling.kind().holds();
    let chain: Vec<(Option<&Step>, &Ruling)> = links
        .iter()
        .filter_map(|link| Some((link.step.as_ref(), &link.verdicts.iter().find(is_about)?.ruling)))
        .collect();
    let numbered = chain.iter().filter_map(|(step, ruling)| {
        step.map(|step| StepVerdict { run: step.number, pass: step.class.clone(), verdict: ruling.kind() })
    });
    row.steps = numbered.collect();
    let &(step, worst) = chain.iter().rev().max_by_key(|(_, ruling)| ruling.severity())?;
    let (stepwise, whole) = (worst.kind(), row.judged.ruling.kind());
    if stepwise.is_finding() && worst.severity() >= row.judged.ruling.severity() {
        row.judged.ruling = worst.clone();
        return step;
    }
    let is_unbroken = gap.is_none() && chain.len() == links.len();
    if is_unbroken && stepwise.holds() && stepwise < whole && !whole.is_finding() {
        row.judged.ruling = match stepwise {
            // That a later step's source is always UB says nothing of the pipeline's.
            Kind::Correct if step.is_some() => Ruling::Verdict(Verdict::Correct { source_always_ub: false }),
            _ => worst.clone(),
        };
    }
    None
}
