//! Runs cases on one LLVM.
//!
//! A case is first tried on a long-lived worker under a short budget. Anything but a result or a rejection makes it a
//! suspect, and a suspect is run again in a fresh process under the full budget. Only that second run is reported, so
//! an outcome never depends on the cases before it.

mod batch;
mod counter;
mod pipeline;
mod target;
mod trace;

use std::collections::HashMap;

use batch::Batch;
pub use batch::link;
pub use counter::Counter;
use gepard_process::Bounds;
pub use pipeline::Pipeline;
pub use trace::{Step, Trace};

use crate::attempt::{Attempt, Job, LOG_PASS_RUNS};
use crate::budget::Limits;
use crate::error::Error;
use crate::install::Llvm;
use crate::library::Idle;
use crate::outcome::{Execution, Outcome, Output, Samples};
use crate::protocol::{Mode, Request};

/// One thread's connection to an [`Llvm`].
pub struct Session {
    llvm: Llvm,
    limits: Limits,
    /// Beyond those that the LLVM was opened with.
    options: Vec<String>,
    asked_options: Vec<String>,
    /// Why LLVM refuses each list of options that was tried, if it does.
    complaints: HashMap<Vec<String>, Option<String>>,
    /// By their options.
    workers: HashMap<Vec<String>, Idle>,
    /// Native code may corrupt its process, so it never shares one with passes.
    executor: Option<Idle>,
    /// By how they were written.
    pipelines: HashMap<String, Pipeline>,
    is_covered: bool,
    new_branches: u64,
}

impl Session {
    /// It starts its worker when first used.
    pub fn new(llvm: &Llvm) -> Self {
        Self {
            llvm: llvm.clone(),
            limits: llvm.limits(),
            options: Vec::new(),
            asked_options: Vec::new(),
            complaints: HashMap::from([(Vec::new(), None)]),
            workers: HashMap::new(),
            executor: None,
            pipelines: HashMap::new(),
            is_covered: false,
            new_branches: 0,
        }
    }

    /// If [coverage is enabled](Llvm::enable_coverage), a session that [counts the branches](Self::take_new_branches) of
    /// LLVM that no other has reached. It runs patched code, so what it finds should be confirmed by a plain one.
    pub fn covered(llvm: &Llvm) -> Option<Self> {
        llvm.image().map(|_| Self { is_covered: true, ..Self::new(llvm) })
    }

    /// The options of the cases to come, in place of earlier ones. Those that the LLVM was opened with outrank them.
    pub fn use_options(&mut self, options: &[String]) -> Result<(), Error> {
        fn name(option: &str) -> Option<&str> {
            option.trim_start_matches('-').split('=').next()
        }
        let is_set = |option: &str| self.llvm.settings().options.iter().any(|set| name(set) == name(option));
        let asked = options.to_vec();
        let mut options: Vec<String> = asked.iter().filter(|option| !is_set(option)).cloned().collect();
        if self.llvm.settings().is_lenient {
            for option in std::mem::take(&mut options) {
                options.extend(self.complaint_about(std::slice::from_ref(&option))?.is_none().then_some(option));
            }
        }
        if let Some(message) = self.complaint_about(&options)? {
            return Err(Error::BadOptions { options: options.join(" "), message });
        }
        self.options = options;
        self.asked_options = asked;
        Ok(())
    }

    fn complaint_about(&mut self, options: &[String]) -> Result<Option<String>, Error> {
        if !self.complaints.contains_key(options) {
            self.complaints.insert(options.to_vec(), self.llvm.complaint_about(options)?);
        }
        Ok(self.complaints[options].clone())
    }

    /// Those of [`use_options`](Self::use_options) that are in force.
    pub fn options(&self) -> &[String] {
        &self.options
    }

    /// All of [`use_options`](Self::use_options): what another LLVM needs to run the same case.
    pub fn asked_options(&self) -> &[String] {
        &self.asked_options
    }

    pub fn llvm(&self) -> &Llvm {
        &self.llvm
    }

    pub fn limits(&self) -> Limits {
        self.limits
    }

    pub fn set_limits(&mut self, limits: Limits) {
        if limits.memory_bytes != self.limits.memory_bytes {
            self.workers.clear();
        }
        self.limits = limits;
    }

    /// Runs `work` under other limits.
    pub fn under<T>(&mut self, limits: Limits, work: impl FnOnce(&mut Self) -> T) -> T {
        let usual = self.limits;
        self.set_limits(limits);
        let result = work(self);
        self.set_limits(usual);
        result
    }

    /// For a [covered session](Self::covered), the branches that it was the first to reach since the last call.
    pub fn take_new_branches(&mut self) -> u64 {
        std::mem::take(&mut self.new_branches)
    }

    /// Runs `pipeline` on a module.
    pub fn run(&mut self, input: &str, pipeline: &Pipeline) -> Result<Outcome, Error> {
        match self.try_run(input, pipeline)? {
            Some(outcome) => Ok(outcome),
            None => self.confirm(input, pipeline),
        }
    }

