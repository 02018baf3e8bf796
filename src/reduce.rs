//! `gepard reduce`.

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use clap::Args;
use gepard_harness::reduce::{self, Control, Destination, Outcome, Script, Size, Step};
use gepard_harness::{Error, Input, Oracle, header};
use gepard_llvm::{Llvm, Settings};
use gepard_validator::Options;
use serde_json::{Value, json};

use crate::args::{RunningArgs, SolverArgs, duration, function_name, open_llvm, semantics};
use crate::fuzz::{ERASE_LINE, stop_on_signal};
use crate::output::{Output, to_stderr};

const NOTHING_TO_REDUCE: u8 = 2;
/// What a shell reports for a command that an interrupt ended.
const INTERRUPTED: u8 = 130;

#[derive(Args)]
pub struct ReduceArgs {
    /// IR text or bitcode, `-` for standard input, or a stored finding's folder
    pub input: PathBuf,
    /// The reduced module; a lit test, the src/tgt pair and a report go beside it
    #[arg(short, long, value_name = "OUT.ll")]
    pub output: PathBuf,
    /// The pipeline that fails [default: the file's `; passes:` header]
    #[arg(long, value_name = "PIPELINE", allow_hyphen_values = true)]
    pub passes: Option<String>,
    /// A major version, a libLLVM, an opt, or a build or install folder; if repeated, each goes on failing or stays
    /// clean [default: Rust's own]
    #[arg(long)]
    pub llvm: Vec<String>,
    /// Keep the module clean on this LLVM; it gets no plugins or options
    #[arg(long, value_name = "LLVM")]
    pub baseline: Option<String>,
    /// Reduce the miscompile of this function [default: the first]
    #[arg(long, value_name = "NAME", value_parser = function_name)]
    pub func: Option<String>,
    /// Keep what this program exits with 0 on, given a candidate's path as its last argument
    #[arg(long, value_name = "SCRIPT", conflicts_with_all = ["passes", "baseline", "func"])]
    pub test: Option<PathBuf>,
    /// An argument for the script; may be repeated
    #[arg(long, value_name = "ARG", allow_hyphen_values = true, requires = "test")]
    pub test_arg: Vec<OsString>,
    /// End a run of the script after this long; its candidate is not kept
    #[arg(long, value_name = "TIME", value_parser = duration, default_value = "60s")]
    pub test_time: Duration,
    #[command(flatten)]
    pub solver: SolverArgs,
    #[command(flatten)]
    pub running: RunningArgs,
}

pub fn run(args: &ReduceArgs, output: &Output) -> Result<u8, Error> {
    let start = Instant::now();
    let path = if args.input.is_dir() { args.input.join("repro.ll") } else { args.input.clone() };
    let destination = Destination::new(&args.output, &path)?;
    let settings = args.running.settings();
    let input = Input::read(&path, || open_llvm(args.llvm.first().map(String::as_str), &settings))?;
    let (signal, on_terminal) = (stop_on_signal(), io::stderr().is_terminal());
    let stop = || signal.load(Ordering::Relaxed);
    let mut improved = |text: &str, Step { size, tests, shrank }: Step| {
        if on_terminal {
            to_stderr(format_args!(
                "{ERASE_LINE}{} instructions after {tests} tests; shrank {shrank}",
                size.instructions
            ));
        }
        destination.save_progress(text)
    };
    let control = &mut Control { stop: &stop, improved: &mut improved };
    let result = match &args.test {
        Some(program) => with_script(args, program, &input, &destination, control),
        None => with_llvm(args, &settings, &input, &destination, control),
    };
    to_stderr(if on_terminal { ERASE_LINE } else { "" });
    let Done { mut object, text, sizes: [before, after], tests, files } = match result? {
        Ok(done) => done,
        Err(code) => return Ok(code),
    };
    let seconds = start.elapsed().as_secs_f64();
    object["instructions"] = json!({"before": before.instructions, "after": after.instructions});
    (object["tests"], object["seconds"], object["interrupted"]) = (tests.into(), seconds.into(), stop().into());
    object["files"] = files.iter().map(|file| file.to_string_lossy()).collect();
    output.json(object);
    let verb = if stop() { "Interrupted, having reduced" } else { "Reduced" };
    let (before, after) = (before.instructions, after.instructions);
    output.text(format_args!("{text}{verb} {before} instructions to {after} in {seconds:.1} s, with {tests} tests.\n"));
    files.iter().for_each(|file| output.text(format_args!("wrote {}\n", file.display())));
    Ok(if stop() { INTERRUPTED } else { 0 })
}

