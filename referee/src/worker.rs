//! The worker process: serves requests until its parent goes away.

use std::thread;

use gepard_ir::Version;
use gepard_process::Channel;
use gepard_validator::{Counterexample, Decide, Judgement, Options, Reason, Run, RunOptions, Validator};
use serde::Serialize;

use crate::docket::Docket;
use crate::guard::{Guarded, caught};
use crate::protocol::{Answer, Request};
use crate::question::Question;

gepard_process::role!(pub(crate) VALIDATOR_WORKER, "gepard-validator-worker", serve);

fn serve(channel: Channel) {
    let Some(stack_bytes) = channel.receive() else { return };
    let thread = thread::Builder::new().stack_size(stack_bytes).spawn(move || {
        let validator = Guarded(Validator::new(Options::new(Version::DEFAULT)));
        Server { channel, validator }.serve();
    });
    drop(thread.expect("the stack is a part of the worker's memory").join());
}

struct Server {
    channel: Channel,
    validator: Guarded,
}

impl Server {
    fn serve(&mut self) -> Option<()> {
        let mut request = self.channel.receive()?;
        loop {
            match request {
                Request::Open(question) => {
                    request = self.serve_tasks(&question)?;
                    continue;
                }
                Request::Decide { .. } => unreachable!("a task follows its question"),
                Request::Judge { question, options } => {
                    let judged = caught(|| self.judge(&question, options));
                    self.answer(judged);
                }
                Request::Retry { question, earlier, options } => {
                    let found = self.retry(&question, &earlier, options);
                    self.answer(found);
                }
                Request::Run { module, function, options } => self.answer(caught(|| run(&module, &function, &options))),
            }
            request = self.channel.receive()?;
        }
    }

    fn answer<T: Serialize>(&mut self, result: Result<T, Reason>) {
        self.channel.send(&Answer { result, stats: self.validator.0.take_stats() });
    }

    /// Returns the first request that is no task.
    fn serve_tasks(&mut self, question: &Question) -> Option<Request<'static>> {
        let docket = Docket::read(question).expect("the parent has read it");
        let modules = docket.modules();
        loop {
            match self.channel.receive()? {
                Request::Decide { task, options } => {
                    self.validator.0.options = options;
                    let verdict = self.validator.decide(&modules, &task);
                    self.answer(Ok(verdict));
                }
                other => return Some(other),
            }
        }
    }

    fn judge(&mut self, question: &Question, mut options: Options) -> Vec<Judgement> {
        let docket = match Docket::read(question) {
            Ok(docket) => docket,
            Err(unreadable) => return vec![*unreadable],
        };
        options.jobs = 1;
        self.validator.0.options = options.clone();
        let modules = docket.modules();
        let review = docket.review(&modules, &options);
        let mut placed = Vec::new();
        let mut announce = |place, judgement| placed.push((place, judgement));
        review.take_part(&mut self.validator, &mut announce);
        review.conclude(&mut self.validator, &mut announce);
        placed.sort_by_key(|(place, _)| *place);

        let mut judgements = docket.unread();
        judgements.extend(placed.into_iter().map(|(_, judgement)| judgement).filter(|found| docket.wants(found)));
        let given: Vec<String> = judgements.iter().map(|judgement| judgement.name.clone()).collect();
        judgements.extend(docket.remainder(&given));
        judgements
    }

    fn retry(
        &mut self,
        question: &Question,
        earlier: &Counterexample,
        options: Options,
    ) -> Result<Option<Judgement>, Reason> {
        let Ok(docket) = Docket::read(question) else { return Ok(None) };
        self.validator.0.options = options;
        self.validator.with(|validator| validator.retry(earlier, docket.source(), docket.target()))
    }
}

fn run(text: &str, function: &str, options: &RunOptions) -> Result<Run, String> {
    let module = gepard_ir::read(text).map_err(|error| error.to_string())?.module;
    let missing = || format!("no function {} is defined", gepard_ir::spell_global(function));
    gepard_validator::run(&module, module.find_global(function).ok_or_else(missing)?, options)
}