    /// The quick half of [`run`](Self::run): `None` if the case is a suspect, which is then left unexamined.
    pub fn try_run(&mut self, input: &str, pipeline: &Pipeline) -> Result<Option<Outcome>, Error> {
        match self.run_unconfirmed(input.as_bytes(), pipeline.adapted())? {
            outcome @ (Outcome::Finished(_) | Outcome::Rejected(_)) => self.settle_changed(input, outcome).map(Some),
            _ => Ok(None),
        }
    }

    /// The slow half of [`run`](Self::run): a fresh process and the full budget.
    pub fn confirm(&mut self, input: &str, pipeline: &Pipeline) -> Result<Outcome, Error> {
        if let Some(hang) = self.exceeds_visit_bound(input, pipeline)? {
            return Ok(Outcome::Hung(hang));
        }
        let outcome = self.run_fresh(input.as_bytes(), pipeline.adapted(), &[LOG_PASS_RUNS])?.outcome;
        if self.llvm.is_opt() && !matches!(outcome, Outcome::Finished(_) | Outcome::Rejected(_)) {
            // `opt` does not say when parsing is over, so see whether it fails without any pass.
            let parsed = self.run_fresh(input.as_bytes(), "", &[])?.outcome;
            return Ok(if matches!(parsed, Outcome::Finished(_)) { outcome } else { parsed });
        }
        self.settle_changed(input, outcome)
    }

    /// Runs `pipeline` on each input. Under `opt`, a pipeline of function passes handles many inputs in one process;
    /// a batch that fails is halved until the case at fault stands alone.
    pub fn run_batch(&mut self, inputs: &[&str], pipeline: &Pipeline) -> Result<Vec<Outcome>, Error> {
        let mut outcomes: Vec<Option<Outcome>> = vec![None; inputs.len()];
        let mut pending = if pipeline.function_local { Batch::group(inputs) } else { Vec::new() };
        while let Some(batch) = pending.pop() {
            if batch.len() < 2 {
                continue;
            }
            let Some(after) = self.run_linked(&batch, pipeline.adapted())? else {
                pending.extend(batch.halves());
                continue;
            };
            for ((index, text), (_, original)) in
                after.into_iter().zip(self.run_linked(&batch, "")?.unwrap_or_default())
            {
                outcomes[index] = Some(Outcome::Finished(Output { changed: text != original, text, timings: None }));
            }
        }
        let alone = |(outcome, input): (Option<Outcome>, &&str)| outcome.map_or_else(|| self.run(input, pipeline), Ok);
        outcomes.into_iter().zip(inputs).map(alone).collect()
    }

    /// As [`run_batch`](Self::run_batch), but in haste: a failure is only a suspect, and `opt` is taken to change all. Once
    /// there are `most_suspects`, the cases that would take a process each are left without an outcome.
    pub fn try_batch(
        &mut self,
        inputs: &[&str],
        pipeline: &Pipeline,
        most_suspects: usize,
    ) -> Result<Vec<Option<Outcome>>, Error> {
        let mut outcomes: Vec<Option<Outcome>> = vec![None; inputs.len()];
        let mut pending = if pipeline.function_local { Batch::group(inputs) } else { Vec::new() };
        let mut alone: Vec<usize> =
            (0..inputs.len()).filter(|&index| pending.iter().all(|batch| !batch.has(index))).collect();
        let mut suspects = 0;
        loop {
            if let Some(index) = alone.pop().filter(|_| suspects < most_suspects) {
                let outcome = self.run_unconfirmed(inputs[index].as_bytes(), pipeline.adapted())?;
                suspects += usize::from(!matches!(outcome, Outcome::Finished(_) | Outcome::Rejected(_)));
                outcomes[index] = Some(outcome);
                continue;
            }
            let Some(batch) = pending.pop() else { return Ok(outcomes) };
            if let Some(index) = batch.only_case() {
                alone.push(index);
            } else if let Some(results) = self.run_linked(&batch, pipeline.adapted())? {
                for (index, text) in results {
                    outcomes[index] = Some(Outcome::Finished(Output { text, changed: true, timings: None }));
                }
            } else if suspects < most_suspects {
                pending.extend(batch.halves());
            }
        }
    }

    /// Each case's place and result, if the run ends well.
    fn run_linked(&mut self, batch: &Batch, pipeline: &str) -> Result<Option<Vec<(usize, String)>>, Error> {
        Ok(match self.run_unconfirmed(batch.link().as_bytes(), pipeline)? {
            Outcome::Finished(output) => Some(batch.split(&output.text)),
            _ => None,
        })
    }

