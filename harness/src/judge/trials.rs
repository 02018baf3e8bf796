//! How a file asks to be run: by its header, and by each of its RUN lines.

use gepard_ir::Attribute;
use gepard_llvm::Session;

use super::input::{Input, with_target_line};
use super::invocation::{Invocation, Vetting, is_licence, keeping_order, vet};
use super::oracle::{Oracle, laid_out, quoted};
use super::run_line::{Stage, Target, run_lines};
use super::setup::Setup;
use crate::error::{Error, refusable};
use crate::text::header;

/// The beginnings of the names of passes that change nothing.
const LOOKING: [&str; 4] = ["print", "verify", "require", "invalidate"];
/// Of those that draw into files or windows.
const DRAWING: [&str; 2] = ["dot-", "view-"];
/// Of those that instrument, rename or lower a module under terms that its IR does not state.
const NOT_REFINING: [&str; 31] = [
    "asan",
    "hwasan",
    "msan",
    "tsan",
    "dfsan",
    "nsan",
    "tysan",
    "rtsan",
    "sancov",
    "sanmd",
    "bounds-checking",
    "memprof",
    "instrprof",
    "pgo-instr-gen",
    "ctx-instr",
    "insert-gcov",
    "ee-instrument",
    "pseudo-probe",
    "kcfi",
    "cfguard",
    "safe-stack",
    "stack-protector",
    "internalize",
    "metarenamer",
    "rewrite-",
    "extract-blocks",
    "place-safepoints",
    "lower-atomic",
    "lower-invoke",
    "lowertypetests",
    "objc-arc",
];

/// A module for one target, and the ways to run it.
pub(crate) struct Trial {
    pub input: Input,
    /// The passes of one are empty if the file leaves them open.
    pub invocations: Vec<Invocation>,
    target: Target,
}

pub(crate) struct Trials {
    pub trials: Vec<Trial>,
    /// What the file asks for and does not get.
    pub unhonoured: Vec<String>,
    /// Whether it names passes that this LLVM cannot run.
    pub lacks_passes: bool,
}

/// Whether a file says how to run it.
pub(crate) fn names_pipelines(text: &str) -> bool {
    header(text, "passes").is_some() || !run_lines(text).is_empty()
}

impl Trial {
    pub fn describe_target(&self) -> String {
        self.target.flags().map(|flag| format!(" {flag}")).collect()
    }
}

impl Trials {
    pub fn of(oracle: &mut Oracle, input: &Input) -> Result<Self, Error> {
        let mut found = Self { trials: Vec::new(), unhonoured: Vec::new(), lacks_passes: false };
        oracle.session.use_options(&[])?;
        let passes = header(&input.text, "passes");
        match Setup::read(&input.text)?.options_for(&oracle.session) {
            Ok(options) if passes.is_none() && options.is_empty() => {}
            Ok(options) => {
                let invocation = Invocation { passes: passes.unwrap_or_default().to_owned(), options };
                found.add(oracle, input, "its header", invocation, Target::default())?;
            }
            Err(problem) => found.refuse("its header", &problem),
        }
        // The RUN lines of a reproducer are those of the seed that it came from.
        for line in run_lines(&input.text).into_iter().filter(|_| header(&input.text, "expect").is_none()) {
            let place = format!("the RUN line at line {}", line.number);
            match line.stages {
                Ok(stages) => {
                    let mut lose =
                        |problem: &str| found.unhonoured.push(format!("{place} is run only in part: {problem}"));
                    let (invocation, target) = joined(&mut oracle.session, stages, &mut lose)?;
                    match changes_meaning(&invocation) {
                        Some(word) => found.refuse(&place, &format!("{word} changes what a module means, by design")),
                        None => found.add(oracle, input, &place, invocation, target)?,
                    }
                }
                Err(problem) => found.refuse(&place, &problem),
            }
        }
        oracle.session.use_options(&[])?;
        found.excuse_other_targets(oracle)?;
        Ok(found)
    }

