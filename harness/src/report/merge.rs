//! Merges the folders of campaigns into one: counts are added, findings grouped by cause, and corpora minimized.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::write_reports;
use crate::campaign::state::State;
use crate::campaign::{Group, SeedCount, Summary, corpus};
use crate::error::Error;
use crate::store::{Filed, Store, entries, findings};

/// One campaign's folder.
struct Part {
    folder: PathBuf,
    state: State,
}

/// Merges the campaigns in `folders` into `out`, and writes the reports there. A folder may also hold campaigns' folders.
/// If `out` is the one campaign given, it only gets its reports.
pub fn report(folders: &[PathBuf], out: &Path) -> Result<Summary, Error> {
    let parts = read_parts(folders, out)?;
    let store = Store::open(out)?;
    let is_in_place = matches!(&parts[..], [only] if is_same_folder(&only.folder, out));
    let holds_campaign = read_state(out)?.is_some_and(|state| state.settings.is_some());
    if !is_in_place && (holds_campaign || parts.iter().any(|part| is_same_folder(&part.folder, out))) {
        return Err(Error::Usage(format!("{} holds a campaign; merge into another folder", out.display())));
    }
    let mut merged = State::new(None, add_up(&parts, out));
    let mut examples = BTreeMap::new();
    let mut all = Vec::new();
    for (group, filed) in parts.iter().map(Part::findings).collect::<Result<Vec<_>, _>>()?.into_iter().flatten() {
        if merged.summary.add_group(group) {
            examples.insert(merged.summary.key_of(&filed.entry), filed.clone());
        }
        all.push(filed);
    }
    examples.values().try_for_each(|filed| merged.summary.put_on_file(&store, filed).map(drop))?;
    // On another LLVM, one cause may be another bug.
    all.retain(|filed| filed.entry.llvm != examples[&merged.summary.key_of(&filed.entry)].entry.llvm);
    all.sort_by_key(|filed| filed.entry.rank());
    all.iter().try_for_each(|filed| store.offer(filed, None).map(drop))?;
    unite_rewrites(&parts, &mut merged);
    if !is_in_place {
        copy_files(&parts, &store)?;
        merged.save(&store)?;
    }
    write_reports(&store, &merged.summary)?;
    Ok(merged.summary)
}

/// Whether it is a campaign's folder, or has one in it.
pub fn holds_campaign(folder: &Path) -> bool {
    let has_state = |folder: &Path| !matches!(read_state(folder), Ok(None));
    has_state(folder) || entries(folder).is_ok_and(|inner| inner.iter().any(|it| it.is_dir() && has_state(it)))
}

fn read_state(folder: &Path) -> Result<Option<State>, Error> {
    State::read(folder).map_err(|error| match error {
        Error::Damaged { .. } => Error::Input(format!("{error}; run that campaign again, which keeps its findings")),
        other => other,
    })
}

fn is_same_folder(left: &Path, right: &Path) -> bool {
    left.canonicalize().is_ok_and(|left| right.canonicalize().is_ok_and(|right| left == right))
}

fn read_parts(folders: &[PathBuf], out: &Path) -> Result<Vec<Part>, Error> {
    let read = |folder: &PathBuf| Ok(read_state(folder)?.map(|state| Part { folder: folder.clone(), state }));
    let mut parts: Vec<Part> = Vec::new();
    for given in folders {
        fs::read_dir(given).map_err(Error::at(given))?;
        let mut found = Vec::from_iter(read(given)?);
        if found.is_empty() {
            let inner = entries(given)?.into_iter().filter(|path| path.is_dir() && !is_same_folder(path, out));
            found = inner.filter_map(|path| read(&path).transpose()).collect::<Result<_, Error>>()?;
        }
        if found.is_empty() {
            return Err(Error::Usage(format!(
                "{} holds no campaign and no compilation; name the --out of `gepard fuzz` or `gepard cc`",
                given.display()
            )));
        }
        found.retain(|part| parts.iter().all(|other| !is_same_folder(&other.folder, &part.folder)));
        parts.extend(found);
    }
    Ok(parts)
}

impl Part {
    /// Its findings, with those that a kill left unreduced or unlisted and those of earlier campaigns in its folder.
    fn findings(&self) -> Result<Vec<(Group, Filed)>, Error> {
        let summary = &self.state.summary;
        let unlisted = |filed: &Filed, count| {
            let mut group = Group::new(&filed.entry, count, summary.time.as_secs_f64());
            group.entry.new &= count > 0;
            group
        };
        let mut stored = findings(&self.folder)?;
        let group = |filed: &Filed| summary.groups.values().find(|it| it.entry.id == filed.entry.id).cloned();
        let is_waiting =
            |stored: &Filed| self.state.waiting.values().any(|filed| filed.reproducer == stored.reproducer);
        stored.retain(|filed| group(filed).is_some() || !is_waiting(filed));
        let mut listed = summary.groups.values().map(|group| &group.entry.id);
        if let Some(lost) = listed.find(|id| stored.iter().all(|filed| filed.entry.id != **id)) {
            return Err(Error::Input(format!("{}: findings/{lost} is missing", self.folder.display())));
        }
        let stored = stored
            .into_iter()
            .map(|filed| (group(&filed).unwrap_or_else(|| unlisted(&filed, (!summary.finished).into())), filed));
        Ok(stored.chain(self.state.waiting.values().map(|filed| (unlisted(filed, 1), filed.clone()))).collect())
    }
}

