//! The crate's tests, in one program so that they link once.

mod analysis;
mod compiled;
mod editing;
mod layout;
mod limits;
mod pasting;
mod printing;
mod reading;
mod tables;
mod tolerating;
mod verifying;

use gepard_ir::{Module, Version, parse, verify};
use proptest::test_runner::{Config, RngSeed};
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

const SAMPLES: [(&str, &str); 6] = [
    ("globals", include_str!("../samples/globals.ll")),
    ("instructions", include_str!("../samples/instructions.ll")),
    ("llvm23", include_str!("../samples/llvm23.ll")),
    ("newest", include_str!("../samples/newest.ll")),
    ("oldest", include_str!("../samples/oldest.ll")),
    ("versioned", include_str!("../samples/versioned.ll")),
];

fn sample(name: &str) -> &'static str {
    SAMPLES.iter().find(|(sample, _)| *sample == name).unwrap().1
}

#[track_caller]
fn valid(text: &str) -> Module {
    let module = parse(text).unwrap_or_else(|error| panic!("{error}\n{text}"));
    assert_eq!(verify(&module), Ok(()), "{text}");
    module
}

#[track_caller]
fn reprint(text: &str) -> String {
    valid(text).print(Version::DEFAULT)
}

#[track_caller]
fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "`{part}` is not in:\n{text}");
}

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// What `opt-VERSION -S` makes of the text, or its complaint; `None` if it is not installed.
fn opt(version: u32, arguments: &[&str], text: &str) -> Option<Result<String, String>> {
    let pointers: &[_] = if version == 15 { &["-opaque-pointers"] } else { &[] };
    run(&format!("opt-{version}"), &[&["-S"], arguments, pointers].concat(), text)
}

/// What the program prints for this input, or its complaint; `None` if it is not installed.
fn run(program: &str, arguments: &[&str], text: &str) -> Option<Result<String, String>> {
    let in_conda = std::env::var_os("CONDA_PREFIX").map(|prefix| Path::new(&prefix).join("bin").join(program));
    let mut command = Command::new(in_conda.filter(|path| path.exists()).unwrap_or_else(|| program.into()));
    command.args(arguments);
    let Ok(mut child) = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn() else {
        assert!(std::env::var_os("GEPARD_NO_SKIP").is_none(), "{program} is not installed");
        println!("skipped: {program} is not installed");
        return None;
    };
    child.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    // LLVM only warns when it drops invalid debug information.
    let clean = output.status.success() && output.stderr.is_empty();
    Some(if clean {
        Ok(String::from_utf8(output.stdout).unwrap())
    } else {
        Err(String::from_utf8_lossy(&output.stderr).into_owned())
    })
}
