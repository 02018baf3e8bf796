//! Reports on campaigns: one HTML page, JUnit XML and a Markdown summary, and the merging of shards.
//!
//! Names and messages come from the IR and from LLVM, so each format escapes all of them.

mod build;
mod filter;
mod html;
mod junit;
mod markdown;
mod merge;
mod plot;

pub use build::Build;
pub use merge::{holds_campaign, report};

use crate::campaign::{Ended, Group, Summary};
use crate::error::Error;
use crate::store::{Filed, Store, finding_folder};

/// A cause and its example.
struct Shown<'a> {
    group: &'a Group,
    filed: Filed,
}

/// Writes the reports on a campaign into its folder.
pub fn publish(Ended { summary, store }: Ended) -> Result<Summary, Error> {
    write_reports(&store, &summary).map(|()| summary)
}

/// Writes the reports on `summary`, whose findings are in `store`.
fn write_reports(store: &Store, summary: &Summary) -> Result<(), Error> {
    let (mut shown, groups) = (Vec::new(), summary.groups());
    for group in &groups {
        // Someone may have removed its folder while the campaign ran.
        let lost =
            |_| Filed { entry: group.entry.clone(), reproducer: String::new(), output: None, evidence: String::new() };
        shown.push(Shown {
            group,
            filed: Filed::read(&finding_folder(store.folder(), &group.entry.id)).unwrap_or_else(lost),
        });
    }
    store.save_file("report.html", &html::page(summary, &shown))?;
    store.save_file("junit.xml", &junit::document(summary, &shown))?;
    store.save_file("summary.md", &markdown::document(summary, &shown)).map(drop)
}

/// The outcome in a few words.
fn verdict(summary: &Summary) -> String {
    match summary.new_findings() {
        0 if summary.troubles().is_empty() => "No new findings".to_owned(),
        0 => "The campaign failed".to_owned(),
        1 => "1 new finding".to_owned(),
        count => format!("{count} new findings"),
    }
}

impl Shown<'_> {
    fn title(&self) -> String {
        self.group.entry.title()
    }

    /// Short facts: how often, where, and how it stands.
    fn facts(&self) -> Vec<String> {
        let Group { entry, count, versions, .. } = self.group;
        let facts = [
            entry.excuse().or(entry.baseline.map(|standing| standing.word().replace('-', " "))),
            (*count > 0).then(|| format!("{count} case{}", if *count == 1 { "" } else { "s" })),
            Some(format!("LLVM {}", Vec::from_iter(versions.iter().cloned()).join(", "))),
            entry.known_fault.as_ref().map(|_| "looks known".to_owned()),
            (!entry.reduced).then(|| "not reduced".to_owned()),
        ];
        facts.into_iter().flatten().collect()
    }

    /// How it stands, in one of a few phrases.
    fn standing(&self) -> &'static str {
        let entry = &self.group.entry;
        match entry.baseline {
            _ if entry.known().is_some() => "known-unsound",
            _ if entry.suppressed.is_some() => "suppressed",
            Some(standing) => standing.word(),
            None if entry.known_fault.is_some() => "looks known",
            None if entry.is_undef_only() => "needs undef",
            None if entry.new => "new",
            None => "earlier",
        }
    }

    fn evidence_title(&self) -> &'static str {
        match self.group.entry.expect.as_str() {
            "miscompile" => "Counterexample",
            "hang" if !self.filed.evidence.starts_with("Stack:") => "The loop",
            _ => "What LLVM said",
        }
    }
}
