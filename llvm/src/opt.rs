//! Runs an `opt` binary once.

use std::io::Write;
use std::os::fd::AsRawFd;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use crate::attempt::{Attempt, Job, failure, without_file_name};
use crate::budget::{Budget, Limits};
use crate::error::Error;
use crate::outcome::{Outcome, Output, Phase, Samples};
use crate::process::{self, Process, Stop, Watch};

/// What `opt --version` prints.
pub(crate) fn banner(opt: &Path) -> Result<String, Error> {
    let mut process = spawn(opt, &["--version".to_owned()])?;
    let (printed, _) = read_to_end(&mut process, Watch::new(Limits::default().full(1 << 20)));
    process.finish();
    Ok(format!("{}{}", String::from_utf8_lossy(&printed), process.log()))
}

/// The output's `changed` is always true: only a second run could tell.
pub(crate) fn run(opt: &Path, options: &[String], start_up: Duration, job: &Job) -> Result<Attempt, Error> {
    let mut input = process::anonymous_file()?;
    input.write_all(job.input)?;
    let input_path = format!("/proc/{}/fd/{}", std::process::id(), input.as_raw_fd());
    let mut arguments = [options, &job.options, &["-S".to_owned(), input_path.clone()]].concat();
    if !job.pipeline.is_empty() {
        arguments.push(format!("-passes={}", job.pipeline));
    }
    let mut process = spawn(opt, &arguments)?;
    let budget = Budget { step: job.budget.step + start_up, total: job.budget.total + start_up, ..job.budget };
    let (printed, stop) = read_to_end(&mut process, Watch::new(budget));
    let code = if matches!(stop, Stop::Closed) { process.finish().and_then(|status| status.code()) } else { None };
    let log = process.log();
    let outcome = if code == Some(0) {
        let text = without_file_name(&String::from_utf8_lossy(&printed)).to_owned();
        Outcome::Finished(Output { text, changed: true, timings: None })
    } else if code == Some(1) && log.contains(&format!("{input_path}:")) {
        Outcome::Rejected(without_program_name(&log, opt).replace(&input_path, "input"))
    } else if code == Some(1) && !log.contains("BISECT: ") && !log.contains(crate::crash::FATAL_ERROR) {
        return Err(job.bad_pipeline(&without_program_name(&log, opt)));
    } else {
        let phase = match (printed.is_empty(), job.pipeline.is_empty()) {
            (false, _) => Phase::Print,
            (true, true) => Phase::Parse,
            (true, false) => Phase::Pass,
        };
        failure(&mut process, stop, phase, &job.budget)
    };
    Ok(Attempt { outcome, log, samples: Samples::default() })
}

fn spawn(opt: &Path, arguments: &[String]) -> Result<Process, Error> {
    let mut command = Command::new(opt);
    // Symbolizing a crash takes seconds; the dynamic symbol table is enough to tell crashes apart.
    command.args(arguments).env("LLVM_DISABLE_SYMBOLIZATION", "1");
    Process::spawn(command).map_err(|error| Error::Unusable(format!("cannot run {}: {error}", opt.display())))
}

fn read_to_end(process: &mut Process, mut watch: Watch) -> (Vec<u8>, Stop) {
    let mut printed = Vec::new();
    loop {
        if let Err(stop) = process.receive(&mut printed, &mut watch) {
            return (printed, stop);
        }
    }
}

fn without_program_name(log: &str, opt: &Path) -> String {
    log.replace(&format!("{}: ", opt.display()), "").trim_end().to_owned()
}