    /// Reads bitcode or IR text and prints it as this LLVM does.
    pub fn disassemble(&mut self, input: &[u8]) -> Result<String, Error> {
        let outcome = match self.run_unconfirmed(input, "")? {
            outcome @ (Outcome::Finished(_) | Outcome::Rejected(_)) => outcome,
            _ => self.run_fresh(input, "", &[])?.outcome,
        };
        match outcome {
            Outcome::Finished(output) => Ok(output.text),
            Outcome::Rejected(message) => Err(Error::BadInput(message)),
            Outcome::Crashed(crash) => Err(Error::BadInput(format!("{} died: {}", self.llvm, crash.signature))),
            _ => Err(Error::BadInput(format!("{} cannot print it within the limits", self.llvm))),
        }
    }

    /// As [`disassemble`](Self::disassemble); `None` if this LLVM does not read the text.
    pub fn reprint(&mut self, input: &str) -> Result<Option<String>, Error> {
        match self.disassemble(input.as_bytes()) {
            Err(Error::BadInput(_)) => Ok(None),
            printed => printed.map(Some),
        }
    }

    /// States that the module goes through while `pipeline` fails to end. With libLLVM, copies of the worker forked
    /// in mid-pass print them. Under `opt` they come from stopping
    /// InstCombine early, and other passes give none.
    pub fn sample(&mut self, input: &str, pipeline: &Pipeline) -> Result<Samples, Error> {
        if self.llvm.is_opt() {
            return self.sample_by_stopping(input, pipeline);
        }
        let bounds = self.limits.hasty(input.len());
        let mode = Mode::Sampled { span: bounds.step / 3, output_bytes: self.limits.output_bytes };
        let job = Job { mode, ..self.job(input.as_bytes(), pipeline.adapted(), &[], bounds) };
        Ok(self.llvm.try_fresh(&job, self.limits)?.samples)
    }

    /// Compiles `module` for this machine and calls `function` as `i64 (ptr)`, with `buffer_bytes` zeroed bytes aligned
    /// to 16. The function may leave out the argument or the result. Needs a libLLVM.
    pub fn execute(&mut self, module: &str, function: &str, buffer_bytes: usize) -> Result<Execution, Error> {
        if self.llvm.is_opt() {
            return Err(Error::Unusable("native execution needs a libLLVM, not `opt`".to_owned()));
        }
        let request = Request::Execute { module: module.to_owned(), function: function.to_owned(), buffer_bytes };
        let mut worker = self.llvm.worker(self.executor.take(), &[], None, self.limits)?;
        let execution = worker.execute(&request, self.limits.full(module.len()));
        self.executor = worker.rest();
        execution
    }

    fn job<'a>(&self, input: &'a [u8], pipeline: &'a str, options: &[&str], bounds: Bounds) -> Job<'a> {
        let options = self.options.iter().map(String::as_str).chain(options.iter().copied());
        Job { input, pipeline, options: options.map(str::to_owned).collect(), mode: Mode::Narrated, bounds }
    }

    /// One try under the short budget. A failure may be the fault of an earlier case.
    fn run_unconfirmed(&mut self, input: &[u8], pipeline: &str) -> Result<Outcome, Error> {
        let job = Job { mode: Mode::Quiet, ..self.job(input, pipeline, &[], self.limits.first_try(input.len())) };
        if self.llvm.is_opt() {
            return Ok(self.llvm.try_fresh(&job, self.limits)?.outcome);
        }
        let image = self.llvm.image().filter(|_| self.is_covered);
        let mut worker = self.llvm.worker(self.workers.remove(&job.options), &job.options, image, self.limits)?;
        let outcome = worker.run(&job).map(|attempt| attempt.outcome);
        self.new_branches += std::mem::take(&mut worker.new_branches);
        self.workers.extend(worker.rest().map(|idle| (job.options, idle)));
        outcome
    }

    /// One run in a process of its own, under the full budget and with extra LLVM options.
    fn run_fresh(&self, input: &[u8], pipeline: &str, options: &[&str]) -> Result<Attempt, Error> {
        self.llvm.run_fresh(&self.job(input, pipeline, options, self.limits.full(input.len())), self.limits)
    }

    /// As `run_fresh`, for a pipeline that is already known to fail.
    fn run_hastily(&self, input: &str, pipeline: &str, option: &str) -> Result<Attempt, Error> {
        let job = self.job(input.as_bytes(), pipeline, &[option], self.limits.hasty(input.len()));
        self.llvm.try_fresh(&job, self.limits)
    }

    /// `opt` does not say whether the passes changed anything, so compare with a run without them.
    fn settle_changed(&mut self, input: &str, mut outcome: Outcome) -> Result<Outcome, Error> {
        if let (true, Outcome::Finished(output)) = (self.llvm.is_opt(), &mut outcome) {
            output.changed = output.text != input
                && !matches!(self.run_unconfirmed(input.as_bytes(), "")?, Outcome::Finished(it) if it.text == output.text);
        }
        Ok(outcome)
    }
}
