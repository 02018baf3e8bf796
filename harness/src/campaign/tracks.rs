//! What a campaign tests: its pipelines, and the seeds of each.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Instant;

use gepard_generator::{DEFAULT_PASSES, Profile, passes_for, profiles_for};

use super::config::Config;
use super::recipe::artifact_cases;
use super::seeds::{Loader, Sample, Seed, SeedCount};
use crate::error::{Error, refusable};
use crate::judge::{Invocation, NO_PASS, Oracle};
use crate::patch::Patch;

/// One pipeline of a campaign, under one list of options.
pub(super) struct Track {
    pub invocation: Invocation,
    pub profiles: Vec<Profile>,
    pub seeds: Vec<Arc<Sample>>,
}

impl Track {
    /// A pipeline that the user named gets all the profiles that the user named, and any other those that suit it.
    fn new(invocation: Invocation, config: &Config) -> Self {
        let profiles = match suited_profiles(&invocation.passes, config) {
            suited if config.profiles.is_empty() || (config.passes.is_empty() && !suited.is_empty()) => suited,
            _ => config.profiles.clone(),
        };
        Self { invocation, profiles, seeds: Vec::new() }
    }
}

fn suited_profiles(passes: &str, config: &Config) -> Vec<Profile> {
    let is_wanted = |profile: &Profile| config.profiles.is_empty() || config.profiles.contains(profile);
    let usual = profiles_for(passes);
    let only_if_named = |profile: &Profile| !usual.contains(profile) && passes_for(*profile).contains(&passes);
    usual.iter().copied().filter(is_wanted).chain(config.profiles.iter().copied().filter(only_if_named)).collect()
}

/// A seed as it is, on one of its tracks.
#[derive(Clone)]
pub(super) struct SeedCase {
    pub sample: Arc<Sample>,
    pub track: usize,
    /// The seed counts as used once this has run.
    pub is_first: bool,
}

pub(super) struct Tracks {
    pub tracks: Vec<Track>,
    pub seed_cases: Vec<SeedCase>,
    pub seed_count: SeedCount,
}

impl Tracks {
    /// `--passes` decides the pipelines. Without it a seed has its own, and the default ones run unless every seed has.
    pub fn new(
        config: &Config,
        oracle: &mut Oracle,
        deadline: Option<Instant>,
        warn: &mut dyn FnMut(&str),
    ) -> Result<Self, Error> {
        config.passes.iter().try_for_each(|passes| oracle.session.pipeline(passes).map(drop))?;
        let (seeds, seed_count) = load(config, Loader::new(oracle, &config.passes, deadline, warn))?;
        let lacks_passes = |seed: &Seed| own_invocations(seed, config).is_empty();
        let common = if config.passes.is_empty() && (seeds.is_empty() || seeds.iter().any(lacks_passes)) {
            match &config.patch {
                Some(patch) => passes_of_patch(patch, &seeds, config, oracle, warn)?,
                None => default_passes(config, oracle, warn)?,
            }
        } else {
            config.passes.clone()
        };
        let mut tracks = Vec::new();
        let mut indices: HashMap<Invocation, usize> = HashMap::new();
        let mut index_of = |invocation: Invocation, tracks: &mut Vec<Track>| {
            *indices.entry(invocation).or_insert_with_key(|invocation| {
                tracks.push(Track::new(invocation.clone(), config));
                tracks.len() - 1
            })
        };
        common.iter().for_each(|passes| _ = index_of(Invocation::plain(passes), &mut tracks));
        let mut seed_cases = Vec::new();
        for seed in &seeds {
            let mut invocations = own_invocations(seed, config);
            if invocations.is_empty() {
                invocations = with_options_of(seed, &common);
            }
            for (position, invocation) in invocations.into_iter().enumerate() {
                let track = index_of(invocation, &mut tracks);
                tracks[track].seeds.push(seed.sample.clone());
                seed_cases.push(SeedCase { sample: seed.sample.clone(), track, is_first: position == 0 });
            }
        }
        Ok(Self { tracks, seed_cases, seed_count })
    }
}

