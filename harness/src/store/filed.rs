//! A finding as plain data: what its folder holds, and what reports are made of.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::finding::{Expectation, FORMAT_VERSION, Finding, Standing};
use super::{KnownFault, Signature, read_versioned};
use crate::error::Error;
use crate::text::{body, body_lines, header, shell_words};

/// Stands between the id of a cause and the number of a later folder for it.
pub(super) const VARIANT: &str = "-v";

/// The content of `finding.json`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    format: u32,
    /// The name of its folder: the id of its cause, and a number if another finding has that name.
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
    /// A hash of the sizes and times of that LLVM's files, which tells two builds of one version apart.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub build: Option<u32>,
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
    /// Of a reduced finding outside the known-unsound classes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub signature: Option<Signature>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub known_fault: Option<KnownFault>,
    /// The size of the reproducer's IR.
    #[serde(default)]
    pub(crate) bytes: usize,
    #[serde(default)]
    pub case: u64,
}

impl Entry {
    pub(crate) fn read(folder: &Path) -> Result<Self, Error> {
        read_versioned(&folder.join("finding.json"))
    }

    /// The least is the example to keep for a cause: the one that matters most, then the shortest.
    pub(crate) fn rank(&self) -> impl Ord + use<> {
        (!self.new, Reverse(self.baseline), !self.reduced, self.bytes, self.case)
    }

    /// Equal for findings of one cause.
    pub fn cause_id(&self) -> &str {
        Self::without_variant(&self.id)
    }

    pub(crate) fn without_variant(id: &str) -> &str {
        id.rsplit_once(VARIANT).filter(|(_, number)| number.parse::<u32>().is_ok()).map_or(id, |(id, _)| id)
    }

    /// Whether one folder can stand for both. Without a signature, a finding may be any of its cause.
    pub(crate) fn is_wrong_like(&self, other: &Self) -> bool {
        let ways = self.signature.as_ref().zip(other.signature.as_ref()).filter(|_| !self.is_crash());
        self.cause_id() == other.cause_id() && ways.is_none_or(|(ours, theirs)| ours.way == theirs.way)
    }

    /// Whether findings of two causes are taken for one bug.
    pub(crate) fn is_same_bug(&self, other: &Self) -> bool {
        let standing =
            |it: &'_ Self| (it.expect.clone(), it.new, it.baseline, it.suppressed.clone(), it.is_undef_only());
        let owners = |it: &Self| {
            let shared = it.signature.iter().flat_map(|signature| &signature.kinship.shared_with);
            shared.chain([&it.passes]).cloned().collect::<BTreeSet<String>>()
        };
        let signatures = self.signature.as_ref().zip(other.signature.as_ref());
        let is_alike = |(ours, theirs): (&Signature, &Signature)| {
            ours.is_same_fold(theirs) && !owners(self).is_disjoint(&owners(other))
        };
        // Passes that die at one place have called the same code.
        let dies_alike = self.place_of_crash().is_some() && self.place_of_crash() == other.place_of_crash();
        standing(self) == standing(other)
            && (dies_alike || signatures.is_some_and(is_alike))
            && signatures.is_none_or(|(ours, theirs)| !ours.is_told_apart_from(theirs))
    }

    pub(super) fn is_crash(&self) -> bool {
        self.expect.parse() == Ok(Expectation::Crash)
    }

    /// The assertion, or the two innermost frames.
    fn place_of_crash(&self) -> Option<Vec<&str>> {
        let place = self.cause.split_once(": crash ")?.1;
        (place.contains(" in ") || place.contains("ssertion")).then(|| place.split(" < ").take(2).collect())
    }

    /// What tells it from other findings, in one line.
    pub fn title(&self) -> String {
        let undef = if self.is_undef_only() { ", on an undef input" } else { "" };
        match (self.signature.as_ref().filter(|_| !self.is_crash()), self.cause.split_once(": ")) {
            (Some(signature), _) => format!("{}: {}{undef}", self.passes, signature.title()),
            (None, Some(_)) => self.cause.trim_end_matches([':', ' ']).to_owned(),
            (None, None) => format!("{} in {}", self.expect, self.passes),
        }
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
        shell_words(["gepard", "check", &path].into_iter().chain(self.flags.iter().map(String::as_str)))
    }
}

/// The LLVM that findings are of.
#[derive(Clone, Debug, Default)]
pub(crate) struct Subject {
    pub flags: Vec<String>,
    pub build: Option<u32>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Filed {
    pub entry: Entry,
    pub reproducer: String,
    pub output: Option<String>,
    pub evidence: String,
}

impl Filed {
    pub fn new(finding: &Finding, case: u64, subject: &Subject) -> Self {
        let entry = Entry {
            format: FORMAT_VERSION,
            id: finding.id(),
            cause: finding.cause.clone(),
            passes: finding.passes.clone(),
            expect: finding.expectation().to_string(),
            new: finding.is_new(),
            baseline: finding.standing,
            suppressed: None,
            llvm: finding.llvm.clone(),
            flags: subject.flags.clone(),
            build: subject.build,
            origin: finding.origin.clone(),
            result: serde_json::json!(finding.judged.json()),
            headline: finding.judged.headline(),
            reduced: false,
            fold: None,
            signature: None,
            known_fault: None,
            bytes: body_lines(&finding.input).map(str::len).sum(),
            case,
        };
        let (reproducer, evidence) = (finding.reproducer(), finding.judged.evidence());
        Self { entry, reproducer, output: finding.output.clone(), evidence }
    }

    pub fn read(folder: &Path) -> Result<Self, Error> {
        let read = |name: &str| fs::read_to_string(folder.join(name)).map_err(Error::at(&folder.join(name)));
        let mut entry = Entry::read(folder)?;
        let (reproducer, report) = (read("repro.ll")?, read("report.txt")?);
        let (headline, evidence) = report.split_once("\n\n").unwrap_or((&report, ""));
        headline.clone_into(&mut entry.headline);
        entry.bytes = body_lines(&reproducer).map(str::len).sum();
        Ok(Self { entry, reproducer, output: read("output.ll").ok(), evidence: evidence.to_owned() })
    }

    pub(super) const NAMES: [&str; 4] = ["report.txt", "finding.json", "output.ll", "repro.ll"];

    /// The files of its folder, by name.
    pub(super) fn files(&self) -> Vec<(&'static str, String)> {
        let texts: [Option<String>; Self::NAMES.len()] = [
            Some(format!("{}\n\n{}", self.entry.headline, self.evidence)),
            Some(format!("{:#}\n", serde_json::json!(self.entry))),
            self.output.clone(),
            Some(self.reproducer.clone()),
        ];
        Self::NAMES.into_iter().zip(texts).filter_map(|(name, text)| Some((name, text?))).collect()
    }

    /// The reproducer without its header.
    pub fn source(&self) -> String {
        body(&self.reproducer)
    }

    /// Whether this, from an earlier campaign, shows all that `later` does, and at least as well.
    pub(super) fn stands_for(&self, later: &Self) -> bool {
        let (ours, theirs) = (&self.entry, &later.entry);
        let is_alike = (&ours.llvm, &ours.flags, ours.baseline, ours.new)
            == (&theirs.llvm, &theirs.flags, theirs.baseline, theirs.new)
            && ["passes", "options"].iter().all(|key| header(&self.reproducer, key) == header(&later.reproducer, key));
        // Another build may have fixed one bug of a cause, and brought in another.
        let is_as_good = ours.build == theirs.build && ours.rank() <= theirs.rank();
        is_alike && (is_as_good && ours.is_wrong_like(theirs) || self.source() == later.source())
    }
}
