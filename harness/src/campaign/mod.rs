//! Fuzzing campaigns: many threads judge cases, and the calling thread counts them and stores the findings.
//!
//! Without feedback, a case is a function of the seed and its number alone, and so is its verdict. Counts are sums, and
//! the reproducer kept for a cause is the least by a total order. So the result does not depend on which thread ran what.
//!
//! A validator cannot be interrupted, so a campaign that must end does not wait for its threads. It gives them a moment,
//! and then abandons the cases in flight.

mod backlog;
mod collect;
pub(crate) mod corpus;
mod feedback;
mod lanes;
pub mod libfuzzer;
mod plan;
mod rewrite;
mod run_line;
mod runner;
mod screen;
mod seeds;
mod shard;
mod source;
pub(crate) mod state;
mod summary;
mod suppress;
mod tally;
mod threads;
mod triage;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant, SystemTime};

use gepard_generator::Profile;
use gepard_llvm::Llvm;
use gepard_validator::Options;

use backlog::{Backlog, Job};
use collect::Collector;
pub use corpus::{Minimized, minimize};
use lanes::Lanes;
use plan::Plan;
pub use seeds::SeedCount;
pub use shard::Shard;
use state::State;
pub use summary::{Group, Summary};
pub use suppress::Suppression;
pub use tally::Tally;
use threads::{Orders, Shared};

use crate::error::Error;
use crate::extra::Extra;
use crate::input::Input;
use crate::oracle::Oracle;
use crate::store::{Entry, Store};

#[derive(Clone, Debug)]
pub struct Config {
    pub llvm: Llvm,
    /// The command-line flags that pick `llvm`, for the commands in reports.
    pub flags: Vec<String>,
    pub baseline: Option<Llvm>,
    /// Pipelines; if empty, those of the seeds or the generator's default ones.
    pub passes: Vec<String>,
    /// If empty, those that suit each pipeline.
    pub profiles: Vec<Profile>,
    /// If absent, that of the interrupted campaign in `out`, or else one from the clock.
    pub seed: Option<u64>,
    /// Files and folders of IR to run first, and then to mutate.
    pub seeds: Vec<PathBuf>,
    /// Seeds that are not files of IR, with their names.
    pub seed_modules: Vec<(String, Input)>,
    /// Inputs of the cargo-fuzz targets. If there are any, nothing is generated.
    pub artifacts: Vec<PathBuf>,
    /// Whether what came of earlier cases steers the later ones.
    pub feedback: bool,
    pub suppressions: Vec<Suppression>,
    /// The campaign ends at the first of these three limits. `cases` counts those of all shards.
    pub time: Option<Duration>,
    pub cases: Option<u64>,
    pub max_findings: Option<usize>,
    pub shard: Shard,
    /// Those that judge cases. A few more reduce.
    pub threads: usize,
    pub out: PathBuf,
    pub save_pairs: Option<PathBuf>,
    /// Whether findings are reduced, and then grouped by what is left of them.
    pub reduce: bool,
    /// The most runs of a pipeline on its own result, the first one included.
    pub max_iterations: usize,
    /// Whether to keep an example of each missed fixpoint, as is always done for cycles.
    pub report_fixpoints: bool,
    /// The oracles to ask about each changed case, besides refinement.
    pub oracles: Vec<Extra>,
    /// The validator's settings. Each LLVM's own version replaces the one given here.
    pub validation: Options,
}

impl Config {
    fn suppressions_in_force(&self) -> impl Iterator<Item = &Suppression> {
        self.suppressions.iter().filter(|suppression| suppression.versions.contains(&self.llvm.version().major))
    }
}

/// What a running campaign has to say.
pub enum Event<'a> {
    /// Before the first case. If the summary has any time, an interrupted campaign is being resumed.
    Started(&'a Summary),
    Progress(&'a Summary),
    /// The first finding of a cause, and its reproducer's path.
    Found(&'a Entry, &'a Path),
    Warning(&'a str),
}

/// Runs until a limit is reached or `stop` is set. Threads may be left to finish a case whose result nobody reads; a
/// process that then exits should skip its exit handlers, which would tear down Z3 under them.
pub fn run(config: &Config, stop: &AtomicBool, observe: &mut dyn FnMut(Event)) -> Result<Summary, Error> {
    let start = Instant::now();
    // Without a solver, a campaign would decide little and still pass.
    gepard_validator::solver_version().map_err(Error::Usage)?;
    let mut oracle = Oracle::new(&config.llvm, Options::for_fuzzing);
    // Loading a whole test suite must leave time to run it.
    let should_stop = || stop.load(Ordering::Relaxed) || config.time.is_some_and(|time| start.elapsed() > time / 2);
    let lanes = Lanes::new(config, &mut oracle, &should_stop, &mut |warning| observe(Event::Warning(warning)))?;
    let store = Store::open(&config.out)?;
    if let Some(folder) = &config.save_pairs {
        fs::create_dir_all(folder).map_err(Error::at(folder))?;
    }
    let mut state = starting_state(config, &lanes, &store)?;
    observe(Event::Started(&state.summary));

    let deadline = config.time.map(|time| start + time.saturating_sub(state.summary.time));
    let waiting = state.waiting.iter().map(|(&ticket, filed)| Job { ticket, filed: filed.clone(), finding: None });
    let shared = Arc::new(Shared {
        config: config.clone(),
        plan: Plan::new(config, lanes, oracle.version(), state.summary.seed, state.done.clone())?,
        orders: Orders { deadline, finish: false.into(), hurry: false.into() },
        backlog: Backlog::new(config.threads, waiting),
        causes: Default::default(),
    });
    drop(oracle);
    shared.plan.seen.add(&state.rewrites);
    let collect = |messages| Collector::new(&shared, &store, &mut state, start, observe).collect(&messages, stop);
    let collected = threads::start(&shared).and_then(collect);
    shared.orders.call_off();
    collected?;
    crate::publish::write_reports(&store, &state.summary)?;
    Ok(state.summary)
}

/// That of the folder's campaign, if it is this one and was interrupted; else a fresh one.
fn starting_state(config: &Config, lanes: &Lanes, store: &Store) -> Result<State, Error> {
    let settings = Some(state::settings(config, lanes.seed_cases.len()));
    let is_this =
        |earlier: &State| earlier.settings == settings && config.seed.is_none_or(|seed| seed == earlier.summary.seed);
    let mut state = match State::read(store.folder())? {
        Some(earlier) if !earlier.summary.finished && is_this(&earlier) => earlier,
        earlier => {
            earlier.iter().flat_map(|earlier| earlier.waiting.values()).try_for_each(|filed| store.offer(filed))?;
            let clock = || SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_millis() as u64);
            let summary = Summary {
                llvm: config.llvm.version().to_string(),
                baseline: config.baseline.as_ref().map(|baseline| baseline.version().to_string()),
                seed: config.seed.unwrap_or_else(clock),
                shard: config.shard,
                feedback: config.feedback,
                seeds: lanes.seed_count.clone(),
                out: config.out.clone(),
                ..Summary::default()
            };
            State::new(settings, summary)
        }
    };
    for suppression in config.suppressions_in_force() {
        state.summary.suppressions.entry(suppression.cause.clone()).or_default();
    }
    Ok(state)
}
