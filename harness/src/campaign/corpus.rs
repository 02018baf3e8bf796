//! The inputs that made a pass do something new, as files in `corpus/` of a campaign's folder.
//!
//! A file's header names its pipeline and lists the rewrites that it led to, so a corpus is merged and minimized
//! without an LLVM. Its name is a hash of its content, so corpora merge by copying.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::fs;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::rewrite::Rewrite;
use crate::error::Error;
use crate::judge::{Invocation, Setup};
use crate::store::{Store, entries};
use crate::text::{body, header, stable_hash};

pub(crate) const FOLDER: &str = "corpus";

/// A file of a corpus, without its IR.
pub(crate) struct Kept {
    pub path: PathBuf,
    invocation: Invocation,
    rewrites: Vec<Rewrite>,
    bytes: usize,
}

/// The path of an input within a campaign's folder.
pub(super) fn name(invocation: &Invocation, text: &str) -> String {
    format!("{FOLDER}/{:08x}{:08x}.ll", stable_hash(&invocation.to_string()), stable_hash(text))
}

pub(super) fn save(store: &Store, invocation: &Invocation, text: &str, rewrites: &[Rewrite]) -> Result<(), Error> {
    let list: Vec<String> = rewrites.iter().map(|rewrite| format!("{rewrite:x}")).collect();
    let file = format!("{}; rewrites: {}\n\n{}", invocation.header(), list.join(" "), body(text));
    store.save_file(&name(invocation, text), &file).map(drop)
}

/// The corpus of a campaign's folder. Files without its header are not ours, and are left out.
pub(crate) fn read(campaign: &Path) -> Result<Vec<Kept>, Error> {
    let kept = |path: PathBuf| {
        let text = fs::read_to_string(&path).ok()?;
        let rewrites = header(&text, "rewrites")?.split_whitespace().map(|word| Rewrite::from_str_radix(word, 16).ok());
        let invocation =
            Invocation { passes: header(&text, "passes")?.to_owned(), options: Setup::read(&text).ok()?.options };
        Some(Kept { path, invocation, rewrites: rewrites.collect::<Option<_>>()?, bytes: text.len() })
    };
    Ok(entries(&campaign.join(FOLDER))?.into_iter().filter_map(kept).collect())
}

/// The paths of a corpus for each pipeline, with those that reach most last.
pub(super) fn by_pipeline(mut corpus: Vec<Kept>) -> BTreeMap<Invocation, Vec<PathBuf>> {
    corpus.sort_by_key(|kept| kept.rewrites.len());
    let mut paths = BTreeMap::<_, Vec<_>>::new();
    corpus.into_iter().for_each(|kept| paths.entry(kept.invocation).or_default().push(kept.path));
    paths
}

/// For each file, whether it is in a small set that reaches every rewrite of the whole. It takes the file that adds
/// most, and of those the shortest, until none adds any.
pub(crate) fn needed(corpus: &[Kept]) -> Vec<bool> {
    let (mut needed, mut reached) = (vec![false; corpus.len()], FxHashSet::default());
    let offer = |(index, kept): (usize, &Kept)| (kept.rewrites.len(), Reverse(kept.bytes), index);
    let mut offers: BinaryHeap<_> = corpus.iter().enumerate().map(offer).collect();
    while let Some((claimed, bytes, index)) = offers.pop() {
        match corpus[index].rewrites.iter().filter(|rewrite| !reached.contains(*rewrite)).count() {
            0 => {}
            adds if adds < claimed => offers.push((adds, bytes, index)),
            _ => {
                needed[index] = true;
                reached.extend(corpus[index].rewrites.iter().copied());
            }
        }
    }
    needed
}

/// How a corpus shrank.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Minimized {
    pub before: usize,
    pub after: usize,
    pub rewrites: usize,
}

/// Removes from a campaign's corpus the files whose rewrites others reach too.
pub fn minimize(campaign: &Path) -> Result<Minimized, Error> {
    if !campaign.join(FOLDER).is_dir() {
        return Err(Error::Usage(format!("{} has no {FOLDER}/; name the --out of a campaign", campaign.display())));
    }
    let (_lock, corpus) = (Store::open(campaign)?, read(campaign)?);
    let needed = needed(&corpus);
    for (kept, _) in corpus.iter().zip(&needed).filter(|(_, is_needed)| !**is_needed) {
        fs::remove_file(&kept.path).map_err(Error::at(&kept.path))?;
    }
    let rewrites = corpus.iter().flat_map(|kept| &kept.rewrites).collect::<FxHashSet<_>>().len();
    Ok(Minimized { before: corpus.len(), after: needed.iter().filter(|is_needed| **is_needed).count(), rewrites })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn minimizing_keeps_every_rewrite_and_foreign_files() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(folder.path()).unwrap();
        let inputs: [(&str, &[Rewrite]); 4] =
            [("a", &[1, 2, 3]), ("b", &[2, 3]), ("c", &[3, 4]), ("longer c", &[3, 4])];
        inputs.iter().for_each(|(text, rewrites)| save(&store, &Invocation::plain("gvn"), text, rewrites).unwrap());
        let foreign = store.save_file("corpus/mine.ll", "; passes: gvn\n").unwrap();
        drop(store);

        let Minimized { before, after, rewrites } = minimize(folder.path()).unwrap();
        assert_eq!((before, after, rewrites), (4, 2, 4));
        assert_eq!(
            inputs.map(|(text, _)| folder.path().join(name(&Invocation::plain("gvn"), text)).exists()),
            [true, false, true, false]
        );
        assert!(foreign.exists());
    }
}
