//! A Markdown summary, as GitHub shows it on a job's page.

use super::{Shown, verdict};
use crate::campaign::{Summary, Tally};
use crate::patch::RemarkKind;
use crate::text::{fenced, markdown_line, printable};

/// GitHub drops a summary of more than 1 MiB, so findings and pipelines are shown in full only up to these sizes.
const MOST_FINDING_BYTES: usize = 600_000;
/// A comment may have 65,536 characters.
const MOST_REVIEW_BYTES: usize = 30_000;
const MOST_BLOCK_CHARS: usize = 8000;
const MOST_ROWS: usize = 200;

pub(super) fn document(summary: &Summary, findings: &[Shown]) -> String {
    let mut parts = vec![format!("## gepard: {}\n\n{}\n", verdict(summary), markdown_line(&summary.description()))];
    parts.extend(summary.reach().map(|reach| reach + "\n"));
    parts.extend(summary.troubles().iter().map(|trouble| format!("**Error:** {}\n", markdown_line(trouble))));
    parts.extend(summary.warnings().iter().map(|warning| format!("Warning: {}\n", markdown_line(warning))));
    let (new, old): (Vec<&Shown>, Vec<&Shown>) = findings.iter().partition(|shown| shown.group.entry.new);
    let mut room = if summary.review.is_some() { MOST_REVIEW_BYTES } else { MOST_FINDING_BYTES };
    for shown in new {
        let section = finding(shown);
        room = room.saturating_sub(section.len());
        parts.push(if room > 0 { section } else { item(shown) });
    }
    for (index, remark) in summary.review.iter().flat_map(|review| &review.remarks).enumerate() {
        parts.extend((index == 0).then(|| "### What a reviewer may ask\n".to_owned()));
        parts.push(format!("**{}** ({})\n", markdown_line(&remark.message), markdown_line(&remark.test)));
        let result = |verb: &str| format!("\n{verb}\n\n{}", block("llvm", &remark.result));
        let result = match remark.kind {
            RemarkKind::CommutedFormMissed | RemarkKind::VectorFormMissed => String::new(),
            RemarkKind::MoreInstructions => result("becomes"),
            RemarkKind::FlagDropped => result("could become"),
        };
        let example = block("llvm", &remark.source) + &result;
        room = room.saturating_sub(example.len());
        parts.extend((room > 0).then_some(example));
    }
    if !old.is_empty() {
        let items: String = old.iter().take(MOST_ROWS).map(|shown| item(shown)).collect();
        parts.push(format!("### Findings that fail nothing\n\n{items}"));
    }
    let undecided =
        summary.commonest_reasons().map(|(reason, count)| format!("- {count}: {}\n", markdown_line(reason)));
    let undecided = Some(undecided.collect::<String>()).filter(|list| !list.is_empty() && summary.review.is_some());
    parts.extend(undecided.map(|list| format!("### Not decided\n\n{list}")));
    let row = |(name, cells): (&str, Vec<String>)| format!("| {} | {} |\n", markdown_line(name), cells.join(" | "));
    let (heading, rule) = (Tally::COLUMNS.join(" | "), "--:|".repeat(Tally::COLUMNS.len()));
    let rows: String = summary.rows().take(MOST_ROWS).map(row).collect();
    parts.push(format!("### By pass\n\n| pass | {heading} |\n|---|{rule}\n{rows}"));
    printable(&parts.join("\n"))
}

fn item(shown: &Shown) -> String {
    let line = format!("{} ({}): {}", shown.title(), shown.group.entry.id, shown.facts().join("; "));
    format!("- {}\n", markdown_line(&line))
}

fn finding(shown: &Shown) -> String {
    let (entry, filed) = (&shown.group.entry, &shown.filed);
    let mut parts = vec![
        format!("### {}\n\n{}\n", markdown_line(&shown.title()), markdown_line(&entry.headline)),
        format!("{}\n", markdown_line(&shown.facts().join("; "))),
        block("sh", &entry.command()),
        block("llvm", &format!("; passes: {}\n{}", entry.passes, filed.source())),
    ];
    parts.splice(
        2..2,
        entry.known_fault.iter().map(|fault| {
            let link = fault.link.as_ref().map_or(fault.reproducer.clone(), |link| link.replace(['<', '>', ' '], ""));
            format!("Looks like a known fault: {} ({link})\n", markdown_line(&fault.title))
        }),
    );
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
