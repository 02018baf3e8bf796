//! `gepard reduce`.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::Args;
use gepard_harness::Error;
use gepard_harness::judge::{Input, JudgedJson, Kind, Oracle};
use gepard_harness::reduce::{self, Destination, Goal, Improved, Outcome, Script, Size, Step};
use gepard_harness::replay::setup_of;
use gepard_harness::store::{Expectation, Finding};
use gepard_ir::Version;
use gepard_llvm::Llvm;
use gepard_validator::Options;
use serde::Serialize;

use crate::flags::{RunningArgs, SolverArgs, choices, duration, function_name, one_of};
use crate::{Context, exit};

#[derive(Args)]
pub struct ReduceArgs {
    /// IR text or bitcode, `-` for standard input, or a stored finding's folder
    pub input: PathBuf,
    /// The reduced module; a lit test, the src/tgt pair and a report go beside it
    #[arg(short, long, value_name = "OUT.ll")]
    pub output: PathBuf,
    /// The pipeline that fails [default: the file's `; passes:` header, or its RUN lines]
    #[arg(long, value_name = "PIPELINE", allow_hyphen_values = true)]
    pub passes: Option<String>,
    /// A major version, a libLLVM, an opt, or a build or install folder; if repeated, each goes on failing or stays
    /// clean [default: Rust's own]
    #[arg(long)]
    pub llvm: Vec<String>,
    /// Keep the module clean on this LLVM; it gets no plugins or options
    #[arg(long, value_name = "LLVM")]
    pub baseline: Option<String>,
    /// The failure that is meant [default: a crash or a hang if there is one, else a miscompile]
    #[arg(long, value_name = "FAILURE", value_parser = one_of::<Expectation>())]
    pub expect: Option<Expectation>,
    /// Reduce the miscompile of this function [default: the first]
    #[arg(long, value_name = "NAME", value_parser = function_name)]
    pub func: Option<String>,
    /// Keep what this program exits with 0 on, given a candidate's path as its last argument
    #[arg(long, value_name = "SCRIPT", conflicts_with_all = ["passes", "baseline", "func", "expect"])]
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

/// What a reduction came to.
struct Done {
    before: Size,
    after: Size,
    tests: u64,
    files: Vec<PathBuf>,
    /// Absent under a script.
    finding: Option<Finding>,
    /// With several LLVMs, what each made of the input; `None` where it only had to end.
    versions: Vec<(String, Option<Kind>)>,
}

#[derive(Serialize)]
struct Line<'a> {
    #[serde(flatten)]
    failure: Option<Failure<'a>>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    versions: BTreeMap<&'a str, &'a str>,
    instructions: Change,
    tests: u64,
    seconds: f64,
    interrupted: bool,
    files: Vec<String>,
}

#[derive(Serialize)]
struct Failure<'a> {
    #[serde(flatten)]
    judged: JudgedJson<'a>,
    passes: &'a str,
    llvm: &'a str,
}

#[derive(Serialize)]
struct Change {
    before: usize,
    after: usize,
}

pub fn run(args: &ReduceArgs, context: &Context) -> Result<u8, Error> {
    let (start, output) = (Instant::now(), &context.output);
    let path = if args.input.is_dir() { args.input.join("repro.ll") } else { args.input.clone() };
    let claim = if args.test.is_some() { Destination::alone } else { Destination::with_companions };
    let destination = claim(&args.output, &[&path])?;
    let first_llvm = || context.open_llvm(choices(&args.llvm)[0], &context.plain_settings());
    let input = Input::read(&path, &context.resources, first_llvm)?;
    input
        .unreadable
        .iter()
        .take(1)
        .for_each(|lost| output.warn(format_args!("candidates lack what gepard cannot read: {lost}")));
    let improved = &mut |text: &str, Step { size, tests, shrank }: Step| {
        output.progress(format_args!("{} instructions after {tests} tests; shrank {shrank}", size.instructions));
        destination.save_progress(text)
    };
    output.progress("looking for the failure");
    let done = match &args.test {
        Some(program) => with_script(args, context, program, &input, &destination, improved)?,
        None => match with_llvm(args, context, &path, &input, &destination, improved)? {
            Ok(done) => done,
            Err(code) => return Ok(code),
        },
    };
    let interrupted = context.resources.halt().check().is_err();
    let (before, after, tests) = (done.before.instructions, done.after.instructions, done.tests);
    let word = |kind: &Option<Kind>| kind.map_or("ends", Kind::word);
    let line = Line {
        failure: done.finding.as_ref().map(|it| Failure {
            judged: it.judged.json(),
            passes: &it.passes,
            llvm: &it.llvm,
        }),
        versions: done.versions.iter().map(|(version, kind)| (version.as_str(), word(kind))).collect(),
        instructions: Change { before, after },
        tests,
        seconds: start.elapsed().as_secs_f64(),
        interrupted,
        files: done.files.iter().map(|file| file.display().to_string()).collect(),
    };
    output.json(&line);
    done.finding.iter().for_each(|finding| output.text(format_args!("{}\n", finding.reproducer())));
    done.versions.iter().for_each(|(version, kind)| output.text(format_args!("LLVM {version}: {}\n", word(kind))));
    let verb = if interrupted { "Interrupted, having reduced" } else { "Reduced" };
    output
        .text(format_args!("{verb} {before} instructions to {after} in {:.1} s, with {tests} tests.\n", line.seconds));
    line.files.iter().for_each(|file| output.text(format_args!("wrote {file}\n")));
    Ok(if interrupted { exit::INTERRUPTED } else { 0 })
}

