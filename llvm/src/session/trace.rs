//! Follows a pipeline pass run by pass run, through LLVM's own IR dumps.
//!
//! One process runs the whole pipeline and prints the module before each pass run. That sees what skipping passes
//! with `-opt-bisect-limit` would miss: required passes, as a plugin's often are.

use std::sync::Arc;

use gepard_process::Bounds;

use super::Session;
use super::pipeline::{PROBE_MODULE, Pipeline};
use crate::attempt::{LOG_PASS_RUNS, without_file_name};
use crate::error::Error;
use crate::outcome::Outcome;

/// Printing the module at each pass run takes far longer than the passes.
const DUMP_SLOWDOWN: u32 = 4;

/// Passes whose name in a pipeline does not follow from their class's.
const IRREGULAR_NAMES: [(&str, &str); 24] = [
    ("AggressiveInstCombinePass", "aggressive-instcombine"),
    ("ArgumentPromotionPass", "argpromotion"),
    ("CallSiteSplittingPass", "callsite-splitting"),
    ("ConstantMergePass", "constmerge"),
    ("CorrelatedValuePropagationPass", "correlated-propagation"),
    ("DeadArgumentEliminationPass", "deadargelim"),
    ("IndVarSimplifyPass", "indvars"),
    ("InferFunctionAttrsPass", "inferattrs"),
    ("InlinerPass", "inline"),
    ("AlwaysInlinerPass", "always-inline"),
    ("LoopFullUnrollPass", "loop-unroll-full"),
    ("LoopIdiomRecognizePass", "loop-idiom"),
    ("LoopInstSimplifyPass", "loop-instsimplify"),
    ("LoopLoadEliminationPass", "loop-load-elim"),
    ("LoopSimplifyCFGPass", "loop-simplifycfg"),
    ("LoopStrengthReducePass", "loop-reduce"),
    ("LowerExpectIntrinsicPass", "lower-expect"),
    ("MergeFunctionsPass", "mergefunc"),
    ("MergedLoadStoreMotionPass", "mldst-motion"),
    ("PostOrderFunctionAttrsPass", "function-attrs"),
    ("PromotePass", "mem2reg"),
    ("ReversePostOrderFunctionAttrsPass", "rpo-function-attrs"),
    ("StraightLineStrengthReducePass", "slsr"),
    ("TailCallElimPass", "tailcallelim"),
];

/// One run of one pass.
#[derive(Clone, Debug)]
pub struct Step {
    /// Its position among the traced pass runs, from 1.
    pub number: usize,
    /// The pass's C++ class, such as `InstCombinePass`.
    pub class: String,
    /// The function, loop or other unit that it ran on, in LLVM's words.
    pub unit: String,
    pub input: Arc<str>,
    /// Absent if the pass run did not end.
    pub output: Option<Arc<str>>,
    /// The pass's name in a pipeline, where LLVM logs it.
    logged_name: Option<String>,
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

    /// The function that the last pass run to start was on, for a pipeline that hangs or crashes.
    pub fn last_function(&mut self, input: &str, pipeline: &Pipeline) -> Result<Option<String>, Error> {
        let log = self.run_hastily(input, pipeline.adapted(), LOG_PASS_RUNS)?.log;
        // Some versions name a loop without its function, which an earlier line then has.
        let function = |line: &str| {
            let unit = line.strip_prefix("BISECT: ")?.split_once(" on ")?.1;
            let name = unit.rsplit(" in function ").next()?.trim_matches(['(', ')']).split(", ").next()?;
            (!name.contains([' ', '['])).then(|| name.to_owned())
        };
        Ok(log.lines().rev().find_map(function))
    }

