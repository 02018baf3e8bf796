//! The parent's end of a worker that has libLLVM loaded.

use std::path::Path;
use std::time::Duration;

use crate::attempt::{Attempt, Job, failure, without_file_name};
use crate::budget::{Budget, Limits};
use crate::coverage::Image;
use crate::crash;
use crate::error::Error;
use crate::outcome::{Execution, Outcome, Output, Phase, Samples, Timings};
use crate::process::{Process, Stop, Watch};
use crate::protocol::{self, Message, Mode, reply, request};
use crate::worker;

/// LLVM keeps a little memory from each case, so a worker retires after this many.
const CASES_PER_WORKER: u32 = 50_000;

pub(crate) struct Worker {
    process: Process,
    received: Vec<u8>,
    cases: u32,
    broken: bool,
    /// Empty if the library has no `LLVMGetVersion`.
    pub version: String,
    /// The branches that it was the first to reach.
    pub new_branches: u64,
}

impl Worker {
    pub fn start(library: &Path, options: &[String]) -> Result<Self, Error> {
        Self::start_on(None, library, options)
    }

    pub fn start_on(image: Option<&Image>, library: &Path, options: &[String]) -> Result<Self, Error> {
        let mut command = worker::command(library, options)?;
        command.envs(image.map(|image| (worker::IMAGE_VARIABLE, image.path())));
        let (process, (received, version)) = (Process::spawn(command)?, Default::default());
        let mut worker = Self { process, received, cases: 0, broken: false, version, new_branches: 0 };
        // Loading costs about as much as reading a large module, when the library is a debug build.
        let problem = match worker.receive(&mut Watch::new(Limits::default().full(1 << 20))) {
            Ok(message) if message.tag == reply::READY => return Ok(Self { version: message.text(0), ..worker }),
            Ok(message) => message.text(0),
            Err(_) => {
                worker.process.finish();
                worker.process.log()
            }
        };
        Err(Error::Unusable(format!("cannot start {}: {}", library.display(), problem.trim())))
    }

    pub fn if_reusable(self) -> Option<Self> {
        (!self.broken && self.cases < CASES_PER_WORKER).then_some(self)
    }

    fn receive(&mut self, watch: &mut Watch) -> Result<Message, Stop> {
        loop {
            if let Some(message) = Message::take(&mut self.received) {
                return Ok(message);
            }
            self.process.receive(&mut self.received, watch).inspect_err(|_| self.broken = true)?;
        }
    }

    pub fn run(&mut self, job: &Job) -> Result<Attempt, Error> {
        self.cases += 1;
        self.process.send(&protocol::encode(request::RUN, &[job.input, job.pipeline.as_bytes(), &job.mode.encode()]));
        let (mut watch, mut samples) = (Watch::new(job.budget), Samples::default());
        // A quiet worker does not say how far it got.
        let mut phase = if job.mode == Mode::Quiet { Phase::Pass } else { Phase::Parse };
        let outcome = loop {
            let message = match self.receive(&mut watch) {
                Ok(message) => message,
                Err(stop) => break failure(&mut self.process, stop, phase, &job.budget),
            };
            match message.tag {
                reply::PASS_STARTED | reply::PRINT_STARTED => {
                    phase = if message.tag == reply::PASS_STARTED { Phase::Pass } else { Phase::Print };
                    watch.restart();
                }
                reply::SAMPLE => samples.broken.push(without_file_name(&message.text(0)).to_owned()),
                reply::SAMPLE_VERIFIES => samples.states.extend(samples.broken.pop()),
                reply::FINISHED => {
                    self.new_branches += message.number(5);
                    break Outcome::Finished(output(&message));
                }
                reply::REJECTED => break Outcome::Rejected(message.text(0).trim_end().to_owned()),
                reply::INVALID_OUTPUT => {
                    self.broken = true;
                    break Outcome::InvalidOutput(message.text(0).trim_end().to_owned());
                }
                _ => return Err(job.bad_pipeline(&message.text(0))),
            }
        };
        if job.mode == Mode::Quiet {
            return Ok(Attempt { outcome, log: String::new(), samples });
        }
        if matches!(outcome, Outcome::Finished(_)) {
            self.process.finish();
        }
        Ok(Attempt { outcome, log: self.process.log(), samples })
    }

    pub fn execute(&mut self, module: &str, function: &str, buffer_bytes: usize, budget: Budget) -> Execution {
        self.cases += 1;
        let length = (buffer_bytes as u64).to_le_bytes();
        self.process.send(&protocol::encode(request::EXECUTE, &[module.as_bytes(), function.as_bytes(), &length]));
        match self.receive(&mut Watch::new(budget)) {
            Ok(message) if message.tag == reply::RETURNED => {
                Execution::Returned { value: message.number(0) as i64, buffer: message.bytes(1).to_vec() }
            }
            Ok(message) => Execution::Rejected(message.text(0)),
            Err(Stop::Closed) => {
                let status = self.process.finish();
                Execution::Died(crash::describe(status, &self.process.log(), Phase::Pass).signature)
            }
            Err(_) => Execution::OverBudget,
        }
    }
}

fn output(message: &Message) -> Output {
    let time = |index| Duration::from_nanos(message.number(index));
    Output {
        text: without_file_name(&String::from_utf8_lossy(message.bytes(0))).to_owned(),
        changed: message.bytes(1) == [1],
        timings: Some(Timings { parse: time(2), pass: time(3), print: time(4) }),
    }
}
