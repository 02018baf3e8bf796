//! Shrinks a failing module and its pipeline to a few lines that show the same bug.
//!
//! The pipeline goes first: blame gives the one pass run at fault and that run's own input. From then on any failure
//! is that pass's, so a candidate only has to fail in the same way, in the same function.

mod bug;
mod cause;
mod filing;
mod pipeline;
mod script;
mod search;

use gepard_ir::Module;

use bug::{Effort, hastily, is_hastened, with_effort};
pub(crate) use cause::Causes;
pub use filing::Destination;
pub use script::Script;
use search::{Search, Witness};

use crate::blame::{NO_PASS, PARSER, is_obvious};
use crate::error::Error;
use crate::input::Input;
use crate::oracle::{Case, Oracle, about_module};
use crate::store::{Finding, Standing};
use crate::verdict::{Hang, Judged, Kind, Verdict};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Size {
    pub instructions: usize,
    /// Those that have a body.
    pub functions: usize,
}

impl Size {
    pub fn of(module: &Module) -> Self {
        Self { instructions: module.instruction_count(), functions: crate::check::definitions(module).count() }
    }
}

/// Where a reduction stands after an improvement.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub size: Size,
    pub tests: u64,
    /// What became smaller, such as "instructions".
    pub shrank: &'static str,
}

/// The caller's part in a reduction.
pub struct Control<'a> {
    /// Asked before each candidate. Once it is true, the best result so far is returned.
    pub stop: &'a dyn Fn() -> bool,
    /// Given the text of each result that is the best so far.
    pub improved: &'a mut dyn FnMut(&str, Step) -> Result<(), Error>,
}

#[derive(Clone, Debug)]
pub struct Reduction {
    pub finding: Finding,
    pub before: Size,
    pub after: Size,
    /// How many candidates LLVM was given.
    pub tests: u64,
    pub stopped: bool,
    /// Whether the result was judged afresh under the full budget.
    confirmed: bool,
}

impl Reduction {
    /// For a finding that does not show again as the search needs it.
    fn none(finding: Finding, size: Size, stopped: bool) -> Self {
        Self { finding, before: size, after: size, tests: 0, stopped, confirmed: false }
    }
}

#[derive(Clone, Debug)]
pub enum Outcome {
    /// With the verdict's kind on each LLVM, in the order given.
    Reduced(Box<Reduction>, Vec<Kind>),
    /// No LLVM fails on the input; this is the worst verdict.
    NoFailure(Judged),
}

/// Reduces the failure of the first of `oracles` that has one. The others that fail go on failing, and those that are
/// clean stay clean. Against `baseline` the failure must be a regression, and stays one.
pub fn reduce(
    oracles: &mut [Oracle],
    mut baseline: Option<&mut Oracle>,
    input: &Input,
    passes: &str,
    control: &mut Control,
) -> Result<Outcome, Error> {
    // Confirming a hang takes seconds, and confirming the reduced one makes that needless for the input.
    let presumes_hangs = oracles.len() == 1;
    match attempt(oracles, baseline.as_deref_mut(), input, passes, control, presumes_hangs)? {
        Outcome::Reduced(reduction, kinds) if kinds == [Kind::Hang] && !reduction.confirmed && !reduction.stopped => {
            attempt(oracles, baseline, input, passes, control, false)
        }
        outcome => Ok(outcome),
    }
}

fn attempt(
    oracles: &mut [Oracle],
    baseline: Option<&mut Oracle>,
    input: &Input,
    passes: &str,
    control: &mut Control,
    presumes_hangs: bool,
) -> Result<Outcome, Error> {
    let (mut faulty, mut clean, mut verdicts, mut first) = (Vec::new(), Vec::new(), Vec::new(), None);
    for oracle in oracles {
        oracle.functions.iter().try_for_each(|name| crate::check::find_definition(&input.module, name).map(drop))?;
        let input = oracle.readable(input);
        let case = first_failure(oracle, &input, passes, presumes_hangs)?;
        let judged = case.worst().clone();
        verdicts.push(judged.clone());
        if judged.verdict.kind().is_finding() {
            first.get_or_insert_with(|| unreduced(oracle, &input, passes, &case));
            faulty.push(Witness::failing(oracle, judged));
        } else if case.output.is_some() {
            clean.push(Witness::clean(oracle));
        }
    }
    let Some(mut finding) = first else {
        let worst = Judged::worst(&verdicts).ok_or_else(|| Error::Usage("no LLVM is given".to_owned()))?;
        return Ok(Outcome::NoFailure(worst.clone()));
    };
    if let Some(oracle) = baseline {
        let refusal = format!("the baseline, {}, is not clean on the input; reduce without it", oracle.session.llvm());
        clean.push(Witness::baseline(oracle, &finding, Effort::BriefSolving)?.ok_or(Error::Usage(refusal))?);
        finding.standing = Some(Standing::Regression);
    }
    faulty.extend(clean);
    let reduction = reduce_with(faulty, finding, control)?;
    Ok(Outcome::Reduced(Box::new(reduction), verdicts.iter().map(|judged| judged.verdict.kind()).collect()))
}

