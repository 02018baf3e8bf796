//! `gepard fuzz`.

mod args;
mod settings;

use std::collections::BTreeSet;
use std::io::{self, IsTerminal};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use gepard_harness::Error;
use gepard_harness::campaign::{self, Config, Event, Summary};
use gepard_ir::Version;
use gepard_llvm::Settings;
use gepard_validator::Options;
use signal_hook::consts::{SIGINT, SIGTERM};

pub use args::FuzzArgs;
pub use settings::parse_with_settings;

use crate::args::open_llvm;
use crate::output::{Output, to_stderr, warn};

const DEFAULT_TIME: Duration = Duration::from_secs(60);
/// Coverage takes a second or two to set up, which a short campaign would feel.
const SHORTEST_COVERED: Duration = Duration::from_secs(120);
/// `timeout` signals a process and then its group, which must not count as being told twice.
const ECHO_TIME: Duration = Duration::from_millis(500);
pub const ERASE_LINE: &str = "\r\x1b[K";

pub fn run(args: &FuzzArgs, output: &Output) -> Result<u8, Error> {
    let config = config(args)?;
    enable_coverage(args, &config)?;
    let on_terminal = io::stderr().is_terminal();
    let erase_progress = || to_stderr(if on_terminal { ERASE_LINE } else { "" });
    let result = campaign::run(&config, &stop_on_signal(), &mut |event| {
        erase_progress();
        match event {
            Event::Started(summary) => {
                output.text(format_args!("Fuzzing {:?} with seed {}\n", config.llvm, summary.seed));
                if summary.total().cases > 0 {
                    output.text(format_args!("Resuming at {}\n", progress(summary)));
                }
            }
            Event::Progress(summary) if on_terminal => to_stderr(progress(summary)),
            Event::Found(entry, path) if entry.new => output.text(format_args!("found {}\n", path.display())),
            Event::Warning(message) => warn(message),
            _ => {}
        }
    });
    erase_progress();
    let summary = result?;
    if args.stats {
        output.stats(&summary.stats);
    }
    Ok(crate::report::conclude(&summary, output))
}

fn enable_coverage(args: &FuzzArgs, config: &Config) -> Result<(), Error> {
    let pays_off = config.feedback && config.time.is_some_and(|time| time >= SHORTEST_COVERED);
    if args.coverage {
        config.llvm.enable_coverage()?;
    } else if pays_off
        && !args.no_coverage
        && !config.llvm.is_opt()
        && let Err(error) = config.llvm.enable_coverage()
    {
        warn(format!("going on without coverage: {error}"));
    }
    Ok(())
}

fn config(args: &FuzzArgs) -> Result<Config, Error> {
    let settings = args.running.settings();
    let plain = Settings { limits: settings.limits, ..Settings::default() };
    let is_open_ended = args.cases.is_none() && args.artifact.is_empty();
    Ok(Config {
        llvm: open_llvm(args.llvm.as_deref(), &settings)?,
        flags: reproducing_flags(args),
        baseline: args.baseline.as_deref().map(|choice| open_llvm(Some(choice), &plain)).transpose()?,
        passes: args.passes.clone(),
        profiles: args.profile.clone(),
        seed: args.seed,
        seeds: args.seeds.iter().filter(|path| !crate::prove::holds_rules(path)).cloned().collect(),
        seed_modules: crate::prove::seeds(&args.seeds)?,
        artifacts: args.artifact.clone(),
        feedback: args.feedback || args.coverage || (is_open_ended && !args.no_feedback),
        suppressions: args.suppressions.clone(),
        time: args.time.or(is_open_ended.then_some(DEFAULT_TIME)),
        cases: args.cases,
        max_findings: args.max_findings.map(usize::from),
        shard: args.shard.unwrap_or_default(),
        threads: args.jobs.or(thread::available_parallelism().ok()).map_or(1, usize::from),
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

/// The first signal ends the campaign with its summary, and a later one ends the process.
pub fn stop_on_signal() -> Arc<AtomicBool> {
    let [stop, told] = [false; 2].map(|flag| Arc::new(AtomicBool::new(flag)));
    for signal in [SIGINT, SIGTERM] {
        let registered = signal_hook::flag::register_conditional_default(signal, told.clone())
            .and_then(|_| signal_hook::flag::register(signal, stop.clone()));
        registered
            .err()
            .into_iter()
            .for_each(|error| warn(format_args!("an interrupt will lose the summary: {error}")));
    }
    let watched = stop.clone();
    thread::spawn(move || {
        while !watched.load(Ordering::Relaxed) {
            thread::sleep(ECHO_TIME);
        }
        thread::sleep(ECHO_TIME);
        told.store(true, Ordering::Relaxed);
    });
    stop
}

fn progress(summary: &Summary) -> String {
    let (total, seconds) = (summary.total(), summary.time.as_secs_f64());
    let (cases, undecided, new) = (total.cases, total.undecided(), summary.new_findings());
    format!(
        "{seconds:.0} s, {cases} cases ({:.0}/s), {} rewrites, {undecided} undecided, {new} new findings",
        cases as f64 / seconds,
        total.rewrites
    )
}
