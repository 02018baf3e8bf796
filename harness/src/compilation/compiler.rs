//! From a compiler's command line to commands that optimize the same code in the same way, and write nothing.

use std::ffi::{OsStr, OsString};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use gepard_llvm::{Lines, Optimizer};

use crate::error::Error;

/// The options of `clang -cc1` that name a file to write.
const CLANG_OUTPUTS: &str = "-o -dependency-file -dependency-dot -MT -serialize-diagnostic-file -diagnostic-log-file \
    -header-include-file -split-dwarf-output -opt-record-file -opt-record-format -opt-record-passes -stack-usage-file";
/// Those that have the file joined to them or choose it themselves, and what only the dependency file needs.
const CLANG_JOINED_OUTPUTS: &str = "-ftime-trace -stats-file= -coverage-notes-file= -fmodule-output -fthin-link-bitcode= \
    -MP -MG -sys-header-deps -module-file-deps -discard-value-names -Rpass -H --show-includes";
const CLANG_ACTIONS: [&str; 4] = ["-emit-obj", "-S", "-emit-llvm", "-emit-llvm-bc"];
const RUSTC_OUTPUTS: &str = "-o --out-dir --emit --json --error-format --print -Cincremental -Ccodegen-units -Clto";

const LOG_BYTES: usize = 4096;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Family {
    Clang,
    Rustc,
}

/// One module's way through the optimizer.
pub(super) struct Job {
    family: Family,
    command: Vec<OsString>,
    pub source: PathBuf,
    /// What the real command writes, which tells apart two compilations of one source.
    pub product: String,
    pub major: u32,
    /// The compiler's own account of its version.
    pub version: String,
}

pub fn is_rustc(compiler: &OsStr) -> bool {
    Path::new(compiler).file_stem().is_some_and(|stem| stem == "rustc" || stem == "clippy-driver")
}

fn output_of(command: &mut Command) -> Result<String, Error> {
    let output = command.stdin(Stdio::null()).output().map_err(Error::Process)?;
    Ok(String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned())
}

fn number_after(text: &str, words: &str) -> Option<u32> {
    text.split_once(words)?.1.split('.').next()?.parse().ok()
}

/// None if the command optimizes nothing, as when it only links.
pub(super) fn jobs(command: &[OsString]) -> Result<Vec<Job>, Error> {
    let (compiler, arguments) = command.split_first().expect("a command has a program");
    if is_rustc(compiler) {
        return Ok(rustc_job(compiler, arguments)?.into_iter().collect());
    }
    let plan = output_of(Command::new(compiler).args(arguments).arg("-###"))?;
    let unknown = || Error::Usage(format!("{} is neither clang nor rustc", compiler.display()));
    let major = number_after(&plan, "clang version ").ok_or_else(unknown)?;
    let version = plan.lines().find(|line| line.contains("clang version ")).unwrap_or_default();
    let commands = plan.lines().filter(|line| line.starts_with(" \"")).filter_map(shlex::split);
    Ok(commands.filter_map(|words| clang_job(words, major, version)).collect())
}

fn clang_job(words: Vec<String>, major: u32, version: &str) -> Option<Job> {
    let level = words.iter().rfind(|word| word.starts_with("-O"));
    let is_optimizing =
        words.get(1)? == "-cc1" && level? != "-O0" && words.iter().any(|it| CLANG_ACTIONS.contains(&it.as_str()));
    let source = is_optimizing.then(|| PathBuf::from(words.last().expect("it has a second")))?;
    let (mut command, mut product, mut words) = (Vec::new(), String::new(), words.into_iter());
    while let Some(word) = words.next() {
        if CLANG_OUTPUTS.split(' ').any(|option| option == word) {
            let value = words.next()?;
            // A driver that goes on to link names its objects anew each time.
            if word == "-o" && !Path::new(&value).starts_with(std::env::temp_dir()) {
                product = value;
            }
        } else if !CLANG_ACTIONS.contains(&word.as_str())
            && !CLANG_JOINED_OUTPUTS.split(' ').any(|it| word.starts_with(it))
        {
            command.push(word.into());
        }
    }
    Some(Job { family: Family::Clang, command, source, product, major, version: version.to_owned() })
}

