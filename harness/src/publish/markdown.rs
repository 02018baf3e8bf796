//! A Markdown summary, as GitHub shows it on a job's page.

use super::{Shown, printable, verdict};
use crate::campaign::{Summary, Tally};

/// GitHub drops a summary of more than 1 MiB, so findings and pipelines are shown in full only up to these sizes.
const MOST_FINDING_BYTES: usize = 600_000;
const MOST_BLOCK_CHARS: usize = 8000;
const MOST_ROWS: usize = 200;

pub(super) fn document(summary: &Summary, findings: &[Shown]) -> String {
    let mut parts = vec![format!("## gepard: {}\n\n{}\n", verdict(summary), escaped(&summary.description()))];
    parts.extend(summary.troubles().iter().map(|trouble| format!("**Error:** {}\n", escaped(trouble))));
    parts.extend(summary.warnings().iter().map(|warning| format!("Warning: {}\n", escaped(warning))));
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
    let row = |(name, cells): (&str, Vec<String>)| format!("| {} | {} |\n", escaped(name), cells.join(" | "));
    let (heading, rule) = (Tally::COLUMNS.join(" | "), "--:|".repeat(Tally::COLUMNS.len()));
    let rows: String = summary.rows().take(MOST_ROWS).map(row).collect();
    parts.push(format!("### By pass\n\n| pass | {heading} |\n|---|{rule}\n{rows}"));
    printable(&parts.join("\n"))
}

fn item(shown: &Shown) -> String {
    format!("- {}: {}\n", escaped(&shown.group.entry.id), escaped(&shown.facts().join("; ")))
}

fn finding(shown: &Shown) -> String {
    let (entry, filed) = (&shown.group.entry, &shown.filed);
    let mut parts = vec![
        format!("### {}\n\n{}\n", escaped(&shown.title()), escaped(&entry.headline)),
        format!("{}\n", escaped(&shown.facts().join("; "))),
        block("sh", &entry.command()),
        block("llvm", &filed.source()),
    ];
    parts.extend(filed.output.as_ref().map(|output| format!("becomes\n\n{}", block("llvm", output))));
    parts.extend(
        (!filed.evidence.is_empty()).then(|| format!("{}:\n\n{}", shown.evidence_title(), block("", &filed.evidence))),
    );
    parts.join("\n")
}

/// One line of plain text. A backslash makes any punctuation literal; these can start markup, a link or a mention.
fn escaped(text: &str) -> String {
    let escape = |character| match character {
        '\n' | '\r' => " ".to_owned(),
        _ if r"\`*_[]<>&|~#$!@".contains(character) => format!("\\{character}"),
        _ => character.to_string(),
    };
    text.chars().map(escape).collect::<String>().replace("://", r"\://")
}

/// A fenced block, whose fence is longer than any run of backticks in it.
fn block(language: &str, text: &str) -> String {
    let mut text = text.trim_end().to_owned();
    if let Some((end, _)) = text.char_indices().nth(MOST_BLOCK_CHARS) {
        text.replace_range(end.., "\n... (the rest is in report.html)");
    }
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{text}\n{fence}\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_become_markup() {
        assert_eq!(escaped("<b>|[a](x://y)\n# `c`"), r"\<b\>\|\[a\](x\://y) \# \`c\`");
        assert_eq!(block("", "a\n````\nb\n"), "`````\na\n````\nb\n`````\n");
    }
}
