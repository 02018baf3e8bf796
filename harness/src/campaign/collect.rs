//! The calling thread's work in a campaign: it counts, learns, and alone writes to the output folder.

use std::collections::BTreeSet;
use std::fs;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use gepard_process::Halted;

use super::record::{Mishap, Record};
use super::source::Lots;
use super::state::State;
use super::summary::Group;
use super::threads::{Handed, Message, Shared};
use super::{Event, corpus};
use crate::error::Error;
use crate::files::OutputFile;
use crate::store::{Filed, Store};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(200);
/// The most work that `kill -9` undoes. A new finding is saved at once.
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(2);
/// Reductions may go on past the time limit by a twentieth of it, within these bounds.
const REDUCTION_GRACE: [Duration; 2] = [Duration::from_secs(2), Duration::from_secs(30)];
/// How long the threads get to hand in what they have, once they are told to.
const LAST_CALL: Duration = Duration::from_millis(500);
/// Panics and overruns beyond this many of each are only counted.
const MISHAPS_KEPT: u64 = 20;
/// One new fold has many branches, and is worth no more than this many new rewrites.
const MOST_REWARDED_BRANCHES: u64 = 8;

pub(super) struct Collector<'a> {
    shared: &'a Shared,
    store: &'a Store,
    state: &'a mut State,
    observe: &'a mut dyn FnMut(Event),
    start: Instant,
    /// What interrupted runs of this campaign took.
    time_before: Duration,
    /// Whether the state has a finding that the checkpoint lacks.
    has_news: bool,
    /// The branches of LLVM reached since this run began. A resumed campaign reaches them anew.
    branches: u64,
    /// The tickets of the findings that the baseline may excuse once they are reduced.
    awaiting_standing: BTreeSet<u64>,
}

impl<'a> Collector<'a> {
    pub fn new(
        shared: &'a Shared,
        store: &'a Store,
        state: &'a mut State,
        start: Instant,
        observe: &'a mut dyn FnMut(Event),
    ) -> Self {
        let time_before = state.summary.time;
        Self {
            shared,
            store,
            state,
            observe,
            start,
            time_before,
            has_news: true,
            branches: 0,
            awaiting_standing: BTreeSet::new(),
        }
    }

