//! Narrows a failure of a pipeline to one pass run, and a miscompile further to one fold.

use std::fmt;

use gepard_llvm::{Counter, Outcome, Pipeline, Step};
use serde::Serialize;

use super::input::Input;
use super::invocation::Invocation;
use super::oracle::Oracle;
use super::ruling::{Judged, Kind};
use crate::diagnose::{failing_step, is_large, stuck_step};
use crate::error::{Error, refusable};
use crate::text::{Listing, Origin, demangled, diff, has_constant_expression, indented};

/// What is blamed for a fold that LLVM makes as it reads.
pub(crate) const PARSER: &str = "<parser>";
/// The pipeline that shows such a fold.
pub(crate) const NO_PASS: &str = "verify";
/// A longer reproducer is only in the JSON.
const REPRODUCER_LINES_SHOWN: usize = 60;

/// The pass run at fault.
#[derive(Clone, Debug, Serialize)]
pub struct Blame {
    /// The pass as a pipeline of its own; else its C++ class; or `<parser>` for a fold that LLVM makes as it reads.
    pub pass: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub options: Vec<String>,
    /// Absent when the pipeline has one pass.
    #[serde(flatten)]
    pub run: Option<PassRun>,
    #[serde(flatten)]
    pub origin: Origin,
    /// The module as that pass run received it.
    pub input: String,
    /// Whether `pass` alone on `input` fails in the same way. It may not, if the pipeline gave it other parameters
    /// or stale analyses.
    pub reproduces: bool,
    /// What the pass run changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fold: Option<Fold>,
}

#[derive(Clone, Debug, Serialize)]
pub struct PassRun {
    #[serde(rename = "run")]
    pub number: usize,
    /// The function, loop or module that it ran on.
    #[serde(rename = "on")]
    pub unit: String,
}

/// The first step of a pass after which its result is wrong.
#[derive(Clone, Debug, Serialize)]
pub struct Fold {
    /// LLVM's debug counter, and the step's number in it, from 0.
    pub counter: &'static str,
    pub step: u64,
    pub diff: String,
    /// The module just before that step.
    #[serde(skip)]
    pub input: String,
}

/// A pass's result after some of its steps.
struct Partial {
    steps: u64,
    text: String,
    is_wrong: bool,
}

/// With one pass only the parser is left to blame, and it folds nothing but constant expressions.
pub(crate) fn is_obvious(input: &Input, pipeline: &Pipeline) -> bool {
    pipeline.is_single_pass() && !has_constant_expression(&input.text)
}

impl Oracle {
    /// The pass run behind `finding`, which came of `pipeline` on `input`. `None` if no single run can be shown wrong.
    pub fn blame(&mut self, input: &Input, pipeline: &Pipeline, finding: &Judged) -> Result<Option<Blame>, Error> {
        let options = self.options_in_force();
        let whole = |pass: &str, diff| Blame {
            pass: pass.to_owned(),
            options,
            run: None,
            origin: Origin { demangled: demangled(&finding.name), location: None },
            input: input.text.clone(),
            reproduces: true,
            diff,
            fold: None,
        };
        let kind = finding.ruling.kind();
        if kind == Kind::Incorrect {
            let parsed = self.session.disassemble(input.text.as_bytes())?;
            if self.refutes(input, &parsed, finding)? {
                return Ok(Some(whole(PARSER, Some(diff(&input.text, &parsed)))));
            }
        }
        if pipeline.is_single_pass() {
            return Ok(Some(whole(pipeline.written(), None)));
        }
        let step = match kind {
            Kind::Incorrect => self.wrong_step(input, pipeline, finding)?,
            Kind::Hang => stuck_step(&mut self.session, &input.text, pipeline)?,
            _ => failing_step(&mut self.session, &input.text, pipeline)?,
        };
        step.map(|step| self.blame_step(&step, pipeline, finding)).transpose()
    }

    fn options_in_force(&self) -> Vec<String> {
        [&self.session.llvm().settings().options, self.session.options()].concat()
    }

    pub(crate) fn blame_step(&mut self, step: &Step, whole: &Pipeline, finding: &Judged) -> Result<Blame, Error> {
        let candidates = self.session.pipelines_for(step, whole)?;
        let mut culprit = None;
        for pass in &candidates {
            if self.fails_alone(step, pass, finding)? {
                culprit = Some(pass);
                break;
            }
        }
        let listings =
            [&step.input, step.output.as_ref().unwrap_or(&step.input)].map(|it| Listing::new(it.to_string()));
        Ok(Blame {
            pass: culprit.or(candidates.first()).map_or(step.run.class.as_str(), Pipeline::written).to_owned(),
            options: self.options_in_force(),
            run: Some(PassRun { number: step.run.number, unit: step.run.unit.clone() }),
            origin: Origin::of(listings.each_ref(), &finding.name, &finding.ruling.reason().unwrap_or_default()),
            input: step.input.to_string(),
            reproduces: culprit.is_some(),
            diff: step.output.as_ref().map(|output| diff(&step.input, output)),
            fold: None,
        })
    }

