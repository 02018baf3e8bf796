//! The counts of a campaign, or of one of its pipelines.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::record::Record;
use crate::diagnose::Settling;
use crate::judge::Kind;

/// With fewer cases, most may fail by chance or because they are known reproducers.
const ENOUGH_TO_JUDGE_WORKERS: u64 = 20;
/// A campaign that cannot read more than this of LLVM's results has not tested it.
const MOST_UNREADABLE_PERCENT: u64 = 1;
const SYNTAXES_SHOWN: usize = 5;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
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
    /// The cases that went far past the time or the memory that one should need.
    pub overruns: u64,
    /// The results that gepard could not read in whole, by the syntax that it met.
    pub unreadable: BTreeMap<String, u64>,
    pub missed_fixpoints: u64,
    /// The cases on which the repeated pipeline cycles or grows.
    pub cycles: u64,
    /// Inputs that showed no new rewrite and were not validated. They are not among `cases`.
    pub screened: u64,
    /// The cases on which a patch made a difference. Only those were judged.
    pub reached: u64,
    /// The distinct shapes of the rewrites that were seen.
    pub rewrites: u64,
}

impl Tally {
    pub(crate) const COLUMNS: [&str; 11] = [
        "cases",
        "changed",
        "rewrites",
        "correct",
        "bounded",
        "unknown",
        "unsupported",
        "known",
        "incorrect",
        "hang",
        "crash",
    ];

    pub fn count(&self, kind: Kind) -> u64 {
        self.verdicts[kind as usize]
    }

    pub fn undecided(&self) -> u64 {
        self.count(Kind::Unknown) + self.count(Kind::Unsupported)
    }

    pub(super) fn add(&mut self, record: &Record, new_rewrites: usize) {
        self.rewrites += new_rewrites as u64;
        if record.is_screened {
            self.screened += 1;
            return;
        }
        self.cases += 1;
        self.reached += u64::from(record.has_reached == Some(true));
        self.rejected += u64::from(record.rejection.is_some());
        self.panics += u64::from(record.panic.is_some());
        self.overruns += u64::from(record.overrun.is_some());
        record.unreadable.iter().for_each(|syntax| *self.unreadable.entry(syntax.clone()).or_default() += 1);
        match record.settling {
            Some(Settling::MissedFixpoint { .. } | Settling::Unsettled) => self.missed_fixpoints += 1,
            Some(Settling::Never(_)) => self.cycles += 1,
            Some(Settling::Fixpoint | Settling::Fails { .. }) | None => {}
        }
        let Some(ruling) = &record.ruling else { return };
        self.changed += 1;
        self.verdicts[ruling.kind() as usize] += 1;
        self.known += u64::from(ruling.known().is_some());
        self.undef_only += u64::from(ruling.is_undef_only() && ruling.known().is_none());
        self.always_ub += u64::from(ruling.is_always_ub());
    }

    /// Adds another campaign's counts, but for its rewrites: both may have seen the same.
    pub(crate) fn merge(&mut self, other: &Self) {
        let Self {
            cases,
            changed,
            verdicts,
            known,
            undef_only,
            always_ub,
            rejected,
            panics,
            overruns,
            unreadable,
            missed_fixpoints,
            cycles,
            screened,
            reached,
            rewrites: _,
        } = other;
        self.cases += cases;
        self.screened += screened;
        self.reached += reached;
        self.changed += changed;
        self.verdicts.iter_mut().zip(verdicts).for_each(|(ours, theirs)| *ours += theirs);
        self.known += known;
        self.undef_only += undef_only;
        self.always_ub += always_ub;
        self.rejected += rejected;
        self.panics += panics;
        self.overruns += overruns;
        unreadable.iter().for_each(|(syntax, count)| *self.unreadable.entry(syntax.clone()).or_default() += count);
        self.missed_fixpoints += missed_fixpoints;
        self.cycles += cycles;
    }

    /// Why these cases say nothing about the LLVM, if so.
    pub(crate) fn trouble(&self) -> Option<String> {
        let Self { cases, changed, rejected, panics, .. } = *self;
        let died = self.count(Kind::Crash) + self.count(Kind::Hang);
        let is_most = |count: u64| cases >= ENOUGH_TO_JUDGE_WORKERS && 2 * count > cases;
        Some(match () {
            () if cases == 0 => "no case was finished".to_owned(),
            () if 100 * self.unread() > MOST_UNREADABLE_PERCENT * changed => self.what_was_unread(),
            () if is_most(died) => format!("workers keep dying: LLVM crashed or hung on {died} of {cases} cases"),
            () if is_most(rejected) => format!("LLVM could not read {rejected} of {cases} cases"),
            () if is_most(panics) => format!("gepard itself failed on {panics} of {cases} cases"),
            () if changed == 0 => format!("the passes changed none of {cases} cases"),
            () if changed == self.undecided() => format!("none of the {changed} changed cases was decided"),
            () => return None,
        })
    }

    fn unread(&self) -> u64 {
        self.unreadable.values().sum()
    }

    fn what_was_unread(&self) -> String {
        let mut syntaxes: Vec<(&String, &u64)> = self.unreadable.iter().collect();
        syntaxes.sort_by_key(|(_, count)| std::cmp::Reverse(**count));
        let met: Vec<String> =
            syntaxes.iter().take(SYNTAXES_SHOWN).map(|(syntax, count)| format!("{syntax} ({count})")).collect();
        format!("gepard could not read {} of LLVM's {} results. It met {}", self.unread(), self.changed, met.join(", "))
    }

    /// A row of a table under [`Self::COLUMNS`].
    pub(crate) fn cells(&self) -> Vec<String> {
        let [correct, bounded, unknown, unsupported, incorrect, hang, crash] = self.verdicts;
        let counts =
            [self.rewrites, correct, bounded, unknown, unsupported, self.known, incorrect - self.known, hang, crash];
        let share = format!("{}%", 100 * self.changed / self.cases.max(1));
        [self.cases.to_string(), share].into_iter().chain(counts.map(|count| count.to_string())).collect()
    }

    /// The counts by their names in JSON.
    pub(super) fn counts(&self) -> BTreeMap<&'static str, u64> {
        let named = [
            ("cases", self.cases),
            ("changed", self.changed),
            ("known", self.known),
            ("undef_only", self.undef_only),
            ("always_ub", self.always_ub),
            ("rejected", self.rejected),
            ("panics", self.panics),
            ("overruns", self.overruns),
            ("unreadable", self.unread()),
            ("missed_fixpoints", self.missed_fixpoints),
            ("cycles", self.cycles),
            ("rewrites", self.rewrites),
            ("screened", self.screened),
            ("reached", self.reached),
        ];
        named.into_iter().chain(Kind::ALL.iter().map(|&kind| (kind.word(), self.count(kind)))).collect()
    }
}
