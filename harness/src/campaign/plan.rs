//! Numbers a campaign's cases and hands them out.
//!
//! The seeds come first, as they are. Without feedback, cases then go in rounds, with one case for each pipeline in a
//! round, and each follows from its number. A shard takes every Nth seed case and every Nth round. With feedback, a shard
//! takes every Nth number, and what has come of earlier cases decides what a number stands for.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use gepard_generator::seed_bytes;
use gepard_ir::Version;

use super::config::Config;
use super::corpus;
use super::done::Done;
use super::feedback::{Credit, Feedback, Supply};
use super::screen::Seen;
use super::seeds::{Seed, SeedCount, built_in};
use super::shard::Shard;
use super::source::{Lots, Source};
use super::tracks::{SeedCase, Tracks};
use crate::error::Error;
use crate::judge::{Input, Invocation};
use crate::patch::Patch;
use crate::text::stable_hash;

/// The cases of one pipeline that share a run of `opt`.
const OPT_BATCH: u64 = 256;
/// Feedback acts only between batches.
const STEERED_OPT_BATCH: u64 = 128;
/// Where a pipeline has seeds of the user's, their mutants get this many times what other inputs get evenly.
const SEED_PREFERENCE: usize = 3;

/// Small tests with one thing changed show few new rewrites, but many bugs. So mutants of the built-in seeds claim this
/// many times what all other inputs do, and each pipeline gets of that as it has seeds.
const BUILT_IN_PREFERENCE: f64 = 1.5;
/// Kept inputs may take up this part of gepard's own memory.
const MEMORY_PER_KEPT_BYTE: u64 = 6;

/// One case to run.
pub(super) struct Order {
    pub number: u64,
    /// Its place among the cases of this shard.
    pub turn: u64,
    pub source: Source,
    pub credit: Option<Credit>,
}

/// Cases of one pipeline that one thread runs together.
pub(super) struct Unit {
    pub track: usize,
    pub orders: Vec<Order>,
}

pub(super) struct Plan {
    pub tracks: Tracks,
    pub seed: u64,
    version: Version,
    cases: u64,
    shard: Shard,
    batch: u64,
    /// The turns that an interrupted run of this campaign has had.
    done: Done,
    /// Counts seed cases, and then units or, with feedback, cases.
    next: Mutex<u64>,
    feedback: Option<Mutex<Feedback>>,
    pub seen: Seen,
}

impl Plan {
    pub fn new(config: &Config, tracks: Tracks, version: Version, seed: u64, done: Done) -> Result<Self, Error> {
        let opt_batch = if config.feedback { STEERED_OPT_BATCH } else { OPT_BATCH };
        let only_artifacts = (!config.artifacts.is_empty()).then_some(tracks.seed_cases.len() as u64);
        let mut plan = Self {
            tracks,
            seed,
            version,
            cases: only_artifacts.or(config.cases).unwrap_or(u64::MAX),
            shard: config.shard,
            batch: if config.llvm.is_opt() { opt_batch } else { 1 },
            done,
            next: Mutex::new(0),
            feedback: None,
            seen: Seen::default(),
        };
        if config.feedback {
            // Who names profiles or seeds wants those programs and no others.
            let wants_built_in = config.profiles.is_empty() && plan.tracks.seed_cases.is_empty();
            let built_in = if wants_built_in || config.patch.is_some() { built_in(version) } else { Vec::new() };
            let room = (config.resources().own_bytes() / MEMORY_PER_KEPT_BYTE) as usize;
            let corpus = corpus::read(&config.out)?;
            plan.feedback = Some(Mutex::new(match &config.patch {
                Some(patch) => plan.aimed_arms(patch, &built_in, corpus, room),
                None => plan.arms(&built_in, corpus, room),
            }));
        }
        Ok(plan)
    }

    fn arms(&self, built_in: &[Seed], corpus: Vec<corpus::Kept>, room: usize) -> Feedback {
        let mut feedback = Feedback::new(self.tracks.tracks.len(), room, false);
        let mut stored = corpus::by_pipeline(corpus);
        let is_tested = |own: &&Invocation| self.tracks.tracks.iter().any(|track| track.invocation == **own);
        let uses = built_in.iter().flat_map(|seed| &seed.invocations).filter(is_tested).count();
        let claim_per_seed = BUILT_IN_PREFERENCE * self.tracks.tracks.len() as f64 / uses.max(1) as f64;
        for (index, track) in self.tracks.tracks.iter().enumerate() {
            let is_written_for = |seed: &&Seed| seed.invocations.contains(&track.invocation);
            let own = built_in.iter().filter(is_written_for).count();
            let suited = built_in.iter().filter(|seed| own == 0 || is_written_for(seed));
            let mut paths: Vec<PathBuf> = stored.remove(&track.invocation).unwrap_or_default();
            paths.retain(|path| {
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                u64::from(stable_hash(&name)) % self.shard.count == self.shard.index
            });
            let mut supplies = vec![Supply::Kept, Supply::Stored(paths)];
            supplies.extend(track.profiles.iter().copied().map(Supply::Generator));
            let claim = 1.0 / supplies.len() as f64;
            supplies.into_iter().for_each(|supply| feedback.add_arm(index, supply, claim));
            let suited = Supply::Seeds(suited.map(|seed| seed.sample.clone()).collect());
            feedback.add_arm(index, suited, claim + claim_per_seed * own as f64);
            feedback.add_arm(index, Supply::Seeds(track.seeds.clone()), SEED_PREFERENCE as f64);
        }
        feedback
    }

