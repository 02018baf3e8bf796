//! Follows a pipeline pass run by pass run, through LLVM's own IR dumps.
//!
//! One process runs the whole pipeline and prints the module before each pass run. That sees what skipping passes
//! with `-opt-bisect-limit` would miss: required passes, as a plugin's often are.

use std::sync::Arc;

use gepard_process::Bounds;

use super::Session;
use super::pipeline::{PROBE_MODULE, Pipeline};
use crate::attempt::LOG_PASS_RUNS;
use crate::dumps::{Banner, Dump, Lines, Optimizer, PassRun, Reader, functions_of};
use crate::error::Error;
use crate::names::guessed_names;
use crate::outcome::Outcome;

/// Printing the module at each pass run takes far longer than the passes.
const DUMP_SLOWDOWN: u32 = 4;

/// A pass run, and what it did.
#[derive(Clone, Debug)]
pub struct Step {
    pub run: PassRun,
    pub input: Arc<str>,
    /// Absent if the pass run did not end.
    pub output: Option<Arc<str>>,
}

#[derive(Clone, Debug)]
pub struct Trace {
    /// The pass runs that changed the module or did not end, in order.
    pub steps: Vec<Step>,
    /// How the traced run ended. If it is `OutputTooLarge`, later steps are missing.
    pub outcome: Outcome,
}

impl Session {
    /// Runs `pipeline` and records each step. On a large module, name one `function` to record only the pass runs
    /// that cover it.
    pub fn trace(&mut self, input: &str, pipeline: &Pipeline, function: Option<&str>) -> Result<Trace, Error> {
        self.trace_within(input, pipeline, function, self.limits.full(input.len()))
    }

    /// As [`trace`](Self::trace), for a pipeline that is known to hang: gives up on a pass run much sooner.
    pub fn trace_hang(&mut self, input: &str, pipeline: &Pipeline, function: Option<&str>) -> Result<Trace, Error> {
        self.trace_within(input, pipeline, function, self.limits.hasty(input.len()))
    }

    fn trace_within(
        &self,
        input: &str,
        pipeline: &Pipeline,
        function: Option<&str>,
        mut bounds: Bounds,
    ) -> Result<Trace, Error> {
        bounds.total *= DUMP_SLOWDOWN;
        let options = [LOG_PASS_RUNS, "-print-before-all", "-print-module-scope"];
        let mut job = self.job(input.as_bytes(), pipeline.adapted(), &options, bounds);
        if let Some(function) = function {
            // The next dump may come after runs on other functions, so it cannot serve as this run's output.
            job.options.extend(["-print-after-all".to_owned(), format!("-filter-print-funcs={function}")]);
        }
        let attempt = self.llvm.run_fresh(&job, self.limits)?;
        let steps = steps(&attempt.log, &attempt.outcome, function.is_some());
        Ok(Trace { steps, outcome: attempt.outcome })
    }

