//! Runs an `opt` binary once.

use std::io::Write;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use gepard_process::{Bounds, Process, SharedFile, Stop};

use crate::attempt::{Attempt, Job, without_file_name};
use crate::budget::Limits;
use crate::error::Error;
use crate::launch::Launch;
use crate::outcome::{Crash, Outcome, Output, Phase};
use crate::version::Version;

/// What `opt --version` says.
pub(crate) fn version(opt: &Path, launch: Launch) -> Result<Option<Version>, Error> {
    let mut process = spawn(opt, &["--version".to_owned()], launch)?;
    let mut watch = process.watch(Limits::start_up());
    match process.read_to_end(&mut watch) {
        (_, Stop::Halted(halted)) => Err(halted.into()),
        (printed, _) => Ok(Version::in_banner(&format!("{}{}", String::from_utf8_lossy(&printed), process.log()))),
    }
}

/// The output's `changed` is always true: only a second run could tell.
pub(crate) fn run(
    opt: &Path,
    options: &[String],
    start_up: Duration,
    job: &Job,
    launch: Launch,
) -> Result<Attempt, Error> {
    let mut input = SharedFile::new()?;
    input.0.write_all(job.input)?;
    let input_path = input.path().display().to_string();
    let mut arguments = [options, &job.options, &["-S".to_owned(), input_path.clone()]].concat();
    if !job.pipeline.is_empty() {
        arguments.push(format!("-passes={}", job.pipeline));
    }
    let mut process = spawn(opt, &arguments, launch)?;
    let Bounds { step, total, .. } = job.bounds;
    let mut watch = process.watch(Bounds { step: step + start_up, total: total + start_up, ..job.bounds });
    let (printed, stop) = process.read_to_end(&mut watch);
    let code = if stop == Stop::Closed { process.finish().and_then(|status| status.code()) } else { None };
    if let Some(code @ (0 | 1)) = code {
        let log = process.log();
        if code == 0 {
            let text = without_file_name(&String::from_utf8_lossy(&printed)).to_owned();
            return Ok(Attempt::ended(Outcome::Finished(Output { text, changed: true, timings: None }), log));
        }
        let complaint = log.replace(&format!("{}: ", opt.display()), "").trim_end().to_owned();
        if log.contains(&format!("{input_path}:")) || log.contains("unrecognized architecture") {
            return Ok(Attempt::ended(Outcome::Rejected(complaint.replace(&input_path, "input")), log));
        }
        if !log.contains("BISECT: ") && !log.contains(crate::crash::FATAL_ERROR) {
            return Err(job.bad_pipeline(&complaint));
        }
    }
    let phase = match (printed.is_empty(), job.pipeline.is_empty()) {
        (false, _) => Phase::Print,
        (true, true) => Phase::Parse,
        (true, false) => Phase::Pass,
    };
    let mut attempt = Attempt::failed(&mut process, stop, phase)?;
    if let Outcome::Crashed(Crash { log, .. }) | Outcome::InvalidOutput(log) = &mut attempt.outcome {
        *log = log.replace(&input_path, "input.ll");
    }
    Ok(attempt)
}

fn spawn(opt: &Path, arguments: &[String], launch: Launch) -> Result<Process, Error> {
    let mut command = Command::new(opt);
    // Symbolizing a crash takes seconds; the dynamic symbol table is enough to tell crashes apart.
    command.args(arguments).env("LLVM_DISABLE_SYMBOLIZATION", "1");
    launch.spawn(command).map_err(|error| match error {
        gepard_process::Error::Io(error) => Error::Unusable(format!("cannot run {}: {error}", opt.display())),
        halted => halted.into(),
    })
}
