//! One thread's work in a campaign: from a case's number to a record of what came of it.

use std::any::Any;
use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};

use gepard_generator::{DEFAULT_PASSES, profiles_for};
use gepard_llvm::{Llvm, Outcome, Pipeline};

use super::Config;
use super::plan::{Plan, Unit, generated_input};
use crate::blame::is_single_pass;
use crate::error::Error;
use crate::explain::{edited_lines, mask_names, opcode};
use crate::input::{Input, has_constant_expression};
use crate::iterate::Settling;
use crate::oracle::{Case, Oracle};
use crate::reduce::Causes;
use crate::store::{Finding, Standing, stable_hash};
use crate::verdict::{Judged, Verdict};

#[derive(Clone, Default)]
pub(super) struct Record {
    pub number: u64,
    pub passes: String,
    /// The case's worst verdict; absent if LLVM left the module as it was, or could not read it.
    pub verdict: Option<Verdict>,
    /// Why LLVM could not read it.
    pub rejection: Option<String>,
    pub settling: Option<&'static str>,
    pub findings: Vec<Finding>,
    pub note: Option<Note>,
    /// The input and LLVM's result, if they are to be saved.
    pub pair: Option<(String, String)>,
    /// The message of a panic of ours, and the input.
    pub panic: Option<(String, String)>,
    /// Its findings are being reduced. This record counts only if the campaign ends before the final one comes.
    pub provisional: bool,
}

/// An example of something that is less than a finding.
#[derive(Clone)]
pub(super) struct Note {
    pub name: String,
    pub text: String,
}

pub(super) struct Runner<'a> {
    config: &'a Config,
    causes: &'a Causes<'a>,
    oracle: Oracle,
    baseline: Option<Oracle>,
}

/// A case that LLVM has run.
struct Ran {
    input: Input,
    origin: String,
    outcome: Outcome,
    /// The outcome of running the pipeline on its own result.
    second: Option<Outcome>,
}

impl<'a> Runner<'a> {
    pub fn new(config: &'a Config, causes: &'a Causes) -> Self {
        let options = |version| {
            let mut options = config.validation.clone();
            options.version = version;
            options
        };
        let oracle = |llvm: &Llvm| Oracle::new(llvm, options);
        Self { config, causes, oracle: oracle(&config.llvm), baseline: config.baseline.as_ref().map(oracle) }
    }

    /// Passes each case's record to `emit`, until that returns false.
    pub fn run(&mut self, plan: &Plan, unit: &Unit, emit: &mut dyn FnMut(Record) -> bool) -> Result<(), Error> {
        let pipeline = self.oracle.pipeline(&unit.passes)?;
        let blank = |number| Record { number, passes: unit.passes.clone(), ..Record::default() };
        let (mut numbers, mut cases) = (Vec::new(), Vec::new());
        for &number in &unit.numbers {
            match catch_unwind(AssertUnwindSafe(|| plan.case(number, &unit.passes))) {
                Ok(case) => drop((numbers.push(number), cases.push(case))),
                Err(panic) => drop(emit(panicked(blank(number), &*panic, format!("; generating case {number}\n")))),
            }
        }
        for (number, ran) in numbers.into_iter().zip(self.run_llvm(cases, &pipeline)?) {
            let (mut record, text) = (blank(number), ran.input.text.clone());
            let mut judge_and_reduce = |ran| {
                self.judge(ran, &pipeline, &mut record)?;
                self.reduce(&mut record, emit)
            };
            match catch_unwind(AssertUnwindSafe(|| judge_and_reduce(ran))) {
                Ok(result) => result?,
                Err(panic) => {
                    // The validator may have been left half way through something.
                    *self = Self::new(self.config, self.causes);
                    record = panicked(record, &*panic, text);
                }
            }
            if !emit(record) {
                break;
            }
        }
        Ok(())
    }

