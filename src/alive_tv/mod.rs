//! `gepard alive-tv`: alive-tv's arguments, lines and exit codes, with gepard's verdicts.

mod args;
mod report;
mod transcript;

use std::path::Path;

pub use args::{AliveArgs, in_our_spelling, refuse_usage};
use gepard_harness::Error;
use gepard_harness::check::{self, Depth, Event, Selection};
use gepard_harness::judge::{Input, Judged, Oracle};
use gepard_ir::Version;
use gepard_referee::Referee;
use gepard_validator::Options;
use report::Report;
use transcript::{CORRECT, Counts};

use crate::Context;

/// A transformation that does not verify is no error to alive-tv. These are its codes for those that are.
const ERRORS: u8 = 1;
const BAD_INPUT: u8 = 255;

pub fn run(args: &AliveArgs, context: &Context) -> Result<u8, Error> {
    let error = match verify_all(args, context) {
        Err(error @ Error::Halted(_)) => return Err(error),
        Err(error) => error,
        code => return code,
    };
    context.output.error(&error);
    Ok(if matches!(error, Error::Input(_) | Error::Llvm(_)) { BAD_INPUT } else { ERRORS })
}

fn verify_all(args: &AliveArgs, context: &Context) -> Result<u8, Error> {
    args.refusal().map_or(Ok(()), |refusal| Err(Error::Usage(format!("cannot honour {refusal}"))))?;
    let open = || context.open_llvm(args.llvm.as_deref(), &context.plain_settings());
    let read = |path: &Path| Input::read(path, &context.resources, open);
    let (source, mut target) = (read(&args.source)?, args.target.as_deref().map(read).transpose()?);
    let mut report = Report::open(args, &context.output)?;
    let mut pairs = if target.is_none() { pairs_in(&source, args) } else { Vec::new() };
    let has_summary = pairs.len() != 1;
    let mut referee = Referee::new(&context.resources, options(args, context.semantics(args.llvm.as_deref())?));
    let mut oracle = None;
    if pairs.is_empty() && target.is_none() {
        let oracle = oracle.insert(Oracle::new(&open()?, &referee.options));
        let failed =
            || Error::Usage(format!("LLVM fails on {}; `gepard check --passes` says how", args.source.display()));
        target = Some(check::result_of(oracle, &source, &args.passes)?.ok_or_else(failed)?);
        referee.options.version = oracle.version();
    }
    if let Some(target) = &target {
        let is_wanted =
            |name: &&str| target.defines(name) && (args.func.is_empty() || args.func.iter().any(|it| it == name));
        pairs = source.function_names().filter(is_wanted).map(|name| [name; 2].map(str::to_owned)).collect();
    }
    let mut verifier = Verifier {
        args,
        referee,
        oracle,
        source: &source,
        target: target.as_ref(),
        counts: Counts::default(),
        of_modules: Vec::new(),
    };
    if target.is_some() && args.func.is_empty() && !args.skip_smt {
        verifier.of_modules = verifier.verdicts(None, false)?;
    }
    for names in &pairs {
        report.write(&verifier.verify(names)?)?;
        if args.exit_on_error && verifier.counts.incorrect > 0 {
            break;
        }
    }
    let Verifier { mut counts, of_modules, .. } = verifier;
    // Globals and the module as a whole get no lines from alive-tv, but must not be wrong in silence.
    let is_left =
        |judged: &&Judged| !judged.ruling.kind().holds() && pairs.iter().all(|[name, _]| *name != judged.name);
    for judged in of_modules.iter().filter(is_left) {
        report.write(&format!("\n{}\n{}\n{}", "-".repeat(40), judged.headline(), counts.tell(judged, args)))?;
    }
    if has_summary && !(args.exit_on_error && counts.incorrect > 0) {
        report.write(&counts.summary())?;
    }
    if args.save_ir && counts.incorrect > 0 {
        report.save_ir(&source.text)?;
    }
    Ok(if counts.errors > 0 { ERRORS } else { 0 })
}