/// Judges by testing alone first, since proving a large module's other functions correct can take long.
fn first_failure(oracle: &mut Oracle, input: &Input, passes: &str, presumes_hangs: bool) -> Result<Case, Error> {
    let pipeline = oracle.pipeline(passes)?;
    if presumes_hangs
        && is_hastened(oracle, input)
        && oracle.session.try_run(&input.text, &pipeline)?.is_none()
        && let gepard_llvm::Outcome::Hung(hang) =
            hastily(oracle, input, |session| session.confirm(&input.text, &pipeline))?
    {
        let hang = Hang { phase: hang.phase, bound: hang.bound, frames: hang.frames, explanation: None };
        return Ok(Case { output: None, verdicts: vec![about_module(&input.module, Verdict::Hang(Box::new(hang)))] });
    }
    let tested = with_effort(oracle, Effort::Testing, |oracle| oracle.judge(input, &pipeline))?;
    let verdict = &tested.worst().verdict;
    let is_plain = verdict.kind().is_finding() && verdict.known().is_none() && !verdict.is_undef_only();
    if is_plain || tested.output.is_none() { Ok(tested) } else { oracle.judge(input, &pipeline) }
}

fn unreduced(oracle: &Oracle, input: &Input, passes: &str, case: &Case) -> Finding {
    Finding {
        cause: String::new(),
        passes: passes.to_owned(),
        input: input.text.clone(),
        output: case.output.as_ref().map(|output| output.text.clone()),
        judged: case.worst().clone(),
        standing: None,
        llvm: oracle.session.llvm().version().to_string(),
        origin: crate::input::header(&input.text, "origin").unwrap_or("gepard reduce").to_owned(),
    }
}

/// Reduces a campaign's finding. A regression stays one.
pub(crate) fn reduce_finding(
    oracle: &mut Oracle,
    mut baseline: Option<&mut Oracle>,
    finding: &Finding,
    stop: &dyn Fn() -> bool,
) -> Result<Reduction, Error> {
    let mut witnesses = vec![Witness::failing(oracle, finding.judged.clone())];
    // The baseline may lack the pass at fault, as it does a plugin's.
    let has_pass = baseline.as_mut().is_some_and(|baseline| baseline.pipeline(&finding.passes).is_ok());
    if let Some(baseline) = baseline.filter(|_| has_pass && finding.standing == Some(Standing::Regression)) {
        let Some(witness) = Witness::baseline(baseline, finding, Effort::Solving)? else {
            return Ok(Reduction::none(finding.clone(), Size::of(&Input::parse("", &finding.input)?.module), stop()));
        };
        witnesses.push(witness);
    }
    reduce_with(witnesses, finding.clone(), &mut Control { stop, improved: &mut |_, _| Ok(()) })
}

fn reduce_with(mut witnesses: Vec<Witness>, finding: Finding, control: &mut Control) -> Result<Reduction, Error> {
    let input = Input::parse("", &finding.input)?;
    let before = Size::of(&input.module);
    (control.improved)(&finding.reproducer(), Step { size: before, tests: 0, shrank: "nothing" })?;
    let oracle = &mut *witnesses[0].oracle;
    let whole = oracle.pipeline(&finding.passes)?;
    let blame = if is_obvious(&input, &whole) { None } else { oracle.blame(&input, &whole, &finding.judged)? };
    let mut starts = Vec::new();
    match blame {
        Some(blame) if blame.pass == PARSER => {
            witnesses.iter_mut().filter_map(|witness| witness.bug.as_mut()).for_each(|bug| bug.in_parser = true);
            starts.push((input.clone(), NO_PASS.to_owned()));
        }
        Some(blame) if blame.reproduces && blame.run.is_some() => {
            starts.extend(Input::parse("", &blame.input).map(|own_input| (own_input, blame.pass)));
        }
        _ => {}
    }
    starts.push((input, finding.passes.clone()));

    let mut search = Search::new(witnesses, finding, control);
    for (input, passes) in starts {
        if search.accepts(&input, &passes)? {
            search.best.passes = pipeline::shrink(&mut search, &input, passes)?;
            search.best.input = input.text;
            return search.run(before);
        }
    }
    let stopped = search.is_stopped();
    Ok(Reduction::none(search.best, before, stopped))
}
