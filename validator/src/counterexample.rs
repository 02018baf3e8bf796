//! A refutation as data, and as text.

use gepard_ir::ApInt;
use serde::{Deserialize, Serialize};
use std::fmt;

/// What the target got wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Fault {
    /// The target has undefined behaviour.
    Ub,
    /// The calls to unknown functions or the volatile accesses differ.
    Calls,
    /// One side returns, unwinds or never ends, and the other does something else.
    Ending,
    /// The result is poison.
    Poison,
    /// The result differs.
    Value,
    /// The memory left visible differs.
    Memory,
    /// A global's initializer or interface differs.
    Global,
}

impl Fault {
    /// A stable word for reports.
    pub fn word(self) -> &'static str {
        match self {
            Self::Ub => "ub",
            Self::Calls => "calls",
            Self::Ending => "ending",
            Self::Poison => "poison",
            Self::Value => "value",
            Self::Memory => "memory",
            Self::Global => "global",
        }
    }
}

/// One fold that LLVM makes against its own rules.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct KnownFold {
    pub class: String,
    /// The instructions that it acts on.
    pub source: Vec<String>,
    /// Those that it leaves, if any.
    pub target: Vec<String>,
}

/// An input and a run of the target that no run of the source matches, as the interpreter replayed it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Counterexample {
    pub fault: Fault,
    /// One sentence on what goes wrong.
    pub reason: String,
    /// The known-unsound classes that together explain the refutation; empty for any other bug.
    pub known: Vec<String>,
    /// Where those classes apply.
    #[serde(default)]
    pub folds: Vec<KnownFold>,
    /// The refutation needs an input that is undef.
    pub undef_only: bool,
    pub(crate) undef_everywhere: bool,
    /// Arguments, objects and initial memory, as names and values.
    pub inputs: Vec<(String, String)>,
    /// Both runs, a step to a line.
    pub source_run: Vec<String>,
    pub target_run: Vec<String>,
    /// The line of each run at which it goes wrong, if one can be named.
    pub marks: [Option<usize>; 2],
    /// The inputs as a program can supply them.
    pub setting: Setting,
    /// How many calls may come first, if the runs start with the program.
    pub(crate) earlier_calls: u32,
    #[serde(default)]
    pub(crate) vscale: Option<u32>,
    /// The inputs as the interpreter takes them.
    pub(crate) values: Vec<(crate::term::Symbol, Vec<ApInt>, ApInt)>,
}

impl Counterexample {
    pub(crate) fn new(fault: Fault, reason: String) -> Self {
        let (known, folds, inputs, source_run, target_run, values) = Default::default();
        Self {
            fault,
            reason,
            known,
            folds,
            undef_only: false,
            undef_everywhere: false,
            inputs,
            source_run,
            target_run,
            marks: [None; 2],
            setting: Setting::default(),
            earlier_calls: 0,
            vscale: None,
            values,
        }
    }
}

/// The arguments, the memory and the answers of callees in a counterexample.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Setting {
    /// The scalars of each.
    pub arguments: Vec<Vec<Given>>,
    pub objects: Vec<GivenObject>,
    /// What each unknown function returned first.
    pub results: Vec<(String, Vec<Given>)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Given {
    Bits(ApInt),
    /// Into the object with this index.
    Pointer {
        object: usize,
        offset: i64,
    },
    /// Poison, undef, or a pointer without an object.
    Other,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GivenObject {
    pub global: Option<String>,
    pub address: u64,
    pub size: u64,
    /// Those that matter, by offset.
    pub bytes: Vec<(u64, u8)>,
}

const GUTTER: &str = "  |  ";

impl Counterexample {
    /// All but the reason. The runs stand side by side if that fits in `columns`.
    pub fn evidence(&self, columns: usize) -> String {
        let mut parts = Vec::new();
        for fold in &self.folds {
            let lines = fold
                .source
                .iter()
                .map(|it| format!("  - {it}\n"))
                .chain(fold.target.iter().map(|it| format!("  + {it}\n")));
            parts.push(format!("Known fold, {}:\n{}", fold.class, lines.collect::<String>()));
        }
        let inputs: String = self.inputs.iter().map(|(name, value)| format!("  {name} = {value}\n")).collect();
        parts.extend((!inputs.is_empty()).then(|| format!("Input:\n{inputs}")));
        let runs = [("Source:", &self.source_run, self.marks[0]), ("Target:", &self.target_run, self.marks[1])];
        let mut runs = runs.map(|(title, run, mark)| {
            let line = |(at, step)| format!("{} {step}", if Some(at) == mark { '>' } else { ' ' });
            [title.to_owned()].into_iter().filter(|_| !run.is_empty()).chain(run.iter().enumerate().map(line)).collect()
        });
        let [left, right] =
            runs.each_ref().map(|run: &Vec<String>| run.iter().map(|it| it.chars().count()).max().unwrap_or(0));
        if left.min(right) == 0 || left + GUTTER.len() + right > columns {
            parts.extend(runs.iter().filter(|run| !run.is_empty()).map(|run| run.join("\n") + "\n"));
            return parts.join("\n");
        }
        if let [Some(old), Some(new)] = self.marks {
            let (earlier, at) = if old < new { (&mut runs[0], old) } else { (&mut runs[1], new) };
            earlier.splice(at + 1..at + 1, vec![String::new(); old.abs_diff(new)]);
        }
        let cell = |side: usize, row: usize| runs[side].get(row).map_or("", String::as_str);
        let row = |row| format!("{:left$}{GUTTER}{}", cell(0, row), cell(1, row)).trim_end().to_owned() + "\n";
        parts.push((0..runs[0].len().max(runs[1].len())).map(row).collect());
        parts.join("\n")
    }
}

impl fmt::Display for Counterexample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let evidence = self.evidence(0);
        write!(f, "{}\n{}{evidence}", self.reason, if evidence.is_empty() { "" } else { "\n" })
    }
}
