//! The calling thread's work in a campaign: it counts, learns, and alone writes to the output folder.

use std::fs;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use super::runner::Record;
use super::source::Lots;
use super::state::State;
use super::threads::{Message, Shared};
use super::{Event, Group, corpus};
use crate::error::Error;
use crate::store::{Filed, Store};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(200);
/// The most work that `kill -9` undoes. A new finding is saved at once.
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(2);
/// Reductions may go on past the time limit by a twentieth of it, within these bounds.
const REDUCTION_GRACE: [Duration; 2] = [Duration::from_secs(2), Duration::from_secs(30)];
/// How long the threads get to hand in what they have, once they are told to.
const LAST_CALL: Duration = Duration::from_secs(1);
/// Panics beyond this many are only counted.
const PANICS_KEPT: u64 = 20;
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
        Self { shared, store, state, observe, start, time_before, has_news: true, branches: 0 }
    }

    pub fn collect(&mut self, messages: &Receiver<Message>, stop: &AtomicBool) -> Result<(), Error> {
        let Shared { config, orders, .. } = self.shared;
        let grace = (config.time.unwrap_or_default() / 20).clamp(REDUCTION_GRACE[0], REDUCTION_GRACE[1]);
        let (mut last_progress, mut last_checkpoint, mut called_off) = (self.start, self.start, None);
        while called_off.is_none_or(|at: Instant| at.elapsed() < LAST_CALL) {
            if std::mem::take(&mut self.has_news) || last_checkpoint.elapsed() >= CHECKPOINT_INTERVAL {
                self.note_time();
                self.state.save(self.store)?;
                last_checkpoint = Instant::now();
            }
            match messages.recv_timeout(PROGRESS_INTERVAL) {
                Ok(message) => self.receive(message, stop.load(Ordering::Relaxed))?,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
            if called_off.is_none() && (stop.load(Ordering::Relaxed) || orders.is_overdue(grace)) {
                orders.call_off();
                called_off = Some(Instant::now());
            }
            if last_progress.elapsed() >= PROGRESS_INTERVAL {
                last_progress = Instant::now();
                self.note_time();
                (self.observe)(Event::Progress(&self.state.summary));
            }
        }
        self.conclude(stop.load(Ordering::Relaxed))
    }

    /// Files the findings that still wait. In the checkpoint of an interrupted campaign they go on waiting, for its next run.
    fn conclude(&mut self, is_interrupted: bool) -> Result<(), Error> {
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

    fn receive(&mut self, message: Message, is_interrupted: bool) -> Result<(), Error> {
        match message {
            Message::Failed(error) => Err(error),
            Message::Settled(ticket, filed) if is_interrupted && !filed.entry.reduced => {
                self.state.waiting.insert(ticket, *filed).map_or(Ok(()), |found| self.withdraw(&found))
            }
            Message::Settled(ticket, filed) => {
                self.file(*filed)?;
                self.state.waiting.remove(&ticket).map_or(Ok(()), |found| self.withdraw(&found))
            }
            Message::Case(record, findings) => {
                for (ticket, filed) in findings {
                    let Some(ticket) = ticket else {
                        self.file(filed)?;
                        continue;
                    };
                    self.has_news |= filed.entry.new;
                    self.state.waiting.insert(ticket, filed);
                }
                self.state.done.insert(record.turn);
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

        let (summary, store) = (&mut self.state.summary, self.store);
        let headed = |text: &str| format!("; passes: {}\n{text}", record.passes);
        if let (Some(folder), Some((source, target))) = (&self.shared.config.save_pairs, &record.pair) {
            for (side, text) in [("src", &headed(source)), ("tgt", target)] {
                let path = folder.join(format!("{}.{side}.ll", record.number));
                fs::write(&path, text).map_err(Error::at(&path))?;
            }
        }
        if let Some((message, input)) = record.panic.as_ref().filter(|_| summary.total.panics <= PANICS_KEPT) {
            let path = store.save_file(&format!("panics/{}.ll", record.number), &headed(input))?;
            (self.observe)(Event::Warning(&format!("gepard itself failed on {}: {message}", path.display())));
        }
        for (extra, examination) in &record.examinations {
            let files = summary.oracles.add(*extra, &record.passes, record.number, examination);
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
        }
        let Some(sample) = record.sample.take().filter(|_| novelty > 0).map(Arc::new) else { return Ok(()) };
        let dropped = feedback.keep(record.lane, sample.clone(), record.cost, &mut Lots::new(0, record.number));
        drop(feedback);
        match dropped {
            Some(dropped) if Arc::ptr_eq(&dropped, &sample) => return Ok(()),
            // A file that cannot be removed only takes room.
            Some(dropped) => {
                drop(fs::remove_file(self.store.folder().join(corpus::name(&record.passes, &dropped.text))))
            }
            None => {}
        }
        corpus::save(self.store, &record.passes, &sample.text, &record.rewrites)
    }

    /// Removes the folder that an interrupted run gave a finding in waiting.
    fn withdraw(&self, found: &Filed) -> Result<(), Error> {
        if self.state.summary.groups.contains_key(&found.entry.id) { Ok(()) } else { self.store.withdraw(found) }
    }

    fn file(&mut self, mut filed: Filed) -> Result<(), Error> {
        let (config, summary, entry) = (&self.shared.config, &mut self.state.summary, &mut filed.entry);
        for suppression in config.suppressions_in_force() {
            if suppression.matches(entry) {
                *summary.suppressions.entry(suppression.cause.clone()).or_default() += 1;
                (entry.new, entry.suppressed) = (false, Some(suppression.reason.clone()));
            }
        }
        let was_new = summary.groups.get(&entry.id).map(|group| group.entry.new);
        let first_seen = (self.time_before + self.start.elapsed()).as_secs_f64();
        if !summary.add_group(Group {
            entry: entry.clone(),
            count: 1,
            first_seen,
            versions: [entry.llvm.clone()].into(),
        }) {
            return Ok(());
        }
        self.has_news = true;
        if let Err(error) = self.store.offer(&filed) {
            (self.observe)(Event::Warning(&format!("this finding could not be saved:\n{}", filed.reproducer)));
            return Err(error);
        }
        if was_new != Some(filed.entry.new) {
            (self.observe)(Event::Found(&filed.entry, &summary.reproducer_path(&filed.entry)));
        }
        if config.max_findings.is_some_and(|most| summary.new_findings() >= most) {
            self.shared.orders.finish.store(true, Ordering::Relaxed);
        }
        Ok(())
    }
}
