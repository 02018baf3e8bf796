//! One thread's work in a campaign: from a case's order to a record of what came of it.

use std::any::Any;
use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use gepard_llvm::{Llvm, Outcome, Pipeline, Session};

use super::Config;
use super::feedback::Credit;
use super::plan::{Order, Plan, Unit};
use super::rewrite::{Rewrite, rewrites};
use super::screen::Allowance;
use super::seeds::Sample;
use super::source::Source;
use super::triage::{finding, standing};
use crate::error::Error;
use crate::explain::{edited_lines, mask_names, opcode};
use crate::extra::{Examination, Extra, examine_all};
use crate::input::{Input, has_constant_expression};
use crate::iterate::Settling;
use crate::oracle::{Case, Oracle};
use crate::stats::Stats;
use crate::store::{Finding, Standing, stable_hash};
use crate::verdict::Verdict;

#[derive(Default)]
pub(super) struct Record {
    pub number: u64,
    pub turn: u64,
    pub lane: usize,
    pub passes: String,
    /// Its file in the corpus could not be used, so there was no case.
    pub is_void: bool,
    /// It had no new rewrite, and there was no time to validate it.
    pub is_screened: bool,
    /// The case's worst verdict; absent if LLVM left the module as it was, or could not read it.
    pub verdict: Option<Verdict>,
    /// Why LLVM could not read it.
    pub rejection: Option<String>,
    pub settling: Option<&'static str>,
    pub findings: Vec<Finding>,
    pub note: Option<Note>,
    pub examinations: Vec<(Extra, Examination)>,
    /// The input and LLVM's result, if they are to be saved.
    pub pair: Option<(String, String)>,
    /// The message of a panic of ours, and the input.
    pub panic: Option<(String, String)>,
    pub rewrites: Vec<Rewrite>,
    /// The branches of LLVM that no earlier case reached.
    pub new_branches: u64,
    /// The input, if it is fit to be mutated.
    pub sample: Option<Sample>,
    pub credit: Option<Credit>,
    pub cost: Duration,
    pub stats: Stats,
}

/// An example of something that is less than a finding.
pub(super) struct Note {
    pub name: String,
    pub text: String,
}

