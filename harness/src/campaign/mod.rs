//! Fuzzing campaigns: many threads judge cases, and the calling thread counts them and stores the findings.
//!
//! A case is a function of the seed and its number alone, and so is its verdict. Counts are sums, and the reproducer
//! kept for a cause is the least by a total order. So the result does not depend on which thread ran what.
//!
//! A validator cannot be interrupted, so a campaign that must end does not wait for its threads. It gives them a moment,
//! and then abandons the cases in flight.

mod plan;
mod runner;
mod summary;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{fs, thread};

use gepard_generator::Profile;
use gepard_llvm::Llvm;
use gepard_validator::Options;

use plan::Plan;
pub use plan::Shard;
pub use runner::judge_bytes;
use runner::{Record, Runner};
pub use summary::{Group, Summary, Tally};

use crate::error::Error;
use crate::oracle::VALIDATOR_STACK_BYTES;
use crate::reduce::Causes;
use crate::store::{Finding, Store};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(200);
/// Keeps the threads from running far ahead of the one that writes to disk.
const QUEUED_RECORDS: usize = 1024;
/// How long past the time limit a reduction may go on.
const REDUCTION_GRACE: Duration = Duration::from_secs(2);
/// How long the threads get to hand in what they have, once they are told to.
const LAST_CALL: Duration = Duration::from_secs(1);
/// Panics beyond this many are only counted.
const PANICS_KEPT: u64 = 20;

#[derive(Clone, Debug)]
pub struct Config {
    pub llvm: Llvm,
    pub baseline: Option<Llvm>,
    /// Pipelines; if empty, the generator's default ones.
    pub passes: Vec<String>,
    /// If empty, those that suit each pipeline.
    pub profiles: Vec<Profile>,
    pub seed: u64,
    /// Files and folders of IR to run before any generated case.
    pub seeds: Vec<PathBuf>,
    /// The campaign ends at the first of these three limits. `cases` counts those of all shards.
    pub time: Option<Duration>,
    pub cases: Option<u64>,
    pub max_findings: Option<usize>,
    pub shard: Shard,
    pub threads: usize,
    pub out: PathBuf,
    pub save_pairs: Option<PathBuf>,
    /// Whether findings are reduced, and then grouped by what is left of them.
    pub reduce: bool,
    /// The most runs of a pipeline on its own result, the first one included.
    pub max_iterations: usize,
    /// Whether to keep an example of each missed fixpoint, as is always done for cycles.
    pub report_fixpoints: bool,
    /// The validator's settings. Each LLVM's own version replaces the one given here.
    pub validation: Options,
}

/// What a running campaign has to say.
pub enum Event<'a> {
    Progress(&'a Summary),
    /// The first finding of a cause, and its reproducer's path.
    Found(&'a Finding, &'a Path),
    Warning(&'a str),
}

/// What the threads are told.
struct Orders {
    deadline: Option<Instant>,
    /// Start no more cases.
    finish: AtomicBool,
    /// Leave findings as far as they have been reduced.
    hurry: AtomicBool,
}

impl Orders {
    fn is_overdue(&self, by: Duration) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline + by)
    }

    fn should_stop(&self) -> bool {
        self.finish.load(Ordering::Relaxed) || self.is_overdue(Duration::ZERO)
    }

    fn call_off(&self) {
        self.finish.store(true, Ordering::Relaxed);
        self.hurry.store(true, Ordering::Relaxed);
    }
}

/// Runs until a limit is reached or `stop` is set. Threads may be left to finish a case whose result nobody reads; a
/// process that then exits should skip its exit handlers, which would tear down Z3 under them.
pub fn run(config: &Config, stop: &AtomicBool, observe: &mut dyn FnMut(Event)) -> Result<Summary, Error> {
    let start = Instant::now();
    // Without a solver, a campaign would decide little and still pass.
    gepard_validator::solver_version().map_err(Error::Usage)?;
    let deadline = config.time.map(|time| start + time);
    let orders = Arc::new(Orders { deadline, finish: false.into(), hurry: false.into() });
    let should_stop = || stop.load(Ordering::Relaxed) || orders.should_stop();
    let plan = Plan::new(config, &should_stop, &mut |warning| observe(Event::Warning(warning)))?;
    let store = Store::open(&config.out)?;
    if let Some(folder) = &config.save_pairs {
        fs::create_dir_all(folder).map_err(Error::at(folder))?;
    }
    let records = start_threads(config.clone(), plan, orders.clone())?;
    let mut collector = Collector { config, store, summary: Summary::new(config), observe };
    let collected = collector.collect(&records, &orders, stop, start);
    orders.call_off();
    collected?;
    collector.summary.time = start.elapsed();
    collector.store.save_file("summary.json", &format!("{:#}\n", collector.summary.to_json()))?;
    Ok(collector.summary)
}

type Records = mpsc::Receiver<Result<Record, Error>>;