struct Done {
    object: Value,
    text: String,
    sizes: [Size; 2],
    tests: u64,
    files: Vec<PathBuf>,
}

/// A reduction, or the exit code if there was nothing to reduce.
type Ending = Result<Done, u8>;

fn with_script(
    args: &ReduceArgs,
    program: &std::path::Path,
    input: &Input,
    destination: &Destination,
    control: &mut Control,
) -> Result<Ending, Error> {
    let script = Script { program: program.to_owned(), arguments: args.test_arg.clone(), time_limit: args.test_time };
    let version = args.llvm.first().map(|choice| semantics(Some(choice))).transpose()?;
    let (text, step) = script.reduce(&input.module, version, control)?;
    destination.save(&text)?;
    let (sizes, files) = ([Size::of(&input.module), step.size], vec![args.output.clone()]);
    Ok(Ok(Done { object: json!({}), text: String::new(), sizes, tests: step.tests, files }))
}

fn with_llvm(
    args: &ReduceArgs,
    settings: &Settings,
    input: &Input,
    destination: &Destination,
    control: &mut Control,
) -> Result<Ending, Error> {
    let passes = args.passes.as_deref().or(header(&input.text, "passes"));
    let passes =
        passes.ok_or_else(|| Error::Usage("give --passes, --test, or a file with a `; passes:` header".into()))?;
    let oracle = |llvm: Llvm| Oracle::new(&llvm, |version| args.solver.apply(Options::new(version)));
    let choices = args.llvm.iter().map(|choice| Some(choice.as_str())).chain(args.llvm.is_empty().then_some(None));
    let mut oracles = choices.map(|choice| open_llvm(choice, settings).map(oracle)).collect::<Result<Vec<_>, _>>()?;
    oracles.iter_mut().for_each(|oracle| oracle.functions.extend(args.func.clone()));
    let plain = Settings { limits: settings.limits, ..Settings::default() };
    let mut baseline =
        args.baseline.as_deref().map(|choice| open_llvm(Some(choice), &plain).map(oracle)).transpose()?;

    let (reduction, kinds) = match reduce::reduce(&mut oracles, baseline.as_mut(), input, passes, control)? {
        Outcome::Reduced(reduction, kinds) => (reduction, kinds),
        Outcome::NoFailure(judged) => {
            crate::output::error(format_args!("there is no failure to reduce: {}", judged.headline()));
            return Ok(Err(judged.verdict.kind().exit_code().max(NOTHING_TO_REDUCE)));
        }
    };
    let finding = &reduction.finding;
    let faulty = kinds.iter().position(|kind| kind.is_finding()).unwrap_or(0);
    let files = destination.file(finding, oracles[faulty].pipeline(&finding.passes)?.adapted(), settings)?;
    let mut object = finding.judged.to_json();
    (object["passes"], object["llvm"]) = (finding.passes.as_str().into(), finding.llvm.as_str().into());
    let mut text = format!("{}\n", finding.reproducer());
    if oracles.len() > 1 {
        for (oracle, kind) in oracles.iter().zip(&kinds) {
            let version = oracle.session.llvm().version().to_string();
            text += &format!("LLVM {version}: {}\n", kind.word());
            object["versions"][version] = kind.word().into();
        }
    }
    Ok(Ok(Done { object, text, sizes: [reduction.before, reduction.after], tests: reduction.tests, files }))
}