    /// Most of the time goes to the inputs that have reached the patch, once there are any.
    fn aimed_arms(&self, patch: &Patch, built_in: &[Seed], corpus: Vec<corpus::Kept>, room: usize) -> Feedback {
        let mut feedback = Feedback::new(self.tracks.tracks.len(), room, true);
        let mut stored = corpus::by_pipeline(corpus);
        for (index, track) in self.tracks.tracks.iter().enumerate() {
            let arms = [
                (Supply::Kept, 8.0),
                (Supply::Seeds(track.seeds.clone()), 4.0),
                (Supply::Sketches(patch.sketches.clone()), 1.5),
                (Supply::Edge(Default::default()), 1.0),
                (Supply::Stored(stored.remove(&track.invocation).unwrap_or_default()), 0.5),
                (Supply::Seeds(built_in.iter().map(|seed| seed.sample.clone()).collect()), 0.3),
            ];
            let generated = track.profiles.iter().map(|&it| (Supply::Generator(it), 0.5 / track.profiles.len() as f64));
            arms.into_iter().chain(generated).for_each(|(supply, claim)| feedback.add_arm(index, supply, claim));
        }
        feedback
    }

    pub fn invocation(&self, track: usize) -> &Invocation {
        &self.tracks.tracks[track].invocation
    }

    /// Whether the case of this number is the first that runs its seed.
    pub fn starts_seed(&self, number: u64) -> bool {
        self.tracks.seed_cases.get(number as usize).is_some_and(|case| case.is_first)
    }

    /// Sets `count` to how the seeds of this shard stand before the next case.
    pub fn count_seeds(&self, count: &mut SeedCount) {
        let starts_seed = |turn: &u64| self.shard.number(*turn).is_some_and(|number| self.starts_seed(number));
        let turns = (0..self.own_seed_cases()).filter(starts_seed);
        let used = turns.clone().filter(|turn| self.done.contains(*turn)).count() as u64;
        *count = SeedCount { used, unreached: turns.count() as u64 - used, ..self.tracks.seed_count.clone() };
    }

