//! Shrinks a failing module and its pipeline to a few lines that show the same bug.
//!
//! The pipeline goes first: blame gives the one pass run at fault and that run's own input. From then on any failure
//! is that pass's, so a candidate only has to fail in the same way, in the same function.

mod assertions;
mod baseline;
mod bug;
mod cause;
mod filing;
mod lit;
mod pipeline;
mod script;
mod search;
mod shape;
mod signature;

use gepard_ir::Module;

pub(crate) use baseline::{Comparison, compare};
use bug::{Effort, hastily, is_hastened, with_effort};
pub(crate) use cause::Causes;
pub use filing::Destination;
pub use script::Script;
use search::{Search, Witness};

use crate::error::{Error, refusable};
use crate::judge::{
    Case, Input, Invocation, Judged, Kind, NO_PASS, Oracle, PARSER, Ruling, Setup, Trial, Trials, definitions,
    is_obvious,
};
use crate::store::{Expectation, Finding, Standing};
use crate::text::header;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Size {
    pub instructions: usize,
    /// Those that have a body.
    pub functions: usize,
}

impl Size {
    pub fn of(module: &Module) -> Self {
        Self { instructions: module.instruction_count(), functions: definitions(module).count() }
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

/// Is given the text of each result that is the best so far. After a halt, that one is returned.
pub type Improved<'a> = &'a mut dyn FnMut(&str, Step) -> Result<(), Error>;

/// The failure to reduce.
#[derive(Clone, Copy, Debug)]
pub struct Goal<'a> {
    pub input: &'a Input,
    /// Absent if the file is to say.
    pub passes: Option<&'a str>,
    pub setup: &'a Setup,
    /// Absent if any will do.
    pub expectation: Option<Expectation>,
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
    fn none(finding: Finding, size: Size) -> Self {
        Self { finding, before: size, after: size, tests: 0, stopped: false, confirmed: false }
    }
}

#[derive(Clone, Debug)]
pub enum Outcome {
    /// With the ruling's kind on each LLVM, in the order given; absent where LLVM ends, and no more was asked.
    Reduced(Box<Reduction>, Vec<Option<Kind>>),
    /// No LLVM fails on the input as expected. This is the worst ruling, if there is one.
    NoFailure(Option<Judged>),
}

/// Whether a run that overruns a short budget is taken for a hang.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Hangs {
    Presumed,
    Confirmed,
}

/// Reduces the failure of the first of `oracles` that has one. The others that fail go on failing, and those that are
/// clean stay clean. Against `baseline` the failure must be a regression, and stays one.
pub fn reduce(
    oracles: &mut [Oracle],
    mut baseline: Option<&mut Oracle>,
    goal: Goal,
    improved: Improved,
) -> Result<Outcome, Error> {
    for oracle in oracles.iter_mut() {
        oracle.functions.iter().try_for_each(|name| goal.input.require_function(name))?;
        goal.setup.apply(&mut oracle.session)?;
    }
    let mut rulings = Vec::new();
    for (input, invocation) in ways_to_run(&mut oracles[0], goal)? {
        oracles.iter_mut().try_for_each(|oracle| oracle.session.use_options(&invocation.options))?;
        if let Some(baseline) = &mut baseline {
            // One that lacks an option is clean without it, or the reduction is refused.
            refusable(baseline.session.use_options(oracles[0].session.asked_options()))?.ok();
        }
        let aim = Aim { input: &input, passes: &invocation.passes, expectation: goal.expectation };
        // Confirming a hang takes seconds, and confirming the reduced one makes that needless for the input.
        let hangs = if oracles.len() == 1 { Hangs::Presumed } else { Hangs::Confirmed };
        let outcome = match attempt(oracles, baseline.as_deref_mut(), aim, improved, hangs)? {
            Outcome::Reduced(reduction, kinds)
                if kinds == [Some(Kind::Hang)] && !reduction.confirmed && !reduction.stopped =>
            {
                attempt(oracles, baseline.as_deref_mut(), aim, improved, Hangs::Confirmed)?
            }
            outcome => outcome,
        };
        match outcome {
            Outcome::NoFailure(worst) => rulings.extend(worst),
            reduced => return Ok(reduced),
        }
    }
    Ok(Outcome::NoFailure(Judged::worst(&rulings).cloned()))
}