fn with_script(
    args: &ReduceArgs,
    context: &Context,
    program: &Path,
    input: &Input,
    destination: &Destination,
    improved: Improved,
) -> Result<Done, Error> {
    let script = Script {
        program: program.to_owned(),
        arguments: args.test_arg.clone(),
        time_limit: args.test_time,
        resources: context.resources.clone(),
    };
    let version = args.llvm.first().map(|choice| context.semantics(Some(choice))).transpose()?;
    let (text, Step { size: after, tests, .. }) = script.reduce(&input.module, version, improved)?;
    destination.save(&text)?;
    let files = vec![args.output.clone()];
    Ok(Done { before: Size::of(&input.module), after, tests, files, finding: None, versions: Vec::new() })
}

/// The inner error is the exit code, if there is nothing to reduce.
fn with_llvm(
    args: &ReduceArgs,
    context: &Context,
    path: &Path,
    input: &Input,
    destination: &Destination,
    improved: Improved,
) -> Result<Result<Done, u8>, Error> {
    let settings = args.running.settings(&context.resources);
    let options = args.solver.apply(Options::new(Version::DEFAULT));
    let oracle = |llvm: Llvm| Oracle::new(&llvm, &options);
    let opened = choices(&args.llvm).into_iter().map(|choice| context.open_llvm(choice, &settings).map(oracle));
    let mut oracles = opened.collect::<Result<Vec<_>, _>>()?;
    oracles.iter_mut().for_each(|oracle| oracle.functions.extend(args.func.clone()));
    let open_plain = |choice| context.open_llvm(Some(choice), &settings.plain()).map(oracle);
    let mut baseline = args.baseline.as_deref().map(open_plain).transpose()?;

    let goal =
        Goal { input, passes: args.passes.as_deref(), setup: &setup_of(path, &input.text)?, expectation: args.expect };
    let (reduction, kinds) = match reduce::reduce(&mut oracles, baseline.as_mut(), goal, improved)? {
        Outcome::Reduced(reduction, kinds) => (*reduction, kinds),
        Outcome::NoFailure(worst) => {
            let failure = args.expect.map_or("failure".to_owned(), |expected| expected.to_string());
            let instead = worst.as_ref().map_or("the pipeline ends".to_owned(), |worst| worst.headline());
            context.output.error(format_args!("there is no {failure} to reduce: {instead}"));
            return Ok(Err(worst.map_or(0, |worst| worst.ruling.kind().exit_code()).max(exit::BAD_USAGE)));
        }
    };
    let names: Vec<String> = oracles.iter().map(|oracle| oracle.session.llvm().version().to_string()).collect();
    let faulty = names.iter().position(|name| *name == reduction.finding.llvm).unwrap_or(0);
    let pipeline = oracles[faulty].session.pipeline(&reduction.finding.passes)?;
    let files = destination.file(&reduction.finding, pipeline.adapted())?;
    let versions = names.into_iter().zip(kinds).filter(|_| oracles.len() > 1).collect();
    let reduce::Reduction { before, after, tests, finding, .. } = reduction;
    Ok(Ok(Done { before, after, tests, files, finding: Some(finding), versions }))
}
