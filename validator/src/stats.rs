//! Where the validator's time goes, and what it took to decide each function. No verdict depends on this.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::time::{Duration, Instant};

/// From `Terms` to `Z3`, each is dearer than the last.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    #[default]
    Idle,
    /// Replaying, classifying and describing a counterexample.
    Explaining,
    Terms,
    Tests,
    Enumeration,
    Diagrams,
    Clauses,
    Z3,
}

impl Stage {
    fn name(self) -> &'static str {
        ["idle", "explaining", "terms", "tests", "enumeration", "diagrams", "sat", "z3"][self as usize]
    }
}

/// By the name of each stage.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Stats {
    pub time: BTreeMap<String, Duration>,
    /// How many checks of a function the stage was the dearest to take part in.
    pub decided: BTreeMap<String, u64>,
}

impl Stats {
    pub fn add(&mut self, other: Self) {
        other.time.into_iter().for_each(|(stage, time)| *self.time.entry(stage).or_default() += time);
        other.decided.into_iter().for_each(|(stage, count)| *self.decided.entry(stage).or_default() += count);
    }
}

#[derive(Default)]
pub struct Clock {
    pub stats: Stats,
    running: Option<(Stage, Instant)>,
    dearest: Stage,
    used_cut_points: bool,
}

impl Clock {
    /// Returns the stage that ran until now.
    pub fn enter(&mut self, stage: Stage) -> Stage {
        let now = Instant::now();
        let (outer, since) = self.running.replace((stage, now)).unwrap_or((Stage::Idle, now));
        if outer != Stage::Idle {
            *self.stats.time.entry(outer.name().to_owned()).or_default() += now - since;
        }
        self.dearest = self.dearest.max(stage);
        outer
    }

    pub fn start_check(&mut self) {
        (self.dearest, self.used_cut_points) = (Stage::Terms, false);
        self.enter(Stage::Terms);
    }

    pub fn note_cut_points(&mut self) {
        self.used_cut_points = true;
    }

    pub fn count_check(&mut self, is_decided: bool) {
        let stage = if self.used_cut_points { "cut points" } else { self.dearest.name() };
        *self.stats.decided.entry(if is_decided { stage } else { "nothing" }.to_owned()).or_default() += 1;
    }
}
