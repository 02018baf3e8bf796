//! A finding as plain data: what its folder holds, and what reports are made of.

use std::cmp::Reverse;
use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::finding::{FORMAT_VERSION, Finding, Standing, body_lines};
use super::read_versioned;
use crate::error::Error;

/// The content of `finding.json`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    format: u32,
    pub id: String,
    pub cause: String,
    pub passes: String,
    pub expect: String,
    /// Whether it fails a campaign.
    pub new: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline: Option<Standing>,
    /// The reason of the suppression that covers it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub suppressed: Option<String>,
    pub llvm: String,
    /// The flags that pick this LLVM, with its plugins and options.
    #[serde(default)]
    pub flags: Vec<String>,
    pub origin: String,
    /// The verdict, as `check --json` prints it.
    pub result: Value,
    #[serde(default)]
    pub headline: String,
    #[serde(default)]
    pub reduced: bool,
    /// The one step of the pass that is wrong, as a diff.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fold: Option<String>,
    /// The size of the reproducer's IR.
    #[serde(default)]
    bytes: usize,
    #[serde(default)]
    pub case: u64,
}

impl Entry {
    /// The least is the example to keep for a cause: the one that matters most, then the shortest.
    pub(crate) fn rank(&self) -> impl Ord + use<> {
        (!self.new, Reverse(self.baseline), !self.reduced, self.bytes, self.case)
    }

    pub fn known(&self) -> Option<&str> {
        self.result["known"].as_str()
    }

    pub fn is_undef_only(&self) -> bool {
        self.result["undef_only"] == true && self.known().is_none()
    }

    /// Why it does not fail a campaign.
    pub fn excuse(&self) -> Option<String> {
        match (self.known(), &self.suppressed) {
            _ if self.new => None,
            (Some(class), _) => Some(format!("known-unsound: {class}")),
            (_, Some(reason)) => Some(format!("suppressed: {reason}")),
            _ if self.baseline == Some(Standing::AlreadyThere) => Some("the baseline has it too".to_owned()),
            _ if self.is_undef_only() => Some("it needs an undef input".to_owned()),
            _ => Some("from an earlier campaign".to_owned()),
        }
    }

    /// A shell command that shows the failure, when run in the campaign's folder.
    pub fn command(&self) -> String {
        let path = format!("findings/{}/repro.ll", self.id);
        let words = ["gepard", "check", &path].into_iter().chain(self.flags.iter().map(String::as_str));
        // Quoting fails only on a NUL, which no argument of a process can hold.
        shlex::try_join(words).unwrap_or_default()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Filed {
    pub entry: Entry,
    pub reproducer: String,
    pub output: Option<String>,
    pub evidence: String,
}

impl Filed {
    pub fn new(finding: &Finding, case: u64, flags: &[String]) -> Self {
        let entry = Entry {
            format: FORMAT_VERSION,
            id: finding.id(),
            cause: finding.cause.clone(),
            passes: finding.passes.clone(),
            expect: finding.expectation().to_owned(),
            new: finding.is_new(),
            baseline: finding.standing,
            suppressed: None,
            llvm: finding.llvm.clone(),
            flags: flags.to_vec(),
            origin: finding.origin.clone(),
            result: finding.judged.to_json(),
            headline: finding.judged.headline(),
            reduced: false,
            fold: None,
            bytes: body_lines(&finding.input).map(str::len).sum(),
            case,
        };
        let (reproducer, evidence) = (finding.reproducer(), finding.judged.evidence());
        Self { entry, reproducer, output: finding.output.clone(), evidence }
    }

    pub fn read(folder: &Path) -> Result<Self, Error> {
        let read = |name: &str| fs::read_to_string(folder.join(name)).map_err(Error::at(&folder.join(name)));
        let mut entry: Entry = read_versioned(&folder.join("finding.json"))?;
        let (reproducer, report) = (read("repro.ll")?, read("report.txt")?);
        let (headline, evidence) = report.split_once("\n\n").unwrap_or((&report, ""));
        (entry.headline, entry.bytes) = (headline.to_owned(), body_lines(&reproducer).map(str::len).sum());
        Ok(Self { entry, reproducer, output: read("output.ll").ok(), evidence: evidence.to_owned() })
    }

    /// The files of its folder, by name.
    pub(super) fn files(&self) -> Vec<(&'static str, String)> {
        let files = [
            ("report.txt", Some(format!("{}\n\n{}", self.entry.headline, self.evidence))),
            ("finding.json", Some(format!("{:#}\n", serde_json::json!(self.entry)))),
            ("output.ll", self.output.clone()),
            ("repro.ll", Some(self.reproducer.clone())),
        ];
        files.into_iter().filter_map(|(name, text)| Some((name, text?))).collect()
    }

    /// The reproducer without its header.
    pub fn source(&self) -> String {
        body_lines(&self.reproducer).flat_map(|line| [line, "\n"]).collect()
    }
}
