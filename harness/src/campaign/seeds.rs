//! Seeds: existing modules, split by function, each with the ways to run it that it was written for.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use gepard_ir::{GlobalId, Linkage, Module, Version, spell_global};
use gepard_llvm::Outcome;
use gepard_validator::{RunEnding, RunOptions};
use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::files;
use crate::judge::{Input, Invocation, NO_PASS, OPTNONE_CURE, Oracle, Trial, Trials, definitions, passes_of_run_lines};
use crate::text::{first_line, header};

/// Problems of seeds in folders beyond this many are only counted.
const WARNINGS: u64 = 5;
/// Seeds may take up this part of gepard's own memory.
const MEMORY_PER_SEED_BYTE: u64 = 6;
/// A job holds a seed, its mutant and their results at once.
const COPIES_PER_JOB: u64 = 4;
/// Enough for a run to meet what the function does first.
const TRIAL_FUEL: u64 = 200;

/// A module to run or to mutate. Text takes far less memory than a parsed module.
#[derive(Debug)]
pub(super) struct Sample {
    pub text: String,
    pub origin: String,
}

pub(super) struct Seed {
    pub sample: Arc<Sample>,
    /// Empty if it names none.
    pub invocations: Vec<Invocation>,
}

/// What became of `--seeds`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SeedCount {
    /// The modules that were run, after files were split by function and by target.
    pub used: u64,
    /// Those that the campaign ended before.
    pub unreached: u64,
    /// Files, functions and RUN lines, by the reason.
    pub skipped: BTreeMap<String, u64>,
    /// What a file that was itself named asks for and does not get.
    pub unhonoured: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "kebab-case")]
enum Skip {
    Unreadable,
    Rejected,
    Empty,
    Unsupported,
    Optnone,
    TooLarge,
    RunLine,
    NotLoaded,
}

pub(super) struct Loader<'a> {
    pub oracle: &'a mut Oracle,
    pub warn: &'a mut dyn FnMut(&str),
    /// Whether the command line names the passes, so that a seed's own do not matter.
    overrides_passes: bool,
    deadline: Option<Instant>,
    /// How many more bytes of seeds may be held.
    room: u64,
    /// Whether the file at hand was itself named, and not found in a folder.
    is_named: bool,
    pub seeds: Vec<Seed>,
    pub count: SeedCount,
}

impl<'a> Loader<'a> {
    pub fn new(
        oracle: &'a mut Oracle,
        passes: &[String],
        deadline: Option<Instant>,
        warn: &'a mut dyn FnMut(&str),
    ) -> Self {
        let room = oracle.referee.resources().own_bytes() / MEMORY_PER_SEED_BYTE;
        let overrides_passes = !passes.is_empty();
        Self {
            oracle,
            warn,
            overrides_passes,
            deadline,
            room,
            is_named: false,
            seeds: Vec::new(),
            count: SeedCount::default(),
        }
    }

