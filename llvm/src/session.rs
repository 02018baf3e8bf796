//! Runs cases on one LLVM.
//!
//! A case is first tried on a long-lived worker under a short budget. Anything but a result or a rejection makes it a
//! suspect, and a suspect is run again in a fresh process under the full budget. Only that second run is reported, so
//! an outcome never depends on the cases before it.

use crate::attempt::{Attempt, Job, LOG_PASS_RUNS};
use crate::batch::Batch;
use crate::budget::Limits;
use crate::error::Error;
use crate::install::Llvm;
use crate::library::Worker;
use crate::outcome::{Execution, Outcome, Output, Samples};
use crate::pipeline::Pipeline;
use crate::protocol::Mode;

/// One thread's connection to an [`Llvm`].
pub struct Session {
    llvm: Llvm,
    limits: Limits,
    worker: Option<Worker>,
    /// Native code may corrupt its process, so it never shares one with passes.
    executor: Option<Worker>,
    is_covered: bool,
    new_branches: u64,
}

impl Session {
    pub(crate) fn new(llvm: Llvm, is_covered: bool) -> Self {
        Self { limits: llvm.limits(), llvm, worker: None, executor: None, is_covered, new_branches: 0 }
    }

    pub fn llvm(&self) -> &Llvm {
        &self.llvm
    }

    pub fn limits(&self) -> Limits {
        self.limits
    }

    pub fn set_limits(&mut self, limits: Limits) {
        self.limits = limits;
    }

    /// For a [covered session](Llvm::covered_session), the branches that it was the first to reach since the last call.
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
            let linked = batch.link();
            let mut results = Vec::new();
            for passes in [pipeline.adapted(), ""] {
                match self.run_unconfirmed(linked.as_bytes(), passes)? {
                    Outcome::Finished(output) => results.push(batch.split(&output.text)),
                    _ => break,
                }
            }
            let Ok([after, before]) = <[_; 2]>::try_from(results) else {
                pending.extend(batch.halves());
                continue;
            };
            for ((index, text), (_, original)) in after.into_iter().zip(before) {
                outcomes[index] = Some(Outcome::Finished(Output { changed: text != original, text, timings: None }));
            }
        }
        let alone = |(outcome, input): (Option<Outcome>, &&str)| outcome.map_or_else(|| self.run(input, pipeline), Ok);
        outcomes.into_iter().zip(inputs).map(alone).collect()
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

    /// States that the module goes through while `pipeline` fails to end. With libLLVM, copies of the worker forked
    /// in mid-pass print them. Under `opt` they come from stopping
    /// InstCombine early, and other passes give none.
    pub fn sample(&mut self, input: &str, pipeline: &Pipeline) -> Result<Samples, Error> {
        if self.llvm.is_opt() {
            return self.sample_by_stopping(input, pipeline);
        }
        let budget = self.limits.hasty(input.len());
        let mode = Mode::Sampled(budget.step / 3);
        let job = Job { input: input.as_bytes(), pipeline: pipeline.adapted(), options: Vec::new(), mode, budget };
        Ok(self.llvm.run_fresh(&job)?.samples)
    }

    /// Compiles `module` for this machine and calls `function` as `i64 (ptr)`, with `buffer_bytes` zeroed bytes aligned
    /// to 16. The function may leave out the argument or the result. Needs a libLLVM.
    pub fn execute(&mut self, module: &str, function: &str, buffer_bytes: usize) -> Result<Execution, Error> {
        if self.llvm.is_opt() {
            return Err(Error::Unusable("native execution needs a libLLVM, not `opt`".to_owned()));
        }
        let mut worker = self.executor.take().map_or_else(|| self.llvm.worker(), Ok)?;
        let execution = worker.execute(module, function, buffer_bytes, self.limits.full(module.len()));
        self.executor = worker.if_reusable();
        Ok(execution)
    }

    /// One try under the short budget. A failure may be the fault of an earlier case.
    pub(crate) fn run_unconfirmed(&mut self, input: &[u8], pipeline: &str) -> Result<Outcome, Error> {
        let budget = self.limits.first_try(input.len());
        let job = Job { input, pipeline, options: Vec::new(), mode: Mode::Quiet, budget };
        if self.llvm.is_opt() {
            return Ok(self.llvm.run_fresh(&job)?.outcome);
        }
        let start = || if self.is_covered { self.llvm.covered_worker() } else { self.llvm.worker() };
        let mut worker = self.worker.take().map_or_else(start, Ok)?;
        let outcome = worker.run(&job).map(|attempt| attempt.outcome);
        self.new_branches += std::mem::take(&mut worker.new_branches);
        self.worker = worker.if_reusable();
        outcome
    }

    /// One run in a process of its own, under the full budget and with extra LLVM options.
    pub(crate) fn run_fresh(&self, input: &[u8], pipeline: &str, options: &[&str]) -> Result<Attempt, Error> {
        let options = options.iter().map(|option| (*option).to_owned()).collect();
        let budget = self.limits.full(input.len());
        self.llvm.run_fresh(&Job { input, pipeline, options, mode: Mode::Narrated, budget })
    }

    /// As `run_fresh`, for a pipeline that is already known to fail.
    pub(crate) fn run_hastily(&self, input: &str, pipeline: &str, option: &str) -> Result<Attempt, Error> {
        let (options, budget) = (vec![option.to_owned()], self.limits.hasty(input.len()));
        self.llvm.run_fresh(&Job { input: input.as_bytes(), pipeline, options, mode: Mode::Narrated, budget })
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
