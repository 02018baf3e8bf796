//! Puts questions to workers.

use std::borrow::Cow;
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex};
use std::thread::{self, Scope, ScopedJoinHandle};
use std::time::Duration;

use gepard_process::{Error, Portion, Resources};
use gepard_validator::{
    Counterexample, Decide, Judgement, MODULE, Modules, Options, Reason, Review, Run, RunOptions, Stats, Task, Verdict,
};

use crate::docket::Docket;
use crate::guard::{caught, panic_message};
use crate::in_order;
use crate::protocol::Request;
use crate::question::{Question, Subjects};
use crate::remote::{Errand, Remote, reason_for, time_to_read};

/// A module with more definitions is taken apart at once, since a whole question has the time of one task.
const MOST_JUDGED_WHOLE: usize = 4;
/// How long a verdict waits for those that come before it in the module.
const HOLD: Duration = Duration::from_millis(300);
/// For one instruction of the interpreter; many times what it takes.
const TIME_PER_STEP: Duration = Duration::from_micros(100);

/// Keep one for each thread: it reuses its workers.
pub struct Referee {
    pub options: Options,
    resources: Resources,
    /// One for each job that has been needed. Never empty.
    remotes: Vec<Remote>,
    questions: u64,
    /// What its [colleagues](Self::colleague) have left.
    spare: Arc<Mutex<Vec<Remote>>>,
}

impl Drop for Referee {
    fn drop(&mut self) {
        if let Ok(mut spare) = self.spare.lock() {
            spare.extend(self.remotes.drain(..).map(Remote::afresh));
        }
    }
}

/// What is said while a question is judged.
pub enum News {
    /// About this many verdicts are to come.
    Expect(usize),
    Verdict(Judgement),
}

impl Referee {
    pub fn new(resources: &Resources, options: Options) -> Self {
        let remotes = vec![Remote::new(resources)];
        Self { options, resources: resources.clone(), remotes, questions: 0, spare: Arc::default() }
    }

    /// Another referee with the same options, which takes over the worker of an earlier one.
    pub fn colleague(&self) -> Self {
        let remotes = vec![self.remote()];
        Self {
            options: self.options.clone(),
            resources: self.resources.clone(),
            remotes,
            questions: 0,
            spare: self.spare.clone(),
        }
    }

    fn remote(&self) -> Remote {
        self.spare.lock().ok().and_then(|mut spare| spare.pop()).unwrap_or_else(|| Remote::new(&self.resources))
    }

    pub fn resources(&self) -> &Resources {
        &self.resources
    }

    /// What has been spent since the last call.
    pub fn take_stats(&mut self) -> Stats {
        let mut stats = Stats::default();
        self.remotes.iter_mut().for_each(|remote| stats.add(std::mem::take(&mut remote.stats)));
        stats
    }

    /// The [nominal time](Stats::work) that has been spent since then.
    pub fn work(&self) -> Duration {
        self.remotes.iter().map(|remote| remote.stats.work).sum()
    }

    /// At least one verdict, in the order of the source.
    pub fn judge(&mut self, question: &Question) -> Result<Vec<Judgement>, Error> {
        let definitions = match &question.subjects {
            Subjects::All => question.source.matches("define ").count(),
            Subjects::Only(names) => names.len(),
            Subjects::Pairs(pairs) => pairs.len(),
        };
        if definitions <= MOST_JUDGED_WHOLE {
            let request = Request::Judge { question: Cow::Borrowed(question), options: self.options.clone() };
            let errand = Errand::about(question, &self.options, request);
            if let Ok(judgements) = self.remotes[0].ask(&errand)? {
                return Ok(judgements);
            }
        }
        let mut judgements = Vec::new();
        self.judge_apart(question, Duration::MAX, &mut |news| match news {
            News::Verdict(judgement) => judgements.push(judgement),
            News::Expect(_) => {}
        })?;
        Ok(judgements)
    }

    /// As [`judge`](Self::judge), with each verdict told as it is reached. After a halt the rest are told as `unknown`,
    /// and the halt is the error.
    pub fn judge_aloud(&mut self, question: &Question, tell: &mut dyn FnMut(News)) -> Result<(), Error> {
        self.judge_apart(question, HOLD, tell)
    }

    fn judge_apart(&mut self, question: &Question, hold: Duration, tell: &mut dyn FnMut(News)) -> Result<(), Error> {
        // The caller holds the source, too.
        let held_bytes = (question.text_bytes() + question.source.len()) as u64;
        if !self.resources.has_room(held_bytes) {
            return self.judge_far(question, tell);
        }
        match self.resources.make_room(held_bytes) {
            Ok(()) | Err(Error::Halted(_)) => {}
            Err(error) => return Err(error),
        }
        let docket = match Docket::read(question) {
            Ok(docket) => docket,
            Err(unreadable) => {
                tell(News::Verdict(*unreadable));
                return Ok(());
            }
        };
        let unread = docket.unread();
        let modules = docket.modules();
        let review = docket.review(&modules, &self.options);
        tell(News::Expect(unread.len() + review.subjects()));
        let mut given = Vec::new();
        let mut give = |judgement: Judgement| {
            given.push(judgement.name.clone());
            tell(News::Verdict(judgement));
        };
        unread.into_iter().for_each(&mut give);

        self.questions += 1;
        let is_large = self.resources.portion_for(question.text_bytes() as u64) == Portion::Whole;
        let jobs = if is_large { 1 } else { self.options.jobs.min(review.subjects()).max(1) };
        while self.remotes.len() < jobs {
            self.remotes.push(self.remote());
        }
        let agent = |remote| Agent { remote, question, number: self.questions, options: &self.options, failure: None };
        let mut agents: Vec<Agent> = self.remotes.iter_mut().take(jobs).map(agent).collect();
        let (sender, verdicts) = channel();
        let conducted = thread::scope(|scope| {
            let conductor = spawn(scope, || conduct(&review, &mut agents, sender))?;
            in_order::forward(&verdicts, hold, |judgement| {
                if docket.wants(&judgement) {
                    give(judgement);
                }
            });
            Ok::<_, Error>(conductor.join().unwrap_or_else(|panic| Err(Reason::InternalError(panic_message(&*panic)))))
        })?;
        let last = match conducted {
            Ok(()) => docket.remainder(&given),
            Err(reason) => vec![Judgement { name: MODULE.to_owned(), verdict: Verdict::Unknown { reason } }],
        };
        last.into_iter().map(News::Verdict).for_each(tell);
        agents.into_iter().find_map(|agent| agent.failure).map_or(Ok(()), Err)
    }

