//! Whether a smaller module still shows the same bug on one LLVM, or is still clean on it.

use gepard_llvm::{Limits, Outcome, Pipeline, Session};
use gepard_validator::{Counterexample, Fault, Options, RunEnding, RunOptions, Verdict};

use crate::error::Error;
use crate::judge::{Input, Judged, Oracle, Ruling, definitions};
use crate::text::has_constant_expression;

/// Each candidate that hangs costs its whole budget, so the search gives it this fraction of the usual one. Only the
/// result is confirmed in full.
const HASTE: u32 = 8;
const HASTENED_BYTES: usize = 50_000;
const BRIEF_SOLVING_MS: u64 = 50;

/// How hard to look for a refutation. Most candidates have none, and proving that costs far more than testing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Effort {
    Testing,
    BriefSolving,
    Solving,
}

/// How closely a candidate's miscompile must follow the original.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Likeness {
    SameFault,
    /// A wrong value may be returned, where before it reached a branch, a call or memory.
    MayBeReturned,
    AnyFault,
}

/// How a candidate is judged.
#[derive(Clone, Copy, Debug)]
pub(super) struct Care {
    pub effort: Effort,
    pub likeness: Likeness,
    pub confirms_hangs: bool,
    /// Whether the function at fault may have another name.
    pub allows_renaming: bool,
}

/// Runs `work` with the validator limited to `effort`.
pub(super) fn with_effort<T>(oracle: &mut Oracle, effort: Effort, work: impl FnOnce(&mut Oracle) -> T) -> T {
    let limit = |options: &mut Options| {
        options.test_only = effort == Effort::Testing;
        if effort < Effort::Solving {
            options.solver_budget_ms = options.solver_budget_ms.min(BRIEF_SOLVING_MS);
        }
    };
    oracle.altered(limit, work)
}

/// Runs `work` with the short budget, if `input` is small enough for any finite run to fit in it.
pub(super) fn hastily<T>(oracle: &mut Oracle, input: &Input, work: impl FnOnce(&mut Session) -> T) -> T {
    let (limits, haste) = (oracle.session.limits(), if is_hastened(oracle, input) { HASTE } else { 1 });
    oracle.session.under(Limits { pass_time: limits.pass_time / haste, ..limits }, work)
}

/// Under `opt` a budget includes the process's start, so it cannot be cut.
pub(super) fn is_hastened(oracle: &Oracle, input: &Input) -> bool {
    input.text.len() < HASTENED_BYTES && !oracle.session.llvm().is_opt()
}

/// Whether `found` may be taken for the failure `original`.
pub(super) fn is_same_failure(original: &Ruling, found: &Ruling, likeness: Likeness) -> bool {
    match (original, found) {
        (Ruling::Verdict(Verdict::Incorrect(original)), Ruling::Verdict(Verdict::Incorrect(found))) => {
            let is_returned =
                found.fault == Fault::Poison || found.fault == Fault::Value && original.fault != Fault::Poison;
            let is_alike = match likeness {
                Likeness::SameFault => found.fault == original.fault,
                Likeness::MayBeReturned => found.fault == original.fault || is_returned,
                Likeness::AnyFault => true,
            };
            is_alike && found.known == original.known && (original.undef_only || !found.undef_only)
        }
        (Ruling::Hang(original), Ruling::Hang(found)) => original.phase == found.phase,
        (Ruling::Crash(original), Ruling::Crash(found)) => {
            likeness == Likeness::AnyFault
                || original.signature == found.signature
                || original.memory_bytes.and(found.memory_bytes).is_some()
        }
        _ => false,
    }
}

/// A failure of one LLVM, as the best module so far shows it.
pub(super) struct Bug {
    pub judged: Judged,
    /// Whether LLVM miscompiles the module as it parses it.
    pub in_parser: bool,
}

impl Bug {
    /// The bug as `input` shows it, if it does.
    pub fn shown_by(
        &self,
        oracle: &mut Oracle,
        input: &Input,
        pipeline: &Pipeline,
        care: Care,
    ) -> Result<Option<Judged>, Error> {
        if let Some(example) = self.judged.ruling.counterexample() {
            return self.miscompile_in(oracle, input, pipeline, example, care);
        }
        let is_hang = matches!(self.judged.ruling, Ruling::Hang(_));
        if is_hang && !care.confirms_hangs {
            let outcome = hastily(oracle, input, |session| session.try_run(&input.text, pipeline));
            return Ok(outcome?.is_none().then(|| self.judged.clone()));
        }
        if oracle.session.try_run(&input.text, pipeline)?.is_some() {
            return Ok(None);
        }
        match oracle.session.confirm(&input.text, pipeline)? {
            Outcome::Hung(_) if is_hang => Ok(Some(self.judged.clone())),
            Outcome::Finished(_) | Outcome::Hung(_) => Ok(None),
            outcome => {
                let is_same = |found: &Judged| is_same_failure(&self.judged.ruling, &found.ruling, care.likeness);
                Ok(oracle.judge_outcome(input, pipeline, outcome)?.verdicts.into_iter().find(is_same))
            }
        }
    }

