//! One self-contained HTML page, with no script. `maud` escapes all that is spliced into it.

use std::collections::BTreeSet;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::filter::Filter;
use super::{Shown, plot, verdict};
use crate::campaign::{Summary, Tally};
use crate::text::{code_lines, printable};

/// With more new findings, the page starts as a list of their titles.
const MOST_OPEN: usize = 10;
const STYLE: &str = include_str!("report.css");

pub(super) fn page(summary: &Summary, findings: &[Shown]) -> String {
    let (new, old): (Vec<&Shown>, Vec<&Shown>) = findings.iter().partition(|shown| shown.group.entry.new);
    let filter = Filter::new(findings);
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                title { "gepard: " (verdict(summary)) }
                style { (PreEscaped(STYLE)) (filter.style()) }
            }
            body {
                header {
                    h1.bad[summary.exit_code() != 0] { (verdict(summary)) }
                    p.quiet { "gepard on " (summary.description()) }
                    @if let Some(reach) = summary.reach() { p { (reach) } }
                    @for trouble in summary.troubles() { p.notice.bad role="alert" { (trouble) } }
                    @for warning in summary.warnings() { p.notice { (warning) } }
                }
                (filter.controls())
                @if !new.is_empty() {
                    section #findings { h2 { "New findings" } @for shown in &new { (finding(shown, &filter, new.len() <= MOST_OPEN)) } }
                }
                @if !old.is_empty() {
                    section #other { h2 { "Findings that fail nothing" } @for shown in &old { (finding(shown, &filter, new.len() <= MOST_OPEN)) } }
                }
                section #passes { h2 { "By pass" } (table(summary)) }
                section #time { h2 { "Over time" } (plot::plots(summary)) }
            }
        }
    };
    printable(&page.into_string())
}

fn finding(shown: &Shown, filter: &Filter, may_open: bool) -> Markup {
    let (entry, filed) = (&shown.group.entry, &shown.filed);
    let (source, result) = (filed.source(), filed.output.as_deref());
    html! {
        details.finding.new[entry.new].(filter.classes(shown)) id=(entry.id) open[entry.new && may_open] {
            summary { h3 { (shown.title()) } @for fact in shown.facts() { " " span.fact { (fact) } } }
            p { (entry.headline) }
            @if let Some(fault) = &entry.known_fault {
                p { "Looks like a known fault: " (fault.title) " (" @match fault.link.as_ref().filter(|link| link.starts_with("https://")) {
                    Some(link) => a href=(link) { (link) },
                    None => code { (fault.reproducer) },
                } ")" }
            }
            div.sides {
                figure { figcaption { "Source" } (listing(&source, result, "removed")) }
                @if let Some(result) = result {
                    figure { figcaption { "Result of " (entry.passes) } (listing(result, Some(&source), "added")) }
                }
                @if !filed.evidence.is_empty() {
                    figure { figcaption { (shown.evidence_title()) } pre.wraps { (filed.evidence.trim_end()) } }
                }
                @if let Some(fold) = &entry.fold {
                    figure { figcaption { "The wrong fold" } pre { (fold.trim_end()) } }
                }
            }
            dl {
                dt { "Blamed pass" } dd { code { (entry.passes) } }
                dt { "Reproduce" } dd { code.command { (entry.command()) } }
                dt { "Cause" } dd { code { (entry.cause) } }
                @if !shown.group.also.is_empty() { dt { "Also filed as" } dd { code { (shown.group.also.join(", ")) } } }
                dt { "Found in" } dd { (entry.origin) }
            }
        }
    }
}

/// A module, with the lines that `other` lacks marked.
fn listing(module: &str, other: Option<&str>, mark: &str) -> Markup {
    let shared: Option<BTreeSet<&str>> = other.map(|other| code_lines(other).collect());
    let is_own =
        |line: &str| shared.as_ref().zip(code_lines(line).next()).is_some_and(|(shared, code)| !shared.contains(code));
    html! {
        pre { @for line in module.trim().lines() { @if is_own(line) { mark class=(mark) { (line) } } @else { (line) } "\n" } }
    }
}

fn table(summary: &Summary) -> Markup {
    html! {
        div.scrolls {
            table {
                thead { tr { th scope="col" { "pass" } @for column in Tally::COLUMNS { th scope="col" { (column) } } } }
                tbody {
                    @for (name, cells) in summary.rows() {
                        tr { th scope="row" { (name) } @for cell in cells { td.quiet[cell == "0"] { (cell) } } }
                    }
                }
            }
        }
    }
}
