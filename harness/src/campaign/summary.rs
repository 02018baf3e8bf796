//! What a campaign counted, as a table and as JSON.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use serde_json::{Value, json};

use super::Config;
use super::runner::Record;
use crate::report::compact;
use crate::store::{FORMAT_VERSION, Finding, Standing};
use crate::verdict::{Kind, Verdict};

const REASONS_SHOWN: usize = 8;

#[derive(Clone, Debug, Default)]
pub struct Tally {
    pub cases: u64,
    /// The cases that LLVM altered or failed on. Each has one verdict.
    pub changed: u64,
    verdicts: [u64; Kind::ALL.len()],
    /// The `incorrect` cases that a known-unsound class explains, and those that need an undef input.
    pub known: u64,
    pub undef_only: u64,
    /// The `correct` cases whose source is always UB.
    pub always_ub: u64,
    /// The cases that LLVM could not read.
    pub rejected: u64,
    /// The cases on which gepard itself failed. They count as `unknown`.
    pub panics: u64,
    pub missed_fixpoints: u64,
    /// The cases on which the repeated pipeline cycles or grows.
    pub cycles: u64,
}

impl Tally {
    pub fn count(&self, kind: Kind) -> u64 {
        self.verdicts[kind as usize]
    }

    pub fn undecided(&self) -> u64 {
        self.count(Kind::Unknown) + self.count(Kind::Unsupported)
    }

    fn add(&mut self, record: &Record) {
        self.cases += 1;
        self.rejected += u64::from(record.rejection.is_some());
        self.panics += u64::from(record.panic.is_some());
        self.missed_fixpoints += u64::from(matches!(record.settling, Some("missed-fixpoint" | "unsettled")));
        self.cycles += u64::from(matches!(record.settling, Some("cycle" | "growth")));
        let Some(verdict) = &record.verdict else { return };
        self.changed += 1;
        self.verdicts[verdict.kind() as usize] += 1;
        self.known += u64::from(verdict.known().is_some());
        self.undef_only += u64::from(verdict.is_undef_only() && verdict.known().is_none());
        self.always_ub += u64::from(matches!(verdict, Verdict::Correct { source_always_ub: true }));
    }

    fn to_json(&self) -> Value {
        let mut object = json!({
            "cases": self.cases, "changed": self.changed, "known": self.known, "undef_only": self.undef_only,
            "always_ub": self.always_ub, "rejected": self.rejected, "panics": self.panics,
            "missed_fixpoints": self.missed_fixpoints, "cycles": self.cycles,
        });
        Kind::ALL.into_iter().for_each(|kind| object[kind.word()] = self.count(kind).into());
        object
    }
}

/// The findings of one cause.
#[derive(Clone, Debug)]
pub struct Group {
    /// The example that is kept, its case's number and its reproducer.
    pub finding: Finding,
    pub number: u64,
    pub path: PathBuf,
    pub count: u64,
}

impl Group {
    /// The least is the example to keep: the one that matters most, then the shortest.
    pub(super) fn rank(&self) -> impl Ord + use<> {
        (Reverse(self.finding.standing), self.finding.input.len(), self.number)
    }

    pub fn to_json(&self) -> Value {
        let mut object = self.finding.to_json();
        (object["count"], object["path"]) = (self.count.into(), self.path.to_string_lossy().into());
        object
    }
}

#[derive(Clone, Debug)]
pub struct Summary {
    pub llvm: String,
    pub seed: u64,
    pub time: Duration,
    total: Tally,
    pub by_passes: BTreeMap<String, Tally>,
    /// Why cases were left undecided or rejected, with counts.
    pub reasons: BTreeMap<String, u64>,
    pub(super) groups: BTreeMap<String, Group>,
    /// The rank of the example kept for each note.
    pub(super) notes: BTreeMap<String, (usize, u64)>,
    out: PathBuf,
}

impl Summary {
    pub(super) fn new(config: &Config) -> Self {
        Self {
            llvm: config.llvm.version().to_string(),
            seed: config.seed,
            time: Duration::ZERO,
            total: Tally::default(),
            by_passes: BTreeMap::new(),
            reasons: BTreeMap::new(),
            groups: BTreeMap::new(),
            notes: BTreeMap::new(),
            out: config.out.clone(),
        }
    }

    pub(super) fn count(&mut self, record: &Record) {
        self.total.add(record);
        self.by_passes.entry(record.passes.clone()).or_default().add(record);
        let reason = match (&record.verdict, &record.rejection) {
            (Some(Verdict::Unknown { reason }), _) => format!("unknown: {}", crate::explain::mask_names(reason)),
            (Some(Verdict::Unsupported { construct, .. }), _) => format!("unsupported: {construct}"),
            (_, Some(message)) => format!("rejected: {message}"),
            _ => return,
        };
        *self.reasons.entry(reason).or_default() += 1;
    }

