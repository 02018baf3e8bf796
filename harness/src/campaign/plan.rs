//! Numbers a campaign's cases and hands them out.
//!
//! The seed files come first, once for each pipeline. After them cases go in rounds, with one case for each pipeline
//! in a round. A shard takes every Nth seed case and every Nth round.

use std::fs;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::atomic::{AtomicU64, Ordering};

use arbitrary::Unstructured;
use gepard_generator::{DEFAULT_PASSES, Profile, generate, profiles_for, seed_bytes};
use gepard_ir::Version;
use gepard_validator::Options;

use super::Config;
use crate::error::Error;
use crate::input::{Input, header};
use crate::oracle::Oracle;
use crate::store::stable_hash;

/// The cases of one pipeline that share a run of `opt`.
const OPT_BATCH: u64 = 256;

/// One of N disjoint parts of a campaign.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: u64,
    count: u64,
}

impl Default for Shard {
    fn default() -> Self {
        Self { index: 0, count: 1 }
    }
}

impl FromStr for Shard {
    type Err = String;

    /// `N/N` is `0/N`, so shards may be numbered from 0 or from 1.
    fn from_str(text: &str) -> Result<Self, String> {
        match text.split_once('/').map(|(index, count)| (index.parse::<u64>(), count.parse::<u64>())) {
            Some((Ok(index), Ok(count))) if count > 0 && index <= count => Ok(Self { index: index % count, count }),
            _ => Err("expected I/N, such as 1/4, with I at most N".to_owned()),
        }
    }
}

/// Cases of one pipeline that one thread runs together.
pub(super) struct Unit {
    pub passes: String,
    pub numbers: Vec<u64>,
}

pub(super) struct Plan {
    passes: Vec<String>,
    profiles: Vec<Profile>,
    seed: u64,
    version: Version,
    seeds: Vec<(PathBuf, Input)>,
    /// An index into `seeds`, and a pipeline.
    seed_cases: Vec<(usize, String)>,
    cases: u64,
    shard: Shard,
    batch: u64,
    next_unit: AtomicU64,
}

impl Plan {
    pub fn new(config: &Config, should_stop: &dyn Fn() -> bool, warn: &mut dyn FnMut(&str)) -> Result<Self, Error> {
        let mut oracle = Oracle::new(&config.llvm, Options::for_fuzzing);
        config.passes.iter().try_for_each(|passes| oracle.pipeline(passes).map(drop))?;
        let mut passes = config.passes.clone();
        if passes.is_empty() {
            let usable = DEFAULT_PASSES
                .iter()
                .filter(|it| oracle.pipeline(it).map_err(|error| warn(&error.to_string())).is_ok());
            passes = usable.map(|&passes| passes.to_owned()).collect();
        }
        if passes.is_empty() {
            return Err(Error::Usage(format!("{} runs none of the default passes", config.llvm)));
        }
        let (mut seeds, mut seed_cases) = (Vec::new(), Vec::new());
        for given in &config.seeds {
            for path in files_under(given)?.into_iter().take_while(|_| !should_stop()) {
                let input = match Input::read(&path, || Ok(config.llvm.clone())) {
                    Ok(input) => oracle.readable(&input),
                    Err(error) if path == *given => return Err(error),
                    Err(error) => {
                        warn(&format!("skipping a seed: {error}"));
                        continue;
                    }
                };
                let own = header(&input.text, "passes")
                    .filter(|own| config.passes.is_empty() && oracle.pipeline(own).is_ok());
                let own = own.map(str::to_owned).filter(|own| !passes.contains(own));
                seed_cases.extend(own.into_iter().chain(passes.clone()).map(|passes| (seeds.len(), passes)));
                seeds.push((path, input));
            }
        }
        Ok(Self {
            passes,
            profiles: config.profiles.clone(),
            seed: config.seed,
            version: oracle.version(),
            seeds,
            seed_cases,
            cases: config.cases.unwrap_or(u64::MAX),
            shard: config.shard,
            batch: if config.llvm.is_opt() { OPT_BATCH } else { 1 },
            next_unit: AtomicU64::new(0),
        })
    }

