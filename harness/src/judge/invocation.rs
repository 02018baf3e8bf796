//! A pipeline with the LLVM options that it needs, and which options a file may ask for.

use std::fmt;

use crate::text::{header_of, shell_words};

/// Words in the names of options that only print, count or draw.
const SHOWING: [&str; 6] = ["print", "dump", "dot", "view", "remarks", "stats"];
/// Words in the names of options whose values name files or programs.
const REACHING_OUT: [&str; 16] = [
    "file",
    "filename",
    "path",
    "dir",
    "directory",
    "output",
    "write",
    "read",
    "exec",
    "summary",
    "prefix",
    "plugin",
    "export",
    "log",
    "profile",
    "list",
];

/// Parts of the names of options that permit what the IR does not.
const LICENSING: [&str; 9] = [
    "unsafe",
    "-fp-math",
    "float-shrink",
    "assume-no-",
    "closed-world",
    "whole-program",
    "force-attribute",
    "force-remove-attribute",
    "polly-ignore",
];

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Invocation {
    pub passes: String,
    pub options: Vec<String>,
}

impl Invocation {
    pub fn plain(passes: &str) -> Self {
        Self { passes: passes.to_owned(), options: Vec::new() }
    }

    /// The lines that make `gepard check` run a file in this way.
    pub fn header(&self) -> String {
        let options = (!self.options.is_empty()).then(|| shell_words(self.options.iter().map(String::as_str)));
        header_of([("passes", Some(self.passes.clone())), ("options", options)])
    }
}

impl fmt::Display for Invocation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.passes)?;
        self.options.iter().try_for_each(|option| write!(f, " {}", shell_words([option.as_str()])))
    }
}

/// What to do with an option that a file asks for. Whoever wrote the file need not be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Vetting {
    Pass,
    /// It cannot change the result.
    Drop,
    /// It may load code, run a program, or touch a file.
    Refuse,
}

pub(super) fn vet(option: &str) -> Vetting {
    let Some(flag) = option.strip_prefix('-').map(|flag| flag.trim_start_matches('-')) else { return Vetting::Refuse };
    let (name, value) = flag.split_once('=').unwrap_or((flag, ""));
    let words: Vec<&str> = name.split(['-', '_']).collect();
    let has_any = |list: &[&str]| words.iter().any(|word| list.contains(word));
    let is_name =
        ["true", "false"].iter().all(|word| value != *word) && value.parse::<f64>().is_err() && !value.is_empty();
    match words[..] {
        ["load", ..] | ["o"] | ["help", ..] | ["version"] => Vetting::Refuse,
        ["debug", "counter"] => Vetting::Pass,
        ["debug" | "time", ..] => Vetting::Drop,
        _ if has_any(&SHOWING) => Vetting::Drop,
        _ if value.contains(['/', '%']) || is_name && has_any(&REACHING_OUT) => Vetting::Refuse,
        _ => Vetting::Pass,
    }
}

/// Whether an option lets passes change what a module means.
pub(super) fn is_licence(option: &str) -> bool {
    let (name, value) = option.split_once('=').unwrap_or((option, ""));
    !["false", "0"].contains(&value) && LICENSING.iter().any(|part| name.contains(part))
}

/// `options` with what keeps a forced vector width from being taken as leave to reorder floating-point operations.
pub(super) fn keeping_order(mut options: Vec<String>) -> Vec<String> {
    const REORDERING: &str = "-hints-allow-reordering";
    if options.iter().any(|option| option.starts_with("-force-vector-width")) {
        options.retain(|option| !option.starts_with(REORDERING));
        options.push(format!("{REORDERING}=false"));
    }
    options
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_may_tune_passes_but_not_reach_out() {
        for option in
            ["-force-vector-width=4", "--enable-load-pre=false", "-aa-pipeline=basic-aa", "-debug-counter=x=1"]
        {
            assert_eq!(vet(option), Vetting::Pass, "{option}");
        }
        for option in ["-debug-only=licm", "-pass-remarks-output=%t", "-print-after-all", "-attributor-dump-dep-graph"]
        {
            assert_eq!(vet(option), Vetting::Drop, "{option}");
        }
        let reaching =
            ["-load=x.so", "-load-pass-plugin=x.so", "-exec-on-ir-change=sh", "-info-output-file=x", "@flags"];
        for option in reaching.into_iter().chain(["-o=x", "-any=/x", "-wholeprogramdevirt-write-summary=x"]) {
            assert_eq!(vet(option), Vetting::Refuse, "{option}");
        }
    }
}
