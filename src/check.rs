//! `gepard check`.

use std::collections::BTreeMap;
use std::path::Path;

use gepard_harness::check::{self, Depth, Report, Selection};
use gepard_harness::{Error, Input, Kind, Oracle, header};
use gepard_ir::Version;
use gepard_validator::{Options, Validator};
use serde_json::json;

use crate::args::{CheckArgs, open_llvm, semantics};
use crate::output::{Output, warn};

const DEFAULT_ITERATIONS: usize = 8;
/// A larger module is not iterated unless that is asked for.
const ITERATED_BYTES: usize = 64_000;

pub fn run(args: &CheckArgs, output: &Output) -> Result<u8, Error> {
    let choices: Vec<Option<&str>> = match args.llvm.as_slice() {
        [] => vec![None],
        given => given.iter().map(|choice| Some(choice.as_str())).collect(),
    };
    if args.source == Path::new("-") && args.target.as_ref() == Some(&args.source) {
        return Err(Error::Usage("only one of the two files can be standard input".to_owned()));
    }
    let settings = args.running.settings();
    let read =
        |path: &Path| Input::read(path, || open_llvm(choices[0], &settings).or_else(|_| open_llvm(None, &settings)));
    let (source, target) = (read(&args.source)?, args.target.as_deref().map(read).transpose()?);
    let names_pair = target.is_some() || args.src_fn.is_some() || args.tgt_fn.is_some();
    let passes = args.passes.as_deref().or(header(&source.text, "passes").filter(|_| !names_pair));
    if args.each_pass && passes.is_none() {
        return Err(Error::Usage("--each-pass needs --passes".to_owned()));
    }

    let mut versions: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    let mut worst = Kind::Correct;
    for &choice in &choices {
        let (version, report) = match passes {
            Some(passes) => check_passes(args, &source, passes, choice)?,
            None => check_pair(args, &source, target.as_ref(), choice)?,
        };
        if choices.len() > 1 {
            output.text(format_args!("LLVM {version}:\n"));
        }
        print(args, &report, &version, output);
        if args.stats {
            output.stats(&report.stats);
        }
        worst = worst.max(report.worst());
        let group = [(0, "clean"), (1, "faulty")].into_iter().find(|(code, _)| *code == report.worst().exit_code());
        versions.entry(group.map_or("undecided", |(_, group)| group)).or_default().push(version);
    }
    if choices.len() > 1 {
        output.text("\n");
        versions.iter().for_each(|(group, versions)| output.text(format_args!("{group}: {}\n", versions.join(", "))));
        output.json(json!({ "versions": versions }));
    }
    Ok(worst.exit_code())
}

fn options(args: &CheckArgs, version: Version) -> Options {
    let mut options = args.solver.apply(Options::new(version));
    (options.source_unroll, options.target_unroll) = (args.src_unroll, args.tgt_unroll);
    options.jobs = args.jobs.or(std::thread::available_parallelism().ok()).map_or(1, usize::from);
    options
}

fn check_passes(
    args: &CheckArgs,
    input: &Input,
    passes: &str,
    choice: Option<&str>,
) -> Result<(String, Report), Error> {
    let llvm = open_llvm(choice, &args.running.settings())?;
    let mut oracle = Oracle::new(&llvm, |version| options(args, version));
    oracle.functions = args.func.clone();
    let default_iterations = if input.text.len() > ITERATED_BYTES { 1 } else { DEFAULT_ITERATIONS };
    let max_iterations = args.max_iterations.map_or(default_iterations, usize::from);
    let depth = Depth { each_pass: args.each_pass, blame: !args.quiet, max_iterations };
    Ok((llvm.version().to_string(), check::passes(&mut oracle, input, passes, depth)?))
}

fn check_pair(
    args: &CheckArgs,
    source: &Input,
    target: Option<&Input>,
    choice: Option<&str>,
) -> Result<(String, Report), Error> {
    let version = semantics(choice)?;
    let mut validator = Validator::new(options(args, version));
    let select = Selection {
        functions: args.func.clone(),
        source_function: args.src_fn.clone(),
        target_function: args.tgt_fn.clone(),
    };
    let mut report = match target {
        Some(target) => check::modules(&mut validator, &source.module, &target.module, &select)?,
        None => check::pairs(&mut validator, &source.module, &select)?,
    };
    report.stats = validator.take_stats().into();
    Ok((version.0.to_string(), report))
}

fn print(args: &CheckArgs, report: &Report, version: &str, output: &Output) {
    report.warnings.iter().for_each(warn);
    for row in &report.rows {
        let mut object = row.to_json();
        object["llvm"] = version.into();
        if let Some(timings) = report.timings {
            let [parse, pass, print] = [timings.parse, timings.pass, timings.print].map(|time| time.as_secs_f64());
            object["llvm_seconds"] = json!({"parse": parse, "pass": pass, "print": print});
        }
        if let Some(iteration) = &report.iteration {
            object["iterations"] = iteration.to_json();
        }
        output.json(object);
        output.text(if args.quiet { row.judged.headline() + "\n" } else { row.to_string() });
    }
    if let Some(iteration) =
        report.iteration.as_ref().filter(|it| args.report_fixpoints || (it.is_noteworthy() && !args.quiet))
    {
        output.text(format_args!("note: {iteration}"));
    }
}
