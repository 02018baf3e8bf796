//! The parent's end of a worker that has libLLVM loaded.

use gepard_process::{Bounds, Process, Resting, Stop};

use crate::attempt::{Attempt, Job, without_file_name};
use crate::budget::Limits;
use crate::crash;
use crate::error::Error;
use crate::launch::Launch;
use crate::outcome::{Execution, Outcome, Phase, Samples};
use crate::protocol::{Greeting, Mode, Reply, Request, Start};
use crate::version::Version;
use crate::worker::LLVM_WORKER;

/// LLVM keeps a little memory from each case, so a worker retires after this many.
const CASES_PER_WORKER: u32 = 50_000;

pub(crate) struct Worker {
    process: Process,
    cases: u32,
    is_broken: bool,
    /// The branches that it was the first to reach.
    pub new_branches: u64,
}

/// A worker between two cases.
pub(crate) struct Idle {
    resting: Resting,
    cases: u32,
}

impl Idle {
    /// `None` if it had to make room.
    pub fn wake(self) -> Result<Option<Worker>, Error> {
        Ok(self.resting.wake()?.map(|process| Worker { cases: self.cases, ..Worker::new(process) }))
    }
}

impl Worker {
    fn new(process: Process) -> Self {
        Self { process, cases: 0, is_broken: false, new_branches: 0 }
    }

    /// With the version, if the library has `LLVMGetVersion`.
    pub fn start(launch: Launch, start: &Start) -> Result<(Self, Option<Version>), Error> {
        let mut process = launch.spawn(LLVM_WORKER.command()?)?;
        process.send(start);
        let mut watch = process.watch(Limits::start_up());
        let problem = match process.receive::<Greeting>(&mut watch) {
            Ok(Ok(version)) => return Ok((Self::new(process), version)),
            Ok(Err(problem)) => problem,
            Err(Stop::Halted(halted)) => return Err(halted.into()),
            Err(Stop::Memory) => "it needs more memory; raise --memory".to_owned(),
            Err(_) => process.log(),
        };
        Err(Error::Unusable(format!("cannot start {}: {}", start.library.display(), problem.trim())))
    }

    /// `None` if it is not to be used again.
    pub fn rest(self) -> Option<Idle> {
        if self.is_broken || self.cases >= CASES_PER_WORKER {
            return None;
        }
        Some(Idle { resting: self.process.rest()?, cases: self.cases })
    }

    pub fn run(&mut self, job: &Job) -> Result<Attempt, Error> {
        self.cases += 1;
        let input = job.input.to_vec().into();
        self.process.send(&Request::Run { input, pipeline: job.pipeline.to_owned(), mode: job.mode });
        let mut watch = self.process.watch(job.bounds);
        let mut samples = Samples::default();
        let mut is_sampling = true;
        let output_bytes = match job.mode {
            Mode::Sampled { output_bytes, .. } => output_bytes,
            _ => 0,
        };
        // A quiet worker does not say how far it got.
        let mut phase = if job.mode == Mode::Quiet { Phase::Pass } else { Phase::Parse };
        let outcome = loop {
            match self.process.receive(&mut watch) {
                Ok(started @ (Reply::PassStarted | Reply::PrintStarted)) => {
                    phase = if matches!(started, Reply::PassStarted) { Phase::Pass } else { Phase::Print };
                    watch = self.process.watch(job.bounds);
                }
                Ok(Reply::Sample(text)) => {
                    is_sampling = !samples.are_enough(output_bytes);
                    samples.broken.extend(is_sampling.then(|| without_file_name(&text).to_owned()));
                }
                Ok(Reply::SampleVerifies) => samples.states.extend(samples.broken.pop_if(|_| is_sampling)),
                Ok(Reply::Finished { output, new_branches }) => {
                    self.new_branches += new_branches;
                    break Outcome::Finished(output);
                }
                Ok(Reply::Rejected(message)) => break Outcome::Rejected(message.trim_end().to_owned()),
                Ok(Reply::InvalidOutput(message)) => {
                    self.is_broken = true;
                    break Outcome::InvalidOutput(message.trim_end().to_owned());
                }
                Ok(Reply::BadPipeline(message)) => return Err(job.bad_pipeline(&message)),
                Err(stop) => {
                    self.is_broken = true;
                    return Ok(Attempt { samples, ..Attempt::failed(&mut self.process, stop, phase)? });
                }
            }
        };
        if job.mode == Mode::Quiet {
            return Ok(Attempt::ended(outcome, String::new()));
        }
        if matches!(outcome, Outcome::Finished(_)) {
            self.process.finish();
        }
        Ok(Attempt { samples, ..Attempt::ended(outcome, self.process.log()) })
    }

    pub fn normalize(&mut self, triple: &str) -> Result<String, Error> {
        self.process.send(&Request::Normalize { triple: triple.to_owned() });
        let mut watch = self.process.watch(Limits::start_up());
        self.process.receive(&mut watch).map_err(|stop| match stop {
            Stop::Halted(halted) => halted.into(),
            _ => Error::BadInput(format!("LLVM dies on the triple '{triple}'")),
        })
    }

    pub fn execute(&mut self, request: &Request, bounds: Bounds) -> Result<Execution, Error> {
        self.cases += 1;
        self.process.send(request);
        let mut watch = self.process.watch(bounds);
        let received = self.process.receive(&mut watch);
        self.is_broken = received.is_err();
        Ok(match received {
            Ok(execution) => execution,
            Err(Stop::Halted(halted)) => return Err(halted.into()),
            Err(Stop::Closed) => {
                Execution::Died(crash::describe(self.process.finish(), &self.process.log(), Phase::Pass).signature)
            }
            Err(_) => Execution::OverBudget,
        })
    }
}
