//! A user's test as the predicate, under llvm-reduce's protocol: it gets its arguments and then the candidate's path,
//! and exits with 0 if the candidate is interesting.

use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use gepard_ir::{Module, Version};
use gepard_reducer::{Answer, Candidate, Predicate, Progress};

use super::{Control, Size, Step};
use crate::error::Error;

#[derive(Clone, Debug)]
pub struct Script {
    pub program: PathBuf,
    pub arguments: Vec<OsString>,
    /// A run that takes longer is ended, with all that it started, and its candidate is not interesting.
    pub time_limit: Duration,
}

struct Trial<'a, 'b> {
    script: &'a Script,
    file: PathBuf,
    control: &'a mut Control<'b>,
    timeouts: u64,
    failure: Option<Error>,
}

impl Script {
    /// Returns the result's text, and the last step. Without a `version` to print for, the newest is tried, then the
    /// oldest that can express the module.
    pub fn reduce(
        &self,
        module: &Module,
        version: Option<Version>,
        control: &mut Control,
    ) -> Result<(String, Step), Error> {
        let folder = tempfile::tempdir().map_err(Error::at(&std::env::temp_dir()))?;
        let oldest =
            (Version::OLDEST.0..Version::DEFAULT.0).map(Version).find(|&it| module.unsupported_by(it).is_none());
        let mut versions =
            version.map_or(vec![Some(Version::DEFAULT), oldest], |it| vec![Some(it)]).into_iter().flatten();
        let mut trial =
            Trial { script: self, file: folder.path().join("candidate.ll"), control, timeouts: 0, failure: None };
        let mut version = versions.next();
        loop {
            let result = gepard_reducer::reduce(module.clone(), version.unwrap_or(Version::DEFAULT), &mut trial);
            trial.failure.take().map_or(Ok(()), Err)?;
            version = versions.next();
            let error = match result {
                Ok(reduction) => return Ok((reduction.best.text.clone(), step(&reduction.best, reduction.progress))),
                Err(gepard_reducer::Error::BoringInput) if trial.timeouts > 0 => {
                    format!("it did not end within {:?} on the input; --test-time raises the limit", self.time_limit)
                }
                Err(gepard_reducer::Error::BoringInput) if version.is_some() => continue,
                Err(error) => error.to_string(),
            };
            return Err(Error::Usage(format!("{}: {error}", self.program.display())));
        }
    }
}

fn step(best: &Candidate, progress: Progress) -> Step {
    Step { size: Size::of(&best.module), tests: progress.tests, shrank: progress.step }
}

impl Trial<'_, '_> {
    fn run(&mut self, text: &str) -> Result<Answer, Error> {
        fs::write(&self.file, text).map_err(Error::at(&self.file))?;
        let program = &self.script.program;
        // A bare name is a file here if there is one, and otherwise a command.
        let mut command = Command::new(if program.is_file() { Path::new(".").join(program) } else { program.clone() });
        command.args(&self.script.arguments).arg(&self.file).process_group(0);
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        let mut child = command.spawn().map_err(Error::at(program))?;
        let start = Instant::now();
        loop {
            if let Some(status) = child.try_wait().map_err(Error::at(program))? {
                return Ok(status.success().into());
            }
            let is_stopped = (self.control.stop)();
            if is_stopped || start.elapsed() > self.script.time_limit {
                end_group(&mut child);
                self.timeouts += 1;
                return Ok(if is_stopped { Answer::Stop } else { Answer::Boring });
            }
            thread::sleep((start.elapsed() / 8).clamp(Duration::from_micros(200), Duration::from_millis(20)));
        }
    }
}

#[allow(unsafe_code)]
fn end_group(leader: &mut Child) {
    // SAFETY: `killpg` touches no memory. The leader has not been waited for, so its id is still its group's.
    unsafe { libc::killpg(leader.id() as libc::pid_t, libc::SIGKILL) };
    drop(leader.wait());
}

impl Predicate for Trial<'_, '_> {
    fn test(&mut self, candidate: &Candidate) -> Answer {
        if self.failure.is_some() || (self.control.stop)() {
            return Answer::Stop;
        }
        self.run(&candidate.text).unwrap_or_else(|error| {
            self.failure = Some(error);
            Answer::Stop
        })
    }

    fn improved(&mut self, best: &Candidate, progress: Progress) {
        self.failure = (self.control.improved)(&best.text, step(best, progress)).err();
    }
}