    /// For modules that there is no room for here. One worker plans and decides; if it is lost, so are the verdicts to come.
    fn judge_far(&mut self, question: &Question, tell: &mut dyn FnMut(News)) -> Result<(), Error> {
        let request = Request::JudgeAloud { question: Cow::Borrowed(question), options: self.options.clone() };
        let mut errand = Errand::about(question, &self.options, request);
        errand.time = errand.time.saturating_mul(MOST_JUDGED_WHOLE as u32);
        let mut judgements = Vec::new();
        let listen = || self.remotes[0].listen(&errand, &mut |judgement| judgements.push(judgement));
        let ending = self.resources.lending_room(listen);
        let obstacle = match &ending {
            Ok(listened) => listened.clone().err(),
            Err(error) => Some(obstacle(error)),
        };
        judgements.extend(obstacle.map(|reason| Judgement { name: MODULE.to_owned(), verdict: reason.into() }));
        judgements.into_iter().map(News::Verdict).for_each(tell);
        ending.map(drop)
    }

    /// Tries only the inputs of an earlier counterexample on two modules.
    pub fn retry(&mut self, earlier: &Counterexample, question: &Question) -> Result<Option<Judgement>, Error> {
        let (earlier, options) = (Box::new(earlier.clone()), self.options.clone());
        let request = Request::Retry { question: Cow::Borrowed(question), earlier, options };
        let errand = Errand::about(question, &self.options, request);
        Ok(self.remotes[0].ask(&errand)?.unwrap_or(None))
    }

    /// Interprets a function of a module.
    pub fn run(&mut self, module: &str, function: &str, options: RunOptions) -> Result<Result<Run, NoRun>, Error> {
        let time = time_to_read(module.len()).saturating_add(TIME_PER_STEP.mul_f64(options.fuel as f64));
        let request = Request::Run { module: module.into(), function: function.into(), options };
        Ok(
            match self.remotes[0].insist::<Result<Run, String>>(&Errand {
                request,
                question: None,
                time,
                text_bytes: module.len(),
            })? {
                Ok(run) => run.map_err(NoRun::Refused),
                Err(reason) => Err(NoRun::Lost(reason)),
            },
        )
    }
}

/// Why the interpreter has no run to show.
#[derive(Debug)]
pub enum NoRun {
    /// The function or an argument is wrong.
    Refused(String),
    Lost(Reason),
}

/// The reason of a verdict that no worker could be asked for.
pub fn obstacle(error: &Error) -> Reason {
    match error {
        Error::Halted(halted) => reason_for(*halted),
        Error::Io(error) => Reason::InternalError(format!("cannot start a worker: {error}")),
    }
}

fn spawn<'scope, T: Send + 'scope>(
    scope: &'scope Scope<'scope, '_>,
    work: impl FnOnce() -> T + Send + 'scope,
) -> std::io::Result<ScopedJoinHandle<'scope, T>> {
    thread::Builder::new().stack_size(Resources::STACK_BYTES).spawn_scoped(scope, work)
}

/// Has each agent take part on a thread of its own, and then concludes.
fn conduct(review: &Review, agents: &mut [Agent], verdicts: Sender<(usize, Judgement)>) -> Result<(), Reason> {
    let announcer = || |place, judgement| drop(verdicts.send((place, judgement)));
    let take_part = |agent: &mut Agent| caught(|| review.take_part(agent, &mut announcer()));
    let (first, others) = agents.split_first_mut().expect("there is a job");
    thread::scope(|scope| {
        // Without another thread, this one does the work.
        let helpers: Vec<_> = others.iter_mut().filter_map(|agent| spawn(scope, || take_part(agent)).ok()).collect();
        take_part(first)?;
        helpers.into_iter().try_for_each(|helper| helper.join().expect("its panics are caught"))
    })?;
    review.conclude(first, &mut announcer());
    Ok(())
}

/// Decides the tasks of one question in a worker.
struct Agent<'a> {
    remote: &'a mut Remote,
    question: &'a Question<'a>,
    number: u64,
    options: &'a Options,
    failure: Option<Error>,
}

impl Decide for Agent<'_> {
    fn decide(&mut self, _: &Modules, task: &Task) -> Verdict {
        let request = Request::Decide { task: task.clone(), options: self.options.clone() };
        let errand = Errand {
            question: Some((self.number, self.question)),
            ..Errand::about(self.question, self.options, request)
        };
        let answer = self.remote.insist(&errand).unwrap_or_else(|error| {
            let reason = obstacle(&error);
            self.failure = Some(error);
            Err(reason)
        });
        answer.unwrap_or_else(|reason| Verdict::Unknown { reason })
    }
}
