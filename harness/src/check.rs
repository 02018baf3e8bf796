//! The three forms of `gepard check`.

use gepard_ir::{GlobalId, GlobalKind, Module};
use gepard_llvm::{Outcome, Pipeline, Step, Timings};
use gepard_validator::Validator;

use crate::blame::Blame;
use crate::error::Error;
use crate::guard::check_functions;
use crate::input::Input;
use crate::iterate::Iteration;
use crate::oracle::{Oracle, compare};
use crate::stats::Stats;
use crate::verdict::{Judged, Kind, Verdict};

/// One verdict, with what is known of its cause.
#[derive(Clone, Debug)]
pub struct Row {
    pub judged: Judged,
    pub blame: Option<Blame>,
    /// When each pass run was judged: its number, its C++ class and its verdict on this function.
    pub steps: Vec<(usize, String, Kind)>,
}

impl From<Judged> for Row {
    fn from(judged: Judged) -> Self {
        Self { judged, blame: None, steps: Vec::new() }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Report {
    pub rows: Vec<Row>,
    pub timings: Option<Timings>,
    pub iteration: Option<Iteration>,
    pub warnings: Vec<String>,
    pub stats: Stats,
}

impl Report {
    fn of(verdicts: Vec<Judged>) -> Self {
        Self { rows: verdicts.into_iter().map(Row::from).collect(), ..Self::default() }
    }

    pub fn worst(&self) -> Kind {
        self.rows.iter().map(|row| row.judged.verdict.kind()).max().unwrap_or(Kind::Unknown)
    }
}

/// Which functions to judge. The default is all.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    pub functions: Vec<String>,
    /// Either of these picks one pair; the other defaults to `src` or `tgt`.
    pub source_function: Option<String>,
    pub target_function: Option<String>,
}

impl Selection {
    fn pair(&self, source: &Module, target: &Module) -> Result<Option<(GlobalId, GlobalId)>, Error> {
        if self.source_function.is_none() && self.target_function.is_none() {
            return Ok(None);
        }
        let from = find_definition(source, self.source_function.as_deref().unwrap_or("src"))?;
        Ok(Some((from, find_definition(target, self.target_function.as_deref().unwrap_or("tgt"))?)))
    }
}

/// The function of this name, which must have a body.
pub fn find_definition(module: &Module, name: &str) -> Result<GlobalId, Error> {
    let found = definitions(module).find(|(_, defined)| *defined == name);
    found.map(|(id, _)| id).ok_or_else(|| Error::Usage(format!("no function @{name} is defined")))
}

/// The functions that have a body, with their names.
pub fn definitions(module: &Module) -> impl Iterator<Item = (GlobalId, &str)> {
    let defined = module.functions().filter(|(_, function)| !function.is_declaration());
    defined.map(|(id, _)| (id, module.globals[id].name.as_str()))
}

/// An empty file, as a failed step of a script leaves it, must not pass.
fn require_definition(module: &Module) -> Result<(), Error> {
    let is_defined = |&id: &GlobalId| match &module.globals[id].kind {
        GlobalKind::Function(function) => !function.is_declaration(),
        GlobalKind::Variable(variable) => variable.initializer.is_some(),
        GlobalKind::Alias { .. } | GlobalKind::IFunc { .. } => true,
    };
    let complaint = || Error::Usage("nothing to check: the source defines no function or global".to_owned());
    module.order.iter().any(is_defined).then_some(()).ok_or_else(complaint)
}

/// Judges every function of `source` that `target` must preserve.
pub fn modules(
    validator: &mut Validator,
    source: &Module,
    target: &Module,
    select: &Selection,
) -> Result<Report, Error> {
    if let Some((from, to)) = select.pair(source, target)? {
        return Ok(Report::of(vec![check_functions(validator, source, from, target, to)]));
    }
    require_definition(source)?;
    select.functions.iter().try_for_each(|name| find_definition(source, name).map(drop))?;
    Ok(Report::of(compare(validator, source, target, &select.functions)))
}

/// Judges each `@srcX` against the `@tgtX` of the same module.
pub fn pairs(validator: &mut Validator, module: &Module, select: &Selection) -> Result<Report, Error> {
    let (mut pairs, mut warnings) = (Vec::from_iter(select.pair(module, module)?), Vec::new());
    if pairs.is_empty() {
        for (from, name) in definitions(module) {
            let Some(suffix) = name.strip_prefix("src") else { continue };
            let is_selected = select.functions.is_empty() || select.functions.iter().any(|it| it == name);
            // `@srcset` is only a name, but `@src_x` without its partner is a slip.
            match find_definition(module, &format!("tgt{suffix}")) {
                _ if !is_selected => {}
                Ok(to) => pairs.push((from, to)),
                Err(_) if suffix.starts_with(char::is_alphabetic) && select.functions.is_empty() => {}
                Err(error) => warnings.push(format!("@{name} has no partner, and is not checked: {error}")),
            }
        }
    }
    if pairs.is_empty() {
        let advice = "nothing to check: give a target file, --passes, or a file with @src and @tgt";
        return Err(Error::Usage(warnings.into_iter().next().unwrap_or_else(|| advice.to_owned())));
    }
    let verdicts = pairs.into_iter().map(|(from, to)| check_functions(validator, module, from, module, to));
    Ok(Report { warnings, ..Report::of(verdicts.collect()) })
}

/// How far to look beyond the verdict on a pipeline as a whole.
#[derive(Clone, Copy, Debug)]
pub struct Depth {
    pub each_pass: bool,
    pub blame: bool,
    /// The most runs of the pipeline on its own result, the first one included.
    pub max_iterations: usize,
}

/// Runs `passes` on `input` and judges the result.
pub fn passes(oracle: &mut Oracle, input: &Input, passes: &str, depth: Depth) -> Result<Report, Error> {
    oracle.functions.iter().try_for_each(|name| find_definition(&input.module, name).map(drop))?;
    require_definition(&input.module)?;
    let pipeline = oracle.pipeline(passes)?;
    let input = oracle.readable(input);
    let case = oracle.judge(&input, &pipeline)?;
    let mut report = Report::of(case.verdicts);
    if let Some(output) = case.output.as_ref().filter(|_| depth.each_pass) {
        judge_each_pass(oracle, &input, &pipeline, &output.text, &mut report.rows)?;
    }
    for row in report.rows.iter_mut().filter(|row| depth.blame && row.judged.verdict.kind().is_finding()) {
        if row.blame.is_none() {
            row.blame = oracle.blame(&input, &pipeline, &row.judged)?;
        }
        if let Some(blame) = &mut row.blame {
            oracle.find_fold(blame, &row.judged)?;
        }
    }
    if let Some(output) = case.output {
        report.timings = output.timings;
        if depth.max_iterations > 1 {
            report.iteration = Some(oracle.iterate(&output.text, None, &pipeline, depth.max_iterations)?);
        }
    }
    report.stats = oracle.take_stats();
    report.timings.inspect(|timings| report.stats.spend("llvm", timings.parse + timings.pass + timings.print));
    Ok(report)
}

/// Refinement is transitive, so a function that every step preserves is preserved, and a wrong step is a fault even
/// if a later one hides it.
fn judge_each_pass(
    oracle: &mut Oracle,
    input: &Input,
    pipeline: &Pipeline,
    result: &str,
    rows: &mut Vec<Row>,
) -> Result<(), Error> {
    let trace = oracle.session.trace(&input.text, pipeline, None)?;
    if !matches!(trace.outcome, Outcome::Finished(_)) {
        let reason = "the pass runs are too many to print; try a smaller module".to_owned();
        rows.push(Judged { name: Judged::MODULE.to_owned(), verdict: Verdict::Unknown { reason } }.into());
        return Ok(());
    }
    // The chain must reach from the input to the result, so any gap between the traced runs is judged as a link too.
    let parsed = oracle.session.disassemble(input.text.as_bytes())?;
    let mut judged: Vec<(Option<&Step>, Vec<Judged>)> = vec![(None, oracle.validate(input, &parsed))];
    let traced = trace.steps.iter().filter_map(|step| Some((step, step.output.as_deref()?)));
    let links = traced.flat_map(|(step, output)| [(None, &*step.input), (Some(step), output)]);
    let mut reached = parsed.as_str();
    for (step, next) in links.chain([(None, result)]) {
        if reached.trim_end() != next.trim_end() {
            judged.push((step, oracle.validate_printed(reached, next)));
        }
        reached = next;
    }
    // A step may break a global or a function that the pipeline as a whole does not list.
    for found in judged.iter().flat_map(|(_, verdicts)| verdicts).filter(|it| it.verdict.kind().is_finding()) {
        if rows.iter().all(|row| row.judged.name != found.name) {
            rows.push(found.clone().into());
        }
    }
    for row in rows {
        let name = row.judged.name.clone();
        let is_about =
            |judged: &&Judged| judged.name == name || (judged.name == Judged::MODULE && !judged.verdict.kind().holds());
        let chain: Vec<(Option<&Step>, &Judged)> =
            judged.iter().filter_map(|(step, verdicts)| Some((*step, verdicts.iter().find(is_about)?))).collect();
        let numbered = chain
            .iter()
            .filter_map(|(step, judged)| step.map(|it| (it.number, it.class.clone(), judged.verdict.kind())));
        row.steps = numbered.collect();
        let Some(&(step, worst)) = chain.iter().rev().max_by_key(|(_, judged)| judged.verdict.severity()) else {
            continue;
        };
        let (stepwise, whole) = (worst.verdict.kind(), row.judged.verdict.kind());
        if stepwise.is_finding() && worst.verdict.severity() >= row.judged.verdict.severity() {
            row.judged.verdict = worst.verdict.clone();
            row.blame = step.map(|step| oracle.blame_step(step, pipeline, &row.judged)).transpose()?;
        } else if stepwise.holds() && stepwise < whole && !whole.is_finding() && chain.len() == judged.len() {
            row.judged.verdict = match &worst.verdict {
                // That a later step's source is always UB says nothing of the pipeline's.
                Verdict::Correct { .. } if step.is_some() => Verdict::Correct { source_always_ub: false },
                verdict => verdict.clone(),
            };
        }
    }
    Ok(())
}
