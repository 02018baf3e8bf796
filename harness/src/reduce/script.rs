//! A user's test as the predicate, under llvm-reduce's protocol: it gets its arguments and then the candidate's path,
//! and exits with 0 if the candidate is interesting.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use gepard_ir::{Module, Version};
use gepard_process::{Confinement, Need, Portion, Resources, Stop, Streams};
use gepard_reducer::{Answer, Candidate, Predicate, Progress};

use super::{Improved, Size, Step};
use crate::error::Error;

/// About what a compiler touches of its own code.
const CODE_BYTES: u64 = 96 << 20;

#[derive(Clone, Debug)]
pub struct Script {
    pub program: PathBuf,
    pub arguments: Vec<OsString>,
    /// A run that takes longer is ended, with all that it started, and its candidate is not interesting.
    pub time_limit: Duration,
    pub resources: Resources,
}

struct Tester<'a, 'b> {
    script: &'a Script,
    file: PathBuf,
    confinement: Confinement,
    improved: Improved<'b>,
    /// Why a run was last ended.
    overrun: Option<String>,
    failure: Option<Error>,
}

impl Script {
    /// Returns the result's text, and the last step. Without a `version` to print for, the usual one is tried, then the
    /// oldest that can express the module.
    pub fn reduce(
        &self,
        module: &Module,
        version: Option<Version>,
        improved: Improved,
    ) -> Result<(String, Step), Error> {
        let folder = tempfile::tempdir().map_err(Error::at(&std::env::temp_dir()))?;
        let oldest =
            (Version::OLDEST.0..=Version::NEWEST.0).map(Version).find(|&it| module.unsupported_by(it).is_none());
        let mut versions: Vec<Version> =
            version.map_or_else(|| [Version::DEFAULT].into_iter().chain(oldest).collect(), |it| vec![it]);
        versions.dedup();
        let file = folder.path().join("candidate.ll");
        let mut tester =
            Tester { script: self, file, confinement: Confinement::Kernel, improved, overrun: None, failure: None };
        let mut complaint = String::new();
        // A script that runs a program with a sanitizer says the same of everything under the kernel's limit.
        for confinement in [Confinement::Kernel, Confinement::Polling] {
            tester.confinement = confinement;
            for &version in &versions {
                let result = gepard_reducer::reduce(module.clone(), version, &mut tester);
                tester.failure.take().map_or(Ok(()), Err)?;
                match result {
                    Ok(reduction) => {
                        return Ok((reduction.best.text.clone(), step(&reduction.best, reduction.progress)));
                    }
                    Err(error) => complaint = error.to_string(),
                }
                self.resources.halt().check()?;
                if let Some(overrun) = &tester.overrun {
                    return Err(Error::Usage(format!("{}: {overrun}", self.program.display())));
                }
            }
        }
        Err(Error::Usage(format!("{}: {complaint}", self.program.display())))
    }
}

fn step(best: &Candidate, progress: Progress) -> Step {
    Step { size: Size::of(&best.module), tests: progress.tests, shrank: progress.step }
}

impl Tester<'_, '_> {
    fn run(&mut self, text: &str) -> Result<Answer, Error> {
        let Script { program, arguments, time_limit, resources } = self.script;
        fs::write(&self.file, text).map_err(Error::at(&self.file))?;
        // A bare name is a file here if there is one, and otherwise a command.
        let mut command = Command::new(if program.is_file() { Path::new(".").join(program) } else { program.clone() });
        command.args(arguments).arg(&self.file);
        let confinement = self.confinement;
        let need = Need { code_bytes: CODE_BYTES, most_data_bytes: u64::MAX, confinement, streams: Streams::Discarded };
        let mut process = match resources.spawn(command, Portion::Whole, need) {
            Ok(process) => process,
            Err(gepard_process::Error::Halted(_)) => return Ok(Answer::Stop),
            Err(gepard_process::Error::Io(error)) => return Err(Error::at(program)(error)),
        };
        self.overrun = Some(match process.wait(*time_limit) {
            Ok(Some(status)) => return Ok(status.success().into()),
            Err(Stop::Halted(_)) => return Ok(Answer::Stop),
            Ok(None) => format!("it did not end within {time_limit:?} on the input; --test-time raises the limit"),
            Err(_) => "it needs more memory on the input; raise --memory".to_owned(),
        });
        Ok(Answer::Boring)
    }
}

impl Predicate for Tester<'_, '_> {
    fn test(&mut self, candidate: &Candidate) -> Answer {
        if self.failure.is_some() {
            return Answer::Stop;
        }
        self.run(&candidate.text).unwrap_or_else(|error| {
            self.failure = Some(error);
            Answer::Stop
        })
    }

    fn improved(&mut self, best: &Candidate, progress: Progress) {
        self.failure = (self.improved)(&best.text, step(best, progress)).err();
    }
}
