//! Seeds: existing modules, split by function, each with the pipelines that it was written for.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gepard_ir::{GlobalId, Linkage, Module};
use gepard_llvm::Outcome;
use gepard_validator::{RunEnding, RunOptions};
use serde::{Deserialize, Serialize};

use super::run_line::run_lines;
use crate::check::definitions;
use crate::error::Error;
use crate::input::{Input, header};
use crate::oracle::Oracle;
use crate::store::entries;

/// Skipped seeds beyond this many are only counted.
const WARNINGS: u64 = 5;

/// A module to run or to mutate. Text takes far less memory than a parsed module.
#[derive(Debug)]
pub(super) struct Sample {
    pub text: String,
    pub origin: String,
}

pub(super) struct Seed {
    pub sample: Arc<Sample>,
    /// Empty if it names none that this LLVM runs.
    pub passes: Vec<String>,
}

/// What became of `--seeds`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SeedCount {
    /// Modules, after files were split by function.
    pub used: u64,
    /// Files and functions, by the reason.
    pub skipped: BTreeMap<String, u64>,
}

pub(super) struct Loader<'a> {
    oracle: &'a mut Oracle,
    warn: &'a mut dyn FnMut(&str),
    accepted: HashMap<String, bool>,
    pub seeds: Vec<Seed>,
    pub count: SeedCount,
}

impl<'a> Loader<'a> {
    pub fn new(oracle: &'a mut Oracle, warn: &'a mut dyn FnMut(&str)) -> Self {
        Self { oracle, warn, accepted: HashMap::new(), seeds: Vec::new(), count: SeedCount::default() }
    }

    /// Adds a file, or all below a folder. Only a file that was itself named has to be readable.
    pub fn add_path(&mut self, given: &Path, should_stop: &dyn Fn() -> bool) -> Result<(), Error> {
        let files = files_under(given)?;
        if files.is_empty() {
            return Err(Error::Usage(format!("{} holds no .ll or .bc file to use as a seed", given.display())));
        }
        for (path, left) in files.iter().zip((1..=files.len()).rev()) {
            if should_stop() {
                (self.warn)(&format!("there is no time to load the last {left} files of {}", given.display()));
                break;
            }
            match Input::read(path, || Ok(self.oracle.session.llvm().clone())) {
                Ok(input) => self.add(&path.to_string_lossy(), input),
                Err(error) if path == given => return Err(error),
                Err(error) => self.skip("unreadable", &error.to_string()),
            }
        }
        Ok(())
    }

    /// Adds each function of a module, with the pipelines that the module's comments name.
    pub fn add(&mut self, name: &str, mut input: Input) {
        let passes = self.own_pipelines(&input.text);
        let triple = run_lines(&input.text).into_iter().find_map(|run| run.triple);
        if input.module.triple.is_none() && triple.is_some() {
            input.module.triple = triple;
            input.text = input.module.print(self.oracle.version());
        }
        let roots = entry_points(&input.module);
        // A stored finding may need all of its functions.
        if roots.len() < 2 || header(&input.text, "expect").is_some() {
            return self.add_whole(name.to_owned(), input, &passes);
        }
        for root in roots {
            let (name, mut piece) =
                (format!("{name}, @{}", input.module.globals[root].name), input.module.isolate(root));
            piece.tidy_names();
            match piece.unsupported_by(self.oracle.version()) {
                Some(construct) => self.skip("rejected", &format!("{name}: this LLVM lacks {construct}")),
                None => self.add_whole(name, Input::from_module(piece, self.oracle.version()), &passes),
            }
        }
    }

    /// Adds a module without splitting it.
    pub fn add_whole(&mut self, origin: String, input: Input, passes: &[String]) {
        if definitions(&input.module).next().is_none() {
            return self.skip("empty", &format!("{origin}: it defines no function"));
        }
        if let Some(construct) = self.unsupported(&input.module) {
            return self.skip("unsupported", &format!("{origin}: {construct}"));
        }
        let mut text = input.text.clone();
        if self.oracle.session.disassemble(text.as_bytes()).is_err() {
            text = self.oracle.readable(&input).text;
            if let Some(message) = self.refusal(&text) {
                return self.skip("rejected", &format!("{origin}: {}", message.lines().next().unwrap_or_default()));
            }
        }
        self.count.used += 1;
        self.seeds.push(Seed { sample: Arc::new(Sample { text, origin }), passes: passes.to_vec() });
    }