    pub fn total(&self) -> &Tally {
        &self.total
    }

    /// Those that fail the campaign first, and those that need an undef input last.
    pub fn groups(&self) -> Vec<&Group> {
        let mut groups: Vec<&Group> = self.groups.values().collect();
        groups.sort_by_key(|Group { finding, .. }| {
            let verdict = &finding.judged.verdict;
            (!finding.is_new(), verdict.is_undef_only() && verdict.known().is_none(), Reverse(verdict.severity()))
        });
        groups
    }

    /// The distinct findings that fail the campaign.
    pub fn new_findings(&self) -> usize {
        self.groups.values().filter(|group| group.finding.is_new()).count()
    }

    pub fn to_json(&self) -> Value {
        let count = |test: &dyn Fn(&Finding) -> bool| self.groups.values().filter(|group| test(&group.finding)).count();
        let mut object = self.total.to_json();
        let known = count(&|finding| finding.judged.verdict.known().is_some());
        let rest = json!({
            "format": FORMAT_VERSION, "llvm": self.llvm, "seed": self.seed, "seconds": self.time.as_secs_f64(),
            "findings": self.groups.len() - known, "known_findings": known, "new_findings": self.new_findings(),
            "regressions": count(&|finding| finding.standing == Some(Standing::Regression)),
            "passes": self.by_passes.iter().map(|(passes, tally)| (passes, tally.to_json())).collect::<BTreeMap<_, _>>(),
            "reasons": self.reasons,
        });
        rest.as_object().into_iter().flatten().for_each(|(key, value)| object[key] = value.clone());
        compact(object)
    }

    fn write_table(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const COLUMNS: [&str; 10] =
            ["cases", "changed", "correct", "bounded", "unknown", "unsupported", "known", "incorrect", "hang", "crash"];
        let cells = |tally: &Tally| {
            let [correct, bounded, unknown, unsupported, incorrect, hang, crash] = tally.verdicts;
            let counts = [correct, bounded, unknown, unsupported, tally.known, incorrect - tally.known, hang, crash];
            let share = format!("{}%", 100 * tally.changed / tally.cases.max(1));
            [tally.cases.to_string(), share].into_iter().chain(counts.map(|count| count.to_string())).collect()
        };
        let mut rows: Vec<(&str, Vec<String>)> = vec![("pass", COLUMNS.map(str::to_owned).to_vec())];
        rows.extend(self.by_passes.iter().map(|(passes, tally)| (passes.as_str(), cells(tally))));
        rows.extend((self.by_passes.len() != 1).then(|| ("all", cells(&self.total))));
        let name_width = rows.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
        let width = |column: usize| rows.iter().map(|(_, cells)| cells[column].len()).max().unwrap_or(0);
        for (name, cells) in &rows {
            write!(f, "{name:name_width$}")?;
            cells.iter().enumerate().try_for_each(|(column, cell)| write!(f, "  {cell:>0$}", width(column)))?;
            writeln!(f)?;
        }
        Ok(())
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_table(f)?;
        let mut reasons: Vec<(&String, &u64)> = self.reasons.iter().collect();
        reasons.sort_by_key(|(_, count)| Reverse(**count));
        if !reasons.is_empty() {
            writeln!(f, "\nNot decided:")?;
        }
        reasons.iter().take(REASONS_SHOWN).try_for_each(|(reason, count)| writeln!(f, "{count:>8}  {reason}"))?;
        if !self.groups.is_empty() {
            writeln!(f, "\nFindings:")?;
        }
        for Group { finding, count, path, .. } in self.groups() {
            let standing = finding.standing.map(|standing| format!(" [{}]", standing.word())).unwrap_or_default();
            writeln!(f, "{count:>8}  {}{standing}\n{:10}{}", path.display(), "", finding.judged.headline())?;
        }
        let Tally { cases, panics, missed_fixpoints, cycles, .. } = self.total;
        let (seconds, out) = (self.time.as_secs_f64(), self.out.display());
        writeln!(
            f,
            "\nWhen repeated, passes missed a fixpoint on {missed_fixpoints} cases and never settled on {cycles}."
        )?;
        if !self.notes.is_empty() {
            writeln!(f, "Examples are in {out}/notes.")?;
        }
        if panics > 0 {
            writeln!(
                f,
                "GEPARD PANICKED on {panics} cases, which were not checked. Please report those in {out}/panics."
            )?;
        }
        let (rate, new) = (cases as f64 / seconds.max(1e-3), self.new_findings());
        writeln!(
            f,
            "LLVM {}, seed {}: {cases} cases in {seconds:.1} s ({rate:.0} a second); new findings: {new}",
            self.llvm, self.seed
        )
    }
}