fn add_up(parts: &[Part], out: &Path) -> Summary {
    let summaries = || parts.iter().map(|part| &part.state.summary);
    let listed = |names: BTreeSet<&str>| Vec::from_iter(names).join(", ");
    let mut sum = Summary {
        llvm: listed(summaries().flat_map(|summary| summary.llvm.split(", ")).collect()),
        baseline: Some(listed(summaries().filter_map(|it| it.baseline.as_deref()).collect()))
            .filter(|it| !it.is_empty()),
        seed: parts[0].state.summary.seed,
        feedback: summaries().any(|summary| summary.feedback),
        branches: summaries().map(|summary| summary.branches).max().unwrap_or(0),
        time: summaries().map(|summary| summary.time).max().unwrap_or_default(),
        finished: summaries().all(|summary| summary.finished),
        seeds: SeedCount {
            used: summaries().map(|summary| summary.seeds.used).sum(),
            unreached: summaries().map(|summary| summary.seeds.unreached).sum(),
            ..parts[0].state.summary.seeds.clone()
        },
        review: summaries().find_map(|summary| summary.review.clone()),
        out: out.to_owned(),
        ..Summary::default()
    };
    let (mut campaigns, mut troubles) = (0, Vec::new());
    for Part { folder, state: State { summary, .. } } in parts {
        sum.total.merge(&summary.total);
        summary
            .by_passes
            .iter()
            .for_each(|(passes, tally)| sum.by_passes.entry(passes.clone()).or_default().merge(tally));
        for (ours, theirs) in [(&mut sum.reasons, &summary.reasons), (&mut sum.suppressions, &summary.suppressions)] {
            theirs.iter().for_each(|(key, count)| *ours.entry(key.clone()).or_default() += count);
        }
        sum.oracles.merge(&summary.oracles);
        sum.notes.extend(summary.notes.clone());
        sum.pieces.extend(summary.pieces());
        campaigns += summary.merged.as_ref().map_or(1, |(count, _)| *count);
        troubles.extend(summary.troubles_of_parts().iter().map(|trouble| format!("{}: {trouble}", folder.display())));
    }
    Summary { merged: Some((campaigns, troubles)), ..sum }
}

/// Counts each rewrite once, at the time when the first campaign had seen it.
fn unite_rewrites(parts: &[Part], merged: &mut State) {
    let mut batches = Vec::new();
    for State { summary, rewrites, .. } in parts.iter().map(|part| &part.state) {
        let mut start = 0;
        for &(seconds, count) in summary.timeline.iter().chain([&(summary.time.as_secs_f64(), u64::MAX)]) {
            let end = count.min(rewrites.len() as u64).max(start as u64) as usize;
            batches.push((seconds, &rewrites[start..end]));
            start = end;
        }
    }
    batches.sort_by(|left, right| left.0.total_cmp(&right.0));
    let mut seen = rustc_hash::FxHashSet::default();
    for (seconds, batch) in batches {
        merged.rewrites.extend(batch.iter().filter(|rewrite| seen.insert(**rewrite)));
        merged.summary.timeline.push((seconds, merged.rewrites.len() as u64));
    }
    merged.summary.set_rewrites(&merged.rewrites);
}

/// The notes, the panics, the overruns, and as much of the corpora as reaches all their rewrites.
fn copy_files(parts: &[Part], store: &Store) -> Result<(), Error> {
    let kept = parts.iter().map(|part| corpus::read(&part.folder)).collect::<Result<Vec<_>, _>>()?;
    let kept: Vec<corpus::Kept> = kept.into_iter().flatten().collect();
    let needed = kept.iter().zip(corpus::needed(&kept)).filter(|(_, is_needed)| *is_needed);
    let mut files: Vec<(&str, PathBuf)> = needed.map(|(kept, _)| (corpus::FOLDER, kept.path.clone())).collect();
    for (part, folder) in parts.iter().flat_map(|part| ["notes", "panics", "overruns"].map(|folder| (part, folder))) {
        files.extend(entries(&part.folder.join(folder))?.into_iter().map(|path| (folder, path)));
    }
    for (folder, path) in files {
        // A campaign that is still running drops files from its corpus.
        if let (Ok(text), Some(name)) = (fs::read_to_string(&path), path.file_name()) {
            store.save_file(&format!("{folder}/{}", name.display()), &text)?;
        }
    }
    Ok(())
}
