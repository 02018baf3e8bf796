//! `gepard fuzz`.

mod args;

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;

use gepard_harness::campaign::{self, Config, Event, Summary};
use gepard_harness::{Error, report};
use gepard_ir::Version;
use gepard_validator::Options;

pub use args::FuzzArgs;

use crate::Context;

const DEFAULT_TIME: Duration = Duration::from_secs(60);
/// Coverage takes a second or two to set up, which a short campaign would feel.
const SHORTEST_COVERED: Duration = Duration::from_secs(120);

pub fn run(args: &FuzzArgs, context: &Context) -> Result<u8, Error> {
    let (output, jobs) = (&context.output, context.resources.jobs());
    if args.jobs.is_some_and(|asked| asked.get() > jobs) {
        output.warn(format_args!("the memory has room for {jobs} jobs; --memory raises that"));
    }
    let config = config(args, context)?;
    enable_coverage(args, &config, context)?;
    let ended = campaign::run(&config, &mut |event| match event {
        Event::Started(summary) => {
            output.text(format_args!("Fuzzing {:?} with seed {}\n", config.llvm, summary.seed));
            if summary.total().cases > 0 {
                output.text(format_args!("Resuming at {:.0} s, {}\n", summary.time.as_secs_f64(), progress(summary)));
            }
        }
        Event::Progress(summary) => output.progress(progress(summary)),
        Event::Found(entry, path) if entry.new => output.text(format_args!("found {}\n", path.display())),
        Event::Found(..) => {}
        Event::Warning(message) => output.warn(message),
    })?;
    let summary = report::publish(ended)?;
    if args.stats {
        output.stats(&summary.stats);
    }
    Ok(crate::report::conclude(&summary, output))
}

fn enable_coverage(args: &FuzzArgs, config: &Config, context: &Context) -> Result<(), Error> {
    let pays_off = config.feedback && config.time.is_some_and(|time| time >= SHORTEST_COVERED);
    if args.coverage {
        config.llvm.enable_coverage()?;
    } else if pays_off
        && !args.no_coverage
        && !config.llvm.is_opt()
        && let Err(error) = config.llvm.enable_coverage()
    {
        context.resources.halt().check()?;
        context.output.warn(format_args!("going on without coverage: {error}"));
    }
    Ok(())
}

fn config(args: &FuzzArgs, context: &Context) -> Result<Config, Error> {
    let settings = args.running.settings(&context.resources);
    let is_open_ended = args.cases.is_none() && args.artifact.is_empty();
    Ok(Config {
        llvm: context.open_llvm(args.llvm.as_deref(), &settings)?,
        flags: reproducing_flags(args),
        baseline: args
            .baseline
            .as_deref()
            .map(|choice| context.open_llvm(Some(choice), &settings.plain()))
            .transpose()?,
        passes: args.passes.clone(),
        profiles: args.profile.clone(),
        seed: args.seed,
        seeds: args.seeds.iter().filter(|path| !crate::prove::holds_rules(path)).cloned().collect(),
        seed_modules: crate::prove::seeds(&args.seeds, context)?,
        artifacts: args.artifact.clone(),
        feedback: args.feedback || args.coverage || (is_open_ended && !args.no_feedback),
        suppressions: args.suppressions.clone(),
        time: args.time.or(is_open_ended.then_some(DEFAULT_TIME)),
        cases: args.cases,
        max_findings: args.max_findings.map(usize::from),
        shard: args.shard.unwrap_or_default(),
        out: args.out.clone(),
        save_pairs: args.save_pairs.clone(),
        reduce: !args.no_reduce,
        max_iterations: args.max_iterations.into(),
        report_fixpoints: args.report_fixpoints,
        oracles: args.oracle.iter().copied().collect::<BTreeSet<_>>().into_iter().collect(),
        validation: args.solver.apply(Options::for_fuzzing(Version::DEFAULT)),
    })
}

/// The flags with which `gepard check` runs the same LLVM in the same way, from any folder.
fn reproducing_flags(args: &FuzzArgs) -> Vec<String> {
    let anywhere = |path: &Path| match std::path::absolute(path) {
        Ok(absolute) if path.exists() && path.to_string_lossy().parse::<u32>().is_err() => {
            absolute.display().to_string()
        }
        _ => path.display().to_string(),
    };
    let running = &args.running;
    let mut flags = Vec::from_iter(args.llvm.iter().map(|choice| ("--llvm", anywhere(choice.as_ref()))));
    flags.extend(running.load_pass_plugin.iter().map(|plugin| ("--load-pass-plugin", anywhere(plugin))));
    flags.extend(running.llvm_option.iter().map(|option| ("--llvm-option", option.clone())));
    flags.extend(running.pass_time.map(|time| ("--pass-time", format!("{}s", time.as_secs_f64()))));
    flags.extend(running.pass_memory.map(|mebibytes| ("--pass-memory", mebibytes.to_string())));
    flags.into_iter().flat_map(|(flag, value)| [flag.to_owned(), value]).collect()
}

fn progress(summary: &Summary) -> String {
    let (total, seconds) = (summary.total(), summary.time.as_secs_f64());
    let (cases, undecided, new) = (total.cases, total.undecided(), summary.new_findings());
    format!(
        "{cases} cases ({:.0}/s), {} rewrites, {undecided} undecided, {new} new findings",
        cases as f64 / seconds,
        total.rewrites
    )
}