    fn run_llvm(&mut self, cases: Vec<(Input, String)>, pipeline: &Pipeline) -> Result<Vec<Ran>, Error> {
        let texts: Vec<&str> = cases.iter().map(|(input, _)| input.text.as_str()).collect();
        let outcomes = self.oracle.session.run_batch(&texts, pipeline)?;
        let result = |outcome| changed_text(outcome).filter(|_| self.config.max_iterations > 1);
        let results: Vec<Option<&str>> = outcomes.iter().map(result).collect();
        let mut seconds = self
            .oracle
            .session
            .run_batch(&results.iter().flatten().copied().collect::<Vec<_>>(), pipeline)?
            .into_iter();
        let seconds: Vec<Option<Outcome>> = results.iter().map(|result| result.and_then(|_| seconds.next())).collect();
        let ran = |(((input, origin), outcome), second)| Ran { input, origin, outcome, second };
        Ok(cases.into_iter().zip(outcomes).zip(seconds).map(ran).collect())
    }

    fn judge(&mut self, ran: Ran, pipeline: &Pipeline, record: &mut Record) -> Result<(), Error> {
        let Ran { input, origin, outcome, second } = ran;
        let unchanged = matches!(&outcome, Outcome::Finished(output) if !output.changed);
        if let Outcome::Rejected(message) = &outcome {
            record.rejection = Some(mask_names(message.lines().next().unwrap_or_default()));
            return Ok(());
        }
        // LLVM folds constant expressions as it parses, which is worth checking even if the pass then does nothing.
        if unchanged && !has_constant_expression(&input.text) {
            return Ok(());
        }
        let pair = changed_text(&outcome).filter(|_| self.config.save_pairs.is_some());
        record.pair = pair.map(|result| (input.text.clone(), result.to_owned()));
        let mut case = self.oracle.judge_outcome(&input, pipeline, outcome)?;
        if case.worst().verdict.kind().is_finding() && case.output.is_some() && self.config.llvm.is_opt() {
            // A finding must not depend on the cases that shared its batch.
            case = self.oracle.judge(&input, pipeline)?;
        }
        let panic = case.verdicts.iter().find_map(|judged| judged.verdict.panic_message());
        record.panic = panic.map(|message| (message.to_owned(), input.text.clone()));
        let verdict = &case.worst().verdict;
        record.verdict = (!unchanged || verdict.kind().is_finding()).then(|| verdict.clone());
        record.findings.extend(self.finding(&input, pipeline, &case, &origin)?);
        if let (Some(output), Some(second)) = (&case.output, second) {
            self.iterate(&input, &output.text, second, pipeline, &origin, record)?;
        }
        Ok(())
    }

    fn reduce(&mut self, record: &mut Record, emit: &mut dyn FnMut(Record) -> bool) -> Result<(), Error> {
        if !self.config.reduce || record.findings.is_empty() {
            return Ok(());
        }
        emit(Record { provisional: true, ..record.clone() });
        for finding in &mut record.findings {
            self.causes.settle(&mut self.oracle, self.baseline.as_mut(), finding)?;
        }
        Ok(())
    }

    fn iterate(
        &mut self,
        input: &Input,
        first: &str,
        second: Outcome,
        pipeline: &Pipeline,
        origin: &str,
        record: &mut Record,
    ) -> Result<(), Error> {
        let iteration = self.oracle.iterate(first, Some(second), pipeline, self.config.max_iterations)?;
        record.settling = Some(iteration.settling.word());
        let detail = match &iteration.settling {
            Settling::Never(explanation) => &explanation.detail,
            Settling::MissedFixpoint { diff } if self.config.report_fixpoints => diff,
            Settling::Fails { input } => {
                let Ok(input) = Input::parse("", input) else { return Ok(()) };
                let case = self.oracle.judge(&input, pipeline)?;
                let origin = format!("{origin}, after {} runs", iteration.observed);
                record.findings.extend(self.finding(&input, pipeline, &case, &origin)?);
                return Ok(());
            }
            _ => return Ok(()),
        };
        let name =
            format!("{}-{:08x}", iteration.settling.word(), stable_hash(&format!("{pipeline} {}", opcodes(detail))));
        let comment: String = iteration.to_string().lines().map(|line| format!("; {line}\n")).collect();
        record.note = Some(Note { name, text: format!("{comment}\n{}", input.text) });
        Ok(())
    }