/// That of the header and the command line, or else those of the RUN lines.
fn ways_to_run(oracle: &mut Oracle, goal: Goal) -> Result<Vec<(Input, Invocation)>, Error> {
    let options = oracle.session.asked_options().to_vec();
    let named = goal.passes.or(header(&goal.input.text, "passes"));
    let plain = named.map(|passes| (goal.input.clone(), Invocation { passes: passes.to_owned(), options }));
    if header(&goal.input.text, "passes").is_some() {
        return Ok(Vec::from_iter(plain));
    }
    let Trials { trials, unhonoured, .. } = Trials::of(oracle, goal.input)?;
    let mut ways = Vec::new();
    for Trial { input, invocations, .. } in trials {
        let with_passes = |own: Invocation| Invocation { passes: named.map_or(own.passes, str::to_owned), ..own };
        ways.extend(
            invocations.into_iter().map(with_passes).filter(|it| !it.passes.is_empty()).map(|it| (input.clone(), it)),
        );
    }
    ways.extend(plain.filter(|_| ways.is_empty()));
    let advice = "give --passes, --test, or a file with a `; passes:` header or RUN lines";
    if ways.is_empty() {
        Err(Error::Usage(unhonoured.into_iter().next().unwrap_or_else(|| advice.to_owned())))
    } else {
        Ok(ways)
    }
}

/// One way to run the input.
#[derive(Clone, Copy)]
struct Aim<'a> {
    input: &'a Input,
    passes: &'a str,
    expectation: Option<Expectation>,
}

/// What one LLVM has made of the input so far.
struct Look {
    input: Input,
    /// Its verdicts are empty while its result has not been validated.
    case: Case,
}

fn attempt(
    oracles: &mut [Oracle],
    baseline: Option<&mut Oracle>,
    aim: Aim,
    improved: Improved,
    hangs: Hangs,
) -> Result<Outcome, Error> {
    // A crash or a hang shows at once, and validating a large module can take minutes.
    let mut looks = oracles.iter_mut().map(|oracle| run(oracle, aim, hangs)).collect::<Result<Vec<_>, _>>()?;
    let is_goal = |judged: &Judged| {
        let found = Expectation::of(judged.ruling.kind());
        found.is_some() && aim.expectation.is_none_or(|expected| found == Some(expected))
    };
    let wants_miscompile = aim.expectation.is_none_or(|expected| expected == Expectation::Miscompile);
    if wants_miscompile && !looks.iter().any(|look| look.case.verdicts.iter().any(is_goal)) {
        oracles.iter_mut().zip(&mut looks).try_for_each(|(oracle, look)| validate(oracle, look))?;
    }
    let rulings: Vec<Option<Judged>> = looks.iter().map(|look| Judged::worst(&look.case.verdicts).cloned()).collect();
    let Some(first) = rulings.iter().position(|judged| judged.as_ref().is_some_and(is_goal)) else {
        return Ok(Outcome::NoFailure(Judged::worst(&rulings.into_iter().flatten().collect::<Vec<_>>()).cloned()));
    };
    let origin = header(&aim.input.text, "origin").unwrap_or("gepard reduce");
    let mut finding = Finding::of(&oracles[first], &looks[first].input.text, aim.passes, &looks[first].case, origin);
    let mut witnesses = Vec::new();
    for (position, (oracle, look)) in oracles.iter_mut().zip(&looks).enumerate() {
        match rulings[position].clone().filter(|judged| judged.ruling.kind().is_finding()) {
            Some(judged) if position == first => witnesses.insert(0, Witness::failing(oracle, judged)),
            Some(judged) => witnesses.push(Witness::failing(oracle, judged)),
            None if look.case.output.is_some() => witnesses.push(Witness::clean(oracle)),
            None => {}
        }
    }
    if let Some(oracle) = baseline {
        let refusal = format!("the baseline, {}, is not clean on the input; reduce without it", oracle.session.llvm());
        witnesses.push(Witness::baseline(oracle, &finding, Effort::BriefSolving)?.ok_or(Error::Usage(refusal))?);
        finding.standing = Some(Standing::Regression);
    }
    let kinds = rulings.iter().map(|judged| Some(judged.as_ref()?.ruling.kind())).collect();
    Ok(Outcome::Reduced(Box::new(reduce_with(witnesses, finding, improved)?), kinds))
}

fn run(oracle: &mut Oracle, aim: Aim, hangs: Hangs) -> Result<Look, Error> {
    let pipeline = oracle.session.pipeline(aim.passes)?;
    let input = oracle.readable(aim.input)?.into_owned();
    if hangs == Hangs::Presumed
        && aim.expectation.is_none_or(|expected| expected == Expectation::Hang)
        && oracle.session.try_run(&input.text, &pipeline)?.is_none()
        && is_hastened(oracle, &input)
        && let gepard_llvm::Outcome::Hung(hang) =
            hastily(oracle, &input, |session| session.confirm(&input.text, &pipeline))?
    {
        let case = Case::failed(&input, Ruling::Hang(Box::new(hang.into())));
        return Ok(Look { input, case });
    }
    let case = match oracle.run_as_stored(&input, &pipeline)? {
        Ok(output) => Case { output: Some(output), verdicts: Vec::new() },
        Err(ruling) => Case::failed(&input, ruling),
    };
    Ok(Look { input, case })
}

