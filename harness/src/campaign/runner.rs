//! One thread's work in a campaign: from a case's order to a record of what came of it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use gepard_llvm::{Outcome, Pipeline, Session};
use gepard_referee::panic_message;
use gepard_validator::{Reason, Side};

use super::aim::{Aim, Shot};
use super::config::Config;
use super::plan::{Order, Plan, Unit};
use super::record::{Mishap, Note, Record};
use super::rewrite::{of_pipeline, rewrites};
use super::screen::Allowance;
use super::seeds::Sample;
use super::source::Source;
use super::triage::triage;
use crate::diagnose::{Settling, iterate};
use crate::error::Error;
use crate::judge::{Case, Input, Invocation, Oracle, Ruling};
use crate::oracles::examine_all;
use crate::store::Finding;
use crate::text::{edited_opcodes, first_line, has_constant_expression, mask_names, stable_hash};

/// A case without a finding that takes longer than this is kept.
const LONGEST_CASE: Duration = Duration::from_secs(30);

pub(super) struct Runner<'a> {
    config: &'a Config,
    pub oracle: Oracle,
    pub baseline: Option<Oracle>,
    /// With coverage, this runs each case first.
    covered: Option<Session>,
    allowance: Allowance,
    aim: Aim,
}

/// A case that LLVM has run.
struct Ran {
    input: Input,
    origin: String,
    outcome: Outcome,
    /// The outcome of running the pipeline on its own result.
    second: Option<Outcome>,
    /// With a patch, the traits of the difference that it made, if it made one.
    reach: Option<Option<Vec<u32>>>,
}

impl<'a> Runner<'a> {
    pub fn new(config: &'a Config) -> Self {
        let oracle = |llvm| Oracle::new(llvm, &config.validation);
        let baseline = config.baseline.as_ref().map(oracle);
        let covered = Session::covered(&config.llvm).filter(|_| config.feedback);
        Self {
            config,
            oracle: oracle(&config.llvm),
            baseline,
            covered,
            allowance: Allowance::default(),
            aim: Aim::default(),
        }
    }

    /// Runs `work`, and starts afresh if it panics, with its message: a worker may have been left half way through something.
    pub fn guarded<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Result<T, String> {
        catch_unwind(AssertUnwindSafe(|| work(self))).map_err(|panic| {
            *self = Self::new(self.config);
            panic_message(&*panic)
        })
    }