    /// Why no more seeds are taken, if so.
    fn lack(&self) -> Option<&'static str> {
        let is_late = self.deadline.is_some_and(|deadline| Instant::now() > deadline) && !self.seeds.is_empty();
        is_late.then_some("--time").or((self.room == 0).then_some("--memory"))
    }

    /// Adds a file, or all below a folder. Only a file that was itself named has to be readable.
    pub fn add_path(&mut self, given: &Path) -> Result<(), Error> {
        self.is_named = !given.is_dir();
        let paths = if self.is_named { vec![given.to_owned()] } else { files::below(given, &["ll", "bc"])? };
        if paths.is_empty() {
            return Err(Error::Usage(format!("{} holds no .ll or .bc file to use as a seed", given.display())));
        }
        let llvm = self.oracle.session.llvm().clone();
        for (position, path) in paths.iter().enumerate() {
            if self.gives_up(paths.len() - position, "files", &given.display().to_string()) {
                break;
            }
            let name = files::name_of(path);
            match Input::read(path, llvm.resources(), || Ok(llvm.clone())).and_then(|input| self.add(&name, &input)) {
                Err(error @ (Error::Input(_) | Error::File { .. })) if !self.is_named => {
                    self.skip(Skip::Unreadable, &error.to_string());
                }
                added => added?,
            }
        }
        self.is_named = false;
        Ok(())
    }

    fn gives_up(&mut self, left: usize, things: &str, place: &str) -> bool {
        let Some(flag) = self.lack() else { return false };
        *self.count.skipped.entry(Skip::NotLoaded.to_string()).or_default() += left as u64;
        (self.warn)(&format!("the last {left} {things} of {place} are not loaded; raise {flag}"));
        true
    }

    /// Adds each function of a module, for each target that the module's comments name.
    pub fn add(&mut self, name: &str, input: &Input) -> Result<(), Error> {
        for lost in input.unreadable.iter().filter(|lost| lost.is_function_body) {
            self.skip(Skip::Unreadable, &format!("{name}:{lost}"));
        }
        let Trials { trials, unhonoured, lacks_passes } = Trials::of(self.oracle, input)?;
        unhonoured.iter().for_each(|problem| self.skip(Skip::RunLine, &format!("{name}: {problem}")));
        if trials.is_empty() && (!lacks_passes || self.overrides_passes) {
            return self.add_functions(name, input, &[]);
        }
        for trial @ Trial { input, invocations, .. } in &trials {
            self.add_functions(&format!("{name}{}", trial.describe_target()), input, invocations)?;
        }
        Ok(())
    }

    fn add_functions(&mut self, name: &str, input: &Input, invocations: &[Invocation]) -> Result<(), Error> {
        let (roots, version) = (entry_points(&input.module), self.oracle.version());
        // A stored finding may need all of its functions.
        if input.unreadable.is_empty() && (roots.len() < 2 || header(&input.text, "expect").is_some()) {
            return self.add_whole(name.to_owned(), input, invocations);
        }
        // To ask `opt` about each function would take a process each.
        let is_accepted = self.oracle.session.llvm().is_opt() && self.oracle.session.reprint(&input.text)?.is_some();
        for (position, &root) in roots.iter().enumerate() {
            if self.gives_up(roots.len() - position, "functions", name) {
                break;
            }
            let name = format!("{name}, {}", spell_global(&input.module.globals[root].name));
            let mut piece = input.module.isolate(root);
            piece.tidy_names();
            match piece.unsupported_by(version) {
                Some(construct) => self.skip(Skip::Unsupported, &format!("{name}: this LLVM lacks {construct}")),
                None => self.add_module(name, &Input::from_module(piece, version), invocations, is_accepted)?,
            }
        }
        Ok(())
    }

    /// Adds a module without splitting it.
    pub fn add_whole(&mut self, origin: String, input: &Input, invocations: &[Invocation]) -> Result<(), Error> {
        self.add_module(origin, input, invocations, false)
    }

    /// `is_accepted` if LLVM is known to read it.
    fn add_module(
        &mut self,
        origin: String,
        input: &Input,
        invocations: &[Invocation],
        is_accepted: bool,
    ) -> Result<(), Error> {
        let most_bytes = self.oracle.referee.resources().text_bytes_per_job() / COPIES_PER_JOB;
        if definitions(&input.module).next().is_none() {
            self.skip(Skip::Empty, &format!("{origin}: it defines no function"));
        } else if input.text.len() as u64 > most_bytes {
            self.skip(Skip::TooLarge, &format!("{origin}: it is over {} KiB; raise --memory", most_bytes >> 10));
        } else if input.optnone_functions().count() == definitions(&input.module).count() {
            self.skip(Skip::Optnone, &format!("{origin}: passes skip what is optnone; {OPTNONE_CURE}"));
        } else if let Some(complaint) = self.oracle.complaint_about_processors(input)? {
            self.skip(Skip::Rejected, &format!("{origin}: {complaint}"));
        } else if let Some(construct) = self.unsupported(input)? {
            self.skip(Skip::Unsupported, &format!("{origin}: {construct}"));
        } else {
            let text = if is_accepted { input.text.clone() } else { self.oracle.readable(input)?.text.clone() };
            // To die of it is no refusal, but a finding.
            let pipeline = self.oracle.session.pipeline(NO_PASS)?;
            if !is_accepted
                && let [Some(Outcome::Rejected(message))] = &self.oracle.session.try_batch(&[&text], &pipeline, 1)?[..]
            {
                self.skip(Skip::Rejected, &format!("{origin}: {}", first_line(message)));
                return Ok(());
            }
            self.room = self.room.saturating_sub((text.len() + origin.len()) as u64);
            self.seeds.push(Seed { sample: Arc::new(Sample { text, origin }), invocations: invocations.to_vec() });
        }
        Ok(())
    }

    /// A construct without semantics that a short run meets. Each mutant of such a module would be undecided.
    fn unsupported(&mut self, input: &Input) -> Result<Option<String>, Error> {
        for function in entry_points(&input.module) {
            let mut options = RunOptions::new(self.oracle.version());
            options.fuel = TRIAL_FUEL;
            let run = self.oracle.referee.run(&input.text, &input.module.globals[function].name, options)?;
            if let Ok(RunEnding::Unsupported(construct)) = run.map(|run| run.ending) {
                return Ok(Some(construct.to_string()));
            }
        }
        Ok(None)
    }

    fn skip(&mut self, reason: Skip, detail: &str) {
        *self.count.skipped.entry(reason.to_string()).or_default() += 1;
        let is_asked_for = self.is_named && !matches!(reason, Skip::Empty | Skip::Unsupported);
        if is_asked_for && (self.count.unhonoured.len() as u64) < WARNINGS {
            self.count.unhonoured.push(detail.to_owned());
        }
        if is_asked_for || self.count.skipped.values().sum::<u64>() <= WARNINGS {
            (self.warn)(&if reason == Skip::RunLine {
                detail.to_owned()
            } else {
                format!("skipping a seed: {detail}")
            });
        }
    }
}

/// The seeds that come with gepard, as far as `version` can read them.
pub(super) fn built_in(version: Version) -> Vec<Seed> {
    let mut seeds = Vec::new();
    for (name, text) in gepard_generator::SEEDS {
        let module = gepard_ir::parse(text).expect("the generator's tests parse each seed");
        let invocations: Vec<Invocation> =
            passes_of_run_lines(text).iter().map(|passes| Invocation::plain(passes)).collect();
        for root in entry_points(&module) {
            let piece = module.isolate(root);
            if piece.unsupported_by(version).is_none() {
                let origin = format!("{name}, @{}", module.globals[root].name);
                let sample = Arc::new(Sample { text: piece.print(version), origin });
                seeds.push(Seed { sample, invocations: invocations.clone() });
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
