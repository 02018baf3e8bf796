//! The files that make a reduced finding ready to report.

use std::fmt::Write as _;
use std::fs;
use std::io::Write as _;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use gepard_llvm::Settings;

use crate::error::Error;
use crate::explain::code_lines;
use crate::store::Finding;
use crate::verdict::Kind;

/// The extensions of the files that go beside the reduced module.
const COMPANIONS: [&str; 4] = ["lit.ll", "src.ll", "tgt.ll", "md"];

/// Where the reduced module goes.
pub struct Destination {
    path: PathBuf,
    /// Such as a pipe or a device: it is written once, and nothing goes beside it.
    is_stream: bool,
}

impl Destination {
    /// Refuses a `path` that would overwrite `input`, itself or by one of the files beside it.
    pub fn new(path: &Path, input: &Path) -> Result<Self, Error> {
        let identity =
            |path: &Path| fs::metadata(path).ok().filter(fs::Metadata::is_file).map(|it| (it.dev(), it.ino()));
        let all = COMPANIONS.iter().map(|extension| path.with_extension(extension)).chain([path.to_owned()]);
        if let Some(clash) = all.clone().find(|path| identity(path).is_some() && identity(path) == identity(input)) {
            return Err(Error::Usage(format!("{} is the input, which is never overwritten", clash.display())));
        }
        if path.is_dir() || all.filter(|other| other == path).count() > 1 {
            return Err(Error::Usage(format!(
                "{} cannot hold the module; name a file such as reduced.ll",
                path.display()
            )));
        }
        let is_stream = path.starts_with("/dev") && !path.starts_with("/dev/shm")
            || fs::metadata(path).is_ok_and(|it| !it.is_file());
        Ok(Self { path: path.to_owned(), is_stream })
    }

    /// Keeps the best result so far, so that even a kill loses nothing.
    pub fn save_progress(&self, text: &str) -> Result<(), Error> {
        if self.is_stream { Ok(()) } else { replace(&self.path, text) }
    }

    pub fn save(&self, text: &str) -> Result<(), Error> {
        if self.is_stream {
            fs::write(&self.path, text).map_err(Error::at(&self.path))
        } else {
            replace(&self.path, text)
        }
    }

    /// Writes the reproducer and the files beside it, and returns their paths. `passes` is as `opt` takes it.
    pub fn file(&self, finding: &Finding, passes: &str, settings: &Settings) -> Result<Vec<PathBuf>, Error> {
        self.save(&finding.reproducer())?;
        let mut written = vec![self.path.clone()];
        if self.is_stream {
            return Ok(written);
        }
        let name = self.path.file_name().unwrap_or_default().to_string_lossy();
        let opt = opt_command(passes, settings);
        let target = finding.output.as_deref().filter(|_| finding.judged.verdict.kind() == Kind::Incorrect);
        let texts = [
            Some(lit_test(finding, &opt, target)),
            target.map(|_| finding.input.clone()),
            target.map(without_comments),
            Some(markdown(finding, &opt, &name, target)),
        ];
        for (extension, text) in COMPANIONS.iter().zip(texts) {
            if let Some(text) = text {
                written.push(self.path.with_extension(extension));
                replace(&self.path.with_extension(extension), &text)?;
            }
        }
        Ok(written)
    }
}

/// Replaces a file in one step.
fn replace(path: &Path, text: &str) -> Result<(), Error> {
    let path = &path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let write = || {
        let mut file = tempfile::Builder::new().permissions(fs::Permissions::from_mode(0o666)).tempfile_in(folder)?;
        file.write_all(text.as_bytes())?;
        file.persist(path).map(drop).map_err(|error| error.error)
    };
    write().map_err(Error::at(path))
}

fn opt_command(passes: &str, settings: &Settings) -> String {
    let plugins = settings.plugins.iter().map(|plugin| format!("-load-pass-plugin={}", plugin.display()));
    let words = plugins.chain(settings.options.iter().cloned()).chain([format!("-passes={passes}")]);
    let quoted = words.map(|word| match word.split_once('=') {
        Some((flag, value)) if value.contains(|it: char| !it.is_alphanumeric() && !"-_.,/".contains(it)) => {
            format!(" {flag}='{}'", value.replace('\'', r"'\''"))
        }
        _ => format!(" {word}"),
    });
    quoted.fold("opt".to_owned(), |command, word| command + &word)
}

fn without_comments(module: &str) -> String {
    let lines = module.lines().filter(|line| !line.starts_with(';'));
    lines.flat_map(|line| [line, "\n"]).collect::<String>().trim_start().to_owned()
}

/// For a miscompile the test records today's wrong output under a FIXME, as LLVM does before a fix. For a hang or a
/// crash it fails until the bug is fixed.
fn lit_test(finding: &Finding, opt: &str, target: Option<&str>) -> String {
    let (reason, input) = (finding.judged.verdict.reason().unwrap_or_default().replace('\n', " "), &finding.input);
    let Some(target) = target else {
        return format!("; RUN: {opt} -disable-output < %s\n\n; On LLVM {}: {reason}\n\n{input}", finding.llvm);
    };
    let mut test = format!("; RUN: {opt} -S < %s | FileCheck %s\n\n; FIXME: This is a miscompile: {reason}\n");
    let mut in_function = false;
    for line in code_lines(target) {
        in_function |= line.starts_with("define ");
        if in_function {
            let _ = writeln!(test, "; CHECK{{LITERAL}}: {line}");
        }
        in_function &= line != "}";
    }
    format!("{test}\n{input}")
}

fn markdown(finding: &Finding, opt: &str, name: &str, target: Option<&str>) -> String {
    let Finding { passes, llvm, input, judged, .. } = finding;
    let block = |language: &str, text: &str| format!("```{language}\n{}\n```\n", text.trim_end());
    let mut sections = vec![
        format!("# `{passes}`: {} on LLVM {llvm}\n", finding.expectation()),
        format!("{}\n", judged.headline()),
        format!("## Command\n\n{}", block("sh", &format!("{opt} -S {name}"))),
        format!("## Input\n\n{}", block("llvm", input)),
    ];
    sections.extend(target.map(|target| format!("## Output\n\n{}", block("llvm", &without_comments(target)))));
    let (title, evidence) = (if target.is_some() { "Counterexample" } else { "Evidence" }, judged.evidence());
    sections.extend((!evidence.is_empty()).then(|| format!("## {title}\n\n{}", block("", &evidence))));
    sections.join("\n")
}