    /// The ways to run the pass of `step` alone, likeliest first. A default pipeline may set parameters that these lack.
    pub fn pipelines_for(&mut self, step: &Step, whole: &Pipeline) -> Result<Vec<Pipeline>, Error> {
        let mut guesses = guessed_names(&step.class);
        guesses.splice(..0, step.logged_name.clone());
        let is_guess = |pass: &&String| guesses.iter().any(|guess| guess == super::pipeline::base_name(pass));
        let (likely, unlikely): (Vec<&String>, Vec<&String>) = whole.passes().iter().partition(is_guess);
        let mut found: Vec<Pipeline> = Vec::new();
        for group in [likely, guesses.iter().collect(), unlikely] {
            for name in group {
                if found.iter().all(|pipeline| pipeline.written() != name) {
                    found.extend(self.pipeline_of_class(name, &step.class)?);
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

/// `GVNSinkPass` gives `gvn-sink` and `gvnsink`.
fn guessed_names(class: &str) -> Vec<String> {
    if let Some((_, name)) = IRREGULAR_NAMES.iter().find(|(irregular, _)| *irregular == class) {
        return vec![(*name).to_owned()];
    }
    let stem: Vec<char> = class.rsplit("::").next().unwrap_or(class).trim_end_matches("Pass").chars().collect();
    let mut dashed = String::new();
    for (index, letter) in stem.iter().enumerate() {
        let next_to_lower = |offset| stem.get(index.wrapping_add_signed(offset)).is_some_and(|it| it.is_lowercase());
        if index > 0 && letter.is_uppercase() && (next_to_lower(-1) || next_to_lower(1)) {
            dashed.push('-');
        }
        dashed.push(letter.to_ascii_lowercase());
    }
    let mut names = vec![dashed.replace('-', ""), dashed];
    names.dedup();
    names
}

/// `; *** IR Dump Before InstCombinePass on f ***`
struct Banner<'a> {
    before: bool,
    class: &'a str,
    unit: &'a str,
}

impl<'a> Banner<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let line = line.strip_prefix("; ").unwrap_or(line).strip_prefix("*** IR Dump ")?;
        let (when, rest) = line.split_once(' ')?;
        let (class, unit) = rest.split_once(" on ")?;
        Some(Self { before: when == "Before", class, unit: unit.split(" ***").next().unwrap_or(unit).trim() })
    }
}

fn steps(log: &str, outcome: &Outcome, dumps_after: bool) -> Vec<Step> {
    let mut steps = Vec::new();
    let (mut running, mut logged_name, mut count) = (None::<Step>, None, 0);
    let mut lines = log.split_inclusive('\n').peekable();
    while let Some(line) = lines.next() {
        // `BISECT: running pass (1) instcombine on f`
        if let Some(rest) = line.strip_prefix("BISECT: ") {
            logged_name = rest.split_once(") ").and_then(|(_, rest)| Some(rest.split_once(" on ")?.0.to_owned()));
        }
        let Some(banner) = Banner::parse(line) else { continue };
        let mut dump = String::new();
        while let Some(line) = lines.next_if(|line| !line.starts_with("BISECT: ") && Banner::parse(line).is_none()) {
            dump.push_str(line);
        }
        let Some(module) = module_in(&dump) else { continue };
        let module = match running.take() {
            Some(step) if *step.input == *module => step.input,
            Some(step) => {
                let module = Arc::<str>::from(module);
                // A run whose unit was deleted gets no dump after it.
                if !(dumps_after && banner.before) {
                    steps.push(Step { output: Some(module.clone()), ..step });
                }
                module
            }
            None => module.into(),
        };
        if banner.before {
            count += 1;
            let (class, unit) = (banner.class.to_owned(), banner.unit.to_owned());
            let logged_name = logged_name.take().filter(|name| *name != class);
            running = Some(Step { number: count, class, unit, input: module, output: None, logged_name });
        }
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

/// The module at the start of a dump, without whatever the pass or a crash handler wrote after it.
fn module_in(dump: &str) -> Option<&str> {
    const STARTS: [&str; 13] = [
        "; ",
        "@",
        "%",
        "$",
        "!",
        "target ",
        "define ",
        "declare ",
        "attributes ",
        "module ",
        "uselistorder",
        "^",
        "\n",
    ];
    let module = without_file_name(&dump[dump.find("; ModuleID = ")?..]);
    let (mut end, mut in_body) = (0, false);
    for line in module.split_inclusive('\n') {
        if !in_body && !STARTS.iter().any(|start| line.starts_with(start)) {
            break;
        }
        in_body = if in_body { line != "}\n" } else { line.starts_with("define ") };
        end += line.len();
    }
    (!in_body).then(|| &module[..end])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_guessed_from_classes() {
        assert_eq!(guessed_names("GVNSinkPass"), ["gvnsink", "gvn-sink"]);
        assert_eq!(guessed_names("EarlyCSEPass"), ["earlycse", "early-cse"]);
        assert_eq!(guessed_names("{anonymous}::SROAPass"), ["sroa"]);
        assert_eq!(guessed_names("PromotePass"), ["mem2reg"]);
    }
}
