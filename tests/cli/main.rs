//! Runs the `gepard` binary as a user would.

mod alive_tv;
mod asked;
mod cc;
mod check;
mod corpus;
mod explained;
mod failures;
mod fuzz;
mod keeping;
mod limits;
mod manual;
mod patch;
mod programs;
mod prove;
mod reduce;
mod replay;
mod report;
mod setup;
mod solver;
mod steering;
mod unattended;
mod versions;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use gepard_llvm::{Llvm, Settings};
use serde_json::Value;

const DOUBLE: &str = "define i8 @f(i8 %x) {\n  %y = mul i8 %x, 2\n  ret i8 %y\n}\n";

/// A folder to run in, which starts with a copy of `inputs/`, and one for the cache.
struct Sandbox(tempfile::TempDir, tempfile::TempDir);

#[derive(Debug)]
struct Ran {
    code: i32,
    stdout: String,
    stderr: String,
}

impl Sandbox {
    fn with(files: &[(&str, &str)]) -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        for input in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/inputs")).unwrap().flatten() {
            fs::copy(input.path(), sandbox.0.path().join(input.file_name())).unwrap();
        }
        files.iter().for_each(|(name, text)| fs::write(sandbox.path(name), text).unwrap());
        sandbox
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// `line` is split at blanks. `<FILE` is standard input.
    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_gepard"));
        command.current_dir(self.0.path()).env("GEPARD_CACHE", self.1.path()).stdin(Stdio::null());
        for word in line.split_whitespace() {
            match word.strip_prefix('<') {
                Some(file) => command.stdin(fs::File::open(self.path(file)).unwrap()),
                None => command.arg(word),
            };
        }
        command
    }

    /// Runs `line` and insists on the exit code.
    #[track_caller]
    fn run(&self, code: i32, line: &str) -> Ran {
        let ran = self.try_run(line);
        assert_eq!(ran.code, code, "gepard {line}\n{}{}", ran.stdout, ran.stderr);
        ran
    }

    fn try_run(&self, line: &str) -> Ran {
        self.command(line).output().unwrap().into()
    }

    #[track_caller]
    fn json(&self, code: i32, line: &str) -> Vec<Value> {
        self.run(code, &format!("{line} --json")).rows()
    }

    /// Runs a shell's script, in which `gepard` is the program under test.
    fn shell(&self, script: &str) -> Ran {
        let folder = Path::new(env!("CARGO_BIN_EXE_gepard")).parent().unwrap();
        let path = format!("{}:{}", folder.display(), env::var("PATH").unwrap());
        let mut shell = Command::new("sh");
        shell.args(["-c", script]).env("PATH", path).env("GEPARD_CACHE", self.1.path());
        shell.current_dir(self.0.path()).output().unwrap().into()
    }

    /// Makes an executable `name` that runs `script`, where `$OPT` is the `opt` of this choice of LLVM.
    fn wrap_opt(&self, name: &str, choice: &str, script: &str) {
        let opt = Llvm::open(Some(choice), &Settings::default()).unwrap();
        // A file that this process had open for writing could be busy in a child that another test is forking.
        let mut shell = Command::new("sh");
        shell.args(["-c", "printf '%s' \"$1\" > \"$0\" && chmod +x \"$0\""]).arg(self.path(name));
        assert!(
            shell.arg(format!("#!/bin/sh\nOPT='{}'\n{script}\n", opt.path().display())).status().unwrap().success()
        );
    }
}

impl From<std::process::Output> for Ran {
    fn from(output: std::process::Output) -> Self {
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { code: output.status.code().unwrap(), stdout, stderr }
    }
}

impl Ran {
    fn rows(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

/// `NAME VERDICT` for each row that has a verdict.
fn verdicts(rows: &[Value]) -> Vec<String> {
    let verdict = |row: &Value| Some(format!("{} {}", row["name"].as_str()?, row["verdict"].as_str()?));
    rows.iter().filter_map(verdict).collect()
}

fn function(name: &str, instruction: &str) -> String {
    format!("define i8 @{name}(i8 %x) {{\n  %y = {instruction}\n  ret i8 %y\n}}\n")
}

fn corpus(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(name)
}

fn signal(name: &str, process: &std::process::Child) {
    assert!(Command::new("sh").args(["-c", &format!("kill -{name} {}", process.id())]).status().unwrap().success());
}

/// Whether a test that needs these LLVMs must be skipped.
fn lacks(choices: &[&str]) -> bool {
    let Some(error) = choices.iter().find_map(|choice| Llvm::open(Some(choice), &Settings::default()).err()) else {
        return false;
    };
    assert!(env::var_os("GEPARD_NO_SKIP").is_none(), "{error}");
    println!("skipped: {error}");
    true
}

#[track_caller]
fn assert_has(text: impl ToString, part: &str) {
    assert!(text.to_string().contains(part), "no {part:?} in {}", text.to_string());
}
