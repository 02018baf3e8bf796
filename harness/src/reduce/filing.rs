//! The files that make a reduced finding ready to report.

use std::path::{Path, PathBuf};

use super::lit;
use crate::error::Error;
use crate::files::OutputFile;
use crate::judge::Kind;
use crate::store::Finding;
use crate::text::{body, fenced, markdown_line, printable, shell_words};

/// The extensions of the files that go beside the reduced module.
const COMPANIONS: [&str; 5] = ["lit.ll", "regression.ll", "src.ll", "tgt.ll", "md"];

/// Where the reduced module goes.
pub struct Destination {
    module: OutputFile,
    /// Nothing goes beside a pipe or a device.
    companions: Vec<OutputFile>,
}

impl Destination {
    /// For the module alone. Refuses to overwrite `inputs`, or anything that gepard did not write.
    pub fn alone(path: &Path, inputs: &[&Path]) -> Result<Self, Error> {
        let module = OutputFile::claim(path, inputs)?;
        // Those of an earlier reduction would pass for this one's.
        let beside = COMPANIONS.iter().map(|extension| path.with_extension(extension)).filter(|other| other != path);
        let companions =
            beside.filter_map(|path| OutputFile::claim(&path, inputs).ok()).filter(|_| !module.is_stream());
        Ok(Self { companions: companions.collect(), module })
    }

    /// As [`alone`](Self::alone), with the files beside the module.
    pub fn with_companions(path: &Path, inputs: &[&Path]) -> Result<Self, Error> {
        let module = OutputFile::claim(path, inputs)?;
        let beside = COMPANIONS.iter().filter(|_| !module.is_stream()).map(|extension| path.with_extension(extension));
        if beside.clone().any(|other| other == path) {
            return Err(Error::Usage(format!(
                "{} cannot hold the module; name a file such as reduced.ll",
                path.display()
            )));
        }
        let companions = beside.map(|path| OutputFile::claim(&path, inputs)).collect::<Result<_, _>>()?;
        Ok(Self { module, companions })
    }

    /// Keeps the best result so far, so that even a kill loses nothing.
    pub fn save_progress(&self, text: &str) -> Result<(), Error> {
        if self.module.is_stream() { Ok(()) } else { self.save(text) }
    }

    pub fn save(&self, text: &str) -> Result<(), Error> {
        self.module.write(text)?;
        self.companions.iter().try_for_each(OutputFile::clear)
    }

    /// Writes the reproducer and the files beside it, and returns their paths. `passes` is as `opt` takes it.
    pub fn file(&self, finding: &Finding, passes: &str) -> Result<Vec<PathBuf>, Error> {
        self.save(&finding.reproducer())?;
        let name = self.module.path().file_name().unwrap_or_default().to_string_lossy();
        let opt = opt_command(passes, finding);
        let target = finding.output.as_deref().filter(|_| finding.judged.ruling.kind() == Kind::Incorrect);
        let texts: [Option<String>; COMPANIONS.len()] = [
            Some(lit::test(finding, &opt, target)),
            target.map(|target| lit::regression_test(finding, &opt, target)),
            target.map(|_| body(&finding.input)),
            target.map(without_comments),
            Some(markdown(finding, &opt, &name, target)),
        ];
        let mut written = vec![self.module.path().to_owned()];
        for (file, text) in self.companions.iter().zip(texts).filter_map(|(file, text)| Some((file, text?))) {
            file.write(&text)?;
            written.push(file.path().to_owned());
        }
        Ok(written)
    }
}

fn opt_command(passes: &str, finding: &Finding) -> String {
    let mut words = vec!["opt".to_owned()];
    words.extend(finding.setup.plugins.iter().map(|plugin| format!("-load-pass-plugin={}", plugin.display())));
    words.extend(finding.setup.options.iter().cloned());
    words.push(format!("-passes={passes}"));
    shell_words(words.iter().map(String::as_str))
}

fn without_comments(module: &str) -> String {
    let lines = module.lines().filter(|line| !line.starts_with(';'));
    lines.flat_map(|line| [line, "\n"]).collect::<String>().trim_start().to_owned()
}

fn markdown(finding: &Finding, opt: &str, name: &str, target: Option<&str>) -> String {
    let Finding { passes, llvm, input, judged, .. } = finding;
    let file = if name.starts_with(['-', '@']) { format!("./{name}") } else { name.to_owned() };
    let mut sections = vec![
        format!("# {}: {} on LLVM {llvm}\n", markdown_line(passes), finding.expectation()),
        format!("{}\n", markdown_line(&judged.headline())),
        format!("## Command\n\n{}", fenced("sh", &format!("{opt} -S {}", shell_words([file.as_str()])))),
        format!("## Input\n\n{}", fenced("llvm", &body(input))),
    ];
    sections.extend(target.map(|target| format!("## Output\n\n{}", fenced("llvm", &without_comments(target)))));
    let (title, evidence) = (if target.is_some() { "Counterexample" } else { "Evidence" }, judged.evidence());
    sections.extend((!evidence.is_empty()).then(|| format!("## {title}\n\n{}", fenced("", &evidence))));
    printable(&sections.join("\n"))
}
