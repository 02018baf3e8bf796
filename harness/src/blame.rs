//! Narrows a failure of a pipeline to one pass run, and a miscompile further to one fold.

use gepard_llvm::{Outcome, Pipeline, Step};

use crate::error::Error;
use crate::explain::diff;
use crate::input::{Input, has_constant_expression, parse_and_verify};
use crate::oracle::{Oracle, unreadable_output};
use crate::verdict::{Judged, Kind, Verdict};

/// A trace prints the whole module at each pass run on each function. Past this product of the module's bytes and its
/// functions, only the runs on one function are traced.
const FULL_TRACE_LIMIT: usize = 1 << 20;

/// What is blamed for a fold that LLVM makes as it reads.
pub(crate) const PARSER: &str = "<parser>";
/// The pipeline that shows such a fold.
pub(crate) const NO_PASS: &str = "verify";

/// The pass run at fault.
#[derive(Clone, Debug)]
pub struct Blame {
    /// The pass as a pipeline of its own; else its C++ class; or `<parser>` for a fold that LLVM makes as it reads.
    pub pass: String,
    /// Which pass run it is, and on what. Absent when the pipeline has one pass.
    pub run: Option<(usize, String)>,
    /// The module as that pass run received it.
    pub input: String,
    /// Whether `pass` alone on `input` fails in the same way. It may not, if the pipeline gave it other parameters
    /// or stale analyses.
    pub reproduces: bool,
    /// What the pass run changed.
    pub diff: Option<String>,
    pub fold: Option<Fold>,
}

/// The first step of a pass after which its result is wrong.
#[derive(Clone, Debug)]
pub struct Fold {
    /// LLVM's debug counter, and the step's number in it, from 0.
    pub counter: &'static str,
    pub step: u64,
    pub diff: String,
}

pub(crate) fn is_single_pass(pipeline: &Pipeline) -> bool {
    matches!(pipeline.passes(), [only] if !only.contains("<O"))
}

/// With one pass only the parser is left to blame, and it folds nothing but constant expressions.
pub(crate) fn is_obvious(input: &Input, pipeline: &Pipeline) -> bool {
    is_single_pass(pipeline) && !has_constant_expression(&input.text)
}

impl Oracle {
    /// The pass run behind `finding`, which came of `pipeline` on `input`. `None` if no single run can be shown wrong.
    pub fn blame(&mut self, input: &Input, pipeline: &Pipeline, finding: &Judged) -> Result<Option<Blame>, Error> {
        let is_miscompile = finding.verdict.kind() == Kind::Incorrect;
        let whole = |pass: &str, diff| Blame {
            pass: pass.to_owned(),
            run: None,
            input: input.text.clone(),
            reproduces: true,
            diff,
            fold: None,
        };
        if is_miscompile {
            let parsed = self.session.disassemble(input.text.as_bytes())?;
            if self.refutes(input, &parsed, finding) {
                return Ok(Some(whole(PARSER, Some(diff(&input.text, &parsed)))));
            }
        }
        if is_single_pass(pipeline) {
            return Ok(Some(whole(pipeline.written(), None)));
        }
        let step = match &finding.verdict {
            Verdict::Incorrect(_) => self.wrong_step(input, pipeline, finding)?,
            verdict => self.failing_step(&input.text, pipeline, verdict.kind() == Kind::Hang)?,
        };
        step.map(|step| self.blame_step(&step, pipeline, finding)).transpose()
    }

    pub(crate) fn blame_step(&mut self, step: &Step, whole: &Pipeline, finding: &Judged) -> Result<Blame, Error> {
        let candidates = self.session.pipelines_for(step, whole)?;
        let mut culprit = None;
        for pass in &candidates {
            let outcome = match finding.verdict.kind() {
                // The whole pipeline has been given the full budget already.
                Kind::Hang => self.session.try_run(&step.input, pass)?,
                _ => Some(self.session.run(&step.input, pass)?),
            };
            let fails = match (outcome, finding.verdict.kind()) {
                (Some(Outcome::Finished(output)), Kind::Incorrect) => {
                    Input::parse("", &step.input).is_ok_and(|input| self.refutes(&input, &output.text, finding))
                }
                (Some(Outcome::Crashed(_) | Outcome::InvalidOutput(_) | Outcome::OutOfMemory(_)), Kind::Crash) => true,
                (outcome, _) => outcome.is_none(),
            };
            if fails {
                culprit = Some(pass);
                break;
            }
        }
        Ok(Blame {
            pass: culprit.or(candidates.first()).map_or(step.class.as_str(), Pipeline::written).to_owned(),
            run: Some((step.number, step.unit.clone())),
            input: step.input.to_string(),
            reproduces: culprit.is_some(),
            diff: step.output.as_ref().map(|output| diff(&step.input, output)),
            fold: None,
        })
    }