    /// For following a pipeline that is known to end.
    pub fn optimizer<'a>(&'a self, input: &'a str, pipeline: &'a Pipeline) -> impl Optimizer<Error = Error> + 'a {
        Rerun { session: self, input, pipeline }
    }

    /// The function that the last pass run to start was on, for a pipeline that hangs or crashes.
    pub fn last_function(&mut self, input: &str, pipeline: &Pipeline) -> Result<Option<String>, Error> {
        let log = self.run_hastily(input, pipeline.adapted(), LOG_PASS_RUNS)?.log;
        // Some versions name a loop without its function, which an earlier line then has.
        let function =
            |line: &str| Some(functions_of(line.strip_prefix("BISECT: ")?.split_once(" on ")?.1)?[0].to_owned());
        Ok(log.lines().rev().find_map(function))
    }

    /// The ways to run the pass of `step` alone, likeliest first. A default pipeline may set parameters that these lack.
    pub fn pipelines_for(&mut self, step: &Step, whole: &Pipeline) -> Result<Vec<Pipeline>, Error> {
        let mut guesses = guessed_names(&step.run.class);
        guesses.splice(..0, step.run.logged_name.clone());
        let is_guess = |pass: &&String| guesses.iter().any(|guess| guess == super::pipeline::base_name(pass));
        let (likely, unlikely): (Vec<&String>, Vec<&String>) = whole.passes().iter().partition(is_guess);
        let mut found: Vec<Pipeline> = Vec::new();
        for group in [likely, guesses.iter().collect(), unlikely] {
            for name in group {
                if found.iter().all(|pipeline| pipeline.written() != name) {
                    found.extend(self.pipeline_of_class(name, &step.run.class)?);
                }
            }
            if !found.is_empty() {
                break;
            }
        }
        Ok(found)
    }

    /// The pipeline `name`, if it runs the pass `class` and is not a whole default pipeline.
    fn pipeline_of_class(&mut self, name: &str, class: &str) -> Result<Option<Pipeline>, Error> {
        const MOST_HELPER_PASSES: usize = 8;
        let pipeline = match self.pipeline(name) {
            Err(Error::BadPipeline { .. }) => return Ok(None),
            other => other?,
        };
        let log = self.run_fresh(PROBE_MODULE.as_bytes(), pipeline.adapted(), &["-print-before-all"])?.log;
        let classes: Vec<&str> = log.lines().filter_map(Banner::parse).map(|banner| banner.class).collect();
        Ok((classes.contains(&class) && classes.len() <= MOST_HELPER_PASSES).then_some(pipeline))
    }
}

struct Rerun<'a> {
    session: &'a Session,
    input: &'a str,
    pipeline: &'a Pipeline,
}

impl Optimizer for Rerun<'_> {
    type Error = Error;

    fn major(&self) -> u32 {
        self.session.llvm.version().major
    }

    fn most_dumps(&self) -> usize {
        /// Inlining and unrolling make a module larger.
        const GROWTH: usize = 4;
        self.session.limits.output_bytes as usize / (GROWTH * self.input.len().max(1))
    }

    fn run(&mut self, options: &[String], lines: Lines<Error>) -> Result<bool, Error> {
        let (session, options) = (self.session, options.iter().map(String::as_str).collect::<Vec<_>>());
        let mut bounds = session.limits.full(self.input.len());
        bounds.total *= DUMP_SLOWDOWN;
        let job = session.job(self.input.as_bytes(), self.pipeline.adapted(), &options, bounds);
        let attempt = session.llvm.run_fresh(&job, session.limits)?;
        attempt.log.split_inclusive('\n').try_for_each(lines)?;
        Ok(matches!(attempt.outcome, Outcome::Finished(_)))
    }
}

fn steps(log: &str, outcome: &Outcome, dumps_after: bool) -> Vec<Step> {
    let (mut steps, mut running, mut reader) = (Vec::new(), None::<Step>, Reader::default());
    let lines = log.split_inclusive('\n').map(Some).chain([None]);
    for Dump { run, is_before, module } in lines.filter_map(|line| match line {
        Some(line) => reader.read(line),
        None => reader.end(),
    }) {
        let module = match running.take() {
            Some(step) if *step.input == *module => step.input,
            Some(step) => {
                let module = Arc::<str>::from(module);
                // A run whose unit was deleted gets no dump after it.
                if !(dumps_after && is_before) {
                    steps.push(Step { output: Some(module.clone()), ..step });
                }
                module
            }
            None => module.into(),
        };
        running = is_before.then_some(Step { run, input: module, output: None });
    }
    match (running, outcome) {
        (Some(step), Outcome::Finished(output)) if !dumps_after && output.text.trim_end() != step.input.trim_end() => {
            steps.push(Step { output: Some(output.text.as_str().into()), ..step });
        }
        (Some(step), Outcome::Crashed(_) | Outcome::Hung(_) | Outcome::OutOfMemory(_)) => steps.push(step),
        _ => {}
    }
    steps
}
