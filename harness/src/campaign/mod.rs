//! Fuzzing campaigns: many threads judge cases, and the calling thread counts them and stores the findings.
//!
//! Without feedback, a case is a function of the seed and its number alone, and so is its verdict. Counts are sums, and
//! the reproducer kept for a cause is the least by a total order. So the result does not depend on which thread ran what.
//!
//! A campaign that must end halts its workers. The cases in flight are not counted.

mod aim;
mod backlog;
mod collect;
mod config;
pub(crate) mod corpus;
mod done;
mod feedback;
pub mod libfuzzer;
mod plan;
mod recipe;
mod record;
mod rewrite;
mod runner;
mod screen;
mod seeds;
pub mod settings;
mod shard;
mod source;
pub(crate) mod state;
mod summary;
mod suppress;
mod tally;
mod threads;
mod tracks;
mod triage;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Instant, SystemTime};

use gepard_process::Halted;

use backlog::{Backlog, Job};
use collect::Collector;
pub use config::Config;
pub use corpus::{Minimized, minimize};
use plan::Plan;
pub use seeds::SeedCount;
pub use shard::Shard;
use state::State;
pub use summary::{Group, Summary};
pub use suppress::Suppression;
pub use tally::Tally;
use threads::{Orders, Shared};
use tracks::Tracks;

use crate::error::Error;
use crate::judge::Oracle;
use crate::store::{self, Entry, Store};

/// What a running campaign has to say.
pub enum Event<'a> {
    /// Before the first case. If the summary has any time, an interrupted campaign is being resumed.
    Started(&'a Summary),
    Progress(&'a Summary),
    /// The first finding of a cause, and its reproducer's path.
    Found(&'a Entry, &'a Path),
    Warning(&'a str),
}

/// A campaign that has ended, with its folder still locked.
pub struct Ended {
    pub summary: Summary,
    pub(crate) store: Store,
}

/// Runs until a limit is reached or its resources are halted. They are halted when it returns.
pub fn run(config: &Config, observe: &mut dyn FnMut(Event)) -> Result<Ended, Error> {
    let start = Instant::now();
    // Without a solver, a campaign would decide little and still pass.
    gepard_validator::solver_version().map_err(Error::Usage)?;
    let mut oracle = Oracle::new(&config.llvm, &config.validation);
    // Loading a whole test suite must leave time to run it.
    let loading_ends = config.time.map(|time| start + time / 2);
    let tracks = Tracks::new(config, &mut oracle, loading_ends, &mut |warning| observe(Event::Warning(warning)))?;
    let store = Store::open(&config.out)?;
    if let Some(folder) = &config.save_pairs {
        prepare_for_pairs(folder, &config.seeds)?;
    }
    let mut state = starting_state(config, &tracks, &store, observe)?;
    state.summary.reports_fixpoints = config.report_fixpoints;
    if state.summary.review.is_none() {
        state.summary.review = aim::review(config, &tracks, &mut oracle)?;
    }
    let plan = Plan::new(config, tracks, oracle.version(), state.summary.seed, state.done.clone())?;
    drop(oracle);
    plan.seen.add(&state.rewrites);
    plan.count_seeds(&mut state.summary.seeds);
    observe(Event::Started(&state.summary));

    let deadline = config.time.map(|time| start + time.saturating_sub(state.summary.time));
    let waiting = state.waiting.iter().map(|(&ticket, filed)| Job { ticket, filed: filed.clone(), finding: None });
    let shared = Arc::new(Shared {
        config: config.clone(),
        subject: config.subject(),
        plan,
        orders: Orders { deadline, finish: false.into() },
        backlog: Backlog::new(config.resources().jobs(), waiting),
        causes: Default::default(),
    });
    let collect = |messages| Collector::new(&shared, &store, &mut state, start, observe).collect(&messages);
    let collected = threads::start(&shared).and_then(collect);
    config.resources().halt().call(Halted::OutOfTime);
    collected.map(|()| Ended { summary: state.summary, store })
}

/// The pairs of an earlier campaign may be replaced, unless they are this one's seeds.
fn prepare_for_pairs(folder: &Path, seeds: &[PathBuf]) -> Result<(), Error> {
    let real = fs::create_dir_all(folder).and_then(|()| folder.canonicalize()).map_err(Error::at(folder))?;
    let seeds: Vec<PathBuf> = seeds.iter().filter_map(|seed| seed.canonicalize().ok()).collect();
    let is_half = |path: &PathBuf| [".src.ll", ".tgt.ll"].iter().any(|end| path.to_string_lossy().ends_with(end));
    let is_seed = |path: &PathBuf| seeds.iter().any(|seed| path.starts_with(seed));
    match store::entries(&real)?.into_iter().filter(is_half).find(is_seed) {
        Some(seed) => Err(Error::Usage(format!(
            "{} is a seed, and would be overwritten; give another --save-pairs",
            seed.display()
        ))),
        None => Ok(()),
    }
}

/// That of the folder's campaign, if it is this one and was interrupted; else a fresh one.
fn starting_state(
    config: &Config,
    tracks: &Tracks,
    store: &Store,
    observe: &mut dyn FnMut(Event),
) -> Result<State, Error> {
    let settings = Some(config.fingerprint(tracks.seed_cases.len()));
    let is_this =
        |earlier: &State| earlier.settings == settings && config.seed.is_none_or(|seed| seed == earlier.summary.seed);
    let earlier = match State::read(store.folder()) {
        Err(error @ Error::Damaged { .. }) => {
            let kept = State::set_aside(store)?;
            let advice =
                format!("it is now {}, and a new campaign starts with the findings and the corpus", kept.display());
            observe(Event::Warning(&format!("{error}; {advice}")));
            None
        }
        earlier => earlier?,
    };
    let mut state = match earlier {
        Some(earlier) if !earlier.summary.finished && is_this(&earlier) => earlier,
        earlier => {
            if earlier.as_ref().is_some_and(|earlier| !earlier.summary.finished) {
                let fate = "a new one starts with its findings and its corpus";
                observe(Event::Warning(&format!(
                    "the folder's interrupted campaign had other settings or seeds; {fate}"
                )));
            }
            let mut waiting = earlier.iter().flat_map(|earlier| earlier.waiting.values());
            waiting.try_for_each(|filed| store.offer(filed, None).map(drop))?;
            let clock = || SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_millis() as u64);
            let summary = Summary {
                llvm: config.llvm.version().to_string(),
                baseline: config.baseline.as_ref().map(|baseline| baseline.version().to_string()),
                seed: config.seed.unwrap_or_else(clock),
                shard: config.shard,
                feedback: config.feedback,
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