fn options(args: &AliveArgs, version: Version) -> Options {
    let mut options = Options::new(version);
    (options.undef_inputs, options.poison_inputs) = (!args.disable_undef_input, !args.disable_poison_input);
    (options.source_unroll, options.target_unroll) = (args.src_unroll, args.tgt_unroll);
    options.solver_budget_ms = args.smt_to.filter(|&budget| budget > 0).unwrap_or(options.solver_budget_ms);
    options.query_folder.clone_from(&args.smt_bench);
    options
}

/// The two names of a pair end alike: in nothing, in a number, or in `_` and any text.
fn pairs_in(input: &Input, args: &AliveArgs) -> Vec<[String; 2]> {
    let pair = |name: &str| {
        let end = name
            .strip_prefix(&args.src_fn)
            .filter(|end| end.starts_with('_') || end.bytes().all(|it| it.is_ascii_digit()))?;
        Some([name.to_owned(), format!("{}{end}", args.tgt_fn)]).filter(|[_, target]| input.defines(target))
    };
    input.function_names().filter_map(pair).collect()
}

struct Verifier<'a> {
    args: &'a AliveArgs,
    referee: Referee,
    /// Present if passes made the target.
    oracle: Option<Oracle>,
    source: &'a Input,
    /// Absent for pairs in one file.
    target: Option<&'a Input>,
    counts: Counts,
    /// The verdicts on two whole modules.
    of_modules: Vec<Judged>,
}

impl Verifier<'_> {
    /// The lines on one transformation.
    fn verify(&mut self, names: &[String; 2]) -> Result<String, Error> {
        let (args, sides) = (self.args, [(self.source, &names[0]), (self.target.unwrap_or(self.source), &names[1])]);
        let [old, new] = sides.map(|(input, name)| input.definition_text(name));
        let heading = if args.quiet { String::new() } else { format!("\n{}\n{old}=>\n{new}", "-".repeat(40)) };
        let [old_type, new_type] = sides.map(|(input, name)| input.signature_text(name));
        if args.skip_smt || old_type.zip(new_type).is_some_and(|(old, new)| old != new) {
            let why = if args.skip_smt { "Skip" } else { "Signature mismatch between src and tgt" };
            return Ok(heading + &self.counts.fail(why));
        }
        // Equal text may still differ in what it refers to, so it is judged all the same.
        let judged = self.judge(names, false)?;
        let mut lines = self.counts.tell(&judged, args);
        if old == new && !args.always_verify {
            lines = lines.replace(CORRECT, &format!("{CORRECT} (syntactically equal)"));
        }
        if args.bidirectional && judged.ruling.kind().holds() {
            lines += &transcript::reverse(&self.judge(names, true)?, args);
        }
        Ok(heading + &lines)
    }

    fn judge(&mut self, names: &[String; 2], is_reversed: bool) -> Result<Judged, Error> {
        let known = self.of_modules.iter().find(|judged| judged.name == names[0] && !is_reversed);
        let verdicts = known.cloned().map_or_else(|| self.verdicts(Some(names), is_reversed), |it| Ok(vec![it]))?;
        Judged::worst(&verdicts).cloned().ok_or_else(|| Error::Usage(format!("@{} got no verdict", names[0])))
    }

    /// On one transformation, or on all that the target must preserve.
    fn verdicts(&mut self, names: Option<&[String; 2]>, is_reversed: bool) -> Result<Vec<Judged>, Error> {
        let mut verdicts = Vec::new();
        let observe = &mut |event: Event| {
            if let Event::Row(row) = event {
                verdicts.push(row.judged.clone());
            }
        };
        let [source_function, target_function] = [0, 1].map(|side| names.map(|names| names[side].clone()));
        let only =
            Selection { functions: Vec::from_iter(source_function.clone()), is_reversed, ..Selection::default() };
        match (&mut self.oracle, self.target) {
            (Some(oracle), _) if !is_reversed => {
                oracle.functions = only.functions;
                let depth = Depth { each_pass: false, blame: false, max_iterations: 1 };
                check::passes(oracle, self.source, &self.args.passes, depth, observe)?;
            }
            (_, Some(target)) => check::modules(&mut self.referee, [self.source, target], &only, observe)?,
            (_, None) => {
                let pair = Selection { functions: Vec::new(), source_function, target_function, is_reversed };
                check::pairs(&mut self.referee, self.source, &pair, observe)?;
            }
        }
        Ok(verdicts)
    }
}