pub(super) struct Runner<'a> {
    config: &'a Config,
    pub oracle: Oracle,
    pub baseline: Option<Oracle>,
    /// With coverage, this runs each case first.
    covered: Option<Session>,
    allowance: Allowance,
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
    pub fn new(config: &'a Config) -> Self {
        let options = |version| {
            let mut options = config.validation.clone();
            options.version = version;
            options
        };
        let oracle = |llvm: &Llvm| Oracle::new(llvm, options);
        let baseline = config.baseline.as_ref().map(oracle);
        let covered = config.llvm.covered_session().filter(|_| config.feedback);
        Self { config, oracle: oracle(&config.llvm), baseline, covered, allowance: Allowance::default() }
    }

    /// Runs `work`, and starts afresh if it panics: the validator may have been left half way through something.
    pub fn guarded<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Result<T, Box<dyn Any + Send>> {
        catch_unwind(AssertUnwindSafe(|| work(self))).inspect_err(|_| *self = Self::new(self.config))
    }

    /// Passes each case's record to `emit`, until that returns false.
    pub fn run(&mut self, plan: &Plan, unit: &Unit, emit: &mut dyn FnMut(Record) -> bool) -> Result<(), Error> {
        let pipeline = self.oracle.pipeline(plan.passes(unit.lane))?;
        for orders in unit.orders.chunks(if pipeline.is_batched() { usize::MAX } else { 1 }) {
            if !self.run_together(plan, unit.lane, orders, &pipeline, emit)? {
                break;
            }
        }
        Ok(())
    }

    fn run_together(
        &mut self,
        plan: &Plan,
        lane: usize,
        orders: &[Order],
        pipeline: &Pipeline,
        emit: &mut dyn FnMut(Record) -> bool,
    ) -> Result<bool, Error> {
        let blank = |&Order { number, turn, credit, .. }: &Order| Record {
            number,
            turn,
            lane,
            credit,
            passes: plan.passes(lane).to_owned(),
            ..Record::default()
        };
        let (start, mut made, mut cases) = (Instant::now(), Vec::new(), Vec::new());
        for order in orders {
            match catch_unwind(AssertUnwindSafe(|| plan.case(order, lane))) {
                Ok(Some(case)) => drop((made.push(order), cases.push(case))),
                Ok(None) => drop(emit(Record { is_void: true, ..blank(order) })),
                Err(panic) => drop(emit(panicked(blank(order), &*panic, format!("; making {:?}\n", order.source)))),
            }
        }
        let making = start.elapsed() / orders.len() as u32;
        let runs = self.run_llvm(cases, pipeline)?;
        let shared_cost = start.elapsed() / orders.len() as u32;
        for (order, ran) in made.into_iter().zip(runs) {
            let (start, mut record) = (Instant::now(), blank(order));
            record.new_branches = self.covered.as_mut().map_or(0, Session::take_new_branches);
            let sample = Sample { text: ran.input.text.clone(), origin: ran.origin.clone() };
            let judge = |runner: &mut Self| {
                let found =
                    changed_text(&ran.outcome).map(|result| rewrites(&record.passes, &ran.input.module, result));
                record.rewrites = found.unwrap_or_default();
                let has_result = matches!(ran.outcome, Outcome::Finished(_));
                let is_seen = record.new_branches == 0 && plan.seen.has_all(&record.rewrites);
                let is_familiar = has_result && plan.may_screen(order, lane) && is_seen;
                record.is_screened = is_familiar && runner.allowance.is_used_up();
                runner.judge(ran, pipeline, &mut record).map(|()| is_familiar && !record.is_screened)
            };
            self.allowance.earn(shared_cost);
            match self.guarded(judge) {
                Ok(Ok(true)) => self.allowance.spend(start.elapsed()),
                Ok(result) => result.map(|_| self.allowance.earn(start.elapsed()))?,
                Err(panic) => record = panicked(record, &*panic, sample.text.clone()),
            }
            if !matches!(order.source, Source::Seed(_)) {
                let place = format!("seed {}, case {}, ", plan.seed, order.number);
                record.findings.iter_mut().for_each(|finding| finding.origin.insert_str(0, &place));
            }
            // Mutants of a failing, undecided or always undefined input would mostly be the same again.
            let is_fit =
                matches!(record.verdict, Some(Verdict::Correct { source_always_ub: false } | Verdict::Bounded { .. }));
            record.sample = (is_fit && record.findings.is_empty()).then_some(sample);
            (record.cost, record.stats) = (shared_cost + start.elapsed(), self.oracle.take_stats());
            record.stats.spend("generation", making);
            record.stats.spend("llvm", shared_cost.saturating_sub(making));
            record.stats.spend_rest(record.cost);
            if !emit(record) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn run_llvm(&mut self, cases: Vec<(Input, String)>, pipeline: &Pipeline) -> Result<Vec<Ran>, Error> {
        let texts: Vec<&str> = cases.iter().map(|(input, _)| input.text.as_str()).collect();
        let session = self.covered.as_mut().unwrap_or(&mut self.oracle.session);
        let outcomes = session.run_batch(&texts, pipeline)?;
        let result = |outcome| changed_text(outcome).filter(|_| self.config.max_iterations > 1);
        let results: Vec<Option<&str>> = outcomes.iter().map(result).collect();
        let mut seconds =
            session.run_batch(&results.iter().flatten().copied().collect::<Vec<_>>(), pipeline)?.into_iter();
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
        if record.is_screened {
            let Some((first, second)) = changed_text(&outcome).zip(second) else { return Ok(()) };
            return self.iterate(&input, first, second, pipeline, &origin, record);
        }
        // LLVM folds constant expressions as it parses, which is worth checking even if the pass then does nothing.
        if unchanged && !has_constant_expression(&input.text) {
            return Ok(());
        }
        let pair = changed_text(&outcome).filter(|_| self.config.save_pairs.is_some());
        record.pair = pair.map(|result| (input.text.clone(), result.to_owned()));
        let mut case = self.oracle.judge_outcome(&input, pipeline, outcome)?;
        let may_be_disturbed = self.config.llvm.is_opt() || self.covered.is_some();
        if case.worst().verdict.kind().is_finding() && case.output.is_some() && may_be_disturbed {
            // A finding must not depend on the cases that shared its batch, or on breakpoints.
            case = self.oracle.judge(&input, pipeline)?;
        }
        let panic = case.verdicts.iter().find_map(|judged| judged.verdict.panic_message());
        record.panic = panic.map(|message| (message.to_owned(), input.text.clone()));
        let verdict = &case.worst().verdict;
        record.verdict = (!unchanged || verdict.kind().is_finding()).then(|| verdict.clone());
        record.findings.extend(self.finding(&input, pipeline, &case, &origin)?);
        if record.findings.is_empty() && case.output.is_some() {
            let (extras, baseline) = (&self.config.oracles, self.baseline.as_mut());
            record.examinations = examine_all(extras, &mut self.oracle, baseline, &input, &record.passes)?;
        }
        if let (Some(output), Some(second)) = (&case.output, second) {
            self.iterate(&input, &output.text, second, pipeline, &origin, record)?;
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

    pub fn finding(
        &mut self,
        input: &Input,
        pipeline: &Pipeline,
        case: &Case,
        origin: &str,
    ) -> Result<Option<Finding>, Error> {
        let Some(mut finding) = finding(&mut self.oracle, input, pipeline, case, origin)? else { return Ok(None) };
        if let Some(baseline) = self.baseline.as_mut().filter(|_| finding.judged.verdict.known().is_none()) {
            finding.standing = Some(standing(baseline, &finding)?);
            if finding.standing == Some(Standing::NotComparable) && finding.passes != pipeline.written() {
                // The baseline may lack the pass at fault and still run the whole pipeline.
                let (passes, input, judged) = (pipeline.written().to_owned(), input.text.clone(), case.worst().clone());
                let whole = Finding { passes, input, judged, output: None, ..finding.clone() };
                finding.standing = Some(standing(baseline, &whole)?);
            }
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

fn opcodes(diff: &str) -> String {
    let opcodes: BTreeSet<&str> = edited_lines(diff).filter(|line| line.starts_with(' ')).map(opcode).collect();
    Vec::from_iter(opcodes).join(",")
}