    fn miscompile_in(
        &self,
        oracle: &mut Oracle,
        input: &Input,
        pipeline: &Pipeline,
        last: &Counterexample,
        care: Care,
    ) -> Result<Option<Judged>, Error> {
        let Some(Outcome::Finished(output)) = oracle.session.try_run(&input.text, pipeline)? else { return Ok(None) };
        if !output.changed && !self.in_parser {
            return Ok(None);
        }
        let found = self.refute(oracle, input, &output.text, last, care)?;
        if found.is_none() || self.in_parser || !has_constant_expression(&input.text) {
            return Ok(found);
        }
        let Some(parsed) = oracle.session.reprint(&input.text)? else { return Ok(None) };
        let is_the_parsers = self.refute(oracle, input, &parsed, last, care)?.is_some();
        Ok(found.filter(|_| !is_the_parsers))
    }

    /// Tries the last counterexample before anything else.
    fn refute(
        &self,
        oracle: &mut Oracle,
        input: &Input,
        printed: &str,
        last: &Counterexample,
        care: Care,
    ) -> Result<Option<Judged>, Error> {
        let is_wanted = |found: &Judged| {
            is_same_failure(&self.judged.ruling, &found.ruling, care.likeness)
                && (care.allows_renaming || found.name == self.judged.name)
        };
        let look = |oracle: &mut Oracle| {
            let question = oracle.question(&input.text, printed);
            match oracle.referee.retry(last, &question)?.map(Judged::from).filter(is_wanted) {
                Some(found) => Ok(Some(found)),
                None => Ok(oracle.validate(&input.text, printed)?.into_iter().find(is_wanted)),
            }
        };
        oracle.only(only(input, &self.judged.name), |oracle| with_effort(oracle, care.effort, look))
    }
}

/// The functions to judge: the one at fault, or all if `name` is no function's.
pub(super) fn only(input: &Input, name: &str) -> Vec<String> {
    Vec::from_iter(input.defines(name).then(|| name.to_owned()))
}

/// What `passes` make of `input` within the short budget.
pub(super) fn result(oracle: &mut Oracle, input: &Input, passes: &str) -> Result<Option<String>, Error> {
    let pipeline = oracle.session.pipeline(passes)?;
    let Some(Outcome::Finished(output)) = oracle.session.try_run(&input.text, &pipeline)? else { return Ok(None) };
    Ok(Some(output.text))
}

/// The faults in the result of `pipeline`, apart from those of a known-unsound class. `None` if it gives no result.
pub(super) fn faults(
    oracle: &mut Oracle,
    input: &Input,
    pipeline: &Pipeline,
    effort: Effort,
) -> Result<Option<Vec<Ruling>>, Error> {
    let Some(Outcome::Finished(output)) = oracle.session.try_run(&input.text, pipeline)? else { return Ok(None) };
    let verdicts = with_effort(oracle, effort, |oracle| oracle.validate(&input.text, &output.text))?;
    let rulings = verdicts.into_iter().map(|judged| judged.ruling);
    Ok(Some(rulings.filter(|ruling| ruling.kind().is_finding() && ruling.known().is_none()).collect()))
}

/// Whether each function has a run without undefined behaviour, among a few. A miscompile needs no such test: its
/// counterexample is such a run.
pub(super) fn has_defined_runs(oracle: &mut Oracle, input: &Input) -> Result<bool, Error> {
    const RUNS: u64 = 16;
    const FUEL: u64 = 2_000;
    /// Each run reads the module anew, so a larger one is first shrunk without this care.
    const MOST_FUNCTIONS: usize = 16;
    if definitions(&input.module).count() > MOST_FUNCTIONS {
        return Ok(false);
    }
    'functions: for (_, name) in definitions(&input.module) {
        for seed in 0..RUNS {
            let mut options = RunOptions::new(oracle.version());
            options.seed = seed;
            options.fuel = FUEL;
            let run = oracle.referee.run(&input.text, name, options)?;
            if !run.is_ok_and(|run| matches!(run.ending, RunEnding::UndefinedBehaviour(_))) {
                continue 'functions;
            }
        }
        return Ok(false);
    }
    Ok(true)
}
