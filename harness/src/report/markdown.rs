//! A Markdown summary, as GitHub shows it on a job's page.

use super::{Shown, verdict};
use crate::campaign::{Summary, Tally};
use crate::text::{fenced, markdown_line, printable};

/// GitHub drops a summary of more than 1 MiB, so findings and pipelines are shown in full only up to these sizes.
const MOST_FINDING_BYTES: usize = 600_000;
const MOST_BLOCK_CHARS: usize = 8000;
const MOST_ROWS: usize = 200;

pub(super) fn document(summary: &Summary, findings: &[Shown]) -> String {
    let mut parts = vec![format!("## gepard: {}\n\n{}\n", verdict(summary), markdown_line(&summary.description()))];
    parts.extend(summary.troubles().iter().map(|trouble| format!("**Error:** {}\n", markdown_line(trouble))));
    parts.extend(summary.warnings().iter().map(|warning| format!("Warning: {}\n", markdown_line(warning))));
    let (new, old): (Vec<&Shown>, Vec<&Shown>) = findings.iter().partition(|shown| shown.group.entry.new);
    let mut room = MOST_FINDING_BYTES;
    for shown in new {
        let section = finding(shown);
        room = room.saturating_sub(section.len());
        parts.push(if room > 0 { section } else { item(shown) });
    }
    if !old.is_empty() {
        let items: String = old.iter().take(MOST_ROWS).map(|shown| item(shown)).collect();
        parts.push(format!("### Findings that fail nothing\n\n{items}"));
    }
    let row = |(name, cells): (&str, Vec<String>)| format!("| {} | {} |\n", markdown_line(name), cells.join(" | "));
    let (heading, rule) = (Tally::COLUMNS.join(" | "), "--:|".repeat(Tally::COLUMNS.len()));
    let rows: String = summary.rows().take(MOST_ROWS).map(row).collect();
    parts.push(format!("### By pass\n\n| pass | {heading} |\n|---|{rule}\n{rows}"));
    printable(&parts.join("\n"))
}

fn item(shown: &Shown) -> String {
    format!("- {}: {}\n", markdown_line(&shown.group.entry.id), markdown_line(&shown.facts().join("; ")))
}

fn finding(shown: &Shown) -> String {
    let (entry, filed) = (&shown.group.entry, &shown.filed);
    let mut parts = vec![
        format!("### {}\n\n{}\n", markdown_line(&shown.title()), markdown_line(&entry.headline)),
        format!("{}\n", markdown_line(&shown.facts().join("; "))),
        block("sh", &entry.command()),
        block("llvm", &filed.source()),
    ];
    parts.extend(filed.output.as_ref().map(|output| format!("becomes\n\n{}", block("llvm", output))));
    parts.extend(
        (!filed.evidence.is_empty()).then(|| format!("{}:\n\n{}", shown.evidence_title(), block("", &filed.evidence))),
    );
    parts.join("\n")
}

fn block(language: &str, text: &str) -> String {
    match text.char_indices().nth(MOST_BLOCK_CHARS) {
        Some((end, _)) => fenced(language, &format!("{}\n... (the rest is in report.html)", &text[..end])),
        None => fenced(language, text),
    }
}