/// Judges by testing alone first, since proving a large module's other functions correct can take long.
fn validate(oracle: &mut Oracle, Look { input, case }: &mut Look) -> Result<(), Error> {
    let Some(output) = &case.output else { return Ok(()) };
    let tested = with_effort(oracle, Effort::Testing, |oracle| oracle.validate(&input.text, &output.text))?;
    let is_plain = |Judged { ruling, .. }: &Judged| {
        ruling.kind().is_finding() && ruling.known().is_none() && !ruling.is_undef_only()
    };
    case.verdicts = if tested.iter().any(is_plain) { tested } else { oracle.validate(&input.text, &output.text)? };
    Ok(())
}

/// Reduces a miscompile that `baseline` has too, towards what only `oracle` gets wrong, if there is any such thing.
fn reduce_to_difference(oracle: &mut Oracle, baseline: &mut Oracle, finding: &Finding) -> Result<Reduction, Error> {
    let witnesses = vec![Witness::failing(oracle, finding.judged.clone()), Witness::differing(baseline)];
    reduce_with(witnesses, finding.clone(), &mut |_, _| Ok(()))
}

/// Reduces a campaign's finding, under the options that are in force. A regression stays one.
pub(crate) fn reduce_finding(
    oracle: &mut Oracle,
    baseline: Option<&mut Oracle>,
    finding: &Finding,
) -> Result<Reduction, Error> {
    let mut witnesses = Vec::new();
    if let Some(baseline) = baseline.filter(|_| finding.standing == Some(Standing::Regression)) {
        // The baseline may lack the pass at fault, as it does a plugin's.
        let invocation =
            Invocation { passes: finding.passes.clone(), options: oracle.session.asked_options().to_vec() };
        if refusable(baseline.prepare(&invocation))?.is_ok() {
            let Some(witness) = Witness::baseline(baseline, finding, Effort::Solving)? else {
                return Ok(Reduction::none(finding.clone(), Size::of(&Input::parse("", &finding.input)?.module)));
            };
            witnesses.push(witness);
        }
    }
    witnesses.insert(0, Witness::failing(oracle, finding.judged.clone()));
    reduce_with(witnesses, finding.clone(), &mut |_, _| Ok(()))
}

/// The plainest module on which the pass of a reduced finding fails in any way. `starts` are tried in order.
fn distill(oracle: &mut Oracle, finding: &Finding, starts: &[&str]) -> Result<Option<Finding>, Error> {
    let mut unobserved = |_: &str, _| Ok(());
    let mut search =
        Search::new(vec![Witness::failing(oracle, finding.judged.clone())], finding.clone(), &mut unobserved);
    search.distill();
    if finding.passes == NO_PASS {
        search.blame_parser();
    }
    for input in starts.iter().filter_map(|text| Input::parse("", text).ok()) {
        if search.accepts(&input, &finding.passes)? {
            search.best.input = input.text;
            let Reduction { finding, confirmed, .. } = search.run(Size::default())?;
            return Ok(confirmed.then_some(finding));
        }
    }
    Ok(None)
}

fn reduce_with(witnesses: Vec<Witness>, finding: Finding, improved: Improved) -> Result<Reduction, Error> {
    let input = Input::parse("", &finding.input)?;
    let before = Size::of(&input.module);
    improved(&finding.reproducer(), Step { size: before, tests: 0, shrank: "nothing" })?;
    let mut search = Search::new(witnesses, finding, improved);
    match start(&mut search, input) {
        Ok(true) => search.run(before),
        Ok(false) => Ok(Reduction::none(search.best, before)),
        Err(Error::Halted(_)) => Ok(Reduction { stopped: true, ..Reduction::none(search.best, before) }),
        Err(error) => Err(error),
    }
}

/// Narrows the pipeline, and the module to what its first pass is given. False if the failure does not show again.
fn start(search: &mut Search, input: Input) -> Result<bool, Error> {
    let Finding { passes, judged, .. } = search.best.clone();
    let whole = search.oracle().session.pipeline(&passes)?;
    let blame = if is_obvious(&input, &whole) { None } else { search.oracle().blame(&input, &whole, &judged)? };
    let mut starts = Vec::new();
    match blame {
        Some(blame) if blame.pass == PARSER => {
            search.blame_parser();
            starts.push((input.clone(), NO_PASS.to_owned()));
        }
        Some(blame) if blame.reproduces && blame.run.is_some() => {
            starts.extend(Input::parse("", &blame.input).map(|own_input| (own_input, blame.pass)));
        }
        _ => {}
    }
    starts.push((input, passes));
    for (input, passes) in starts {
        if search.accepts(&input, &passes)? {
            search.best.passes = pipeline::shrink(search, &input, passes)?;
            search.best.input = input.text;
            return Ok(true);
        }
    }
    Ok(false)
}
