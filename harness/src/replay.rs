//! Runs stored findings again, as a regression suite.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::error::Error;
use crate::input::{Input, header};
use crate::oracle::Oracle;
use crate::report::compact;
use crate::verdict::{Judged, Kind, Verdict};

/// What has become of a stored finding on one LLVM.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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
    pub fn word(self) -> &'static str {
        ["fixed", "known", "undecided", "still-fails", "fails-differently", "regressed"][self as usize]
    }

    pub fn exit_code(self) -> u8 {
        match self {
            Self::Fixed | Self::Known => 0,
            Self::Undecided => 3,
            _ => 1,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Replayed {
    pub status: Status,
    pub expected: String,
    pub passes: String,
    pub judged: Judged,
}

impl Replayed {
    pub fn to_json(&self) -> Value {
        let mut object = self.judged.to_json();
        object["status"] = self.status.word().into();
        (object["expect"], object["passes"]) = (json!(self.expected), json!(self.passes));
        compact(object)
    }
}

/// Each file among `paths`, and in each folder among them the `.ll` files that have an `; expect:` header, in order.
pub fn stored_findings(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Error> {
    let mut found = Vec::new();
    for path in paths {
        let before = found.len();
        if fs::metadata(path).map_err(Error::at(path))?.is_dir() {
            collect(path, &mut found)?
        } else {
            found.push(path.clone())
        }
        // A campaign that found nothing leaves an empty `findings`, which is no mistake.
        if found.len() == before && !path.join("findings").is_dir() && !path.ends_with("findings") {
            return Err(Error::Usage(format!("{} holds no .ll file with an `; expect:` header", path.display())));
        }
    }
    Ok(found)
}

fn collect(folder: &Path, found: &mut Vec<PathBuf>) -> Result<(), Error> {
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let mut entries = entries.map_err(Error::at(folder))?;
    entries.sort_by_key(fs::DirEntry::file_name);
    for entry in entries.iter().filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b".")) {
        let path = entry.path();
        // Links to folders are not followed, since they may form a cycle.
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            collect(&path, found)?;
        } else if path.extension().is_some_and(|extension| extension == "ll") {
            let bytes = fs::read(&path).map_err(Error::at(&path))?;
            let text = String::from_utf8_lossy(&bytes);
            found.extend(header(text.trim_start_matches('\u{feff}'), "expect").map(|_| path));
        }
    }
    Ok(())
}

pub fn replay(oracle: &mut Oracle, path: &Path) -> Result<Replayed, Error> {
    let stored = Input::read(path, || Ok(oracle.session.llvm().clone()))?;
    let field = |key| {
        header(&stored.text, key).ok_or_else(|| Error::Input(format!("{}: no `; {key}:` header", path.display())))
    };
    let (passes, expected) = (field("passes")?, field("expect")?);
    let kind = match expected {
        "miscompile" => Kind::Incorrect,
        "hang" => Kind::Hang,
        "crash" => Kind::Crash,
        _ => return Err(Error::Input(format!("{}: `expect` must be miscompile, hang or crash", path.display()))),
    };
    let (judged, ended) = match oracle.pipeline(passes) {
        Err(Error::Llvm(error @ gepard_llvm::Error::BadPipeline { .. })) => {
            let verdict = Verdict::Unsupported { construct: passes.to_owned(), reason: error.to_string() };
            (Judged { name: Judged::MODULE.to_owned(), verdict }, false)
        }
        pipeline => {
            let input = oracle.readable(&stored);
            let case = oracle.judge(&input, &pipeline?)?;
            (case.worst().clone(), case.output.is_some())
        }
    };
    let major = oracle.session.llvm().version().major.to_string();
    let was_clean = header(&stored.text, "clean-on").is_some_and(|list| list.split(' ').any(|it| it == major));
    let status = match judged.verdict.kind() {
        _ if judged.verdict.known().is_some() && kind == Kind::Incorrect => Status::Known,
        found if found.is_finding() && judged.verdict.known().is_none() => match () {
            () if was_clean => Status::Regressed,
            () if found == kind => Status::StillFails,
            () => Status::FailsDifferently,
        },
        found if found.holds() || ended && kind != Kind::Incorrect => Status::Fixed,
        _ => Status::Undecided,
    };
    Ok(Replayed { status, expected: expected.to_owned(), passes: passes.to_owned(), judged })
}
