//! What a campaign counted and found, as text and as JSON.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::record::Record;
use super::rewrite::{Rewrite, pipeline_hash};
use super::seeds::SeedCount;
use super::shard::{Piece, Shard};
use super::tally::Tally;
use crate::error::Error;
use crate::judge::{Kind, Stats};
use crate::oracles::Ledger;
use crate::patch::Review;
use crate::store::{Entry, FORMAT_VERSION, Filed, KnownFault, Standing, Store, finding_folder};
use crate::text::{mask_names, stable_hash};

const REASONS_SHOWN: usize = 8;

/// The findings of one cause that are wrong in one way.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Group {
    /// The example that is kept.
    pub entry: Entry,
    pub count: u64,
    /// The seconds into the campaign at which the first was filed.
    pub first_seen: f64,
    /// The versions of LLVM that showed it.
    pub versions: BTreeSet<String>,
    /// Whether its folder is not its own to change: an earlier campaign's, or none yet.
    #[serde(default)]
    is_borrowed: bool,
    /// The ids of the groups that a report shows as part of this one.
    #[serde(skip)]
    pub also: Vec<String>,
}

impl Group {
    pub(crate) fn new(entry: &Entry, count: u64, first_seen: f64) -> Self {
        let versions = [entry.llvm.clone()].into();
        Self { entry: entry.clone(), count, first_seen, versions, is_borrowed: true, also: Vec::new() }
    }