    fn finding(
        &mut self,
        input: &Input,
        pipeline: &Pipeline,
        case: &Case,
        origin: &str,
    ) -> Result<Option<Finding>, Error> {
        let Some(mut finding) = finding(&mut self.oracle, input, pipeline, case, origin)? else { return Ok(None) };
        if let Some(baseline) = self.baseline.as_mut().filter(|_| finding.judged.verdict.known().is_none()) {
            finding.standing = Some(standing(baseline, input, pipeline.written(), &finding.judged)?);
        }
        Ok(Some(finding))
    }
}

fn changed_text(outcome: &Outcome) -> Option<&str> {
    match outcome {
        Outcome::Finished(output) if output.changed => Some(&output.text),
        _ => None,
    }
}

fn panicked(record: Record, panic: &(dyn Any + Send), input: String) -> Record {
    let message = crate::guard::message(panic);
    Record { verdict: Some(Verdict::internal_error(message)), panic: Some((message.to_owned(), input)), ..record }
}

/// The finding in a case, if it has one, narrowed to the pass at fault where that fails alone.
fn finding(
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
    if is_single_pass(pipeline) || judged.verdict.known().is_some() {
        return Ok(Some(finding));
    }
    if let Some(blame) = oracle.blame(input, pipeline, judged)?.filter(|blame| blame.reproduces && blame.run.is_some())
    {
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

fn opcodes(diff: &str) -> String {
    let opcodes: BTreeSet<&str> = edited_lines(diff).filter(|line| line.starts_with(' ')).map(opcode).collect();
    Vec::from_iter(opcodes).join(",")
}

fn standing(baseline: &mut Oracle, input: &Input, passes: &str, found: &Judged) -> Result<Standing, Error> {
    let pipeline = match baseline.pipeline(passes) {
        Err(Error::Llvm(gepard_llvm::Error::BadPipeline { .. })) => return Ok(Standing::NotComparable),
        other => other?,
    };
    let input = baseline.readable(input);
    let case = baseline.judge(&input, &pipeline)?;
    let theirs = &case.worst().verdict;
    Ok(match theirs.kind() {
        kind if kind.holds() => Standing::Regression,
        // A lesser refutation there does not excuse this one.
        kind if kind == found.verdict.kind() && theirs.severity() < found.verdict.severity() => Standing::Regression,
        kind if kind == found.verdict.kind() => Standing::AlreadyThere,
        // It ends and gives a result, whatever that result is worth.
        _ if case.output.is_some() && matches!(found.verdict, Verdict::Hang(_) | Verdict::Crash(_)) => {
            Standing::Regression
        }
        _ => Standing::NotComparable,
    })
}

/// Makes one case of a fuzzer's bytes, which also pick the pass and the profile, and returns its finding if that would
/// fail a campaign.
pub fn judge_bytes(oracle: &mut Oracle, bytes: &[u8]) -> Result<Option<Finding>, Error> {
    let [pass, profile, program @ ..] = bytes else { return Ok(None) };
    let passes = DEFAULT_PASSES[usize::from(*pass) % DEFAULT_PASSES.len()];
    let profile = profiles_for(passes)[usize::from(*profile) % profiles_for(passes).len()];
    let (input, pipeline) = (generated_input(program, profile, passes, oracle.version()), oracle.pipeline(passes)?);
    let case = oracle.judge(&input, &pipeline)?;
    Ok(finding(oracle, &input, &pipeline, &case, &format!("profile {}", profile.name()))?.filter(Finding::is_new))
}
