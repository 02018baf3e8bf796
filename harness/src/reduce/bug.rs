//! Whether a smaller module still shows the same bug on one LLVM, or is still clean on it.

use gepard_llvm::{Limits, Outcome, Pipeline, Session};
use gepard_validator::{Counterexample, Fault, RunEnding, RunOptions};

use crate::check::definitions;
use crate::error::Error;
use crate::input::{Input, has_constant_expression, parse_and_verify};
use crate::oracle::Oracle;
use crate::verdict::{Judged, Verdict};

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

/// How a candidate is judged.
#[derive(Clone, Copy, Debug)]
pub(super) struct Care {
    pub effort: Effort,
    /// Whether a wrong value may be returned, where before it reached a branch, a call or memory.
    pub allows_returning: bool,
    pub confirms_hangs: bool,
}

/// Runs `work` with the validator limited to `effort`.
pub(super) fn with_effort<T>(oracle: &mut Oracle, effort: Effort, work: impl FnOnce(&mut Oracle) -> T) -> T {
    let usual = oracle.validator.options.clone();
    let options = &mut oracle.validator.options;
    options.test_only = effort == Effort::Testing;
    if effort < Effort::Solving {
        options.solver_budget_ms = options.solver_budget_ms.min(BRIEF_SOLVING_MS);
    }
    let result = work(oracle);
    oracle.validator.options = usual;
    result
}

/// Runs `work` with the short budget, if `input` is small enough for any finite run to fit in it.
pub(super) fn hastily<T>(oracle: &mut Oracle, input: &Input, work: impl FnOnce(&mut Session) -> T) -> T {
    let limits = oracle.session.limits();
    if is_hastened(oracle, input) {
        oracle.session.set_limits(Limits { pass_time: limits.pass_time / HASTE, ..limits });
    }
    let result = work(&mut oracle.session);
    oracle.session.set_limits(limits);
    result
}

/// Under `opt` a budget includes the process's start, so it cannot be cut.
pub(super) fn is_hastened(oracle: &Oracle, input: &Input) -> bool {
    input.text.len() < HASTENED_BYTES && !oracle.session.llvm().is_opt()
}

/// Whether `found` may be taken for the failure `original`.
pub(super) fn is_same_failure(original: &Verdict, found: &Verdict, allows_returning: bool) -> bool {
    match (original, found) {
        (Verdict::Incorrect(original), Verdict::Incorrect(found)) => {
            let is_returned =
                found.fault == Fault::Poison || found.fault == Fault::Value && original.fault != Fault::Poison;
            (found.fault == original.fault || allows_returning && is_returned)
                && found.known == original.known
                && (original.undef_only || !found.undef_only)
        }
        (Verdict::Hang(original), Verdict::Hang(found)) => original.phase == found.phase,
        (Verdict::Crash(original), Verdict::Crash(found)) => original.signature == found.signature,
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
    /// The bug as `input` shows it, if it does. If `is_renamed`, the function at fault may have another name.
    pub fn shown_by(
        &self,
        oracle: &mut Oracle,
        input: &Input,
        pipeline: &Pipeline,
        care: Care,
        is_renamed: bool,
    ) -> Result<Option<Judged>, Error> {
        let is_same = |found: &Judged| is_same_failure(&self.judged.verdict, &found.verdict, care.allows_returning);
        match &self.judged.verdict {
            Verdict::Incorrect(example) => {
                let Some(Outcome::Finished(output)) = oracle.session.try_run(&input.text, pipeline)? else {
                    return Ok(None);
                };
                let is_wanted = |found: &Judged| is_same(found) && (is_renamed || found.name == self.judged.name);
                if !output.changed && !self.in_parser {
                    return Ok(None);
                }
                let found = self.refute(oracle, input, &output.text, example, care.effort, is_wanted);
                if found.is_some() && !self.in_parser && has_constant_expression(&input.text) {
                    let Ok(parsed) = oracle.session.disassemble(input.text.as_bytes()) else { return Ok(None) };
                    let in_parser = self.refute(oracle, input, &parsed, example, care.effort, is_wanted).is_some();
                    return Ok(found.filter(|_| !in_parser));
                }
                Ok(found)
            }
            Verdict::Hang(_) if !care.confirms_hangs => {
                let outcome = hastily(oracle, input, |session| session.try_run(&input.text, pipeline));
                Ok(outcome?.is_none().then(|| self.judged.clone()))
            }
            original => {
                if oracle.session.try_run(&input.text, pipeline)?.is_some() {
                    return Ok(None);
                }
                match (oracle.session.confirm(&input.text, pipeline)?, original) {
                    (Outcome::Hung(_), Verdict::Hang(_)) => Ok(Some(self.judged.clone())),
                    (Outcome::Finished(_) | Outcome::Hung(_), _) => Ok(None),
                    (outcome, _) => {
                        Ok(oracle.judge_outcome(input, pipeline, outcome)?.verdicts.into_iter().find(is_same))
                    }
                }
            }
        }
    }

    /// Tries the last counterexample before anything else.
    fn refute(
        &self,
        oracle: &mut Oracle,
        input: &Input,
        printed: &str,
        last: &Counterexample,
        effort: Effort,
        is_wanted: impl Fn(&Judged) -> bool,
    ) -> Option<Judged> {
        let functions = std::mem::replace(&mut oracle.functions, only(input, &self.judged.name));
        let found = with_effort(oracle, effort, |oracle| {
            // With a triple LLVM may have changed the layout, which only `validate` allows for.
            let target =
                parse_and_verify(printed).ok().filter(|target| target.layout.text() == input.module.layout.text());
            let again = target.and_then(|target| oracle.validator.retry(last, &input.module, &target));
            again
                .map(Judged::from)
                .filter(&is_wanted)
                .or_else(|| oracle.validate(input, printed).into_iter().find(&is_wanted))
        });
        oracle.functions = functions;
        found
    }
}

/// The functions to judge: the one at fault, or all if `name` is no function's.
pub(super) fn only(input: &Input, name: &str) -> Vec<String> {
    definitions(&input.module).filter(|(_, defined)| *defined == name).map(|_| name.to_owned()).collect()
}

/// The faults in the result of `pipeline`, apart from those of a known-unsound class. `None` if it gives no result.
pub(super) fn faults(
    oracle: &mut Oracle,
    input: &Input,
    pipeline: &Pipeline,
    effort: Effort,
) -> Result<Option<Vec<Verdict>>, Error> {
    let Some(Outcome::Finished(output)) = oracle.session.try_run(&input.text, pipeline)? else { return Ok(None) };
    let functions = std::mem::take(&mut oracle.functions);
    let verdicts = with_effort(oracle, effort, |oracle| oracle.validate(input, &output.text));
    oracle.functions = functions;
    let verdicts = verdicts.into_iter().map(|judged| judged.verdict);
    Ok(Some(verdicts.filter(|verdict| verdict.kind().is_finding() && verdict.known().is_none()).collect()))
}

/// Whether each function has a run without undefined behaviour, among a few. A miscompile needs no such test: its
/// counterexample is such a run.
pub(super) fn has_defined_runs(oracle: &Oracle, input: &Input) -> bool {
    const RUNS: u64 = 16;
    definitions(&input.module).all(|(function, _)| {
        (0..RUNS).any(|seed| {
            let mut options = RunOptions::new(oracle.version());
            (options.seed, options.fuel) = (seed, 2_000);
            let run = gepard_validator::run(&input.module, function, &options);
            !run.is_ok_and(|run| matches!(run.ending, RunEnding::UndefinedBehaviour(_)))
        })
    })
}
