//! `gepard fuzz`.

mod args;

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;

use gepard_harness::campaign::{self, Config, Event, Summary};
use gepard_harness::patch::Patch;
use gepard_harness::{Error, report};
use gepard_ir::Version;
use gepard_llvm::{Llvm, Settings};
use gepard_validator::Options;

pub use args::FuzzArgs;

use crate::Context;

const DEFAULT_TIME: Duration = Duration::from_secs(60);
/// Setting the breakpoints takes seconds.
const SHORTEST_COVERED: Duration = Duration::from_secs(120);
const STEPS_OF_PROGRESS: u64 = 100_000;
/// A run is examined as a hang only where the baseline ended at once, so it need not be waited for long.
const PATIENCE_BESIDE_A_BASELINE: u32 = 3;

pub fn run(args: &FuzzArgs, context: &Context) -> Result<u8, Error> {
    let (output, jobs) = (&context.output, context.resources.jobs());
    if args.jobs.is_some_and(|asked| asked.get() > jobs) {
        output.warn(format_args!("the memory has room for {jobs} jobs; --memory raises that"));
    }
    let config = config(args, context)?;
    if args.coverage {
        config.llvm.enable_coverage()?;
    } else if !args.no_coverage
        && coverage_pays(&config)
        && let Err(error) = config.llvm.enable_coverage()
    {
        output.warn(format_args!("going on without coverage: {error}"));
    }
    let ended = campaign::run(&config, &mut |event| match event {
        Event::Started(summary) => {
            output.text(format_args!("Fuzzing {:?} with seed {}\n", config.llvm, summary.seed));
            if summary.total().cases > 0 {
                output.text(format_args!("Resuming at {:.0} s, {}\n", summary.time.as_secs_f64(), progress(summary)));
            }
        }
        Event::Progress(summary) => {
            let of_time = config.time.map(|time| summary.time.div_duration_f64(time));
            let of_cases =
                config.cases.map(|cases| (summary.total().cases * config.shard.count) as f64 / cases.max(1) as f64);
            let done = of_time.into_iter().chain(of_cases).fold(0.0, f64::max).min(1.0);
            output.progress_of((done * STEPS_OF_PROGRESS as f64) as u64, STEPS_OF_PROGRESS, progress(summary));
        }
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

fn coverage_pays(config: &Config) -> bool {
    let is_long = config.time.is_some_and(|time| time >= SHORTEST_COVERED);
    is_long && config.feedback && config.patch.is_none() && !config.llvm.is_opt()
}

fn config(args: &FuzzArgs, context: &Context) -> Result<Config, Error> {
    let mut settings = args.running.settings(&context.resources);
    if args.patch.is_some() {
        settings.limits.patience = PATIENCE_BESIDE_A_BASELINE;
    }
    let is_open_ended = args.cases.is_none() && args.artifact.is_empty();
    let llvm = context.open_llvm(args.llvm.as_deref(), &settings)?;
    Ok(Config {
        patch: args.patch.as_ref().map(|path| Patch::read(path, &llvm)).transpose()?,
        baseline: baseline(args, &settings, context)?,
        llvm,
        flags: reproducing_flags(args),
        passes: args.passes.clone(),
        profiles: args.profile.clone(),
        seed: args.seed,
        seeds: args.seeds.iter().filter(|path| !crate::prove::holds_rules(path)).cloned().collect(),
        seed_modules: crate::prove::seeds(&args.seeds, context)?,
        artifacts: args.artifact.clone(),
        feedback: args.feedback || args.coverage || args.patch.is_some() || (is_open_ended && !args.no_feedback),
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

fn baseline(args: &FuzzArgs, tested: &Settings, context: &Context) -> Result<Option<Llvm>, Error> {
    let is_aimed = args.patch.is_some();
    let differs_by_plugins = !args.baseline_plugin.is_empty() || is_aimed && !tested.plugins.is_empty();
    if args.baseline.is_none() && !differs_by_plugins {
        let complaint = || Error::Usage("--patch needs --baseline, the same LLVM without the patch".to_owned());
        return if is_aimed { Err(complaint()) } else { Ok(None) };
    }
    let choice = args.baseline.as_deref().or(args.llvm.as_deref());
    let plain = Settings { plugins: args.baseline_plugin.clone(), is_lenient: is_aimed, ..tested.plain() };
    let mut baseline = context.open_llvm(choice, &plain)?;
    // An option that only one build had would make a difference that is not the patch's. One that the patch adds is left out.
    for option in tested.options.iter().filter(|_| is_aimed) {
        let mut settings = baseline.settings().clone();
        settings.options.push(option.clone());
        baseline = Llvm::open(choice, &settings).unwrap_or(baseline);
    }
    Ok(Some(baseline))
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