    /// A test for several targets may name a feature that only one of them has.
    fn excuse_other_targets(&self, oracle: &mut Oracle) -> Result<(), Error> {
        for trial in &self.trials {
            if trial.input.module.triple.is_some() && oracle.complaint_about_processors(&trial.input)?.is_none() {
                self.trials.iter().for_each(|other| oracle.excuse_processors(&other.input));
                break;
            }
        }
        Ok(())
    }

    fn refuse(&mut self, place: &str, problem: &str) {
        self.lacks_passes = true;
        self.unhonoured.push(format!("{place} is not run: {problem}"));
    }

    fn add(
        &mut self,
        oracle: &mut Oracle,
        input: &Input,
        place: &str,
        Invocation { passes, options }: Invocation,
        target: Target,
    ) -> Result<(), Error> {
        if let Some(name) = pass_among(&passes, &DRAWING) {
            self.refuse(place, &format!("{name} draws into a file"));
            return Ok(());
        }
        oracle.session.use_options(&[])?;
        let mut passes = passes.clone();
        if !passes.is_empty() {
            match refusable(oracle.session.pipeline(&passes))? {
                Ok(pipeline) => {
                    let only_looks = |pass: &String| LOOKING.iter().any(|start| pass.starts_with(start));
                    if pipeline.passes().iter().all(only_looks) {
                        super::NO_PASS.clone_into(&mut passes);
                    }
                }
                Err(refusal) => {
                    self.refuse(place, &refusal.to_string());
                    return Ok(());
                }
            }
        }
        let mut lose = |problem: String| self.unhonoured.push(format!("{place} is run only in part: {problem}"));
        let invocation = Invocation { passes, options: accepted(&mut oracle.session, options, &mut lose)? };
        if let Some(trial) = self.trials.iter_mut().find(|trial| trial.target == target) {
            if !trial.invocations.contains(&invocation) {
                trial.invocations.push(invocation);
            }
            return Ok(());
        }
        match retargeted(oracle, input, &target, &mut lose) {
            Ok(input) => self.trials.push(Trial { input, invocations: vec![invocation], target }),
            Err(Error::Input(problem)) => self.refuse(place, &problem),
            Err(error) => return Err(error),
        }
        Ok(())
    }
}

/// The first of `passes` whose name has one of these beginnings.
fn pass_among<'a>(passes: &'a str, starts: &[&str]) -> Option<&'a str> {
    passes.split([',', '(', ')']).map(str::trim).find(|name| starts.iter().any(|start| name.starts_with(start)))
}

/// A pass or an option after which the result need not refine the input.
fn changes_meaning(Invocation { passes, options }: &Invocation) -> Option<&str> {
    pass_among(passes, &NOT_REFINING).or(options.iter().map(String::as_str).find(|option| is_licence(option)))
}

/// The stages of a pipe as one run, as far as they have the same flags.
fn joined(
    session: &mut Session,
    stages: Vec<Stage>,
    lose: &mut dyn FnMut(&str),
) -> Result<(Invocation, Target), Error> {
    let (mut whole, mut whole_target) = (Invocation::default(), Target::default());
    session.use_options(&[])?;
    for Stage { passes, flags, target } in stages {
        let (mut old_passes, mut options) = (Vec::new(), Vec::new());
        for flag in flags {
            let may_be_pass =
                passes.is_none() && !flag.contains('=') && !DRAWING.iter().any(|it| flag[1..].starts_with(it));
            if may_be_pass && refusable(session.pipeline(&flag[1..]))?.is_ok() {
                old_passes.push(flag[1..].to_owned());
            } else {
                options.push(flag);
            }
        }
        let passes = passes.unwrap_or_else(|| old_passes.join(","));
        // A module keeps its target from one stage to the next.
        let keeps_target = target == Target::default() || target == whole_target;
        if whole.passes.is_empty() {
            whole = Invocation { passes, options };
            whole_target = if keeps_target { whole_target } else { target };
        } else if !passes.is_empty() && keeps_target && options == whole.options {
            whole.passes = format!("{},{passes}", whole.passes);
        } else if !passes.is_empty() {
            lose(&format!("it goes on to {passes} under other flags"));
            break;
        }
    }
    if whole.passes.is_empty() {
        super::NO_PASS.clone_into(&mut whole.passes);
    }
    Ok((Invocation { options: keeping_order(whole.options), ..whole }, whole_target))
}