fn rustc_job(compiler: &OsStr, arguments: &[OsString]) -> Result<Option<Job>, Error> {
    let (mut command, mut product, mut source) = (vec![compiler.to_owned()], String::new(), None);
    let (mut is_optimizing, mut emits_code, mut words) = (false, true, arguments.iter());
    while let Some(word) = words.next() {
        let mut option = word.clone();
        if word == "-C" || word == "--codegen" {
            option = OsString::from("-C");
            option.extend(words.next().map(OsString::as_os_str));
        }
        let text = option.to_string_lossy().into_owned();
        let (name, joined) = text.split_once('=').map_or((text.as_str(), None), |(name, value)| (name, Some(value)));
        if !RUSTC_OUTPUTS.split(' ').any(|known| known == name) {
            is_optimizing = if name == "-Copt-level" { joined != Some("0") } else { is_optimizing || name == "-O" };
            source = source.or((text.ends_with(".rs") && !text.starts_with('-')).then(|| PathBuf::from(word)));
            product.extend(joined.filter(|_| name == "-Cextra-filename"));
            command.push(option);
            continue;
        }
        let apart = (joined.is_none() && !name.starts_with("-C")).then(|| words.next()).flatten();
        let value = joined.map(str::to_owned).or(apart.map(|it| it.to_string_lossy().into_owned())).unwrap_or_default();
        match name {
            "--emit" => emits_code = ["link", "obj", "asm", "llvm-"].iter().any(|kind| value.contains(kind)),
            "--print" => emits_code = false,
            "-o" | "--out-dir" => product.push_str(&value),
            _ => {}
        }
    }
    let Some(source) = source.filter(|_| is_optimizing && emits_code) else { return Ok(None) };
    let version = output_of(Command::new(compiler).arg("-vV"))?;
    let major = number_after(&version, "LLVM version: ");
    let major = major.ok_or_else(|| Error::Usage(format!("{} names no version of LLVM", compiler.display())))?;
    Ok(Some(Job { family: Family::Rustc, command, source, product, major, version }))
}

impl Job {
    /// What `--llvm` takes for this compiler's LLVM, unless that is the default.
    pub fn llvm(&self) -> Option<u32> {
        (self.family == Family::Clang).then_some(self.major)
    }

    /// The options that decide what the passes do.
    pub fn words(&self) -> &[OsString] {
        &self.command
    }

    /// False if it already has debug information.
    pub fn add_line_tables(&mut self) -> bool {
        let options: &[&str] = match self.family {
            Family::Clang => &["-debug-info-kind=line-tables-only", "-dwarf-version=5"],
            Family::Rustc => &["-Cdebuginfo=line-tables-only"],
        };
        let key = options[0].split('=').next().unwrap_or_default();
        let has = self.command.iter().any(|word| word == "-g" || word.to_string_lossy().starts_with(key));
        self.command.extend(options.iter().filter(|_| !has).map(OsString::from));
        !has
    }
}

impl Optimizer for Job {
    type Error = Error;

    fn major(&self) -> u32 {
        self.major
    }

    fn most_dumps(&self) -> usize {
        usize::MAX
    }

    fn run(&mut self, options: &[String], lines: Lines<Error>) -> Result<bool, Error> {
        let scratch = tempfile::tempdir().map_err(Error::Process)?;
        let mut command = Command::new(&self.command[0]);
        command.args(&self.command[1..]);
        match self.family {
            Family::Clang => {
                command.args(["-w", "-emit-llvm-bc", "-o"]).arg(scratch.path().join("module"));
                command.args(options.iter().flat_map(|option| ["-mllvm", option]));
            }
            // Several units would be optimized, and logged, all at once.
            Family::Rustc => {
                command.args(["-Awarnings", "-Ccodegen-units=1", "--emit=llvm-ir", "--out-dir"]).arg(scratch.path());
                command.args(options.iter().map(|option| format!("-Cllvm-args={option}")));
            }
        }
        let mut child = command
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .map_err(Error::Process)?;
        let log = child.stderr.take().expect("it is piped");
        // The compiler then waits for its judges, and does not fill the disk with dumps.
        _ = rustix::pipe::fcntl_setpipe_size(&log, LOG_BYTES);
        let (mut log, mut line) = (BufReader::with_capacity(LOG_BYTES, log), Vec::new());
        let mut read = || {
            while log.read_until(b'\n', &mut line).map_err(Error::Process)? > 0 {
                lines(&String::from_utf8_lossy(&line))?;
                line.clear();
            }
            Ok(())
        };
        let read = read().inspect_err(|_| drop(child.kill()));
        let status = child.wait().map_err(Error::Process)?;
        read.map(|()| status.success())
    }
}
