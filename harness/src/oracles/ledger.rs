//! What the extra oracles of a campaign compared and remarked on, counted by cause.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Examination, Extra, Remark};
use crate::text::stable_hash;

const CAUSES_SHOWN: usize = 12;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Ledger {
    /// For each oracle, how many cases it could say something about.
    compared: BTreeMap<String, u64>,
    /// By the stem of their example's files.
    remarks: BTreeMap<String, Cause>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Cause {
    passes: String,
    cause: String,
    is_bug: bool,
    count: u64,
    /// The size and the case number of the example that is kept, which is the least.
    rank: (usize, u64),
}

impl Ledger {
    pub fn is_empty(&self) -> bool {
        self.compared.is_empty()
    }

    /// Counts what an oracle made of case `number`. Returns the files to write, each with its path in the campaign.
    pub(crate) fn add<'a>(
        &mut self,
        extra: Extra,
        passes: &str,
        number: u64,
        examination: &'a Examination,
    ) -> Vec<(String, &'a str)> {
        *self.compared.entry(extra.to_string()).or_default() += u64::from(*examination != Examination::Skipped);
        let Examination::Remarked(Remark { cause, is_bug, files }) = examination else { return Vec::new() };
        let stem = format!("{extra}-{:08x}", stable_hash(&format!("{passes} {cause}")));
        let rank = (files.iter().map(|(_, text)| text.len()).sum(), number);
        let is_best = self
            .count(&stem, Cause { passes: passes.to_owned(), cause: cause.clone(), is_bug: *is_bug, count: 1, rank });
        files.iter().filter(|_| is_best).map(|(name, text)| (format!("notes/{stem}.{name}"), text.as_str())).collect()
    }

    fn count(&mut self, stem: &str, added: Cause) -> bool {
        let kept = self.remarks.entry(stem.to_owned()).or_insert(Cause { count: 0, ..added.clone() });
        (kept.count, kept.rank) = (kept.count + added.count, kept.rank.min(added.rank));
        kept.rank == added.rank
    }

    pub(crate) fn merge(&mut self, other: &Self) {
        other.compared.iter().for_each(|(name, count)| *self.compared.entry(name.clone()).or_default() += count);
        other.remarks.iter().for_each(|(stem, cause)| _ = self.count(stem, cause.clone()));
    }

    pub(crate) fn has_bug(&self) -> bool {
        self.remarks.values().any(|cause| cause.is_bug)
    }

    /// The bugs, and the oracles whose silence means nothing.
    pub(crate) fn warnings(&self) -> impl Iterator<Item = String> {
        let bugs = self.remarks.iter().filter(|(_, cause)| cause.is_bug);
        let idle = self.compared.iter().filter(|(_, count)| **count == 0);
        bugs.map(|(stem, it)| format!("under {}, {}: see notes/{stem}.*", it.passes, it.cause))
            .chain(idle.map(|(name, _)| format!("the {name} oracle could compare none of the cases")))
    }
}

impl fmt::Display for Ledger {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (name, compared) in &self.compared {
            let mut causes: Vec<_> = self.remarks.iter().filter(|(stem, _)| stem.starts_with(name)).collect();
            causes.sort_by_key(|(_, cause)| (!cause.is_bug, std::cmp::Reverse(cause.count)));
            writeln!(f, "\nThe {name} oracle compared {compared} cases, and has {} distinct remarks.", causes.len())?;
            for (stem, Cause { passes, cause, count, .. }) in causes.into_iter().take(CAUSES_SHOWN) {
                writeln!(f, "{count:>8}  notes/{stem}.*\n{:10}{passes}: {cause}", "")?;
            }
        }
        Ok(())
    }
}