    pub fn collect(&mut self, messages: &Receiver<Message>) -> Result<(), Error> {
        let halt = self.shared.config.resources().halt();
        let (mut last_progress, mut last_checkpoint, mut called_off) = (self.start, self.start, None);
        while called_off.is_none_or(|at: Instant| at.elapsed() < LAST_CALL) {
            if std::mem::take(&mut self.has_news) || last_checkpoint.elapsed() >= CHECKPOINT_INTERVAL {
                self.note_time();
                self.state.save(self.store)?;
                last_checkpoint = Instant::now();
            }
            match messages.recv_timeout(PROGRESS_INTERVAL) {
                Ok(message) => self.receive(message)?,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
            if called_off.is_none() && (halt.check().is_err() || self.shared.orders.is_overdue(self.grace())) {
                halt.call(Halted::OutOfTime);
                called_off = Some(Instant::now());
            }
            if last_progress.elapsed() >= PROGRESS_INTERVAL {
                last_progress = Instant::now();
                self.note_time();
                (self.observe)(Event::Progress(&self.state.summary));
            }
        }
        self.conclude()
    }

    /// A finding that has not been compared would fail the campaign, perhaps wrongly, so it gets the most.
    fn grace(&self) -> Duration {
        let [least, most] = REDUCTION_GRACE;
        let usual = (self.shared.config.time.unwrap_or_default() / 20).clamp(least, most);
        if self.awaiting_standing.is_empty() { usual } else { most }
    }

    fn is_interrupted(&self) -> bool {
        self.shared.config.resources().halt().check() == Err(Halted::Interrupted)
    }

    /// Files the findings that still wait. In the checkpoint of an interrupted campaign they go on waiting, for its next run.
    fn conclude(&mut self) -> Result<(), Error> {
        let is_interrupted = self.is_interrupted();
        self.note_time();
        let summary = &mut self.state.summary;
        summary.timeline.push((summary.time.as_secs_f64(), summary.total.rewrites));
        summary.finished = !is_interrupted;
        if is_interrupted {
            self.state.save(self.store)?;
        }
        std::mem::take(&mut self.state.waiting).into_values().try_for_each(|filed| self.file(filed))?;
        if is_interrupted { self.state.save_summary(self.store) } else { self.state.save(self.store) }
    }

    /// Points get sparser as time goes on, so a day has a few hundred.
    fn note_time(&mut self) {
        let summary = &mut self.state.summary;
        summary.time = self.time_before + self.start.elapsed();
        let seconds = summary.time.as_secs_f64();
        if summary.timeline.last().is_none_or(|last| seconds > last.0 * 1.03) {
            summary.timeline.push((seconds, summary.total.rewrites));
        }
    }

    fn receive(&mut self, message: Message) -> Result<(), Error> {
        match message {
            Message::Failed(error) => Err(error),
            Message::Settled(ticket, filed) if self.is_interrupted() && !filed.entry.reduced => {
                self.state.waiting.insert(ticket, *filed).map_or(Ok(()), |found| self.withdraw(&found))
            }
            Message::Settled(ticket, filed) => {
                self.awaiting_standing.remove(&ticket);
                // The checkpoint still has it, should this be the last that we do.
                self.state.waiting.remove(&ticket).map_or(Ok(()), |found| self.withdraw(&found))?;
                self.file(*filed)
            }
            Message::Case(record, findings) => {
                for Handed { filed, ticket, awaits_standing } in findings {
                    let Some(ticket) = ticket else {
                        self.file(filed)?;
                        continue;
                    };
                    self.has_news |= filed.entry.new;
                    self.awaiting_standing.extend(awaits_standing.then_some(ticket));
                    self.state.waiting.insert(ticket, filed);
                }
                self.state.done.insert(record.turn);
                if self.shared.plan.starts_seed(record.number) {
                    self.state.summary.seeds.used += 1;
                    self.state.summary.seeds.unreached -= 1;
                }
                if record.is_void { Ok(()) } else { self.add(*record) }
            }
        }
    }

    fn add(&mut self, mut record: Record) -> Result<(), Error> {
        let known = self.state.rewrites.len();
        self.state.rewrites.extend(self.shared.plan.seen.add(&record.rewrites));
        let new_rewrites = self.state.rewrites.len() - known;
        self.state.summary.count(&record, new_rewrites);
        self.branches += record.new_branches;
        self.state.summary.branches = self.state.summary.branches.max(self.branches);
        let novelty = new_rewrites + record.new_branches.min(MOST_REWARDED_BRANCHES) as usize;
        self.learn(&mut record, novelty)?;
        self.keep_files(&record)
    }

    /// Writes what there is to show of a case besides its findings.
    fn keep_files(&mut self, record: &Record) -> Result<(), Error> {
        let (summary, store) = (&mut self.state.summary, self.store);
        let mut invocation = record.invocation.clone();
        let given = &self.shared.config.llvm.settings().options;
        invocation.options.retain(|option| !given.contains(option));
        invocation.options.extend(given.iter().cloned());
        let headed = |text: &str| invocation.header() + text;
        if let (Some(folder), Some([source, target])) = (&self.shared.config.save_pairs, &record.pair) {
            for (side, text) in [("src", &headed(source)), ("tgt", target)] {
                OutputFile::claim(&folder.join(format!("{}.{side}.ll", record.number)), &[])?.write(text)?;
            }
        }
        let mishaps = [
            (&record.panic, summary.total.panics, "panics", "failed"),
            (&record.overrun, summary.total.overruns, "overruns", "went past its bounds"),
        ];
        for (mishap, count, folder, verb) in mishaps {
            if let Some(Mishap { message, input }) = mishap.as_ref().filter(|_| count <= MISHAPS_KEPT) {
                let path =
                    store.save_file(&format!("{folder}/{}-{}.ll", summary.seed, record.number), &headed(input))?;
                (self.observe)(Event::Warning(&format!("gepard itself {verb} on {}: {message}", path.display())));
            }
        }
        for (extra, examination) in &record.examinations {
            let files = summary.oracles.add(*extra, &record.invocation.passes, record.number, examination);
            files.into_iter().try_for_each(|(path, text)| store.save_file(&path, &headed(text)).map(drop))?;
        }
        if let Some(note) = &record.note {
            let rank = (note.text.len(), record.number);
            if summary.notes.get(&note.name).is_none_or(|kept| rank < *kept) {
                store.save_file(&format!("notes/{}.ll", note.name), &headed(&note.text))?;
                summary.notes.insert(note.name.clone(), rank);
            }
        }
        Ok(())
    }

    /// Credits the case's source, and keeps its input if it brought something new.
    fn learn(&mut self, record: &mut Record, novelty: usize) -> Result<(), Error> {
        let Some(mut feedback) = self.shared.plan.feedback() else { return Ok(()) };
        if let Some(credit) = record.credit {
            feedback.learn(credit, novelty, record.cost);
            let missed = record.sample.take_if(|_| record.has_reached == Some(false));
            missed.into_iter().for_each(|sample| feedback.note_miss(credit, sample));
        }
        let Some(sample) = record.sample.take().filter(|_| novelty > 0).map(Arc::new) else { return Ok(()) };
        let dropped = feedback.keep(record.track, sample.clone(), record.cost, &mut Lots::new(0, record.number));
        drop(feedback);
        match dropped {
            Some(dropped) if Arc::ptr_eq(&dropped, &sample) => return Ok(()),
            // A file that cannot be removed only takes room.
            Some(dropped) => {
                drop(fs::remove_file(self.store.folder().join(corpus::name(&record.invocation, &dropped.text))))
            }
            None => {}
        }
        corpus::save(self.store, &record.invocation, &sample.text, &record.rewrites)
    }

    /// Removes the folder that an interrupted run gave a finding in waiting.
    fn withdraw(&self, found: &Filed) -> Result<(), Error> {
        self.store.withdraw(found, |id| self.state.summary.groups.values().any(|group| group.entry.id == id))
    }

    fn file(&mut self, mut filed: Filed) -> Result<(), Error> {
        let (config, summary, entry) = (&self.shared.config, &mut self.state.summary, &mut filed.entry);
        for suppression in config.suppressions_in_force() {
            if suppression.matches(entry) {
                *summary.suppressions.entry(suppression.cause.clone()).or_default() += 1;
                entry.new = false;
                entry.suppressed = Some(suppression.reason.clone());
            }
        }
        let was_new = summary.group_of(entry).map(|group| group.entry.new);
        let first_seen = (self.time_before + self.start.elapsed()).as_secs_f64();
        if !summary.add_group(Group::new(entry, 1, first_seen)) {
            return Ok(());
        }
        self.has_news = true;
        let entry = summary.put_on_file(self.store, &filed).inspect_err(|_| {
            (self.observe)(Event::Warning(&format!("this finding could not be saved:\n{}", filed.reproducer)));
        })?;
        if was_new != Some(entry.new) {
            (self.observe)(Event::Found(&entry, &summary.reproducer_path(&entry)));
        }
        if config.max_findings.is_some_and(|most| summary.new_findings() >= most) {
            self.shared.orders.finish.store(true, Ordering::Relaxed);
        }
        Ok(())
    }
}
