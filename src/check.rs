//! `gepard check`.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::time::Duration;

use clap::Args;
use gepard_harness::Error;
use gepard_harness::check::{self, Depth, Event, Form, Row, Run, Selection};
use gepard_harness::files::{OutputFile, STANDARD_STREAM};
use gepard_harness::judge::{Input, Judged, Kind, Oracle, Ruling, Stats};
use gepard_harness::text::shell_words;
use gepard_ir::Version;
use gepard_process::Halted;
use gepard_referee::{Referee, reason_for};
use gepard_validator::{Options, Reason};
use serde::Serialize;

use crate::flags::{RunningArgs, SolverArgs, choices, duration, function_name};
use crate::output::Output;
use crate::{Context, exit};

const DEFAULT_ITERATIONS: usize = 8;
/// A larger module is not iterated unless that is asked for.
const ITERATED_BYTES: usize = 64_000;

#[derive(Args)]
pub struct CheckArgs {
    /// The source, a file of @src/@tgt pairs, or the input of --passes; IR text or bitcode, `-` for standard input
    pub source: PathBuf,
    /// The target
    #[arg(conflicts_with_all = ["passes", "each_pass"])]
    pub target: Option<PathBuf>,
    /// Run this pipeline and check its result [default: the file's `; passes:` header and RUN lines]
    #[arg(long, value_name = "PIPELINE", allow_hyphen_values = true, conflicts_with_all = ["src_fn", "tgt_fn"])]
    pub passes: Option<String>,
    /// A major version, a libLLVM, an opt, or a build or install folder; repeat it to compare [default: Rust's own]
    #[arg(long)]
    pub llvm: Vec<String>,
    /// Check and list each pass run, even where the pipeline is proved as a whole
    #[arg(long)]
    pub each_pass: bool,
    /// Repeat the pipeline up to N times to see whether it settles [default: 8, or 1 for a module over 64 kB]
    #[arg(long, value_name = "N")]
    pub max_iterations: Option<NonZeroUsize>,
    /// Also report a fold that only a second run of the pipeline makes, and runs that never settle
    #[arg(long)]
    pub report_fixpoints: bool,
    /// Check only this function; may be repeated
    #[arg(long, value_name = "NAME", value_parser = function_name)]
    pub func: Vec<String>,
    /// The source function of the one pair to check
    #[arg(long, value_name = "NAME", value_parser = function_name)]
    pub src_fn: Option<String>,
    /// The target function of the one pair to check
    #[arg(long, value_name = "NAME", value_parser = function_name)]
    pub tgt_fn: Option<String>,
    /// Unroll the source's loops at least N times
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub src_unroll: u32,
    /// Unroll the target's loops at least N times
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub tgt_unroll: u32,
    /// Judge this many functions of a module at a time [default: the number of cores]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// End after this long, such as 90s or 10m; what was not reached is unknown
    #[arg(long, value_parser = duration)]
    pub time: Option<Duration>,
    /// Show where the time went, and which stage decided each function
    #[arg(long)]
    pub stats: bool,
    /// Also check that the source refines the target
    #[arg(long)]
    pub bidirectional: bool,
    /// Do not take a source that always has undefined behaviour for a proof
    #[arg(long)]
    pub fail_src_ub: bool,
    /// Stop at the first miscompile, hang or crash
    #[arg(long)]
    pub exit_on_error: bool,
    /// Write a closed program that shows the first wrong value under lli
    #[arg(long, value_name = "FILE")]
    pub emit_driver: Option<PathBuf>,
    /// Print one line for each verdict, and do not look for the pass at fault
    #[arg(long)]
    pub quiet: bool,
    #[command(flatten)]
    pub solver: SolverArgs,
    #[command(flatten)]
    pub running: RunningArgs,
}

impl CheckArgs {
    fn selection(&self) -> Selection {
        Selection {
            functions: self.func.clone(),
            source_function: self.src_fn.clone(),
            target_function: self.tgt_fn.clone(),
            is_reversed: false,
        }
    }

    pub fn options(&self, version: Version, context: &Context) -> Options {
        let mut options = self.solver.apply(Options::new(version));
        options.source_unroll = self.src_unroll;
        options.target_unroll = self.tgt_unroll;
        options.jobs = context.resources.jobs();
        options
    }
}

/// The last line of `--json`.
#[derive(Default, Serialize)]
struct Totals {
    total: BTreeMap<Kind, u64>,
    /// With several LLVMs, those that are `faulty`, `clean` and `undecided`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    versions: BTreeMap<&'static str, Vec<String>>,
}

