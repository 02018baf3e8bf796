//! The parent's end of one worker, which is replaced when it is lost.

use std::time::Duration;

use gepard_process::{
    Bounds, Confinement, Error, Halted, Need, Overrun, Portion, Process, Resources, Resting, Stop, Streams,
};
use gepard_validator::{Options, Reason, Stats, Validator};
use serde::de::DeserializeOwned;

use crate::protocol::{Answer, Request};
use crate::question::Question;
use crate::worker::VALIDATOR_WORKER;

/// Gepard's own code, and Z3's.
const NEED: Need = Need {
    code_bytes: 40 << 20,
    most_data_bytes: u64::MAX,
    confinement: Confinement::Kernel,
    streams: Streams::Captured,
};
/// The validator's count of work ends a check within a few times its budget, so the clock allows this much more.
const BACKSTOP_BASE: Duration = Duration::from_secs(5);
const BACKSTOP_BUDGETS: u32 = 6;
/// For reading a module, and for what grows with its size.
const BACKSTOP_PER_BYTE: Duration = Duration::from_micros(5);
const SLOWDOWN: u32 = if cfg!(debug_assertions) { 10 } else { 1 };

/// The reason of a verdict that a halt came before.
pub fn reason_for(halted: Halted) -> Reason {
    match halted {
        Halted::Interrupted => Reason::Interrupted,
        Halted::OutOfTime => Reason::OutOfTime,
    }
}

/// The CPU time that a check may take.
fn backstop(options: &Options, text_bytes: usize) -> Duration {
    let budget = Duration::from_millis(options.solver_budget_ms).saturating_mul(BACKSTOP_BUDGETS);
    budget.saturating_add(time_to_read(text_bytes))
}

pub(crate) fn time_to_read(text_bytes: usize) -> Duration {
    BACKSTOP_BASE + BACKSTOP_PER_BYTE * text_bytes as u32
}

/// A request, and what a worker needs to serve it.
pub(crate) struct Errand<'a> {
    pub request: Request<'a>,
    /// For a task: its question, under a number that no other has.
    pub question: Option<(u64, &'a Question<'a>)>,
    pub time: Duration,
    /// Of the modules that the worker is to read.
    pub text_bytes: usize,
}

impl<'a> Errand<'a> {
    /// With the time of one check.
    pub fn about(question: &Question, options: &Options, request: Request<'a>) -> Self {
        let text_bytes = question.text_bytes();
        Self { request, question: None, time: backstop(options, text_bytes), text_bytes }
    }
}

/// Why a worker gave no answer.
pub(crate) enum Loss {
    /// More memory would not help.
    Final(Reason),
    Death(Reason),
}

impl Loss {
    fn reason(self) -> Reason {
        let (Self::Final(reason) | Self::Death(reason)) = self;
        reason
    }
}

pub(crate) struct Remote {
    resources: Resources,
    resting: Option<Resting>,
    /// That of the resting worker.
    portion: Portion,
    /// The number of the question that the resting worker has open.
    open: Option<u64>,
    pub stats: Stats,
}

impl Remote {
    pub fn new(resources: &Resources) -> Self {
        Self {
            resources: resources.clone(),
            resting: None,
            portion: Portion::Share,
            open: None,
            stats: Stats::default(),
        }
    }

    /// For a referee that numbers its questions anew.
    pub fn afresh(self) -> Self {
        Self { open: None, stats: Stats::default(), ..self }
    }

    /// In a share of the memory and, if the worker dies there, in a fresh one with all of it.
    pub fn insist<T: DeserializeOwned>(&mut self, errand: &Errand) -> Result<Result<T, Reason>, Error> {
        let answer = match self.ask(errand)? {
            Err(Loss::Death(_)) => {
                let mut alone = self.start(Portion::Whole)?;
                self.exchange(&mut alone, errand)?
            }
            answer => answer,
        };
        Ok(answer.map_err(Loss::reason))
    }

    /// In a share of the memory, unless the modules alone would fill that.
    pub fn ask<T: DeserializeOwned>(&mut self, errand: &Errand) -> Result<Result<T, Loss>, Error> {
        let portion = self.resources.portion_for(errand.text_bytes as u64);
        let resting = self.resting.take().filter(|_| self.portion == portion);
        self.portion = portion;
        let mut process = match resting.map(Resting::wake).transpose()?.flatten() {
            Some(process) => process,
            None => self.start(portion)?,
        };
        let answer = self.exchange(&mut process, errand)?;
        if answer.is_ok() {
            self.resting = process.rest();
        }
        Ok(answer)
    }

    /// In a worker with all the memory, which answers until it says `None`. `take` must start no process.
    pub fn listen<T: DeserializeOwned>(
        &mut self,
        errand: &Errand,
        take: &mut dyn FnMut(T),
    ) -> Result<Result<(), Reason>, Error> {
        let mut process = self.start(Portion::Whole)?;
        process.send(&errand.request);
        loop {
            match self.answer(&mut process, errand)? {
                Ok(Some(answer)) => take(answer),
                Ok(None) => return Ok(Ok(())),
                Err(loss) => return Ok(Err(loss.reason())),
            }
        }
    }

    fn start(&mut self, portion: Portion) -> Result<Process, Error> {
        let mut process = self.resources.spawn(VALIDATOR_WORKER.command()?, portion, NEED)?;
        process.send(&Validator::STACK_BYTES.min(process.data_bytes() as usize / 4));
        self.open = None;
        Ok(process)
    }

    fn exchange<T: DeserializeOwned>(
        &mut self,
        process: &mut Process,
        errand: &Errand,
    ) -> Result<Result<T, Loss>, Halted> {
        if let Some((_, question)) = errand.question.filter(|(number, _)| self.open != Some(*number)) {
            process.send(&Request::Open(std::borrow::Cow::Borrowed(question)));
        }
        self.open = errand.question.map(|(number, _)| number);
        process.send(&errand.request);
        self.answer(process, errand)
    }

    fn answer<T: DeserializeOwned>(
        &mut self,
        process: &mut Process,
        errand: &Errand,
    ) -> Result<Result<T, Loss>, Halted> {
        // A year is no limit, and cannot overflow.
        let time = errand.time.saturating_mul(SLOWDOWN).min(Duration::from_secs(365 * 86_400));
        let mut watch = process.watch(Bounds { step: time, total: time, output_bytes: self.resources.own_bytes() / 8 });
        Ok(match process.receive::<Answer<T>>(&mut watch) {
            Ok(Answer { result, stats }) => {
                self.stats.add(stats);
                result.map_err(Loss::Final)
            }
            Err(Stop::Halted(halted)) => return Err(halted),
            Err(Stop::Time(Overrun::Cpu { bound: time, .. } | Overrun::Blocked(time))) => {
                Err(Loss::Final(Reason::Overran { seconds: time.as_secs() }))
            }
            Err(Stop::Memory) => Err(Loss::Death(Reason::OutOfMemory { mebibytes: process.data_bytes() >> 20 })),
            Err(Stop::Output) => Err(Loss::Final(Reason::OutOfMemory { mebibytes: self.resources.own_bytes() >> 20 })),
            Err(Stop::Closed | Stop::Log) => {
                let ending = process.finish().map_or(String::new(), |status| format!(" ({status})"));
                let last_words = process.log().lines().next_back().map(|line| format!(": {line}")).unwrap_or_default();
                Err(Loss::Death(Reason::InternalError(format!("the validator died{ending}{last_words}"))))
            }
        })
    }
}