    /// Bisects the debug counter of the blamed pass, where it has one that works, and records the fold in `blame`.
    pub fn find_fold(&mut self, blame: &mut Blame, finding: &Judged) -> Result<(), Error> {
        let (Ok(pass), Ok(input)) = (self.pipeline(&blame.pass), Input::parse("", &blame.input)) else { return Ok(()) };
        if !blame.reproduces || finding.verdict.kind() != Kind::Incorrect {
            return Ok(());
        }
        let Some(counter) = self.session.counter(&input.text, &pass)? else { return Ok(()) };
        let mut state_after = |steps| -> Result<Option<(String, bool)>, Error> {
            let Outcome::Finished(output) = self.session.run_steps(&input.text, &pass, counter, steps)? else {
                return Ok(None);
            };
            let is_wrong = self.refutes(&input, &output.text, finding);
            Ok(Some((output.text, is_wrong)))
        };
        let (mut good, mut bad) = (0, counter.steps);
        let (Some((mut before, false)), Some((mut after, true))) = (state_after(good)?, state_after(bad)?) else {
            return Ok(());
        };
        while bad - good > 1 {
            let middle = good.midpoint(bad);
            match state_after(middle)? {
                Some((state, true)) => (bad, after) = (middle, state),
                Some((state, false)) => (good, before) = (middle, state),
                None => return Ok(()),
            }
        }
        blame.fold = Some(Fold { counter: counter.name, step: good, diff: diff(&before, &after) });
        Ok(())
    }

    /// Whether `printed` is refuted against `source`, by a fault no more excusable than `finding`.
    fn refutes(&mut self, source: &Input, printed: &str, finding: &Judged) -> bool {
        let excused = finding.verdict.known().is_some();
        let is_match = |judged: &Judged| {
            judged.name == finding.name
                && judged.verdict.kind() == Kind::Incorrect
                && (excused || judged.verdict.known().is_none())
        };
        let is_function = source.module.functions().any(|(id, _)| source.module.globals[id].name == finding.name);
        let only = if is_function { vec![finding.name.clone()] } else { Vec::new() };
        let functions = std::mem::replace(&mut self.functions, only);
        let verdicts = self.validate(source, printed);
        self.functions = functions;
        verdicts.iter().any(is_match)
    }

    fn wrong_step(&mut self, input: &Input, pipeline: &Pipeline, finding: &Judged) -> Result<Option<Step>, Error> {
        let function = is_large(&input.text).then_some(finding.name.as_str());
        let steps = self.session.trace(&input.text, pipeline, function)?.steps;
        Ok(steps.into_iter().find(|step| match (Input::parse("", &step.input), &step.output) {
            (Ok(source), Some(output)) => self.refutes(&source, output, finding),
            _ => false,
        }))
    }

    /// The pass run that does not end, dies, or leaves invalid IR.
    pub(crate) fn failing_step(
        &mut self,
        input: &str,
        pipeline: &Pipeline,
        hangs: bool,
    ) -> Result<Option<Step>, Error> {
        let function = if is_large(input) { self.session.last_function(input, pipeline)? } else { None };
        let trace = if hangs { gepard_llvm::Session::trace_hang } else { gepard_llvm::Session::trace };
        let steps = trace(&mut self.session, input, pipeline, function.as_deref())?.steps;
        // A pass that leaves invalid IR is at fault even if a later one is the one to die of it.
        let mut is_invalid = |output: &str| !hangs && self.session.disassemble(output.as_bytes()).is_err();
        Ok(steps.into_iter().find(|step| step.output.as_deref().is_none_or(&mut is_invalid)))
    }

    /// Judges one module that LLVM printed against another.
    pub(crate) fn validate_printed(&mut self, input: &str, output: &str) -> Vec<Judged> {
        match parse_and_verify(input) {
            Ok(module) => self.validate(&Input { text: input.to_owned(), module }, output),
            Err(message) => vec![Judged { name: Judged::MODULE.to_owned(), verdict: unreadable_output(&message) }],
        }
    }
}

fn is_large(module: &str) -> bool {
    module.len() * module.matches("\ndefine ").count() > FULL_TRACE_LIMIT
}
