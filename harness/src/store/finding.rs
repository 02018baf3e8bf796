//! A failure as a campaign or a reduction holds it.

use serde::{Deserialize, Serialize};

use crate::judge::{Case, Judged, Kind, Oracle, Setup};
use crate::text::{body, code_lines, header_of, stable_hash};

/// Raised when a stored finding changes in a way that older readers would misread.
pub const FORMAT_VERSION: u32 = 1;

/// How a finding compares with the baseline LLVM. Later ones matter more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Standing {
    AlreadyThere,
    /// The baseline cannot read, run or decide the case, or fails on it in another way.
    NotComparable,
    Regression,
}

impl Standing {
    pub fn word(self) -> &'static str {
        self.into()
    }
}

/// A kind of failure, as the header `; expect:` names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum Expectation {
    Miscompile,
    Hang,
    Crash,
}

impl Expectation {
    pub fn of(kind: Kind) -> Option<Self> {
        match kind {
            Kind::Incorrect => Some(Self::Miscompile),
            Kind::Hang => Some(Self::Hang),
            Kind::Crash => Some(Self::Crash),
            Kind::Correct | Kind::Bounded | Kind::Unknown | Kind::Unsupported => None,
        }
    }
}

/// A module on which a pipeline fails.
#[derive(Clone, Debug)]
pub struct Finding {
    /// Equal for findings that are taken to be one bug.
    pub cause: String,
    pub passes: String,
    pub setup: Setup,
    pub input: String,
    /// LLVM's result, if it gave one.
    pub output: Option<String>,
    pub judged: Judged,
    /// Absent without a baseline.
    pub standing: Option<Standing>,
    /// The baseline fails on it too, but only the reduced module can show whether that is the same bug.
    pub awaits_standing: bool,
    /// The LLVM's full version.
    pub llvm: String,
    /// Where the input came from, such as `seed 1, case 20, profile gep`.
    pub origin: String,
}

impl Finding {
    /// The worst ruling of a case that `oracle` has just judged. It has no cause yet.
    pub(crate) fn of(oracle: &Oracle, input: &str, passes: &str, case: &Case, origin: &str) -> Self {
        let judged = case.worst().clone();
        Self {
            cause: String::new(),
            passes: passes.to_owned(),
            setup: Setup::of(&oracle.session, &judged.ruling),
            input: input.to_owned(),
            output: case.output.as_ref().map(|output| output.text.clone()),
            judged,
            standing: None,
            awaits_standing: false,
            llvm: oracle.session.llvm().version().to_string(),
            origin: origin.to_owned(),
        }
    }

    /// The same for one cause on every machine.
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

    pub fn expectation(&self) -> Expectation {
        Expectation::of(self.judged.ruling.kind()).expect("a finding is a failure")
    }

    /// Whether it fails a campaign.
    pub fn is_new(&self) -> bool {
        match self.standing {
            _ if self.judged.ruling.known().is_some() => false,
            standing if self.judged.ruling.is_undef_only() => standing == Some(Standing::Regression),
            standing => standing != Some(Standing::AlreadyThere),
        }
    }

    /// The text of `repro.ll`.
    pub fn reproducer(&self) -> String {
        let ruling = &self.judged.ruling;
        // A seed's own header would contradict this one.
        let body = body(&self.input);
        let fields = [
            ("expect", Some(self.expectation().to_string())),
            ("known", ruling.known()),
            ("undef-only", ruling.is_undef_only().then(|| "yes".to_owned())),
            ("why", ruling.reason()),
            ("llvm", Some(self.llvm.clone())),
            ("baseline", self.standing.map(|standing| standing.word().to_owned())),
            ("origin", Some(self.origin.clone())),
            ("lines", Some(code_lines(&body).count().to_string())),
            ("format", Some(FORMAT_VERSION.to_string())),
        ];
        let header =
            header_of([("passes", Some(self.passes.clone()))].into_iter().chain(self.setup.fields()).chain(fields));
        format!("{header}\n{body}")
    }
}