    /// The next cases of this shard, or `None` when there are no more.
    pub fn claim(&self) -> Option<Unit> {
        let Shard { index, count } = self.shard;
        let unit = self.next_unit.fetch_add(1, Ordering::Relaxed);
        let seed_cases = self.seed_cases.len() as u64;
        let Some(unit) = unit.checked_sub(seed_cases.saturating_sub(index).div_ceil(count)) else {
            let number = unit * count + index;
            return (number < self.cases)
                .then(|| Unit { passes: self.seed_cases[number as usize].1.clone(), numbers: vec![number] });
        };
        let lanes = self.passes.len() as u64;
        let (block, lane) = (unit / lanes, unit % lanes);
        let number = |own_round: u64| {
            own_round.checked_mul(count)?.checked_add(index)?.checked_mul(lanes)?.checked_add(lane + seed_cases)
        };
        let numbers = (block * self.batch..(block + 1) * self.batch).map_while(number);
        let numbers: Vec<u64> = numbers.take_while(|&number| number < self.cases).collect();
        (!numbers.is_empty()).then(|| Unit { passes: self.passes[lane as usize].clone(), numbers })
    }

    /// The module of a case, and where it came from.
    pub fn case(&self, number: u64, passes: &str) -> (Input, String) {
        let Some(generated) = number.checked_sub(self.seed_cases.len() as u64) else {
            let (path, input) = &self.seeds[self.seed_cases[number as usize].0];
            return (input.clone(), path.display().to_string());
        };
        let profiles = if self.profiles.is_empty() { profiles_for(passes) } else { &self.profiles };
        // Taking turns could fall in step with the pipelines or the shards.
        let profile = profiles[stable_hash(&format!("{generated}/{}", self.seed)) as usize % profiles.len()];
        let input = generated_input(&seed_bytes(self.seed, generated), profile, passes, self.version);
        (input, format!("seed {}, case {number}, profile {}", self.seed, profile.name()))
    }
}

pub(super) fn generated_input(bytes: &[u8], profile: Profile, passes: &str, version: Version) -> Input {
    let mut config = gepard_generator::Config::new(profile, version);
    config.pass_hint = Some(passes.to_owned());
    Input::from_module(generate(&mut Unstructured::new(bytes), &config).expect("any bytes give a module"), version)
}

/// `path` itself, or the `.ll` and `.bc` files below it in order of name.
fn files_under(path: &Path) -> Result<Vec<PathBuf>, Error> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let entries = fs::read_dir(path).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut entries: Vec<PathBuf> = entries.map_err(Error::at(path))?;
    entries.retain(|entry| {
        (entry.is_dir() && !entry.is_symlink()) || entry.extension().is_some_and(|it| it == "ll" || it == "bc")
    });
    entries.sort();
    Ok(entries.iter().map(|entry| files_under(entry)).collect::<Result<Vec<_>, _>>()?.concat())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shards_cover_each_case_once_with_the_same_pipeline() {
        let claimed = |shard: &str, batch| {
            let plan = Plan {
                passes: ["a", "b", "c"].map(str::to_owned).to_vec(),
                profiles: Vec::new(),
                seed: 0,
                version: Version::NEWEST,
                seeds: Vec::new(),
                seed_cases: vec![(0, "s".to_owned()); 4],
                cases: 50,
                shard: shard.parse().unwrap(),
                batch,
                next_unit: AtomicU64::new(0),
            };
            let cases = |unit: Unit| unit.numbers.into_iter().map(move |number| (number, unit.passes.clone()));
            std::iter::from_fn(|| plan.claim()).flat_map(cases).collect::<Vec<_>>()
        };
        let whole = claimed("0/1", 1);
        assert!(whole.iter().map(|case| case.0).eq(0..50));
        for batch in [1, 4] {
            let mut parts = ["1/3", "2/3", "3/3"].map(|shard| claimed(shard, batch)).concat();
            parts.sort();
            assert_eq!(parts, whole);
        }
    }
}
