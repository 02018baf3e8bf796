//! A campaign's threads: finders judge cases, and reducers shrink their findings in the background.
//!
//! A finder turns to reducing only when the backlog grows, and near the end, so that findings do not pile up unreduced.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use gepard_process::Resources;

use super::backlog::{Backlog, Job};
use super::config::Config;
use super::plan::Plan;
use super::record::Record;
use super::runner::Runner;
use crate::error::Error;
use crate::judge::{Input, Invocation, Setup};
use crate::reduce::Causes;
use crate::store::{Filed, Finding, KnownFault, Subject};

/// Keeps the threads from running far ahead of the one that writes to disk.
const QUEUED_MESSAGES: usize = 1024;
const FINDERS_PER_REDUCER: usize = 4;
/// The findings that may wait for each reducer before finders help.
const BACKLOG_PER_REDUCER: usize = 4;
/// From this long before the time limit, finders help with any finding that waits.
const ENDGAME: Duration = Duration::from_secs(10);

/// What the threads are told.
pub(super) struct Orders {
    pub deadline: Option<Instant>,
    /// Start no more cases.
    pub finish: AtomicBool,
}

impl Orders {
    pub fn is_overdue(&self, by: Duration) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline + by)
    }

    fn should_stop(&self) -> bool {
        self.finish.load(Ordering::Relaxed) || self.is_overdue(Duration::ZERO)
    }
}

pub(super) struct Shared {
    pub config: Config,
    pub subject: Subject,
    pub plan: Plan,
    pub orders: Orders,
    pub backlog: Backlog,
    pub causes: Causes,
}

/// A finding as it is handed in.
pub(super) struct Handed {
    pub filed: Filed,
    /// If it has one, it is to be reduced, and comes again under that ticket.
    pub ticket: Option<u64>,
    pub awaits_standing: bool,
}

pub(super) enum Message {
    Case(Box<Record>, Vec<Handed>),
    Settled(u64, Box<Filed>),
    Failed(Error),
}

/// The channel closes when all the threads are done.
pub(super) fn start(shared: &Arc<Shared>) -> Result<Receiver<Message>, Error> {
    let (sender, messages) = mpsc::sync_channel(QUEUED_MESSAGES);
    let finders = shared.config.resources().jobs();
    for index in 0..finders + reducers(&shared.config) {
        let (shared, sender) = (shared.clone(), sender.clone());
        let work = move || {
            let mut thread = Thread { shared: &shared, runner: Runner::new(&shared.config), sender };
            let found = if index < finders { thread.find() } else { Ok(()) };
            match found.and_then(|()| thread.reduce_all()) {
                Ok(()) | Err(Error::Halted(_)) => {}
                Err(error) => drop(thread.sender.send(Message::Failed(error))),
            }
        };
        let started = thread::Builder::new().stack_size(Resources::STACK_BYTES).spawn(work);
        started.map_err(|error| Error::Usage(format!("cannot start {finders} threads: {error}")))?;
    }
    Ok(messages)
}

fn reducers(config: &Config) -> usize {
    if config.reduce { config.resources().jobs().div_ceil(FINDERS_PER_REDUCER) } else { 0 }
}

struct Thread<'a> {
    shared: &'a Shared,
    runner: Runner<'a>,
    sender: SyncSender<Message>,
}

/// Tells the backlog that a finder is done, even if it panics, so that no reducer waits for ever.
struct Shift<'a>(&'a Backlog);

impl Drop for Shift<'_> {
    fn drop(&mut self) {
        self.0.finder_is_done();
    }
}

impl Thread<'_> {
    fn reduce_all(&mut self) -> Result<(), Error> {
        let backlog = &self.shared.backlog;
        std::iter::from_fn(|| backlog.take()).try_for_each(|job| self.reduce(job))
    }

    fn find(&mut self) -> Result<(), Error> {
        let shared @ Shared { config, plan, orders, backlog, .. } = self.shared;
        let _shift = Shift(backlog);
        while !orders.should_stop() {
            let is_endgame = orders.deadline.is_some_and(|deadline| Instant::now() + ENDGAME >= deadline);
            if let Some(job) = backlog.take_excess(if is_endgame { 0 } else { BACKLOG_PER_REDUCER * reducers(config) })
            {
                self.reduce(job)?;
                continue;
            }
            let Some(unit) = plan.claim() else { break };
            self.runner
                .run(plan, &unit, &mut |record| hand_in(shared, &self.sender, record) && !orders.should_stop())?;
        }
        Ok(())
    }

    fn reduce(&mut self, Job { ticket, filed, finding }: Job) -> Result<(), Error> {
        let shared = self.shared;
        // If reducing panics, the finding stays as it was found.
        let settled = self.runner.guarded(|runner| settle(shared, runner, finding, &filed)).unwrap_or(Ok(None))?;
        drop(self.sender.send(Message::Settled(ticket, Box::new(settled.unwrap_or(filed)))));
        Ok(())
    }
}

/// Sends a record, and queues those of its findings that need reducing. False if nobody listens any more.
fn hand_in(shared: &Shared, sender: &SyncSender<Message>, mut record: Record) -> bool {
    let (mut findings, mut jobs) = (Vec::new(), Vec::new());
    // A case has at most two findings: that of its first run, and that of a later one.
    for (mut finding, ticket) in std::mem::take(&mut record.findings).into_iter().zip(2 * record.turn..) {
        let awaits_standing = finding.awaits_standing;
        let waits = awaits_standing || shared.config.reduce && !shared.causes.recognize(&mut finding);
        let filed = Filed::new(&finding, record.number, &shared.subject);
        jobs.extend(waits.then(|| Job { ticket, filed: filed.clone(), finding: Some(finding) }));
        findings.push(Handed { filed, ticket: waits.then_some(ticket), awaits_standing });
    }
    let is_heard = sender.send(Message::Case(Box::new(record), findings)).is_ok();
    jobs.into_iter().for_each(|job| shared.backlog.push(job));
    is_heard
}

/// `None` if a finding that an interrupted run left does not show again.
fn settle(
    shared: &Shared,
    runner: &mut Runner,
    finding: Option<Finding>,
    found: &Filed,
) -> Result<Option<Filed>, Error> {
    let Some(mut finding) = finding.map_or_else(|| judge_again(runner, found), |it| Ok(Some(it)))? else {
        return Ok(None);
    };
    let as_found = finding.clone();
    let mut settled = shared.causes.settle(&mut runner.oracle, runner.baseline.as_mut(), &mut finding)?;
    if !shared.config.reduce {
        // It was reduced only to be compared with the baseline.
        finding = Finding { standing: finding.standing, ..as_found };
        settled = Default::default();
    }
    let mut filed = Filed::new(&finding, found.entry.case, &shared.subject);
    filed.entry.reduced = settled.reduced;
    filed.entry.fold = settled.fold;
    filed.entry.signature = settled.signature;
    filed.entry.known_fault = KnownFault::like(&filed.entry);
    Ok(Some(filed))
}

fn judge_again(runner: &mut Runner, found: &Filed) -> Result<Option<Finding>, Error> {
    let input = Input::parse("", &found.source())?;
    let options = Setup::read(&found.reproducer)?.options;
    let pipeline = runner.oracle.prepare(&Invocation { passes: found.entry.passes.clone(), options })?;
    let case = runner.oracle.judge(&input, &pipeline)?;
    runner.finding(&input, &pipeline, &case, &found.entry.origin)
}
