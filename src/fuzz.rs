//! `gepard fuzz`.

use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, SystemTime};

use gepard_harness::Error;
use gepard_harness::campaign::{self, Config, Event, Summary};
use gepard_ir::Version;
use gepard_llvm::Settings;
use gepard_validator::Options;
use serde_json::json;
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::args::{FuzzArgs, open_llvm};
use crate::output::{Output, to_stderr, warn};

const DEFAULT_TIME: Duration = Duration::from_secs(60);
/// `timeout` signals a process and then its group, which must not count as being told twice.
const ECHO_TIME: Duration = Duration::from_millis(500);
pub const ERASE_LINE: &str = "\r\x1b[K";

pub fn run(args: &FuzzArgs, output: &Output) -> Result<u8, Error> {
    let config = config(args)?;
    let on_terminal = io::stderr().is_terminal();
    let erase_progress = || to_stderr(if on_terminal { ERASE_LINE } else { "" });
    output.text(format_args!("Fuzzing {:?} with seed {}\n", config.llvm, config.seed));
    let result = campaign::run(&config, &stop_on_signal(), &mut |event| {
        erase_progress();
        match event {
            Event::Progress(summary) if on_terminal => to_stderr(progress(summary)),
            Event::Found(finding, path) if finding.is_new() => output.text(format_args!("found {}\n", path.display())),
            Event::Warning(message) => warn(message),
            _ => {}
        }
    });
    erase_progress();
    let summary = result?;
    summary.groups().into_iter().for_each(|group| output.json(json!({ "finding": group.to_json() })));
    output.json(json!({ "summary": summary.to_json() }));
    output.text(format_args!("\n{summary}"));
    if summary.total().panics > 0 {
        warn(format_args!("gepard panicked on {} cases, which were not checked", summary.total().panics));
    }
    Ok(u8::from(summary.new_findings() > 0))
}

fn config(args: &FuzzArgs) -> Result<Config, Error> {
    let settings = args.running.settings();
    let plain = Settings { limits: settings.limits, ..Settings::default() };
    let clock = || SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_millis() as u64);
    Ok(Config {
        llvm: open_llvm(args.llvm.as_deref(), &settings)?,
        baseline: args.baseline.as_deref().map(|choice| open_llvm(Some(choice), &plain)).transpose()?,
        passes: args.passes.clone(),
        profiles: args.profile.clone(),
        seed: args.seed.unwrap_or_else(clock),
        seeds: args.seeds.clone(),
        time: args.time.or(args.cases.is_none().then_some(DEFAULT_TIME)),
        cases: args.cases,
        max_findings: args.max_findings.map(usize::from),
        shard: args.shard.unwrap_or_default(),
        threads: args.jobs.or(thread::available_parallelism().ok()).map_or(1, usize::from),
        out: args.out.clone(),
        save_pairs: args.save_pairs.clone(),
        reduce: !args.no_reduce,
        max_iterations: args.max_iterations.into(),
        report_fixpoints: args.report_fixpoints,
        validation: args.solver.apply(Options::for_fuzzing(Version::NEWEST)),
    })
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
        "{seconds:.0} s, {cases} cases ({:.0}/s), {undecided} undecided, {new} new findings",
        cases as f64 / seconds
    )
}