    fn fails_alone(&mut self, step: &Step, pass: &Pipeline, finding: &Judged) -> Result<bool, Error> {
        let kind = finding.ruling.kind();
        if kind == Kind::Hang {
            // The whole pipeline has been given the full budget already.
            return Ok(self.session.try_run(&step.input, pass)?.is_none());
        }
        match self.session.run(&step.input, pass)? {
            Outcome::Finished(output) if kind == Kind::Incorrect => {
                self.refutes_step(&step.input, &output.text, finding)
            }
            Outcome::Crashed(_) | Outcome::InvalidOutput(_) | Outcome::OutOfMemory(_) => Ok(kind == Kind::Crash),
            _ => Ok(false),
        }
    }

    /// Bisects the debug counter of the blamed pass, where it has one that works, and records the fold in `blame`.
    pub fn find_fold(&mut self, blame: &mut Blame, finding: &Judged) -> Result<(), Error> {
        if !blame.reproduces || finding.ruling.kind() != Kind::Incorrect {
            return Ok(());
        }
        let Ok(pass) = refusable(self.session.pipeline(&blame.pass))? else { return Ok(()) };
        let Ok(input) = Input::parse("", &blame.input) else { return Ok(()) };
        let Some(counter) = self.session.counter(&input.text, &pass)? else { return Ok(()) };
        let mut after = |steps| self.partial(&input, &pass, counter, steps, finding);
        let Some(mut good) = after(0)?.filter(|state| !state.is_wrong) else { return Ok(()) };
        let Some(mut bad) = after(counter.steps)?.filter(|state| state.is_wrong) else { return Ok(()) };
        while bad.steps - good.steps > 1 {
            match after(good.steps.midpoint(bad.steps))? {
                Some(state) if state.is_wrong => bad = state,
                Some(state) => good = state,
                None => return Ok(()),
            }
        }
        let diff = diff(&good.text, &bad.text);
        blame.fold = Some(Fold { counter: counter.name, step: good.steps, diff, input: good.text });
        Ok(())
    }

    fn partial(
        &mut self,
        input: &Input,
        pass: &Pipeline,
        counter: Counter,
        steps: u64,
        finding: &Judged,
    ) -> Result<Option<Partial>, Error> {
        let Outcome::Finished(output) = self.session.run_steps(&input.text, pass, counter, steps)? else {
            return Ok(None);
        };
        let is_wrong = self.refutes(input, &output.text, finding)?;
        Ok(Some(Partial { steps, text: output.text, is_wrong }))
    }

    /// Whether `printed` is refuted against `source`, by a fault no more excusable than `finding`.
    fn refutes(&mut self, source: &Input, printed: &str, finding: &Judged) -> Result<bool, Error> {
        let is_excused = finding.ruling.known().is_some();
        let is_match = |judged: &Judged| {
            judged.name == finding.name
                && judged.ruling.kind() == Kind::Incorrect
                && (is_excused || judged.ruling.known().is_none())
        };
        let only = Vec::from_iter(source.defines(&finding.name).then(|| finding.name.clone()));
        Ok(self.only(only, |oracle| oracle.validate(&source.text, printed))?.iter().any(is_match))
    }

    fn refutes_step(&mut self, input: &str, printed: &str, finding: &Judged) -> Result<bool, Error> {
        Input::parse("", input).map_or(Ok(false), |source| self.refutes(&source, printed, finding))
    }

    fn wrong_step(&mut self, input: &Input, pipeline: &Pipeline, finding: &Judged) -> Result<Option<Step>, Error> {
        let function = is_large(&input.text).then_some(finding.name.as_str());
        for step in self.session.trace(&input.text, pipeline, function)?.steps {
            if let Some(output) = &step.output
                && self.refutes_step(&step.input, output, finding)?
            {
                return Ok(Some(step));
            }
        }
        Ok(None)
    }
}

impl fmt::Display for Blame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.run {
            Some(PassRun { number, unit }) => writeln!(f, "Blame: {}, pass run {number}, on {unit}", self.pass)?,
            None => writeln!(f, "Blame: {}", self.pass)?,
        }
        write!(f, "{}", self.origin)?;
        match (&self.fold, &self.diff) {
            (Some(fold), _) => write!(f, "The fold, at step {} of {}:\n{}", fold.step, fold.counter, fold.diff)?,
            (None, Some(diff)) => write!(f, "Its change:\n{diff}")?,
            (None, None) => {}
        }
        if self.run.is_none() {
            Ok(())
        } else if !self.reproduces {
            writeln!(f, "That pass does not fail alone on the same input; keep the whole pipeline.")
        } else if self.input.lines().count() > REPRODUCER_LINES_SHOWN {
            writeln!(f, "Its input is in the output of --json.")
        } else {
            let header = Invocation { passes: self.pass.clone(), options: self.options.clone() }.header();
            write!(f, "Reproducer:\n{}", indented(&(header + &self.input)))
        }
    }
}
