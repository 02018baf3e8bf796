//! Where the time of a check or a campaign went, and which stage decided each function.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// By the name of each stage. The seconds of all threads are added up.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Stats {
    seconds: BTreeMap<String, f64>,
    decided: BTreeMap<String, u64>,
}

impl Stats {
    pub(crate) fn spend(&mut self, stage: &str, time: Duration) {
        *self.seconds.entry(stage.to_owned()).or_default() += time.as_secs_f64();
    }

    /// Books what no stage accounts for, out of `total`.
    pub(crate) fn spend_rest(&mut self, total: Duration) {
        self.spend("other", total.saturating_sub(Duration::from_secs_f64(self.seconds.values().sum())));
    }

    pub(crate) fn count(&mut self, stage: &str, functions: u64) {
        *self.decided.entry(stage.to_owned()).or_default() += functions;
    }

    pub fn merge(&mut self, other: &Self) {
        other.seconds.iter().for_each(|(stage, &seconds)| self.spend(stage, Duration::from_secs_f64(seconds)));
        other.decided.iter().for_each(|(stage, &functions)| self.count(stage, functions));
    }
}

impl From<gepard_validator::Stats> for Stats {
    fn from(validator: gepard_validator::Stats) -> Self {
        let mut stats = Self::default();
        validator.time.into_iter().for_each(|(stage, time)| stats.spend(&stage, time));
        validator.decided.into_iter().for_each(|(stage, functions)| stats.count(&stage, functions));
        stats
    }
}

impl fmt::Display for Stats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let total: f64 = self.seconds.values().sum();
        let untimed = self.decided.keys().filter(|stage| !self.seconds.contains_key(*stage));
        let mut timed: Vec<&String> = self.seconds.keys().collect();
        timed.sort_by(|a, b| self.seconds[*b].total_cmp(&self.seconds[*a]));
        writeln!(f, "\n{:14}{:>10}{:>8}{:>10}", "stage", "seconds", "share", "decided")?;
        for stage in timed.into_iter().chain(untimed) {
            let time =
                self.seconds.get(stage).map(|seconds| format!("{seconds:>10.3}{:>7.1}%", 100.0 * seconds / total));
            let decided = self.decided.get(stage).map(u64::to_string);
            writeln!(
                f,
                "{}",
                format!("{stage:14}{:18}{:>10}", time.unwrap_or_default(), decided.unwrap_or_default()).trim_end()
            )?;
        }
        Ok(())
    }
}
