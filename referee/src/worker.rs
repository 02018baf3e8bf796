//! The worker process: serves requests until its parent goes away.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::thread;

use gepard_ir::Version;
use gepard_process::Channel;
use gepard_validator::{Counterexample, Decide, Judgement, Options, Reason, Run, RunOptions, Stats, Validator};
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
                    let mut placed = Vec::new();
                    let judged =
                        caught(|| judge(&mut self.validator, &question, options, &mut |found| placed.push(found)));
                    placed.sort_by_key(|(place, _)| *place);
                    self.answer(
                        judged.map(|()| placed.into_iter().map(|(_, judgement)| judgement).collect::<Vec<_>>()),
                    );
                }
                Request::JudgeAloud { question, options } => {
                    let tell = &mut |(_, found)| {
                        self.channel.send(&Answer { result: Ok(Some(found)), stats: Stats::default() })
                    };
                    let judged = caught(|| judge(&mut self.validator, &question, options, tell));
                    self.answer(judged.map(|()| None::<Judgement>));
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
        let result = self.write_queries().and(result);
        self.channel.send(&Answer { result, stats: self.validator.0.take_stats() });
    }

    /// Each file is named after its contents, so workers need not agree on names.
    fn write_queries(&mut self) -> Result<(), Reason> {
        let Some(folder) = self.validator.0.options.query_folder.clone() else { return Ok(()) };
        self.validator.0.take_queries().into_iter().try_for_each(|text| {
            let path =
                folder.join(format!("{:016x}.smt2", BuildHasherDefault::<DefaultHasher>::default().hash_one(&text)));
            std::fs::write(&path, text).map_err(|error| Reason::InternalError(format!("{}: {error}", path.display())))
        })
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

/// Tells each verdict with its place in the order of the source.
fn judge(validator: &mut Guarded, question: &Question, mut options: Options, tell: &mut dyn FnMut((usize, Judgement))) {
    let docket = match Docket::read(question) {
        Ok(docket) => docket,
        Err(unreadable) => return tell((0, *unreadable)),
    };
    options.jobs = 1;
    validator.0.options = options.clone();
    let modules = docket.modules();
    let review = docket.review(&modules, &options);
    let mut given = Vec::new();
    let mut announce = |place, judgement: Judgement| {
        if docket.wants(&judgement) {
            given.push(judgement.name.clone());
            tell((place, judgement));
        }
    };
    docket.unread().into_iter().for_each(|judgement| announce(0, judgement));
    review.take_part(validator, &mut announce);
    review.conclude(validator, &mut announce);
    docket.remainder(&given).into_iter().for_each(|judgement| tell((usize::MAX, judgement)));
}

fn run(text: &str, function: &str, options: &RunOptions) -> Result<Run, String> {
    let module = gepard_ir::read(text).map_err(|error| error.to_string())?.module;
    let missing = || format!("no function {} is defined", gepard_ir::spell_global(function));
    gepard_validator::run(&module, module.find_global(function).ok_or_else(missing)?, options)
}
