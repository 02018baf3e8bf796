//! A failure as a campaign or a reduction holds it.

use serde::{Deserialize, Serialize};

use crate::verdict::{Judged, Kind};

/// Raised when a stored finding changes in a way that older readers would misread.
pub const FORMAT_VERSION: u32 = 1;

/// How a finding compares with the baseline LLVM. Later ones matter more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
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
        // A cause starts with the pass at fault, which an unreduced finding that is counted for it may not have.
        let named = if self.cause.is_empty() { &self.passes } else { &self.cause };
        let pass = named.split(|character: char| !character.is_ascii_alphanumeric() && character != '-');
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
}

/// The lines after the header.
pub(crate) fn body_lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().skip_while(|line| line.trim().is_empty() || line.trim_start().starts_with(';'))
}

/// FNV-1a, folded to 32 bits. Unlike std's hasher, it is fixed for ever.
pub(crate) fn stable_hash(text: &str) -> u32 {
    let hash = text
        .bytes()
        .fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    (hash >> 32) as u32 ^ hash as u32
}
