//! `gepard doctor`: what gepard finds on this machine, and whether each part works.

use std::path::{Path, PathBuf};

use gepard_harness::{Error, Input, Oracle};
use gepard_llvm::{Llvm, Settings, installations};
use gepard_validator::Options;
use serde_json::json;

use crate::output::Output;

const PROBE: &str = "define i8 @f(i8 %x) {\n  %y = mul i8 %x, 2\n  ret i8 %y\n}\n";
const WITHOUT_Z3: &str = "Install Z3 4.13.3 or later, and set GEPARD_Z3 to its libz3.so or put that beside gepard. \
    `pip install z3-solver` has one in z3/lib.";
const WITHOUT_LLVM: &str = "Install LLVM 15 or later (`apt install llvm-19`), or Rust by rustup, which brings one. \
    For a build of your own, give --llvm its folder.";

pub fn run(output: &Output) -> Result<u8, Error> {
    let solver = gepard_validator::solver_version();
    output.json(json!({"tool": "z3", "found": solver.as_ref().ok(), "problem": solver.as_ref().err()}));
    output.text(format_args!("gepard {}\n\n", env!("CARGO_PKG_VERSION")));
    match &solver {
        Ok(found) => output.text(format_args!("Z3 {found}\n\n")),
        Err(problem) => output.text(format_args!("{problem}\n{WITHOUT_Z3}\n\n")),
    }
    let chosen =
        |choice: Option<&str>| Llvm::open(choice, &Settings::default()).ok().map(|llvm| llvm.path().to_owned());
    let (default, mut usable, mut majors) = (chosen(None), 0, Vec::new());
    for path in installations() {
        let llvm = match tried(&path, solver.is_ok()) {
            Ok(llvm) => llvm,
            Err(problem) => {
                output.json(json!({"tool": "llvm", "path": path.to_string_lossy(), "problem": problem.to_string()}));
                output.text(format_args!("unusable     {}: {problem}\n", path.display()));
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
        output.json(json!({"tool": "llvm", "path": path.to_string_lossy(), "version": version, "notes": notes}));
        let notes = if notes.is_empty() { String::new() } else { format!(" ({})", notes.join(", ")) };
        output.text(format_args!("LLVM {version:7} {}{notes}\n", path.display()));
        usable += 1;
    }
    if usable == 0 {
        output.json(json!({"tool": "llvm", "problem": WITHOUT_LLVM}));
        output.text(format_args!("No usable LLVM was found.\n{WITHOUT_LLVM}\n"));
    }
    Ok(if solver.is_ok() && usable > 0 { 0 } else { crate::BAD_USAGE })
}

/// Opens an LLVM, and has it make one fold.
fn tried(path: &Path, validates: bool) -> Result<Llvm, Error> {
    let llvm = Llvm::open(Some(&path.to_string_lossy()), &Settings::default())?;
    let mut oracle = Oracle::new(&llvm, Options::new);
    let pipeline = oracle.pipeline("instcombine")?;
    let case = oracle.judge(&Input::parse("", PROBE)?, &pipeline)?;
    let works = case.output.is_some() && (!validates || case.worst().verdict.kind().holds());
    if works { Ok(llvm) } else { Err(Error::Usage(format!("a plain fold gives {}", case.worst().headline()))) }
}
