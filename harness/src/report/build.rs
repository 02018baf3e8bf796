//! The report on the compilations of a build: its faults, and its steps by pass and by function.

use std::collections::BTreeMap;
use std::fmt::{self, Write};
use std::path::Path;

use serde::Serialize;

use crate::compilation::{Compilation, Fault, Step};
use crate::error::Error;
use crate::judge::Kind;
use crate::store::Store;
use crate::text::{demangled, printable};

/// How many lines of the longer lists a terminal gets.
const SHOWN: usize = 15;

#[derive(Clone, Copy, Default, Serialize)]
pub struct Counts {
    steps: u64,
    proved: u64,
    bounded: u64,
    undecided: u64,
    known: u64,
    wrong: u64,
}

impl Counts {
    fn add(&mut self, step: &Step) {
        self.steps += 1;
        *match step.verdict {
            Kind::Correct => &mut self.proved,
            Kind::Bounded => &mut self.bounded,
            Kind::Unknown | Kind::Unsupported => &mut self.undecided,
            _ if step.known.is_some() => &mut self.known,
            _ => &mut self.wrong,
        } += 1;
    }
}

/// The last line of `--json`.
#[derive(Default, Serialize)]
pub struct Totals {
    compilations: usize,
    #[serde(flatten)]
    all: Counts,
    passes: BTreeMap<String, Counts>,
    functions: BTreeMap<String, Counts>,
}

pub struct Build {
    pub compilations: Vec<Compilation>,
    pub totals: Totals,
}

fn readable(function: &str) -> String {
    demangled(function).unwrap_or_else(|| function.to_owned())
}

fn table<'a>(title: &str, rows: impl Iterator<Item = (&'a str, &'a Counts)>) -> String {
    let mut text = format!("  steps  proved bounded undecided known wrong  {title}\n");
    for (name, Counts { steps, proved, bounded, undecided, known, wrong }) in rows {
        _ = writeln!(text, "{steps:7}{proved:8}{bounded:8}{undecided:10}{known:6}{wrong:6}  {name}");
    }
    text
}

impl Build {
    pub fn new(compilations: Vec<Compilation>) -> Self {
        let mut totals = Totals { compilations: compilations.len(), ..Totals::default() };
        for step in compilations.iter().flat_map(|compilation| &compilation.steps) {
            totals.all.add(step);
            totals.passes.entry(step.pass.clone()).or_default().add(step);
            totals.functions.entry(readable(&step.function)).or_default().add(step);
        }
        Self { compilations, totals }
    }

    pub fn faults(&self) -> impl Iterator<Item = &Fault> {
        self.compilations.iter().flat_map(|compilation| &compilation.faults)
    }

    /// The steps that are not decided, each with its source file.
    pub fn undecided(&self) -> impl Iterator<Item = (&str, &Step)> {
        let steps = self.compilations.iter().flat_map(|it| it.steps.iter().map(|step| (it.source.as_str(), step)));
        steps.filter(|(_, step)| matches!(step.verdict, Kind::Unknown | Kind::Unsupported))
    }

    pub fn exit_code(&self) -> u8 {
        match self.totals.all {
            Counts { wrong: 1.., .. } => Kind::Incorrect,
            Counts { undecided: 1.., .. } => Kind::Unknown,
            _ => Kind::Correct,
        }
        .exit_code()
    }

    /// Writes the report with all its lines, and says where.
    pub fn save(&self, out: &Path) -> Result<String, Error> {
        let path = Store::open(out)?.save_file("compilations.txt", &printable(&self.text(usize::MAX)))?;
        Ok(format!("All functions and undecided steps are in {}.\n", path.display()))
    }

    fn text(&self, most: usize) -> String {
        let Totals { compilations, all, passes, functions } = &self.totals;
        let mut text: String = self.faults().map(|fault| format!("{fault}\n")).collect();
        text += &table("pass", passes.iter().map(|(name, counts)| (name.as_str(), counts)).chain([("all", all)]));
        let mut functions: Vec<_> = functions.iter().map(|(name, counts)| (name.as_str(), counts)).collect();
        functions.sort_by_key(|(_, counts)| std::cmp::Reverse((counts.wrong, counts.steps - counts.proved)));
        text += &format!("\n{}", table("function", functions.into_iter().take(most)));
        text += if all.undecided > 0 { "\nNot decided:\n" } else { "" };
        for (source, Step { run, pass, function, reason, .. }) in self.undecided().take(most) {
            let reason = reason.as_deref().unwrap_or_default();
            _ = writeln!(text, "  {source}: run {run}, {pass} on {}: {reason}", readable(function));
        }
        let Counts { steps, proved, wrong, .. } = all;
        text + &format!("\nCompilations: {compilations}. Of {steps} steps, {proved} are proved and {wrong} wrong.\n")
    }
}

impl fmt::Display for Build {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text(SHOWN))
    }
}