pub fn run(args: &CheckArgs, context: &Context) -> Result<u8, Error> {
    let (output, choices) = (&context.output, choices(&args.llvm));
    if args.source == Path::new(STANDARD_STREAM) && args.target.as_ref() == Some(&args.source) {
        return Err(Error::Usage("only one of the two files can be standard input".to_owned()));
    }
    if let Some(compiler) = args.source.extension().and_then(|it| compiler_for(it.to_str()?)) {
        let command = shell_words(["gepard", "cc"].into_iter().chain(compiler.split(' ')).chain(args.source.to_str()));
        return Err(Error::Usage(format!(
            "{} is no IR; to validate its compilation, run `{command}`",
            args.source.display()
        )));
    }
    let any_llvm = || {
        context
            .open_llvm(choices[0], &context.plain_settings())
            .or_else(|_| context.open_llvm(None, &context.plain_settings()))
    };
    let read = |path: &Path| Input::read(path, &context.resources, any_llvm);
    let source = read(&args.source)?;
    let target = args.target.as_deref().map(read).transpose()?;
    let form = match args.passes {
        Some(_) => Form::Passes,
        None if target.is_some() || args.selection().names_pair() => Form::Pairs,
        None => Form::of(&source),
    };
    if args.each_pass && form == Form::Pairs {
        return Err(Error::Usage("--each-pass needs --passes".to_owned()));
    }

    if args.bidirectional && form != Form::Pairs && args.passes.is_none() {
        return Err(Error::Usage("--bidirectional needs a target, a pair or --passes".to_owned()));
    }
    let inputs: Vec<&Path> = [&args.source].into_iter().chain(&args.target).map(PathBuf::as_path).collect();
    let mut driver = args.emit_driver.as_deref().map(|path| OutputFile::claim(path, &inputs)).transpose()?;

    let mut totals = Totals::default();
    let mut halt = None;
    for &choice in &choices {
        let mut printer = Printer {
            args,
            output,
            context,
            is_reversed: false,
            refuted: Vec::new(),
            llvm: String::new(),
            counts: BTreeMap::new(),
            expected: 0,
        };
        let judged = judge(context, form, &source, target.as_ref(), choice, &mut printer);
        if let Some(file) = driver.take_if(|_| !printer.refuted.is_empty()) {
            crate::driver::emit(&file, args, &source, target.as_ref(), choice, &printer.refuted, context)?;
        }
        match judged {
            Err(Error::Halted(_)) if printer.is_done() => {}
            Err(Error::Halted(halted)) => {
                if printer.counts.is_empty() {
                    printer.print(&Judged::whole(Ruling::unknown(reason_for(halted))).into());
                }
                halt = Some(halted);
            }
            judged => judged?,
        }
        let worst = printer.counts.keys().max().copied().unwrap_or(Kind::Unknown);
        let group = match worst {
            _ if worst.is_finding() => "faulty",
            _ if worst.holds() => "clean",
            _ => "undecided",
        };
        if choices.len() > 1 {
            let name = if printer.llvm.is_empty() { choice.unwrap_or_default().to_owned() } else { printer.llvm };
            totals.versions.entry(group).or_default().push(name);
        }
        printer.counts.into_iter().for_each(|(kind, count)| *totals.total.entry(kind).or_default() += count);
        if args.exit_on_error && worst.is_finding() {
            break;
        }
    }
    driver.iter().try_for_each(OutputFile::clear)?;
    print_totals(&totals, args, output);
    let worst = totals.total.keys().max().copied().unwrap_or(Kind::Unknown);
    Ok(match halt {
        Some(Halted::OutOfTime) if worst.is_finding() => exit::FINDING,
        Some(halted) => exit::after(&halted.into(), output),
        None => worst.exit_code(),
    })
}

fn compiler_for(extension: &str) -> Option<&'static str> {
    match extension {
        "c" | "i" => Some("clang -O2 -c"),
        "cc" | "cpp" | "cxx" | "C" | "ii" => Some("clang++ -O2 -c"),
        "rs" => Some("rustc -O"),
        _ => None,
    }
}

fn print_totals(totals: &Totals, args: &CheckArgs, output: &Output) {
    output.json(totals);
    if !args.quiet && !totals.total.is_empty() {
        let counts: Vec<String> = totals.total.iter().map(|(kind, count)| format!("{count} {}", kind.word())).collect();
        output.text(format_args!("\nTotal: {}\n", counts.join(", ")));
    }
    output.text(if totals.versions.is_empty() { "" } else { "\n" });
    totals
        .versions
        .iter()
        .for_each(|(group, versions)| output.text(format_args!("{group}: {}\n", versions.join(", "))));
}