    fn count_in(&mut self, other: &Self) {
        self.count += other.count;
        self.first_seen = self.first_seen.min(other.first_seen);
        self.versions.extend(other.versions.iter().cloned());
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Summary {
    pub llvm: String,
    pub baseline: Option<String>,
    pub seed: u64,
    pub shard: Shard,
    pub feedback: bool,
    pub time: Duration,
    /// Whether it reached a limit, and was not interrupted.
    pub finished: bool,
    pub(crate) total: Tally,
    /// The branches of LLVM that were reached, with coverage. Of several runs or shards, the most that one reached.
    pub(crate) branches: u64,
    pub by_passes: BTreeMap<String, Tally>,
    /// Why cases were left undecided or rejected, with counts.
    pub reasons: BTreeMap<String, u64>,
    pub seeds: SeedCount,
    /// By the ids of their causes, with a number for each way after the first.
    pub(crate) groups: BTreeMap<String, Group>,
    /// The findings that each suppression for this version matched, by its `cause`.
    pub suppressions: BTreeMap<String, u64>,
    /// Seconds, and the distinct rewrites by then.
    pub(crate) timeline: Vec<(f64, u64)>,
    /// The rank of the example kept for each note.
    pub(crate) notes: BTreeMap<String, (usize, u64)>,
    pub oracles: Ledger,
    /// Present if it was aimed at a patch.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub review: Option<Review>,
    #[serde(skip)]
    pub reports_fixpoints: bool,
    #[serde(skip)]
    pub stats: Stats,
    /// For a merged report: how many campaigns it has, and what is wrong with single ones.
    pub(crate) merged: Option<(usize, Vec<String>)>,
    /// For a merged report: the shards that it has.
    pub(crate) pieces: BTreeSet<Piece>,
    #[serde(skip)]
    pub(crate) out: PathBuf,
}

impl Summary {
    pub(super) fn count(&mut self, record: &Record, new_rewrites: usize) {
        self.total.add(record, new_rewrites);
        self.stats.merge(&record.stats);
        self.by_passes.entry(record.invocation.to_string()).or_default().add(record, new_rewrites);
        let obstacle = record.ruling.as_ref().and_then(|ruling| Some((ruling.kind(), ruling.obstacle()?)));
        let reason = match (obstacle, &record.rejection) {
            (Some((Kind::Unknown, reason)), _) => format!("unknown: {}", mask_names(&reason.summary())),
            (Some((_, reason)), _) => format!("unsupported: {}", reason.summary()),
            (None, Some(message)) => format!("rejected: {message}"),
            (None, None) => return,
        };
        *self.reasons.entry(reason).or_default() += 1;
    }

    /// That of the group which the entry belongs to, or would start.
    pub(crate) fn key_of(&self, entry: &Entry) -> String {
        let keys =
            std::iter::once(entry.cause_id().to_owned()).chain((2..).map(|way| format!("{}/{way}", entry.cause_id())));
        let mut fitting = keys.filter(|key| self.groups.get(key).is_none_or(|group| group.entry.is_wrong_like(entry)));
        fitting.next().expect("there are endless keys")
    }

    pub(crate) fn group_of(&self, entry: &Entry) -> Option<&Group> {
        self.groups.get(&self.key_of(entry))
    }

    /// Adds to the group of its cause, and tells whether its example is now the one to keep.
    pub(crate) fn add_group(&mut self, added: Group) -> bool {
        let key = self.key_of(&added.entry);
        let Some(group) = self.groups.get_mut(&key) else {
            self.groups.insert(key, Group { is_borrowed: true, ..added });
            return true;
        };
        group.count_in(&added);
        let is_better = added.entry.rank() < group.entry.rank();
        if is_better {
            let folder = std::mem::replace(&mut group.entry, added.entry).id;
            group.entry.id = folder;
        }
        is_better
    }

    /// Stores the example that its group is to keep, and returns the group's entry.
    pub(crate) fn put_on_file(&mut self, store: &Store, filed: &Filed) -> Result<Entry, Error> {
        let group = self.groups.get_mut(&self.key_of(&filed.entry)).expect("its group has been added");
        let placement = store.offer(filed, (!group.is_borrowed).then_some(&group.entry.id))?;
        group.entry.id = placement.id;
        group.is_borrowed = placement.is_borrowed;
        Ok(group.entry.clone())
    }

    /// Sets each count of rewrites from a list of distinct ones.
    pub(crate) fn set_rewrites(&mut self, rewrites: &[Rewrite]) {
        let mut counts = BTreeMap::<u32, u64>::new();
        rewrites.iter().for_each(|&rewrite| *counts.entry(pipeline_hash(rewrite)).or_default() += 1);
        for (passes, tally) in &mut self.by_passes {
            tally.rewrites = counts.get(&stable_hash(passes)).copied().unwrap_or(0);
        }
        self.total.rewrites = rewrites.len() as u64;
    }

    pub fn total(&self) -> &Tally {
        &self.total
    }

    /// One for each bug. Those that fail the campaign come first, and those that need an undef input last.
    pub fn groups(&self) -> Vec<Group> {
        let mut all: Vec<&Group> = self.groups.values().collect();
        all.sort_by_key(|group| group.entry.rank());
        let mut bugs: Vec<Vec<&Group>> = Vec::new();
        for group in all {
            match bugs.iter_mut().find(|bug| bug.iter().all(|it| it.entry.is_same_bug(&group.entry))) {
                Some(bug) => bug.push(group),
                None => bugs.push(vec![group]),
            }
        }
        let merged = |bug: &Vec<&Group>| {
            let mut first = Group { also: bug[1..].iter().map(|it| it.entry.id.clone()).collect(), ..bug[0].clone() };
            bug[1..].iter().for_each(|other| first.count_in(other));
            first.entry.known_fault = bug.iter().find_map(|it| it.entry.known_fault.clone());
            first
        };
        let mut groups: Vec<Group> = bugs.iter().map(merged).collect();
        groups.sort_by_cached_key(|Group { entry, .. }| {
            (!entry.new, entry.is_undef_only(), entry.known().is_some(), entry.id.clone())
        });
        groups
    }

    pub fn reproducer_path(&self, entry: &Entry) -> PathBuf {
        finding_folder(&self.out, &entry.id).join("repro.ll")
    }

    /// The distinct findings that fail the campaign.
    pub fn new_findings(&self) -> usize {
        self.groups().iter().filter(|group| group.entry.new).count()
    }

    /// Why a lack of findings would mean nothing.
    pub fn troubles(&self) -> Vec<String> {
        [self.troubles_of_parts(), Piece::missing(&self.pieces)].concat()
    }

    /// The shards that it is made of.
    pub(crate) fn pieces(&self) -> BTreeSet<Piece> {
        // With feedback a shard's cases are its own whatever the seed.
        let own = Piece { llvm: self.llvm.clone(), seed: (!self.feedback).then_some(self.seed), shard: self.shard };
        if self.merged.is_some() { self.pieces.clone() } else { [own].into() }
    }

    pub(crate) fn troubles_of_parts(&self) -> Vec<String> {
        let is_missed = self.review.is_some() && self.total.reached == 0 && self.total.cases > 0;
        let missed = is_missed.then(|| {
            let cause = match self.seeds.skipped.keys().next() {
                Some(why) => format!("tests of it were skipped as {why}"),
                None => "it must be in --llvm or a plugin, and not in the baseline; if it is, raise --time".to_owned(),
            };
            format!("none of {} inputs reached the patch: {cause}", self.total.cases)
        });
        let own = || missed.or(self.total.trouble()).into_iter().chain(self.seeds.unhonoured.iter().cloned()).collect();
        self.merged.as_ref().map_or_else(own, |(_, troubles)| troubles.clone())
    }

    /// What its owner should look at, though it fails nothing.
    pub fn warnings(&self) -> Vec<String> {
        let unmatched = self.suppressions.iter().filter(|(_, hits)| **hits == 0);
        let stale = unmatched
            .map(|(cause, _)| format!("the suppression \"{cause}\" matched nothing; remove it if the bug is fixed"));
        let idle = self
            .by_passes
            .iter()
            .filter(|(_, tally)| tally.changed == 0 && tally.cases >= 100 && self.total.changed > 0);
        let idle = idle.map(|(passes, tally)| format!("{passes} changed none of its {} cases", tally.cases));
        let panics = (self.total.panics > 0)
            .then(|| format!("gepard panicked on {} cases, which were not checked", self.total.panics));
        let unfinished =
            (!self.finished).then(|| "the campaign was interrupted; the same command resumes it".to_owned());
        let unreached = (self.seeds.unreached > 0)
            .then(|| format!("{} seeds were not run; raise --time or --cases", self.seeds.unreached));
        stale.chain(idle).chain(panics).chain(unreached).chain(self.oracles.warnings()).chain(unfinished).collect()
    }

    /// 1 for a new finding, else 3 if the campaign says nothing.
    pub fn exit_code(&self) -> u8 {
        match () {
            () if self.new_findings() > 0 || self.oracles.has_bug() => 1,
            () if !self.troubles().is_empty() => 3,
            () => 0,
        }
    }

    pub fn group_json<'a>(&self, group: &'a Group) -> impl Serialize + 'a {
        #[derive(Serialize)]
        struct Members<'a> {
            #[serde(flatten)]
            entry: &'a Entry,
            count: u64,
            versions: &'a BTreeSet<String>,
            path: String,
            title: String,
            also: &'a [String],
        }
        let path = self.reproducer_path(&group.entry).display().to_string();
        Members {
            entry: &group.entry,
            count: group.count,
            versions: &group.versions,
            path,
            title: group.entry.title(),
            also: &group.also,
        }
    }

    pub fn json(&self) -> impl Serialize + '_ {
        type Counts = BTreeMap<&'static str, u64>;
        #[derive(Serialize)]
        struct Members<'a> {
            #[serde(flatten)]
            total: Counts,
            format: u32,
            llvm: &'a str,
            #[serde(skip_serializing_if = "Option::is_none")]
            baseline: Option<&'a str>,
            seed: u64,
            seconds: f64,
            feedback: bool,
            finished: bool,
            findings: usize,
            known_findings: usize,
            new_findings: usize,
            regressions: usize,
            suppressed: usize,
            suppressions: &'a BTreeMap<String, u64>,
            passes: BTreeMap<&'a str, Counts>,
            branches: u64,
            reasons: &'a BTreeMap<String, u64>,
            seeds: &'a SeedCount,
            troubles: Vec<String>,
            warnings: Vec<String>,
            #[serde(skip_serializing_if = "Ledger::is_empty")]
            oracles: &'a Ledger,
            #[serde(skip_serializing_if = "Option::is_none")]
            review: Option<&'a Review>,
        }
        let groups = self.groups();
        let count = |test: &dyn Fn(&Entry) -> bool| groups.iter().filter(|group| test(&group.entry)).count();
        Members {
            total: self.total.counts(),
            format: FORMAT_VERSION,
            llvm: &self.llvm,
            baseline: self.baseline.as_deref(),
            seed: self.seed,
            seconds: self.time.as_secs_f64(),
            feedback: self.feedback,
            finished: self.finished,
            findings: count(&|entry| entry.known().is_none()),
            known_findings: count(&|entry| entry.known().is_some()),
            new_findings: self.new_findings(),
            regressions: count(&|entry| entry.baseline == Some(Standing::Regression)),
            suppressed: count(&|entry| entry.suppressed.is_some()),
            suppressions: &self.suppressions,
            passes: self.by_passes.iter().map(|(passes, tally)| (passes.as_str(), tally.counts())).collect(),
            branches: self.branches,
            reasons: &self.reasons,
            seeds: &self.seeds,
            troubles: self.troubles(),
            warnings: self.warnings(),
            oracles: &self.oracles,
            review: self.review.as_ref(),
        }
    }

    /// The table by pipeline, without its heading: a name and the cells under [`Tally::COLUMNS`].
    pub(crate) fn rows(&self) -> impl Iterator<Item = (&str, Vec<String>)> {
        let total = (self.by_passes.len() != 1).then(|| ("all", self.total.cells()));
        self.by_passes.iter().map(|(passes, tally)| (passes.as_str(), tally.cells())).chain(total)
    }

    /// What was run, in one line.
    pub(crate) fn description(&self) -> String {
        let against = self.baseline.as_ref().map(|baseline| format!(" against {baseline}")).unwrap_or_default();
        let which = match &self.merged {
            Some((count, _)) if *count > 1 => format!("{count} campaigns"),
            _ if self.shard.count > 1 => format!("seed {}, shard {}", self.seed, self.shard),
            _ => format!("seed {}", self.seed),
        };
        let (Tally { cases, rewrites, .. }, seconds) = (&self.total, self.time.as_secs_f64());
        let rate = *cases as f64 / seconds.max(1e-3);
        format!(
            "LLVM {}{against}, {which}: {cases} cases in {seconds:.1} s ({rate:.0} a second), {rewrites} distinct rewrites",
            self.llvm
        )
    }

    /// Why cases were not decided, and how many.
    pub(crate) fn commonest_reasons(&self) -> impl Iterator<Item = (&String, &u64)> {
        let mut reasons: Vec<(&String, &u64)> = self.reasons.iter().collect();
        reasons.sort_by_key(|(_, count)| Reverse(**count));
        reasons.into_iter().take(REASONS_SHOWN)
    }

    /// How well a patch was hit.
    pub(crate) fn reach(&self) -> Option<String> {
        let (Review { tests, reaching_tests, .. }, Tally { reached, cases, .. }) = (self.review.as_ref()?, &self.total);
        let of_tests = (*tests > 0).then(|| format!(" Its own tests that reach it: {reaching_tests} of {tests}."));
        let (proved, of_tests) = (self.total.count(Kind::Correct), of_tests.unwrap_or_default());
        Some(format!("{reached} of {cases} inputs reached the patch, with {proved} proved correct.{of_tests}"))
    }

    fn write_table(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let heading = ("pass", Tally::COLUMNS.map(str::to_owned).to_vec());
        let rows: Vec<(&str, Vec<String>)> = [heading].into_iter().chain(self.rows()).collect();
        let name_width = rows.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
        let width = |column: usize| rows.iter().map(|(_, cells)| cells[column].len()).max().unwrap_or(0);
        let widths: Vec<usize> = (0..Tally::COLUMNS.len()).map(width).collect();
        for (name, cells) in &rows {
            write!(f, "{name:name_width$}")?;
            cells.iter().zip(&widths).try_for_each(|(cell, width)| write!(f, "  {cell:>width$}"))?;
            writeln!(f)?;
        }
        Ok(())
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_table(f)?;
        if !self.reasons.is_empty() {
            writeln!(f, "\nNot decided:")?;
        }
        self.commonest_reasons().try_for_each(|(reason, count)| writeln!(f, "{count:>8}  {reason}"))?;
        if !self.groups.is_empty() {
            writeln!(f, "\nFindings:")?;
        }
        for Group { entry, count, .. } in &self.groups() {
            let tags = [entry.baseline.map(Standing::word), entry.suppressed.as_ref().map(|_| "suppressed")];
            let tags: String = tags.iter().flatten().map(|tag| format!(" [{tag}]")).collect();
            writeln!(f, "{count:>8}  {}{tags}", self.reproducer_path(entry).display())?;
            let lines = [entry.title(), entry.headline.clone()].into_iter();
            lines
                .chain(entry.known_fault.as_ref().map(KnownFault::describe))
                .try_for_each(|it| writeln!(f, "{:10}{it}", ""))?;
        }
        write!(f, "{}", self.oracles)?;
        if let Some((review, reach)) = self.review.as_ref().zip(self.reach()) {
            writeln!(f, "\n{reach}")?;
            review.remarks.iter().try_for_each(|remark| writeln!(f, "  {}: {}", remark.test, remark.message))?;
            writeln!(f, "The review comment is {}/summary.md.", self.out.display())?;
        }
        let (Tally { panics, missed_fixpoints, cycles, .. }, out) = (&self.total, self.out.display());
        writeln!(f)?;
        if self.reports_fixpoints {
            writeln!(
                f,
                "When repeated, passes missed a fixpoint on {missed_fixpoints} cases and never settled on {cycles}."
            )?;
            self.notes.iter().take(1).try_for_each(|_| writeln!(f, "Examples are in {out}/notes."))?;
        }
        if self.total.screened > 0 {
            let screened = self.total.screened;
            writeln!(f, "{screened} more inputs showed no new rewrite, and were checked only for hangs and crashes.")?;
        }
        if self.seeds.used > 0 {
            let skipped: String =
                self.seeds.skipped.iter().map(|(why, count)| format!("; {count} skipped as {why}")).collect();
            let unreached = (self.seeds.unreached > 0).then(|| format!("; {} not reached", self.seeds.unreached));
            writeln!(f, "Seeds: {} used{}{skipped}.", self.seeds.used, unreached.unwrap_or_default())?;
        }
        if self.total.overruns > 0 {
            writeln!(f, "{} cases went far past their bounds; see {out}/overruns.", self.total.overruns)?;
        }
        if *panics > 0 {
            writeln!(
                f,
                "GEPARD PANICKED on {panics} cases, which were not checked. Please report those in {out}/panics."
            )?;
        }
        writeln!(f, "The report is {out}/report.html.")?;
        writeln!(f, "{}; new findings: {}", self.description(), self.new_findings())
    }
}
