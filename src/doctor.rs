//! `gepard doctor`: what gepard finds on this machine, and whether each part works.

use std::path::{Path, PathBuf};

use gepard_harness::Error;
use gepard_harness::judge::{Input, Oracle};
use gepard_ir::Version;
use gepard_llvm::{Llvm, Settings, installations};
use gepard_validator::Options;
use serde::Serialize;

use crate::{Context, exit};

const PROBE: &str = "define i8 @f(i8 %x) {\n  %y = mul i8 %x, 2\n  ret i8 %y\n}\n";
const WITHOUT_Z3: &str = "Install Z3 4.13.3 or later, and set GEPARD_Z3 to its libz3.so or put that beside gepard. \
    `pip install z3-solver` has one in z3/lib.";
const WITHOUT_LLVM: &str = "Install LLVM 15 or later (`apt install llvm-19`), or Rust by rustup, which brings one. \
    For a build of your own, give --llvm its folder.";

#[derive(Serialize)]
#[serde(tag = "tool", rename_all = "lowercase")]
enum Tool<'a> {
    Z3 {
        found: Option<&'a String>,
        problem: Option<&'a String>,
    },
    Llvm {
        path: String,
        version: &'a str,
        notes: &'a [String],
    },
    #[serde(rename = "llvm")]
    UnusableLlvm {
        #[serde(skip_serializing_if = "Option::is_none")]
        path: Option<String>,
        problem: String,
    },
}

pub fn run(context: &Context) -> Result<u8, Error> {
    let (output, settings) = (&context.output, context.plain_settings());
    let solver = gepard_validator::solver_version();
    output.json(Tool::Z3 { found: solver.as_ref().ok(), problem: solver.as_ref().err() });
    output.text(format_args!("gepard {}\n\n", env!("CARGO_PKG_VERSION")));
    match &solver {
        Ok(found) => output.text(format_args!("Z3 {found}\n\n")),
        Err(problem) => output.text(format_args!("{problem}\n{WITHOUT_Z3}\n\n")),
    }
    let chosen = |choice: Option<&str>| Llvm::open(choice, &settings).ok().map(|llvm| llvm.path().to_owned());
    let default = chosen(None);
    let mut majors = Vec::new();
    let mut is_any_usable = false;
    for path in installations() {
        let shown = path.display().to_string();
        let llvm = match tried(&path, &settings) {
            Ok(llvm) => llvm,
            Err(halted @ Error::Halted(_)) => return Err(halted),
            Err(problem) => {
                output.text(format_args!("unusable     {shown}: {problem}\n"));
                output.json(Tool::UnusableLlvm { path: Some(shown), problem: problem.to_string() });
                continue;
            }
        };
        let (version, major) = (llvm.version().to_string(), llvm.version().major.to_string());
        let is_it =
            |other: Option<PathBuf>| other.is_some_and(|other| other.canonicalize().ok() == path.canonicalize().ok());
        let is_major = !majors.contains(&major) && is_it(chosen(Some(&major)));
        majors.extend(is_major.then(|| major.clone()));
        let notes = [
            is_it(default.clone()).then(|| "the default".to_owned()),
            is_major.then(|| format!("--llvm {major}")),
            llvm.is_opt().then(|| "loads plugins".to_owned()),
        ];
        let notes: Vec<String> = notes.into_iter().flatten().collect();
        let remark = if notes.is_empty() { String::new() } else { format!(" ({})", notes.join(", ")) };
        output.text(format_args!("LLVM {version:7} {shown}{remark}\n"));
        output.json(Tool::Llvm { path: shown, version: &version, notes: &notes });
        is_any_usable = true;
    }
    if !is_any_usable {
        output.json(Tool::UnusableLlvm { path: None, problem: WITHOUT_LLVM.to_owned() });
        output.text(format_args!("No usable LLVM was found.\n{WITHOUT_LLVM}\n"));
    }
    Ok(if solver.is_ok() && is_any_usable { 0 } else { exit::BAD_USAGE })
}

/// Opens an LLVM, and has it make one fold, which needs no solver.
fn tried(path: &Path, settings: &Settings) -> Result<Llvm, Error> {
    let llvm = Llvm::open(Some(&path.to_string_lossy()), settings)?;
    let mut oracle = Oracle::new(&llvm, &Options::new(Version::DEFAULT));
    let pipeline = oracle.session.pipeline("instcombine")?;
    let case = oracle.judge(&Input::parse("", PROBE)?, &pipeline)?;
    if case.worst().ruling.kind().holds() {
        Ok(llvm)
    } else {
        Err(Error::Usage(format!("a plain fold gives {}", case.worst().headline())))
    }
}