fn load(config: &Config, mut loader: Loader) -> Result<(Vec<Seed>, SeedCount), Error> {
    config.seeds.iter().try_for_each(|path| loader.add_path(path))?;
    config.seed_modules.iter().try_for_each(|(name, input)| loader.add(name, input))?;
    if let Some(patch) = &config.patch {
        patch.warnings.iter().for_each(|warning| (loader.warn)(warning));
        patch.tests.iter().try_for_each(|(name, input)| loader.add(name, input))?;
    }
    for path in &config.artifacts {
        for (passes, input) in artifact_cases(path, &config.passes, loader.oracle.version())? {
            loader.add_whole(path.display().to_string(), &input, &[Invocation::plain(&passes)])?;
        }
    }
    let has_more = config.patch.as_ref().is_some_and(|patch| !patch.sketches.is_empty());
    if loader.seeds.is_empty() && !loader.count.skipped.is_empty() && !has_more {
        return Err(Error::Usage("none of the seeds can be used".to_owned()));
    }
    Ok((loader.seeds, loader.count))
}

/// Those that a seed runs under in place of the campaign's pipelines. A test that runs no pass is for any.
fn own_invocations(seed: &Seed, config: &Config) -> Vec<Invocation> {
    let is_heeded = config.passes.is_empty() || !config.artifacts.is_empty();
    let is_reproducer = crate::text::header(&seed.sample.text, "expect").is_some();
    let names_passes = |it: &&Invocation| !it.passes.is_empty() && (it.passes != NO_PASS || is_reproducer);
    seed.invocations.iter().filter(|_| is_heeded).filter(names_passes).cloned().collect()
}

/// Each of `pipelines` under each list of options that the seed names.
fn with_options_of(seed: &Seed, pipelines: &[String]) -> Vec<Invocation> {
    let mut lists: Vec<&[String]> = seed.invocations.iter().map(|invocation| &invocation.options[..]).collect();
    lists.extend(lists.is_empty().then_some(&[][..]));
    lists.sort();
    lists.dedup();
    let under = |options: &[String], passes: &String| Invocation { passes: passes.clone(), options: options.to_vec() };
    lists.into_iter().flat_map(|options| pipelines.iter().map(move |passes| under(options, passes))).collect()
}

/// Those of its other tests, or else of its files. Code that no one pass owns may serve any.
fn passes_of_patch(
    patch: &Patch,
    seeds: &[Seed],
    config: &Config,
    oracle: &mut Oracle,
    warn: &mut dyn FnMut(&str),
) -> Result<Vec<String>, Error> {
    let mut passes = patch.passes(&mut oracle.session)?;
    if passes.is_empty() {
        let named = seeds.iter().flat_map(|seed| own_invocations(seed, config)).map(|invocation| invocation.passes);
        passes = named.collect::<indexmap::IndexSet<_>>().into_iter().collect();
    }
    match (passes.is_empty(), config.llvm.settings().plugins.is_empty()) {
        (false, _) => Ok(passes),
        (true, true) => default_passes(config, oracle, warn),
        (true, false) => {
            Err(Error::Usage(format!("{} does not show the name of the plugin's pass; give --passes", patch.name)))
        }
    }
}

fn default_passes(config: &Config, oracle: &mut Oracle, warn: &mut dyn FnMut(&str)) -> Result<Vec<String>, Error> {
    let mut usable = Vec::new();
    let named = config.profiles.iter().flat_map(|&profile| passes_for(profile));
    let mut seen = HashSet::new();
    let candidates = DEFAULT_PASSES.iter().copied().chain(named).filter(|&passes| seen.insert(passes));
    for passes in candidates.filter(|passes| !suited_profiles(passes, config).is_empty()) {
        match refusable(oracle.session.pipeline(passes))? {
            Ok(_) => usable.push(passes.to_owned()),
            Err(refusal) => warn(&refusal.to_string()),
        }
    }
    if usable.is_empty() {
        return Err(Error::Usage(format!("{} runs none of the default passes", config.llvm)));
    }
    Ok(usable)
}