/// The channel closes when all the runners are done. One more thread owns what they share.
fn start_threads(config: Config, plan: Plan, orders: Arc<Orders>) -> Result<Records, Error> {
    let (sender, records) = mpsc::sync_channel(QUEUED_RECORDS);
    let threads = config.threads;
    let cannot_start = move |error| Error::Usage(format!("cannot start {threads} threads: {error}"));
    let supervise = move || {
        let stops_reducing = || orders.hurry.load(Ordering::Relaxed);
        let causes = Causes::new(&stops_reducing);
        let work = || {
            let mut runner = Runner::new(&config, &causes);
            let mut emit = |record| sender.send(Ok(record)).is_ok() && !orders.should_stop();
            let mut units = std::iter::from_fn(|| plan.claim().filter(|_| !orders.should_stop()));
            if let Err(error) = units.try_for_each(|unit| runner.run(&plan, &unit, &mut emit)) {
                drop(sender.send(Err(error)));
            }
        };
        thread::scope(|scope| {
            let spawn =
                |_| thread::Builder::new().stack_size(VALIDATOR_STACK_BYTES).spawn_scoped(scope, work).map(drop);
            if let Err(error) = (0..threads).try_for_each(spawn) {
                drop(sender.send(Err(cannot_start(error))));
            }
        });
    };
    thread::Builder::new().spawn(supervise).map_err(cannot_start)?;
    Ok(records)
}

struct Collector<'a> {
    config: &'a Config,
    store: Store,
    summary: Summary,
    observe: &'a mut dyn FnMut(Event),
}

impl Collector<'_> {
    fn collect(&mut self, records: &Records, orders: &Orders, stop: &AtomicBool, start: Instant) -> Result<(), Error> {
        let (mut last_progress, mut called_off, mut provisional) = (start, None, BTreeMap::new());
        while called_off.is_none_or(|at: Instant| at.elapsed() < LAST_CALL) {
            match records.recv_timeout(PROGRESS_INTERVAL) {
                Ok(Ok(record)) if record.provisional => drop(provisional.insert(record.number, record)),
                Ok(record) => {
                    let record = record?;
                    provisional.remove(&record.number);
                    self.add(record)?;
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
            if self.config.max_findings.is_some_and(|most| self.summary.new_findings() >= most) {
                orders.finish.store(true, Ordering::Relaxed);
            }
            if called_off.is_none() && (stop.load(Ordering::Relaxed) || orders.is_overdue(REDUCTION_GRACE)) {
                orders.call_off();
                called_off = Some(Instant::now());
            }
            if last_progress.elapsed() >= PROGRESS_INTERVAL {
                (last_progress, self.summary.time) = (Instant::now(), start.elapsed());
                (self.observe)(Event::Progress(&self.summary));
            }
        }
        provisional.into_values().try_for_each(|record| self.add(record))
    }

    fn add(&mut self, record: Record) -> Result<(), Error> {
        self.summary.count(&record);
        let headed = |text: &str| format!("; passes: {}\n{text}", record.passes);
        if let (Some(folder), Some((source, target))) = (&self.config.save_pairs, &record.pair) {
            for (side, text) in [("src", &headed(source)), ("tgt", target)] {
                let path = folder.join(format!("{}.{side}.ll", record.number));
                fs::write(&path, text).map_err(Error::at(&path))?;
            }
        }
        if let Some((message, input)) = record.panic.as_ref().filter(|_| self.summary.total().panics <= PANICS_KEPT) {
            let path = self.store.save_file(&format!("panics/{}.ll", record.number), &headed(input))?;
            (self.observe)(Event::Warning(&format!("gepard itself failed on {}: {message}", path.display())));
        }
        if let Some(note) = &record.note {
            let rank = (note.text.len(), record.number);
            if self.summary.notes.get(&note.name).is_none_or(|kept| rank < *kept) {
                self.store.save_file(&format!("notes/{}.ll", note.name), &headed(&note.text))?;
                self.summary.notes.insert(note.name.clone(), rank);
            }
        }
        record.findings.into_iter().try_for_each(|finding| self.add_finding(finding, record.number))
    }

    fn add_finding(&mut self, finding: Finding, number: u64) -> Result<(), Error> {
        let path = self.store.reproducer_path(&finding);
        let known_before = self.summary.groups.get(&finding.cause);
        let group = Group { count: known_before.map_or(0, |group| group.count) + 1, finding, number, path };
        let is_first = known_before.is_none();
        if known_before.is_some_and(|kept| kept.rank() <= group.rank()) {
            self.summary.groups.entry(group.finding.cause).and_modify(|kept| kept.count += 1);
            return Ok(());
        }
        if !self.store.has_shorter(&group.finding) {
            self.store.save(&group.finding)?;
        }
        if is_first {
            (self.observe)(Event::Found(&group.finding, &group.path));
        }
        self.summary.groups.insert(group.finding.cause.clone(), group);
        Ok(())
    }
}