/// On one LLVM.
fn judge(
    context: &Context,
    form: Form,
    source: &Input,
    target: Option<&Input>,
    choice: Option<&str>,
    printer: &mut Printer,
) -> Result<(), Error> {
    let args = printer.args;
    let settings = args.running.settings(&context.resources);
    let llvm = (form != Form::Pairs).then(|| context.open_llvm(choice, &settings)).transpose()?;
    let mut oracle = llvm.map(|llvm| Oracle::new(&llvm, &args.options(Version::DEFAULT, context)));
    let version = oracle.as_ref().map_or_else(|| context.semantics(choice), |oracle| Ok(oracle.version()))?;
    printer.llvm = oracle.as_ref().map_or(version.0.to_string(), |oracle| oracle.session.llvm().version().to_string());
    if args.llvm.len() > 1 {
        printer.output.text(format_args!("LLVM {}:\n", printer.llvm));
    }
    let mut stats = Stats::default();
    let observe = &mut |event: Event| printer.observe(event);
    if form != Form::Passes {
        let mut referee = Referee::new(&context.resources, args.options(version, context));
        match target {
            Some(target) => check::modules(&mut referee, [source, target], &args.selection(), observe)?,
            None => check::pairs(&mut referee, source, &args.selection(), observe)?,
        }
        stats = referee.take_stats().into();
    }
    if let Some(oracle) = &mut oracle {
        if form == Form::Both {
            observe(Event::Heading("The passes that the file names".to_owned()));
        }
        oracle.functions.clone_from(&args.func);
        let usual_iterations = if source.text.len() > ITERATED_BYTES { 1 } else { DEFAULT_ITERATIONS };
        let max_iterations = args.max_iterations.map_or(usual_iterations, usize::from);
        let depth = Depth { each_pass: args.each_pass, blame: !args.quiet, max_iterations };
        match &args.passes {
            Some(passes) => check::passes(oracle, source, passes, depth, observe)?,
            None => check::as_the_file_says(oracle, source, depth, observe)?,
        }
        stats.merge(&oracle.take_stats());
    }
    if args.bidirectional && !printer.is_done() {
        let result = oracle.as_mut().zip(args.passes.as_ref()).map(|(it, passes)| check::result_of(it, source, passes));
        let (result, selection) = (result.transpose()?, Selection { is_reversed: true, ..args.selection() });
        let mut referee = Referee::new(&context.resources, args.options(version, context));
        printer.is_reversed = true;
        let observe = &mut |event: Event| printer.observe(event);
        observe(Event::Heading("In reverse".to_owned()));
        match (&result, target) {
            (Some(None), _) => {}
            (Some(Some(target)), _) | (_, Some(target)) => {
                check::modules(&mut referee, [source, target], &selection, observe)?
            }
            (None, None) => check::pairs(&mut referee, source, &selection, observe)?,
        }
    }
    if args.stats {
        context.output.stats(&stats);
    }
    Ok(())
}

struct Printer<'a> {
    args: &'a CheckArgs,
    output: &'a Output,
    context: &'a Context,
    is_reversed: bool,
    /// The refutations that a driver may be written for, with their pipelines.
    refuted: Vec<(Judged, Option<String>)>,
    llvm: String,
    counts: BTreeMap<Kind, u64>,
    expected: u64,
}

impl Printer<'_> {
    fn is_done(&self) -> bool {
        self.args.exit_on_error && self.counts.keys().any(|kind| kind.is_finding())
    }

    fn observe(&mut self, event: Event) {
        if self.is_done() {
            return;
        }
        let mut doing = String::new();
        match event {
            Event::Heading(heading) if !self.args.quiet => self.output.text(format_args!("\n{heading}:\n")),
            Event::Heading(_) => {}
            Event::Expect(count) => self.expected = self.counts.values().sum::<u64>() + count as u64,
            Event::Doing(what) => doing = format!("; {what}"),
            Event::Warning(message) => self.output.warn(message),
            Event::Row(row) => self.print(row),
            Event::Ran(run) => self.print_notes(run),
        }
        let given: u64 = self.counts.values().sum();
        match self.expected.max(given) {
            0 | 1 => self.output.progress(format_args!("judging{doing}")),
            total => self.output.progress_of(given, total, format_args!("{given} of {total} judged{doing}")),
        }
    }

    fn print(&mut self, row: &Row) {
        #[derive(Serialize)]
        struct Members<T> {
            #[serde(flatten)]
            row: T,
            #[serde(skip_serializing_if = "std::ops::Not::not")]
            reverse: bool,
        }
        let mut row = row.clone();
        if self.args.fail_src_ub && row.judged.ruling.is_always_ub() {
            row.judged.ruling = Ruling::unknown(Reason::SourceAlwaysUb);
        }
        let kind = row.judged.ruling.kind();
        *self.counts.entry(kind).or_default() += 1;
        self.context.has_finding.fetch_or(kind.is_finding(), Ordering::Relaxed);
        self.output.json(Members { row: row.json(&self.llvm), reverse: self.is_reversed });
        self.output.text(if self.args.quiet {
            row.judged.headline() + "\n"
        } else {
            row.describe(self.output.columns())
        });
        if kind == Kind::Incorrect && self.args.emit_driver.is_some() && !self.is_reversed {
            self.refuted.push((row.judged.clone(), row.run.map(|run| run.passes.clone())));
        }
        if self.is_done() && self.args.emit_driver.is_none() {
            self.context.resources.halt().call(Halted::OutOfTime);
        }
    }

    fn print_notes(&self, run: &Run) {
        run.note.iter().for_each(|note| self.output.warn(note));
        let is_shown = |noteworthy: bool| self.args.report_fixpoints || noteworthy && !self.args.quiet;
        if let Some(iteration) = run.iteration.as_ref().filter(|iteration| is_shown(iteration.is_noteworthy())) {
            self.output.text(format_args!("note: {iteration}"));
        }
    }
}
