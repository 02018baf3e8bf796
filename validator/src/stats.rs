//! Where the validator's time goes, and what it took to decide each function. No verdict depends on this.

use gepard_smt::Family;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::time::{Duration, Instant};

/// From `Terms` to `Z3`, each is dearer than the last.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Stage {
    #[default]
    Idle,
    /// Replaying, classifying and describing a counterexample.
    Explaining,
    Terms,
    Tests,
    Enumeration,
    Diagrams,
    #[strum(serialize = "sat")]
    Clauses,
    Z3,
}

impl Stage {
    fn name(self) -> &'static str {
        self.into()
    }
}

impl From<Family> for Stage {
    fn from(family: Family) -> Self {
        match family {
            Family::Diagrams => Self::Diagrams,
            Family::Clauses => Self::Clauses,
            Family::Z3 => Self::Z3,
        }
    }
}

/// By the name of each stage.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Stats {
    pub time: BTreeMap<String, Duration>,
    /// How many checks of a function the stage was the dearest to take part in.
    pub decided: BTreeMap<String, u64>,
    /// The work on pairs of functions, in nominal time. It is the same on every machine.
    pub work: Duration,
}

impl Stats {
    pub fn add(&mut self, other: Self) {
        self.work += other.work;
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
        self.count(if is_decided { stage } else { "nothing" });
    }

    pub fn count(&mut self, name: &str) {
        *self.stats.decided.entry(name.to_owned()).or_default() += 1;
    }

    /// Times work that is no part of the stage that runs.
    pub fn aside<T>(&mut self, name: &str, work: impl FnOnce() -> T) -> T {
        let (stage, start) = (self.enter(Stage::Idle), Instant::now());
        let result = work();
        *self.stats.time.entry(name.to_owned()).or_default() += start.elapsed();
        self.enter(stage);
        result
    }
}