/// Those of `options` that matter, are safe, and that this LLVM takes.
fn accepted(session: &mut Session, options: Vec<String>, lose: &mut dyn FnMut(String)) -> Result<Vec<String>, Error> {
    let mut kept = Vec::new();
    for option in options {
        match vet(&option) {
            Vetting::Pass => kept.push(option),
            Vetting::Drop => {}
            Vetting::Refuse if session.llvm().settings().options.contains(&option) => {}
            Vetting::Refuse if option.starts_with("-load") && !session.llvm().settings().plugins.is_empty() => {}
            Vetting::Refuse => lose(format!("{option} may touch files, so only the command line can give it")),
        }
    }
    if refusable(session.use_options(&kept))?.is_err() {
        for option in std::mem::take(&mut kept) {
            match refusable(session.use_options(&[&kept[..], std::slice::from_ref(&option)].concat()))? {
                Ok(()) => kept.push(option),
                Err(_) if session.llvm().is_opt() => lose(format!("{} does not take {option}", session.llvm())),
                Err(_) => lose(format!("libLLVM does not take {option}; if `opt` does, give that as --llvm")),
            }
        }
    }
    session.use_options(&[])?;
    Ok(kept)
}

/// The module as `opt` has it after reading it with these flags, so that a reproducer needs none of them.
fn retargeted(
    oracle: &mut Oracle,
    input: &Input,
    target: &Target,
    lose: &mut dyn FnMut(String),
) -> Result<Input, Error> {
    if *target == Target::default() {
        return Ok(input.clone());
    }
    let mut text = input.text.clone();
    if let Some(triple) = &target.triple {
        let triple = oracle.session.normalized_triple(triple)?;
        text = with_target_line(&text, "triple", &format!("target triple = \"{}\"", quoted(&triple)));
    }
    if let Some(layout) = &target.layout {
        text = with_target_line(&text, "datalayout", &format!("target datalayout = \"{}\"", quoted(layout)));
    }
    if let Some(printed) = oracle.session.reprint(&text)? {
        text = laid_out(&text, &printed).into_owned();
    }
    let mut input = Input::parse("with its target", &text)?;
    let attributes =
        [("target-cpu", target.cpu.clone().unwrap_or_default()), ("target-features", target.features.join(","))];
    for (key, value) in attributes.into_iter().filter(|(_, value)| !value.is_empty()) {
        let triple = quoted(input.module.triple.as_deref().unwrap_or_default());
        match oracle.session.complaint_about_processor(&triple, &format!("\"{key}\"=\"{}\"", quoted(&value)))? {
            Some(complaint) => lose(complaint),
            None if !input.unreadable.is_empty() => {
                lose(format!("gepard cannot read all of the file to give it {value}"))
            }
            None => input = Input::from_module(with_processor(input.module, key, &value), oracle.version()),
        }
    }
    Ok(input)
}

/// As in `opt`, a function keeps a processor of its own, and adds the features to its own.
fn with_processor(mut module: gepard_ir::Module, key: &str, value: &str) -> gepard_ir::Module {
    let functions = module.globals.values_mut().filter_map(|global| global.function_mut());
    for function in functions.filter(|function| !function.is_declaration()) {
        let value = match function.attributes.text(key) {
            Some(own) if key == "target-features" && !own.is_empty() => format!("{own},{value}"),
            Some(own) if !own.is_empty() => own.to_owned(),
            _ => value.to_owned(),
        };
        function.attributes.0.retain(|attribute| !matches!(attribute, Attribute::Text(name, _) if name == key));
        function.attributes.0.push(Attribute::Text(key.to_owned(), Some(value)));
    }
    module
}
