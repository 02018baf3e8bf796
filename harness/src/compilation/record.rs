//! What is kept of a compilation: a folder with `compilation.json`, and the input of each pass run that is wrong.

use std::fmt;
use std::path::{Path, PathBuf};

use gepard_ir::spell_global;
use gepard_llvm::PassRun;
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::compiler::Job;
use crate::chain::Link;
use crate::error::Error;
use crate::files::replace;
use crate::judge::{Invocation, Judged, Kind};
use crate::store::{FORMAT_VERSION, read_versioned};
use crate::text::{Excerpt, Origin, diff, indented, shell_words, stable_hash};

const FOLDER: &str = "compilations";
const FILE: &str = "compilation.json";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Compilation {
    format: u32,
    /// The name of its folder.
    id: String,
    pub source: String,
    pub llvm: u32,
    pub steps: Vec<Step>,
    pub faults: Vec<Fault>,
}

/// The verdict on what one pass run did to one function.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Step {
    pub run: usize,
    pub pass: String,
    pub function: String,
    pub verdict: Kind,
    /// The known-unsound classes that explain a refutation.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub known: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

/// A step that is wrong, and is in no known-unsound class.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fault {
    #[serde(flatten)]
    pub step: Step,
    #[serde(flatten)]
    pub origin: Origin,
    pub undef_only: bool,
    pub evidence: String,
    pub diff: String,
    /// The file with the module as the pass run received it.
    pub input: PathBuf,
    /// The command that reduces it.
    pub reduce: String,
}

impl Step {
    pub(super) fn of(run: &PassRun, judged: &Judged) -> Self {
        let ruling = &judged.ruling;
        let (known, code) = (ruling.known(), ruling.code().map(str::to_owned));
        let reason = ruling.reason().filter(|_| ruling.kind() != Kind::Correct);
        Self {
            run: run.number,
            pass: run.pass(),
            function: judged.name.clone(),
            verdict: ruling.kind(),
            known,
            code,
            reason,
        }
    }
}

impl Compilation {
    /// Without steps yet. A later compilation of the same source to the same product takes its place.
    pub(super) fn of(job: &Job) -> Result<Self, Error> {
        let path = std::path::absolute(&job.source).map_err(Error::at(&job.source))?;
        let stem =
            path.file_name().unwrap_or_default().to_string_lossy().replace(|it: char| !it.is_alphanumeric(), "-");
        let id = format!("{stem:.40}-{:08x}", stable_hash(&format!("{} {}", path.display(), job.product)));
        Ok(Self {
            format: FORMAT_VERSION,
            id,
            source: path.display().to_string(),
            llvm: job.major,
            steps: Vec::new(),
            faults: Vec::new(),
        })
    }

    pub(super) fn folder(&self, out: &Path) -> PathBuf {
        out.join(FOLDER).join(&self.id)
    }

    pub(super) fn add(&mut self, link: &Link, job: &Job, out: &Path) -> Result<(), Error> {
        let run = link.run.clone().unwrap_or_default();
        for judged in &link.verdicts {
            let step = Step::of(&run, judged);
            self.steps.push(step.clone());
            let Some(listings) = link.listings.as_ref().filter(|_| step.verdict.is_finding() && step.known.is_none())
            else {
                continue;
            };
            let input = self.folder(out).join(format!("run-{}.ll", run.number));
            replace(&input, (Invocation::plain(&step.pass).header() + &Excerpt::whole(&listings[0])).as_bytes())?;
            let [path, llvm] =
                [input.display().to_string(), job.llvm().map(|major| format!("--llvm={major}")).unwrap_or_default()];
            let words = ["gepard", "reduce", &path, &llvm, "-o", "reduced.ll"];
            let spelled = spell_global(&judged.name);
            let [before, after] = listings.each_ref().map(|it| Excerpt::of_symbol(it, &spelled));
            self.faults.push(Fault {
                origin: Origin::of(
                    [&listings[0], &listings[1]],
                    &judged.name,
                    step.reason.as_deref().unwrap_or_default(),
                ),
                undef_only: judged.ruling.is_undef_only(),
                evidence: judged.evidence(),
                diff: diff(&before, &after),
                reduce: shell_words(words.into_iter().filter(|word| !word.is_empty())),
                step,
                input,
            });
        }
        Ok(())
    }

    /// `other` is the same compilation with debug information, whose runs may be numbered otherwise.
    pub(super) fn take_places_from(&mut self, other: &Self) {
        let mut others: Vec<&Fault> = other.faults.iter().collect();
        for fault in &mut self.faults {
            let is_same = |it: &&Fault| (&it.step.pass, &it.step.function) == (&fault.step.pass, &fault.step.function);
            if let Some(at) = others.iter().position(is_same) {
                fault.origin = others.remove(at).origin.clone();
            }
        }
    }

    pub(super) fn save(&self, out: &Path) -> Result<(), Error> {
        replace(&self.folder(out).join(FILE), &serde_json::to_vec(self).expect("its keys are strings"))
    }

    /// All that are below these folders, in the order of their sources.
    pub fn below(folders: &[PathBuf]) -> Result<Vec<Self>, Error> {
        let entries = folders.iter().flat_map(|folder| WalkDir::new(folder).into_iter().flatten());
        let is_record =
            |path: &PathBuf| path.ends_with(FILE) && path.ancestors().nth(2).is_some_and(|it| it.ends_with(FOLDER));
        let mut all: Vec<Self> = entries
            .map(walkdir::DirEntry::into_path)
            .filter(is_record)
            .map(|path| read_versioned(&path))
            .collect::<Result<_, _>>()?;
        all.sort_by(|a, b| (&a.source, &a.id).cmp(&(&b.source, &b.id)));
        all.dedup_by(|a, b| a.id == b.id);
        Ok(all)
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Step { run, pass, function, reason, .. } = &self.step;
        self.origin.location.iter().try_for_each(|location| write!(f, "{location}: "))?;
        let only = if self.undef_only { ", if an input is undef" } else { "" };
        writeln!(f, "{pass} miscompiles {}{only}", self.origin.demangled.as_ref().unwrap_or(function))?;
        let details = format!(
            "{}\n\n{}\nIts change:\n{}\nIt is run {run} of -opt-bisect-limit. Its input: {}\nTo reduce it: {}\n",
            reason.as_deref().unwrap_or_default(),
            self.evidence,
            self.diff,
            self.input.display(),
            self.reduce
        );
        f.write_str(&indented(&details))
    }
}