    /// Passes each case's record to `emit`, until that returns false.
    pub fn run(&mut self, plan: &Plan, unit: &Unit, emit: &mut dyn FnMut(Record) -> bool) -> Result<(), Error> {
        let invocation = plan.invocation(unit.track);
        let pipeline = self.oracle.prepare(invocation)?;
        for orders in unit.orders.chunks(if pipeline.is_batched() { usize::MAX } else { 1 }) {
            let start = Instant::now();
            let mut is_wanted = |order: &Order, input: &Input| {
                self.config.patch.is_none() || self.aim.is_fresh(unit.track, &input.text) || order.credit.is_none()
            };
            let (made, cases) = make(plan, unit.track, orders, &mut is_wanted, emit);
            let making = start.elapsed() / orders.len() as u32;
            self.covered.as_mut().map(|covered| covered.use_options(&invocation.options)).transpose()?;
            let runs = self.run_llvm(cases, (invocation, &pipeline), orders[0].credit.is_none())?;
            let shared_cost = start.elapsed() / orders.len() as u32;
            for (order, ran) in made.into_iter().zip(runs) {
                self.allowance.earn(shared_cost);
                let mut record = match ran {
                    Some(ran) => self.record(plan, unit.track, order, ran, &pipeline)?,
                    None => Record { is_void: true, ..blank(plan, unit.track, order) },
                };
                record.cost += shared_cost;
                record.stats.spend("generation", making);
                record.stats.spend("llvm", shared_cost.saturating_sub(making));
                record.stats.spend_rest(record.cost);
                if !emit(record) {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    /// Judges a case that LLVM has run, unless it is screened.
    fn record(
        &mut self,
        plan: &Plan,
        track: usize,
        order: &Order,
        ran: Ran,
        pipeline: &Pipeline,
    ) -> Result<Record, Error> {
        let (start, mut record) = (Instant::now(), blank(plan, track, order));
        self.oracle.session.use_options(&record.invocation.options)?;
        record.new_branches = self.covered.as_mut().map_or(0, Session::take_new_branches);
        let sample = Sample { text: ran.input.text.clone(), origin: ran.origin.clone() };
        record.has_reached = ran.reach.as_ref().map(Option::is_some);
        if record.has_reached == Some(false) && !matches!(ran.outcome, Outcome::Rejected(_)) {
            return Ok(Record { sample: Some(sample), ..record });
        }
        let judge = |runner: &mut Self| {
            if let Some(traits) = ran.reach.clone() {
                record.rewrites = of_pipeline(&record.invocation.to_string(), traits.unwrap_or_default());
                return runner.judge(ran, pipeline, &mut record).map(|()| false);
            }
            let read = |result| rewrites(&record.invocation.to_string(), &ran.input.module, result);
            let found = changed_text(&ran.outcome).map_or(Some(Vec::new()), read);
            let is_seen = record.new_branches == 0 && found.as_ref().is_some_and(|found| plan.seen.has_all(found));
            let is_familiar = is_seen && matches!(ran.outcome, Outcome::Finished(_)) && plan.may_screen(order, track);
            record.rewrites = found.unwrap_or_default();
            record.is_screened = is_familiar && runner.allowance.is_used_up();
            runner.judge(ran, pipeline, &mut record).map(|()| is_familiar && !record.is_screened)
        };
        match self.guarded(judge) {
            Ok(Ok(true)) => self.allowance.spend(start.elapsed()),
            Ok(judged) => judged.map(|_| self.allowance.earn(start.elapsed()))?,
            Err(message) => record = panicked(record, message, sample.text.clone()),
        }
        if !matches!(order.source, Source::Seed(_)) {
            let place = format!("seed {}, case {}, ", plan.seed, order.number);
            record.findings.iter_mut().for_each(|finding| finding.origin.insert_str(0, &place));
        }
        record.cost = start.elapsed();
        record.stats = self.oracle.take_stats();
        if record.cost > LONGEST_CASE && record.findings.is_empty() {
            let message = format!("it took {} s", record.cost.as_secs());
            record.overrun.get_or_insert(Mishap { message, input: sample.text.clone() });
        }
        // Mutants of a failing, undecided or always undefined input would mostly be the same again.
        let is_fit = record.ruling.as_ref().is_some_and(|ruling| ruling.kind().holds() && !ruling.is_always_ub());
        record.sample = (is_fit && record.findings.is_empty() && record.overrun.is_none()).then_some(sample);
        Ok(record)
    }

    /// `None` for a case that was given up.
    fn run_llvm(
        &mut self,
        cases: Vec<(Input, String)>,
        (invocation, pipeline): (&Invocation, &Pipeline),
        are_seeds: bool,
    ) -> Result<Vec<Option<Ran>>, Error> {
        let texts: Vec<&str> = cases.iter().map(|(input, _)| input.text.as_str()).collect();
        let shots = match self.baseline.as_mut().filter(|_| self.config.patch.is_some()) {
            Some(baseline) => {
                self.aim.shoot([&mut self.oracle, baseline], (invocation, pipeline), &texts, are_seeds)?
            }
            None => {
                let outcomes = self.covered.as_mut().unwrap_or(&mut self.oracle.session).run_batch(&texts, pipeline)?;
                outcomes.into_iter().map(|outcome| Some(Shot { outcome, traits: None })).collect()
            }
        };
        let ran = |((input, origin), shot): (_, Option<Shot>)| {
            let Shot { outcome, traits } = shot?;
            Some(Ran { input, origin, outcome, second: None, reach: self.config.patch.as_ref().map(|_| traits) })
        };
        let mut runs: Vec<Option<Ran>> = cases.into_iter().zip(shots).map(ran).collect();
        let is_repeated = |ran: &&mut Ran| {
            self.config.max_iterations > 1 && changed_text(&ran.outcome).is_some() && ran.reach != Some(None)
        };
        let repeated: Vec<&mut Ran> = runs.iter_mut().flatten().filter(is_repeated).collect();
        let results: Vec<&str> = repeated.iter().filter_map(|ran| changed_text(&ran.outcome)).collect();
        let seconds = self.covered.as_mut().unwrap_or(&mut self.oracle.session).run_batch(&results, pipeline)?;
        repeated.into_iter().zip(seconds).for_each(|(ran, second)| ran.second = Some(second));
        Ok(runs)
    }

    fn judge(&mut self, ran: Ran, pipeline: &Pipeline, record: &mut Record) -> Result<(), Error> {
        let Ran { input, origin, outcome, second, .. } = ran;
        let unchanged = matches!(&outcome, Outcome::Finished(output) if !output.changed);
        if let Outcome::Rejected(message) = &outcome {
            record.rejection = Some(mask_names(first_line(message)));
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
        record.pair = pair.map(|result| [input.text.clone(), result.to_owned()]);
        let mut case = self.oracle.judge_outcome(&input, pipeline, outcome)?;
        let may_be_disturbed = self.config.llvm.is_opt() || self.covered.is_some();
        if case.worst().ruling.kind().is_finding() && case.output.is_some() && may_be_disturbed {
            // A finding must not depend on the cases that shared its batch, or on breakpoints.
            case = self.oracle.judge(&input, pipeline)?;
        }
        note_obstacles(&case, &input, record);
        let ruling = &case.worst().ruling;
        record.ruling =
            (!unchanged || ruling.kind().is_finding() || record.unreadable.is_some()).then(|| ruling.clone());
        record.findings.extend(self.finding(&input, pipeline, &case, &origin)?);
        if record.findings.is_empty() && case.output.is_some() {
            let (extras, baseline) = (&self.config.oracles, self.baseline.as_mut());
            record.examinations = examine_all(extras, &mut self.oracle, baseline, &input, &record.invocation.passes)?;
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
        let iteration = iterate(&mut self.oracle.session, first, Some(second), pipeline, self.config.max_iterations)?;
        record.settling = Some(iteration.settling.clone());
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
        let name = format!(
            "{}-{:08x}",
            iteration.settling.word(),
            stable_hash(&format!("{pipeline} {}", edited_opcodes(detail)))
        );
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
        triage(&mut self.oracle, self.baseline.as_mut(), input, pipeline, case, origin)
    }
}

fn blank(plan: &Plan, track: usize, &Order { number, turn, credit, .. }: &Order) -> Record {
    Record { number, turn, track, credit, invocation: plan.invocation(track).clone(), ..Record::default() }
}

/// The orders that give a module, and each module with its origin. The others are emitted at once.
fn make<'o>(
    plan: &Plan,
    track: usize,
    orders: &'o [Order],
    is_wanted: &mut dyn FnMut(&Order, &Input) -> bool,
    emit: &mut dyn FnMut(Record) -> bool,
) -> (Vec<&'o Order>, Vec<(Input, String)>) {
    let mut made = Vec::new();
    for order in orders {
        match catch_unwind(AssertUnwindSafe(|| plan.case(order, track))) {
            Ok(Some(case)) if is_wanted(order, &case.0) => made.push((order, case)),
            Ok(_) => _ = emit(Record { is_void: true, ..blank(plan, track, order) }),
            Err(panic) => {
                _ = emit(panicked(
                    blank(plan, track, order),
                    panic_message(&*panic),
                    format!("; making {:?}\n", order.source),
                ));
            }
        }
    }
    made.into_iter().unzip()
}

/// Records what kept any function of a case from a verdict through a fault of gepard's.
fn note_obstacles(case: &Case, input: &Input, record: &mut Record) {
    let mishap = |message: String| Some(Mishap { message, input: input.text.clone() });
    for reason in case.verdicts.iter().filter_map(|judged| judged.ruling.obstacle()) {
        match reason {
            Reason::InternalError(message) => record.panic = mishap(message.clone()),
            Reason::Overran { .. } | Reason::OutOfMemory { .. } => record.overrun = mishap(reason.to_string()),
            Reason::Unreadable { side: Side::Target, syntax, .. } => record.unreadable = Some(syntax.clone()),
            _ => {}
        }
    }
}

fn changed_text(outcome: &Outcome) -> Option<&str> {
    match outcome {
        Outcome::Finished(output) if output.changed => Some(&output.text),
        _ => None,
    }
}

fn panicked(record: Record, message: String, input: String) -> Record {
    let ruling = Some(Ruling::unknown(Reason::InternalError(message.clone())));
    Record { ruling, panic: Some(Mishap { message, input }), ..record }
}