    /// Why LLVM will not read a module. To die of it is no refusal, but a finding.
    fn refusal(&mut self, text: &str) -> Option<String> {
        let pipeline = self.oracle.pipeline("verify").ok()?;
        let Ok(Some(Outcome::Rejected(message))) = self.oracle.session.try_run(text, &pipeline) else { return None };
        Some(message)
    }

    /// A construct without semantics that a short run meets. Each mutant of such a module would be undecided.
    fn unsupported(&self, module: &Module) -> Option<String> {
        let mut options = RunOptions::new(self.oracle.version());
        options.fuel = 200;
        entry_points(module).into_iter().find_map(|function| {
            let run = std::panic::AssertUnwindSafe(|| gepard_validator::run(module, function, &options));
            match std::panic::catch_unwind(run).ok()?.ok()?.ending {
                RunEnding::Unsupported(construct) => Some(construct.to_string()),
                _ => None,
            }
        })
    }

    fn own_pipelines(&mut self, text: &str) -> Vec<String> {
        let mut own = Vec::from_iter(header(text, "passes").map(str::to_owned));
        for mut run in run_lines(text) {
            own.push(run.passes.unwrap_or_else(|| {
                run.switches.retain(|switch| self.accepts(switch));
                run.switches.join(",")
            }));
        }
        let mut usable: Vec<String> = Vec::new();
        for passes in own.into_iter().filter(|passes| !passes.is_empty()) {
            if !usable.contains(&passes) && self.accepts(&passes) {
                usable.push(passes);
            }
        }
        usable
    }

    /// Printing passes, and those that draw graphs into files or windows, are no transformations to test.
    fn accepts(&mut self, passes: &str) -> bool {
        let shows = |name: &str| ["print", "dot-", "view-"].iter().any(|start| name.starts_with(start));
        let is_accepted = || !passes.split([',', '(']).any(shows) && self.oracle.pipeline(passes).is_ok();
        *self.accepted.entry(passes.to_owned()).or_insert_with(is_accepted)
    }

    fn skip(&mut self, reason: &str, detail: &str) {
        *self.count.skipped.entry(reason.to_owned()).or_default() += 1;
        if self.count.skipped.values().sum::<u64>() <= WARNINGS {
            (self.warn)(&format!("skipping a seed: {detail}"));
        }
    }
}

/// The seeds that come with gepard, as far as `version` can read them.
pub(super) fn built_in(version: gepard_ir::Version) -> Vec<Seed> {
    let mut seeds = Vec::new();
    for (name, text) in gepard_generator::SEEDS {
        let module = gepard_ir::parse(text).expect("the generator's tests parse each seed");
        let passes: Vec<String> = run_lines(text).into_iter().filter_map(|run| run.passes).collect();
        for root in entry_points(&module) {
            let (piece, origin) = (module.isolate(root), format!("{name}, @{}", module.globals[root].name));
            if piece.unsupported_by(version).is_none() {
                seeds.push(Seed {
                    sample: Arc::new(Sample { text: piece.print(version), origin }),
                    passes: passes.clone(),
                });
            }
        }
    }
    seeds
}

/// The definitions that other modules may call.
fn entry_points(module: &Module) -> Vec<GlobalId> {
    let is_exported = |id: &GlobalId| !matches!(module.globals[*id].linkage, Linkage::Internal | Linkage::Private);
    definitions(module).map(|(id, _)| id).filter(is_exported).collect()
}

/// `path` itself, or the `.ll` and `.bc` files below it in order of name.
fn files_under(path: &Path) -> Result<Vec<PathBuf>, Error> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut entries = entries(path)?;
    entries.retain(|entry| {
        (entry.is_dir() && !entry.is_symlink()) || entry.extension().is_some_and(|it| it == "ll" || it == "bc")
    });
    Ok(entries.iter().map(|entry| files_under(entry)).collect::<Result<Vec<_>, _>>()?.concat())
}
