//! What a campaign tests: its pipelines, and the seeds of each.

use std::collections::HashMap;
use std::sync::Arc;

use gepard_generator::{DEFAULT_PASSES, Profile, profiles_for};

use super::Config;
use super::libfuzzer::artifact_cases;
use super::seeds::{Loader, Sample, SeedCount};
use crate::error::Error;
use crate::oracle::Oracle;

/// One pipeline of a campaign.
pub(super) struct Lane {
    pub passes: String,
    pub profiles: Vec<Profile>,
    pub seeds: Vec<Arc<Sample>>,
}

impl Lane {
    /// A pipeline that the user named gets all the profiles that the user named, and any other those that suit it.
    fn new(passes: &str, config: &Config) -> Self {
        let profiles = match suited_profiles(passes, config) {
            suited if config.profiles.is_empty() || (config.passes.is_empty() && !suited.is_empty()) => suited,
            _ => config.profiles.clone(),
        };
        Self { passes: passes.to_owned(), profiles, seeds: Vec::new() }
    }
}

fn suited_profiles(passes: &str, config: &Config) -> Vec<Profile> {
    let is_wanted = |profile: &Profile| config.profiles.is_empty() || config.profiles.contains(profile);
    profiles_for(passes).iter().copied().filter(is_wanted).collect()
}

pub(super) struct Lanes {
    pub lanes: Vec<Lane>,
    /// Each seed as it is, with the index of each of its pipelines.
    pub seed_cases: Vec<(Arc<Sample>, usize)>,
    pub seed_count: SeedCount,
}

impl Lanes {
    /// `--passes` decides the pipelines. Without it a seed has its own, and the default ones run unless every seed has.
    pub fn new(
        config: &Config,
        oracle: &mut Oracle,
        should_stop: &dyn Fn() -> bool,
        warn: &mut dyn FnMut(&str),
    ) -> Result<Self, Error> {
        config.passes.iter().try_for_each(|passes| oracle.pipeline(passes).map(drop))?;
        let version = oracle.version();
        let mut loader = Loader::new(oracle, warn);
        config.seeds.iter().try_for_each(|path| loader.add_path(path, should_stop))?;
        config.seed_modules.iter().for_each(|(name, input)| loader.add(name, input.clone()));
        for path in &config.artifacts {
            for (passes, input) in artifact_cases(path, &config.passes, version)? {
                loader.add_whole(path.display().to_string(), input, &[passes]);
            }
        }
        let Loader { seeds, count: seed_count, .. } = loader;
        if seeds.is_empty() && !seed_count.skipped.is_empty() && !should_stop() {
            return Err(Error::Usage("none of the seeds can be used".to_owned()));
        }

        let mut common = config.passes.clone();
        if common.is_empty() && (seeds.is_empty() || seeds.iter().any(|seed| seed.passes.is_empty())) {
            let is_usable = |passes: &&&str| oracle.pipeline(passes).map_err(|error| warn(&error.to_string())).is_ok();
            let is_suited = |passes: &&&str| !suited_profiles(passes, config).is_empty();
            common =
                DEFAULT_PASSES.iter().filter(is_suited).filter(is_usable).map(|&passes| passes.to_owned()).collect();
            if common.is_empty() {
                return Err(Error::Usage(format!("{} runs none of the default passes", config.llvm)));
            }
        }
        let mut lanes: Vec<Lane> = common.iter().map(|passes| Lane::new(passes, config)).collect();
        let (mut indices, mut seed_cases) = (common.iter().zip(0..).collect::<HashMap<&String, usize>>(), Vec::new());
        for seed in &seeds {
            let is_own = !seed.passes.is_empty() && (config.passes.is_empty() || !config.artifacts.is_empty());
            for passes in if is_own { &seed.passes } else { &common } {
                let lane = *indices.entry(passes).or_insert_with(|| {
                    lanes.push(Lane::new(passes, config));
                    lanes.len() - 1
                });
                lanes[lane].seeds.push(seed.sample.clone());
                seed_cases.push((seed.sample.clone(), lane));
            }
        }
        Ok(Self { lanes, seed_cases, seed_count })
    }
}
