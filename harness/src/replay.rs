//! Runs stored findings again, as a regression suite.

use std::fs;
use std::path::{Path, PathBuf};

use gepard_llvm::{Pipeline, Session};
use gepard_validator::Reason;
use serde::Serialize;

use crate::error::{Error, refusable};
use crate::files;
use crate::judge::{Case, Crash, Input, Judged, JudgedJson, Oracle, Ruling, Setup};
use crate::store::{Entry, Expectation};
use crate::text::{body_lines, code_lines, header};

/// What has become of a stored finding on one LLVM.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Status {
    /// The pipeline ends and, for a miscompile, its result is proved.
    Fixed,
    /// A known-unsound class still explains it.
    Known,
    Undecided,
    StillFails,
    /// It fails, but not as its header expects.
    FailsDifferently,
    /// It fails on a version that its header lists under `clean-on`.
    Regressed,
}

impl Status {
    pub fn exit_code(self) -> u8 {
        match self {
            Self::Fixed | Self::Known => 0,
            Self::Undecided => 3,
            Self::StillFails | Self::FailsDifferently | Self::Regressed => 1,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Replayed {
    pub status: Status,
    pub expected: Expectation,
    pub passes: String,
    pub judged: Judged,
}

impl Replayed {
    pub fn json<'a>(&'a self, path: &Path, llvm: &'a str) -> impl Serialize + 'a {
        #[derive(Serialize)]
        struct Members<'a> {
            #[serde(flatten)]
            judged: JudgedJson<'a>,
            status: Status,
            expect: String,
            passes: &'a str,
            path: String,
            llvm: &'a str,
        }
        let (expect, path) = (self.expected.to_string(), path.display().to_string());
        Members { judged: self.judged.json(), status: self.status, expect, passes: &self.passes, path, llvm }
    }
}

/// Each file among `paths`, and in each folder among them the reproducers, in order.
pub fn stored_findings(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Error> {
    let mut found = Vec::new();
    for path in paths {
        if !fs::metadata(path).map_err(Error::at(path))?.is_dir() {
            found.push(path.clone());
            continue;
        }
        let before = found.len();
        for file in files::below(path, &["ll"])? {
            found.extend(is_reproducer(&file)?.then_some(file));
        }
        // A campaign that found nothing leaves an empty `findings`, which is no mistake.
        if found.len() == before && !path.join("findings").is_dir() && !path.ends_with("findings") {
            return Err(Error::Usage(format!("{} holds no .ll file with an `; expect:` header", path.display())));
        }
    }
    Ok(found)
}

/// One that has lost its header must not drop out of the suite unseen.
fn is_reproducer(path: &Path) -> Result<bool, Error> {
    let text = gepard_ir::clean_text(&fs::read(path).map_err(Error::at(path))?).unwrap_or_default();
    Ok(header(&text, "expect").is_some() || path.ends_with("repro.ll"))
}

/// What is known of a reproducer from outside it: the campaign's `finding.json`.
fn entry_beside(path: &Path) -> Option<Entry> {
    Entry::read(path.parent().filter(|_| path.ends_with("repro.ll"))?).ok()
}

/// What the reproducer needs. One from a campaign may say it only in its entry's flags.
pub fn setup_of(path: &Path, text: &str) -> Result<Setup, Error> {
    let mut setup = Setup::read(text)?;
    let flags = entry_beside(path).map(|entry| entry.flags).unwrap_or_default();
    for [flag, value] in flags.as_chunks().0 {
        match flag.as_str() {
            "--llvm-option" if !setup.options.contains(value) => setup.options.push(value.clone()),
            "--load-pass-plugin" if setup.plugins.is_empty() => setup.plugins.push(value.into()),
            "--pass-time" if setup.pass_time.is_none() => setup.pass_time = humantime::parse_duration(value).ok(),
            _ => {}
        }
    }
    Ok(setup)
}

pub fn replay(oracle: &mut Oracle, path: &Path) -> Result<Replayed, Error> {
    let refuse = |problem: &str| Error::Input(format!("{}: {problem}", path.display()));
    let llvm = oracle.session.llvm().clone();
    let stored = Input::read(path, llvm.resources(), || Ok(llvm.clone()))?;
    let field = |key| header(&stored.text, key).ok_or_else(|| refuse(&format!("no `; {key}:` header")));
    let passes = field("passes")?;
    let expected = field("expect")?.parse().map_err(|_| refuse("`expect` must be miscompile, hang or crash"))?;
    let setup = setup_of(path, &stored.text).map_err(|error| refuse(&error.to_string()))?;
    let prepared = setup.apply(&mut oracle.session).and_then(|()| {
        setup.require_in_force(&oracle.session)?;
        Ok(oracle.session.pipeline(passes)?)
    });
    let case = match refusable(prepared)? {
        Ok(pipeline) => run(oracle, &stored, &pipeline)?,
        Err(refusal) => Case::failed(&stored, Ruling::unsupported(Reason::CannotRun(refusal.to_string()))),
    };
    let major = llvm.version().major.to_string();
    let was_clean = header(&stored.text, "clean-on").is_some_and(|list| list.split(' ').any(|it| it == major));
    let status = match status(&case, expected) {
        Status::StillFails | Status::FailsDifferently if was_clean => Status::Regressed,
        Status::FailsDifferently if runs_away_as_before(&case, expected, &stored.text) => Status::StillFails,
        status @ (Status::Fixed | Status::Known | Status::Undecided) => {
            missing_part(path, &stored).map_or(Ok(status), |what| Err(refuse(&what)))?
        }
        status => status,
    };
    Ok(Replayed { status, expected, passes: passes.to_owned(), judged: case.worst().clone() })
}

fn run(oracle: &mut Oracle, stored: &Input, pipeline: &Pipeline) -> Result<Case, Error> {
    let (input, llvm) = (oracle.readable(stored)?, oracle.session.llvm().clone());
    let result = oracle.run_as_stored(&input, pipeline);
    if oracle.session.llvm().path() != llvm.path() {
        oracle.session = Session::new(&llvm);
    }
    Ok(match result? {
        Ok(output) => Case { verdicts: oracle.validate(&input.text, &output.text)?, output: Some(output) },
        Err(ruling) => Case::failed(&input, ruling),
    })
}

/// Which limit a pass meets first if it allocates for ever depends on the machine.
fn runs_away_as_before(case: &Case, expected: Expectation, text: &str) -> bool {
    match &case.worst().ruling {
        Ruling::Hang(_) => header(text, "why").is_some_and(|why| why.starts_with(Crash::OUT_OF_MEMORY)),
        Ruling::Crash(crash) => expected == Expectation::Hang && crash.signature.starts_with(Crash::OUT_OF_MEMORY),
        Ruling::Verdict(_) => false,
    }
}

fn status(case: &Case, expected: Expectation) -> Status {
    let ruling = &case.worst().ruling;
    match Expectation::of(ruling.kind()) {
        Some(_) if ruling.known().is_some() && expected == Expectation::Miscompile => Status::Known,
        Some(found) if ruling.known().is_none() && found == expected => Status::StillFails,
        Some(_) if ruling.known().is_none() => Status::FailsDifferently,
        _ if ruling.kind().holds() || case.output.is_some() && expected != Expectation::Miscompile => Status::Fixed,
        _ => Status::Undecided,
    }
}

/// How it shows that the file is not all that was stored, if it does.
fn missing_part(path: &Path, stored: &Input) -> Option<String> {
    let lines = code_lines(&stored.text).count();
    let bytes: usize = body_lines(&stored.text).map(str::len).sum();
    match (header(&stored.text, "lines").map(str::parse::<usize>), entry_beside(path)) {
        _ if !stored.defines_anything() => Some("it is cut short: it defines nothing".to_owned()),
        (Some(Ok(stated)), _) if lines < stated => {
            Some(format!("it is cut short: it has {lines} of its {stated} lines; if that is meant, remove `; lines:`"))
        }
        (None, Some(entry)) if bytes < entry.bytes => Some("it is shorter than finding.json says".to_owned()),
        _ => None,
    }
}