    pub fn feedback(&self) -> Option<MutexGuard<'_, Feedback>> {
        self.feedback.as_ref().map(|feedback| feedback.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// The next cases of this shard, or `None` when there are no more.
    pub fn claim(&self) -> Option<Unit> {
        let next = &mut *self.next.lock().unwrap_or_else(PoisonError::into_inner);
        loop {
            let mut unit = match (next.checked_sub(self.own_seed_cases()), self.feedback()) {
                (None, _) => self.seed_unit(next),
                (Some(unit), None) => self.blind_unit(unit),
                (Some(_), Some(mut feedback)) => return self.steered_unit(&mut feedback, next),
            }?;
            *next += 1;
            unit.orders.retain(|order| !self.done.contains(order.turn));
            if !unit.orders.is_empty() {
                return Some(unit);
            }
        }
    }

    fn seed_cases(&self) -> u64 {
        self.tracks.seed_cases.len() as u64
    }

    fn own_seed_cases(&self) -> u64 {
        self.shard.share_of(self.seed_cases())
    }

    /// The seed cases from `next` on that can run together. `next` is left at the last of them.
    fn seed_unit(&self, next: &mut u64) -> Option<Unit> {
        let case = |turn: u64| {
            let number = self.shard.number(turn).filter(|&number| number < self.cases)?;
            let SeedCase { sample, track, .. } = self.tracks.seed_cases.get(number as usize)?.clone();
            Some((track, Order { number, turn, source: Source::Seed(sample), credit: None }))
        };
        let (track, _) = case(*next)?;
        let alike = (*next..*next + self.batch).map_while(case).take_while(|case| case.0 == track);
        let orders: Vec<Order> = alike.map(|case| case.1).collect();
        *next += orders.len() as u64 - 1;
        Some(Unit { track, orders })
    }

    fn blind_unit(&self, unit: u64) -> Option<Unit> {
        let tracks = self.tracks.tracks.len() as u64;
        let (block, track) = (unit / tracks, unit % tracks);
        let order = |own_round: u64| {
            let number = self.shard.number(own_round)?.checked_mul(tracks)?.checked_add(track + self.seed_cases())?;
            let turn = self.own_seed_cases() + own_round * tracks + track;
            (number < self.cases).then(|| Order {
                number,
                turn,
                source: self.blind_source(number, track as usize),
                credit: None,
            })
        };
        let orders: Vec<Order> = (block * self.batch..(block + 1) * self.batch).map_while(order).collect();
        (!orders.is_empty()).then_some(Unit { track: track as usize, orders })
    }

    fn blind_source(&self, number: u64, track: usize) -> Source {
        let (track, mut lots) = (&self.tracks.tracks[track], Lots::new(self.seed, number));
        if !track.seeds.is_empty() && lots.below(SEED_PREFERENCE + 1) > 0 {
            return lots.mutant_of(&track.seeds);
        }
        // Taking turns could fall in step with the pipelines or the shards.
        let lot = stable_hash(&format!("{}/{}", number - self.seed_cases(), self.seed));
        Source::Generated(track.profiles[lot as usize % track.profiles.len()])
    }

    fn steered_unit(&self, feedback: &mut Feedback, next: &mut u64) -> Option<Unit> {
        let mut lots = Lots::new(self.seed, self.shard.number(*next)?);
        let ((arm, track), mut orders) = (feedback.choose(&mut lots), Vec::new());
        while (orders.len() as u64) < self.batch {
            let turn = *next;
            let number =
                self.shard.number(turn - self.own_seed_cases()).and_then(|it| it.checked_add(self.seed_cases()));
            let Some(number) = number.filter(|&number| number < self.cases) else { break };
            if !self.done.contains(turn) {
                let Some((source, credit)) = feedback.draw(arm, &mut lots) else { break };
                orders.push(Order { number, turn, source, credit: Some(credit) });
            }
            *next += 1;
        }
        (!orders.is_empty()).then_some(Unit { track, orders })
    }

    /// Whether a case may go unvalidated. Not where cases are counted, nor the user's seeds and their mutants, nor a corpus;
    /// and not under `opt`, where running the pass is itself dear.
    pub fn may_screen(&self, order: &Order, track: usize) -> bool {
        let is_asked_for = matches!(order.source, Source::Stored(_)) || !self.tracks.tracks[track].seeds.is_empty();
        order.credit.is_some() && self.cases == u64::MAX && self.batch == 1 && !is_asked_for
    }

    /// The module of a case, and where it came from.
    pub fn case(&self, order: &Order, track: usize) -> Option<(Input, String)> {
        let bytes = seed_bytes(self.seed, order.number.saturating_sub(self.seed_cases()));
        order.source.make(&bytes, &self.invocation(track).passes, self.version)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use gepard_generator::Profile;

    use super::super::seeds::Sample;
    use super::super::tracks::Track;
    use super::*;

    /// The number and the pipeline of each case of a shard, and their turns.
    fn claimed(shard: &str, batch: u64, steered: bool, done: Done) -> (Vec<(u64, usize)>, Vec<u64>) {
        let sample = Arc::new(Sample { text: String::new(), origin: String::new() });
        let tracks = ["a", "b", "c"]
            .map(|passes| Track {
                invocation: Invocation::plain(passes),
                profiles: vec![Profile::Scalar],
                seeds: Vec::new(),
            })
            .into();
        let mut plan = Plan {
            tracks: Tracks {
                tracks,
                seed_cases: vec![SeedCase { sample, track: 1, is_first: true }; 4],
                seed_count: Default::default(),
            },
            seed: 0,
            version: Version::DEFAULT,
            cases: 50,
            shard: shard.parse().unwrap(),
            batch,
            done,
            next: Mutex::new(0),
            feedback: None,
            seen: Seen::default(),
        };
        plan.feedback = steered.then(|| Mutex::new(plan.arms(&[], Vec::new(), 0)));
        let cases = |unit: Unit| unit.orders.into_iter().map(move |order| ((order.number, unit.track), order.turn));
        std::iter::from_fn(|| plan.claim()).flat_map(cases).unzip()
    }

    #[test]
    fn shards_cover_each_case_once() {
        let whole = claimed("0/1", 1, false, Done::default()).0;
        for (batch, steered) in [(1, false), (4, false), (1, true), (4, true)] {
            let mut parts = ["1/3", "2/3", "3/3"].map(|it| claimed(it, batch, steered, Done::default()).0).concat();
            parts.sort();
            assert!(parts.iter().map(|case| case.0).eq(0..50));
            assert!(steered || parts == whole);
        }
    }

    #[test]
    fn a_resumed_plan_hands_out_only_what_is_left() {
        for steered in [false, true] {
            let (mut done, mut left) = (Done::default(), claimed("2/3", 4, steered, Done::default()).1);
            [0, 1, 2, 5, 9].into_iter().for_each(|turn| done.insert(turn));
            left.retain(|&turn| !done.contains(turn));
            assert_eq!(claimed("2/3", 4, steered, done).1, left);
        }
    }
}
