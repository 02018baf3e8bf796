//! A campaign's output folder.
//!
//! Each finding is a folder `findings/ID/`. Its `repro.ll` stands alone: the header says how to run it and what to
//! expect. Files appear by renaming, so a reader or a crash never meets half of one.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::error::Error;
use crate::input::header;
use crate::report::compact;
use crate::verdict::{Judged, Kind};

/// Raised when a stored finding changes in a way that older readers would misread.
pub const FORMAT_VERSION: u32 = 1;

/// How a finding compares with the baseline LLVM. Later ones matter more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    AlreadyThere,
    /// The baseline cannot read, run or decide the case.
    NotComparable,
    Regression,
}

impl Standing {
    pub fn word(self) -> &'static str {
        ["already-there", "not-comparable", "regression"][self as usize]
    }
}

/// A module on which a pipeline fails.
#[derive(Clone, Debug)]
pub struct Finding {
    /// Equal for findings that are taken to be one bug.
    pub cause: String,
    pub passes: String,
    pub input: String,
    /// LLVM's result, if it gave one.
    pub output: Option<String>,
    pub judged: Judged,
    /// Absent without a baseline.
    pub standing: Option<Standing>,
    /// The LLVM's full version.
    pub llvm: String,
    /// Where the input came from, such as `seed 1, case 20, profile gep`.
    pub origin: String,
}

impl Finding {
    /// The name of its folder: the same for one cause on every machine.
    pub fn id(&self) -> String {
        let pass = self.passes.split(|character: char| !character.is_ascii_alphanumeric() && character != '-');
        format!(
            "{}-{}-{:08x}",
            self.expectation(),
            pass.into_iter().next().unwrap_or_default(),
            stable_hash(&self.cause)
        )
    }

    /// The word after `; expect:`.
    pub fn expectation(&self) -> &'static str {
        match self.judged.verdict.kind() {
            Kind::Incorrect => "miscompile",
            other => other.word(),
        }
    }

    /// Whether it fails a campaign.
    pub fn is_new(&self) -> bool {
        match self.standing {
            _ if self.judged.verdict.known().is_some() => false,
            standing if self.judged.verdict.is_undef_only() => standing == Some(Standing::Regression),
            standing => standing != Some(Standing::AlreadyThere),
        }
    }

    /// The text of `repro.ll`.
    pub fn reproducer(&self) -> String {
        let verdict = &self.judged.verdict;
        let fields = [
            ("passes", Some(self.passes.clone())),
            ("expect", Some(self.expectation().to_owned())),
            ("known", verdict.known()),
            ("undef-only", verdict.is_undef_only().then(|| "yes".to_owned())),
            ("why", verdict.reason()),
            ("llvm", Some(self.llvm.clone())),
            ("baseline", self.standing.map(|standing| standing.word().to_owned())),
            ("origin", Some(self.origin.clone())),
            ("format", Some(FORMAT_VERSION.to_string())),
        ];
        let line =
            |(key, value): (&str, Option<String>)| Some(format!("; {key}: {}\n", value?.replace(['\n', '\r'], " ")));
        // A seed's own header would contradict this one.
        let body = body_lines(&self.input);
        fields
            .into_iter()
            .filter_map(line)
            .chain(["\n".to_owned()])
            .chain(body.map(|line| format!("{line}\n")))
            .collect()
    }

    pub fn to_json(&self) -> Value {
        compact(json!({
            "format": FORMAT_VERSION, "id": self.id(), "cause": self.cause, "passes": self.passes,
            "expect": self.expectation(), "new": self.is_new(), "baseline": self.standing.map(Standing::word),
            "llvm": self.llvm, "origin": self.origin, "result": self.judged.to_json(),
        }))
    }
}

fn body_lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().skip_while(|line| line.trim().is_empty() || line.trim_start().starts_with(';'))
}

/// FNV-1a, folded to 32 bits. Unlike std's hasher, it is fixed for ever.
pub(crate) fn stable_hash(text: &str) -> u32 {
    let hash = text
        .bytes()
        .fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    (hash >> 32) as u32 ^ hash as u32
}

pub struct Store {
    folder: PathBuf,
}

impl Store {
    pub fn open(folder: &Path) -> Result<Self, Error> {
        let findings = folder.join("findings");
        fs::create_dir_all(&findings).map_err(Error::at(&findings))?;
        Ok(Self { folder: folder.to_owned() })
    }

    pub fn reproducer_path(&self, finding: &Finding) -> PathBuf {
        self.folder.join("findings").join(finding.id()).join("repro.ll")
    }

    /// Whether the folder already holds a reproducer of this cause, for this LLVM and standing, that is shorter.
    pub fn has_shorter(&self, finding: &Finding) -> bool {
        let ours = finding.reproducer();
        let size = |text: &str| body_lines(text).map(str::len).sum::<usize>();
        fs::read_to_string(self.reproducer_path(finding)).is_ok_and(|stored| {
            size(&stored) < size(&ours)
                && ["llvm", "baseline"].iter().all(|key| header(&stored, key) == header(&ours, key))
        })
    }

    /// Writes a finding, in place of any other of its cause.
    pub fn save(&self, finding: &Finding) -> Result<(), Error> {
        let report = format!("{}\n\n{}", finding.judged.headline(), finding.judged.evidence());
        let files = [
            ("report.txt", Some(report)),
            ("finding.json", Some(format!("{:#}\n", finding.to_json()))),
            ("output.ll", finding.output.clone()),
            ("repro.ll", Some(finding.reproducer())),
        ];
        let files: Vec<(&str, String)> = files.into_iter().filter_map(|(name, text)| Some((name, text?))).collect();
        let destination = self.folder.join("findings").join(finding.id());
        let staging = self.staging_path();
        fs::create_dir_all(&staging).map_err(Error::at(&staging))?;
        files.iter().try_for_each(|(name, text)| write_synced(&staging.join(name), text))?;
        if fs::rename(&staging, &destination).is_err() {
            files.iter().try_for_each(|(name, _)| rename(&staging.join(name), &destination.join(name)))?;
            fs::remove_dir(&staging).map_err(Error::at(&staging))?;
        }
        Ok(())
    }

    /// Writes a file that is not a finding, such as `summary.json`, and returns its path.
    pub fn save_file(&self, relative: &str, text: &str) -> Result<PathBuf, Error> {
        let (path, staging) = (self.folder.join(relative), self.staging_path().with_extension("file"));
        path.parent().map_or(Ok(()), fs::create_dir_all).map_err(Error::at(&path))?;
        write_synced(&staging, text)?;
        rename(&staging, &path).map(|()| path)
    }

    fn staging_path(&self) -> PathBuf {
        self.folder.join(format!(".staging-{}", std::process::id()))
    }
}

fn write_synced(path: &Path, text: &str) -> Result<(), Error> {
    let write = |mut file: File| file.write_all(text.as_bytes()).and_then(|()| file.sync_data());
    File::create(path).and_then(write).map_err(Error::at(path))
}

fn rename(from: &Path, to: &Path) -> Result<(), Error> {
    fs::rename(from, to).map_err(Error::at(to))
}
